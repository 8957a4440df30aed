package wire

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/jsonx"
)

// readResponse reads a response object. streamed holds the items that a stream built, for when the object lists none.
func (r *Reply) readResponse(body string, streamed []gjson.Result) *Failure {
	var output gjson.Result
	var status, reason string
	failed := false
	gjson.Parse(body).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "id":
			r.id = value.Str
		case "output":
			output = value
		case "status":
			status = value.Str
		case "incomplete_details":
			reason = value.Get("reason").Str
		case "usage":
			r.readUsage(value)
		case "error":
			failed = carriesError(value)
		}
		return true
	})
	items := output.Array()
	switch {
	case failed:
		return classify(200, body)
	case status != "" && status != "completed" && status != "incomplete":
		return &Failure{Class: ServerError, Message: "the response has the status " + status}
	case len(items) == 0 && len(streamed) > 0:
		items = streamed
		r.Note("empty_final_output")
	case !output.IsArray():
		return broken("the response has no output")
	}
	if reason == "content_filter" {
		r.Refusal = filtered
	}
	r.Truncated = status == "incomplete" && r.Refusal == ""
	r.readItems(items)
	return nil
}

func isCall(item gjson.Result) bool {
	kind := item.Get("type").Str
	return kind == "function_call" || kind == "custom_tool_call"
}

func (r *Reply) readItems(items []gjson.Result) {
	var kept []gjson.Result
	var text strings.Builder
	for _, item := range items {
		if isCall(item) {
			call := Call{item.Get("call_id").Str, item.Get("name").Str, cmp.Or(r.argumentsOf(item.Get("arguments")), item.Get("input").Str)}
			if call.Name == "" && call.Arguments == "" {
				r.Note("phantom_call")
				continue
			}
			r.Calls = append(r.Calls, call)
		} else if item.Get("type").Str == "message" {
			text.WriteString(contentText(item.Get("content")))
			r.Refusal = cmp.Or(r.Refusal, item.Get(`content.#(type=="refusal").refusal`).Str)
		}
		kept = append(kept, item)
	}
	r.Text = text.String()
	r.turn = func() [][]byte {
		turn, calls := make([][]byte, len(kept)), r.Calls
		for i, item := range kept {
			v := object(item.Raw)
			if isCall(item) {
				if v.Set("call_id", jsonx.NewString(calls[0].ID)); v.Get("input") == nil {
					v.Set("arguments", jsonx.NewString(calls[0].Arguments))
				}
				calls = calls[1:]
			}
			turn[i] = v.Append(nil)
		}
		return turn
	}
}

// growingItem is an output item as a stream has told it so far.
type growingItem struct {
	id, index, raw string
	closed         bool
	// text is a call's arguments or a message's text, from the deltas or the event that ends them.
	text []byte
}

func (g *growingItem) result() gjson.Result {
	item := gjson.Parse(g.raw)
	if len(g.text) == 0 || g.closed && (!isCall(item) || item.Get("arguments").String() != "") {
		return item
	}
	v, text := object(g.raw), jsonx.NewString(string(g.text))
	if isCall(item) {
		v.Set("arguments", text)
	} else {
		v.Set("content", jsonx.NewArray(jsonx.Pair("type", jsonx.NewString("output_text")).Add("text", text)))
	}
	return gjson.Parse(v.String())
}

type responsesStream struct {
	*Reply
	items []*growingItem
}

// item finds the item that an event speaks of, by id and else by position, or opens one.
func (s *responsesStream) item(id, index, opening string) *growingItem {
	for _, g := range slices.Backward(s.items) {
		if id != "" && g.id == id && (index == "" || g.index == index) {
			return g
		}
	}
	for _, g := range slices.Backward(s.items) {
		if (index == "" || g.index == index) && !g.closed {
			return g
		}
	}
	s.items = append(s.items, &growingItem{id: id, index: index, raw: opening})
	return s.items[len(s.items)-1]
}

func (r *Reply) readResponsesStream(body string) *Failure {
	s := &responsesStream{Reply: r}
	for event := range Events(body) {
		if event.Data == done {
			break
		}
		if failure := event.failure(); failure != nil {
			return failure
		}
		data := gjson.Parse(event.Data)
		switch kind := strings.TrimPrefix(cmp.Or(data.Get("type").Str, event.Name), "response."); {
		case kind == "completed" || kind == "incomplete" || kind == "failed" || kind == "done":
			return s.finish(kind, data.Get("response"))
		case kind == "error" || kind == "" && carriesError(data.Get("error")):
			return classify(200, event.Data)
		default:
			if s.read(kind, data, event.End); len(s.items) > 2*maxCalls {
				return errTooManyCalls
			}
		}
	}
	return broken("the stream broke off before its closing event")
}

func (s *responsesStream) read(kind string, data gjson.Result, offset int) {
	if kind == "created" || kind == "in_progress" {
		return
	}
	id, index, item := data.Get("item_id").Str, data.Get("output_index").String(), data.Get("item")
	const call = `{"type":"function_call"}`
	switch kind {
	case "output_item.added":
		s.items = append(s.items, &growingItem{id: item.Get("id").Str, index: index, raw: item.Raw})
	case "output_item.done":
		g := s.item(item.Get("id").Str, index, "")
		g.raw, g.closed = item.Raw, true
	case "function_call_arguments.delta":
		g := s.item(id, index, call)
		g.text = append(g.text, data.Get("delta").Str...)
	case "function_call_arguments.done":
		if arguments := s.argumentsOf(data.Get("arguments")); arguments != "" {
			s.item(id, index, call).text = []byte(arguments)
		}
	case "output_text.delta":
		g := s.item(id, index, `{"type":"message","role":"assistant"}`)
		g.text = append(g.text, data.Get("delta").Str...)
	}
	if s.FirstCall == 0 && isCall(item) {
		s.FirstCall = offset
	}
}

// substance counts the calls that have a name, and those among them that have arguments.
func substance(calls []Call) (n int) {
	for _, call := range calls {
		if call.Name != "" {
			n += 1 + min(len(call.Arguments), 1)
		}
	}
	return n
}

func (s *responsesStream) finish(kind string, response gjson.Result) *Failure {
	if kind == "failed" {
		return classify(200, cmp.Or(response.Get("error").Raw, "the response failed"))
	}
	streamed := make([]gjson.Result, len(s.items))
	for i, g := range s.items {
		if streamed[i] = g.result(); !g.closed {
			s.Note("item_never_closed")
		}
	}
	if failure := s.readResponse(response.Raw, streamed); failure != nil {
		return failure
	}
	// Reading a streamed call as missing or empty could pass a case that should fail.
	if whole := new(Reply); slices.ContainsFunc(streamed, isCall) {
		whole.readItems(streamed)
		if substance(whole.Calls) > substance(s.Calls) {
			s.Note("empty_final_output")
			s.Calls = nil
			s.readItems(streamed)
		}
	}
	s.Truncated = s.Truncated || kind == "incomplete" && s.Refusal == ""
	return nil
}
