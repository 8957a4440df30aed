package wire

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// maxItems leaves each call room for its reasoning and its output.
const maxItems = 4 * maxCalls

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
	r.end(strings.ToLower(reason))
	r.Truncated = status == "incomplete" && r.Refusal == ""
	if len(items) > maxItems {
		return errTooManyCalls
	}
	r.readItems(items)
	return nil
}

func isCall(item gjson.Result) bool {
	kind := item.Get("type").Str
	return kind == "function_call" || kind == "custom_tool_call"
}

func (r *Reply) readItems(items []gjson.Result) {
	var kept []gjson.Result
	var text, commentary strings.Builder
	for _, item := range items {
		switch kind := item.Get("type").Str; {
		case isCall(item):
			arguments := cmp.Or(r.argumentsOf(item.Get("arguments")), item.Get("input").Str)
			call := Call{ID: item.Get("call_id").Str, Name: item.Get("name").Str, Arguments: arguments}
			if call.Name == "" && call.Arguments == "" {
				r.Note("phantom_call")
				continue
			}
			r.Calls = append(r.Calls, call)
		case kind == "message":
			said := &text
			if item.Get("phase").Str == "commentary" {
				said = &commentary
			}
			said.WriteString(contentText(item.Get("content")))
			r.Refusal = cmp.Or(r.Refusal, item.Get(`content.#(type=="refusal").refusal`).Str)
		case kind == searchCall:
			r.Searching = r.Searching || item.Get("execution").Str == "client"
		case isHostedCall(item):
			r.Hosted = append(r.Hosted, hostedCallOf(item, items))
		}
		kept = append(kept, item)
	}
	r.Text = text.String()
	r.Commentary = commentary.String()
	r.turn = func() [][]byte { return r.responsesTurn(kept) }
}

// responsesTurn puts the settled calls into the items, keeping all else that each had.
func (r *Reply) responsesTurn(items []gjson.Result) [][]byte {
	turn := make([][]byte, len(items))
	calls := r.Calls
	for i, item := range items {
		v := object(item.Raw)
		if isCall(item) {
			v.Set("call_id", jsonx.NewString(calls[0].ID))
			if v.Get("input") == nil {
				v.Set("arguments", jsonx.NewString(calls[0].Arguments))
			}
			calls = calls[1:]
		}
		turn[i] = v.Append(nil)
	}
	return turn
}
