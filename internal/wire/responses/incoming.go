package responses

import (
	"cmp"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/openai"
)

func (codec) OwnsRequest(request gjson.Result) bool {
	given := func(key string) bool { return request.Get(key).Type != gjson.Null }
	return !request.Get("messages").Exists() && (given("input") || given("previous_response_id"))
}

var ownEvent = lazy.Regexp(`"type"\s*:\s*"response\.`)

func (codec) AsReply(text string) (body string, owned bool) {
	if wire.IsStream(text) {
		return text, ownEvent().MatchString(text)
	}
	has := func(key string) bool { return gjson.Get(text, key).Exists() }
	// An SDK's closing event holds the reply under "response".
	return cmp.Or(gjson.Get(text, "response").Raw, text), !has("choices") && (has("output") || has("response"))
}

func (codec) ReadRequest(in *wire.Incoming, document gjson.Result) {
	var items []gjson.Result
	openai.ReadRequest(in, document, func(name string, value gjson.Result) bool {
		if name != "input" {
			return false
		}
		items = value.Array()
		for _, item := range items {
			readInput(in, item)
		}
		return true
	})
	readSearch(in, items)
	in.Stores = in.Params["store"].Type != gjson.False
}

func readInput(in *wire.Incoming, item gjson.Result) {
	call := wire.Call{ID: item.Get("call_id").Str, Name: item.Get("name").Str}
	switch item.Get("type").Str {
	case "function_call":
		call.Arguments = new(wire.Reply).ArgumentsOf(item.Get("arguments"))
		in.AddCall(call)
	case "custom_tool_call":
		call.Arguments = item.Get("input").Str
		turn := in.AddCall(call)
		turn.FreeForm = append(turn.FreeForm, call.ID)
	case "function_call_output", "custom_tool_call_output":
		in.AddResult(call.ID, item.Get("output"))
	default:
		in.AddMessage(item)
	}
}

func (codec) RefuseRequest(in *wire.Incoming, _ int) *wire.Refusal {
	return cmp.Or(openai.RefuseRequest(in), openai.RefuseUnknown(in, flatParams...), refuseSearch(in))
}

func (codec) RefuseTool(t wire.OfferedTool) *wire.Refusal { return openai.RefuseTool(t, false) }
