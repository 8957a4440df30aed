package responses

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/openai"
)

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
	v, text := wire.Object(g.raw), jsonx.NewString(string(g.text))
	if isCall(item) {
		v.Set("arguments", text)
	} else {
		v.Set("content", jsonx.NewArray(jsonx.Pair("type", jsonx.NewString("output_text")).Add("text", text)))
	}
	return gjson.Parse(v.String())
}

type stream struct {
	*wire.Reply
	items []*growingItem
}

// item finds the item that an event speaks of, by id and else by position, or opens one.
func (s *stream) item(id, index, opening string) *growingItem {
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

func (codec) ReadStream(reply *wire.Reply, body string) *wire.Failure {
	s := &stream{Reply: reply}
	for event := range wire.Events(body) {
		if event.Data == openai.Done {
			break
		}
		if failure := event.Failure(); failure != nil {
			return failure
		}
		data := gjson.Parse(event.Data)
		switch kind := strings.TrimPrefix(cmp.Or(data.Get("type").Str, event.Name), "response."); {
		case kind == "completed" || kind == "incomplete" || kind == "failed" || kind == "done":
			return s.finish(kind, data.Get("response"))
		case kind == "error" || kind == "" && wire.CarriesError(data.Get("error")):
			return wire.Classify(http.StatusOK, event.Data)
		default:
			s.read(kind, data, event.End)
			if len(s.items) > 2*wire.MaxCalls {
				return wire.TooManyCalls()
			}
		}
	}
	return wire.Broken("the stream broke off before its closing event")
}

func (s *stream) read(kind string, data gjson.Result, offset int) {
	if kind == "created" || kind == "in_progress" {
		return
	}
	id := data.Get("item_id").Str
	index := data.Get("output_index").String()
	item := data.Get("item")
	const call = `{"type":"function_call"}`
	switch kind {
	case "output_item.added":
		s.items = append(s.items, &growingItem{id: item.Get("id").Str, index: index, raw: item.Raw})
	case "output_item.done":
		g := s.item(item.Get("id").Str, index, "")
		g.raw = item.Raw
		g.closed = true
	case "function_call_arguments.delta":
		g := s.item(id, index, call)
		g.text = append(g.text, data.Get("delta").Str...)
	case "function_call_arguments.done":
		if arguments := s.ArgumentsOf(data.Get("arguments")); arguments != "" {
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
func substance(calls []wire.Call) (n int) {
	for _, call := range calls {
		if call.Name != "" {
			n += 1 + min(len(call.Arguments), 1)
		}
	}
	return n
}

func (s *stream) finish(kind string, response gjson.Result) *wire.Failure {
	if kind == "failed" {
		return wire.Classify(http.StatusOK, cmp.Or(response.Get("error").Raw, "the response failed"))
	}
	streamed := make([]gjson.Result, len(s.items))
	for i, g := range s.items {
		streamed[i] = g.result()
		if !g.closed {
			s.Note("item_never_closed")
		}
	}
	if failure := readResponse(s.Reply, response.Raw, streamed); failure != nil {
		return failure
	}
	if slices.ContainsFunc(streamed, isFailedSearch) {
		return searchFailed()
	}
	// Reading a streamed call as missing or empty could pass a case that should fail.
	whole := new(wire.Reply)
	readItems(whole, streamed)
	lost := substance(whole.Calls) + len(whole.Hosted) - substance(s.Calls) - len(s.Hosted)
	if lost > 0 || lost == 0 && len(whole.Searches) > len(s.Searches) {
		s.Note("empty_final_output")
		s.Calls = nil
		s.Hosted = nil
		readItems(s.Reply, streamed)
	}
	s.Truncated = s.Truncated || kind == "incomplete" && s.Refusal == ""
	return nil
}
