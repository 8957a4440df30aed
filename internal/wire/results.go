package wire

import (
	"bytes"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// How the items that carry results begin on Responses.
const (
	functionOutput = `{"type":"function_call_output","call_id":`
	customOutput   = `{"type":"custom_tool_call_output","call_id":`
)

// Answer adds the result of a call of a function or a custom tool.
func (r *Request) Answer(callID, content string) {
	var item string
	switch id := jsonx.Quote(callID); {
	case r.API == Chat:
		item = `{"role":"tool","tool_call_id":` + id + `,"content":`
	case r.isCustomCall(callID):
		item = customOutput + id + `,"output":`
	default:
		item = functionOutput + id + `,"output":`
	}
	r.Items = append(r.Items, append(jsonx.AppendString([]byte(item), content), '}'))
}

// isCustomCall looks at the nearest call with this id, since some servers use ids again in each turn.
func (r *Request) isCustomCall(callID string) bool {
	for _, raw := range slices.Backward(r.Items) {
		if item := gjson.ParseBytes(raw); isCall(item) && item.Get("call_id").Str == callID {
			return item.Get("type").Str == "custom_tool_call"
		}
	}
	return false
}

// AnswerHosted adds the result of a call that waits for one, as the item that its tool takes.
// For a computer, content is the URL of a screenshot. A request for approval is always declined.
func (r *Request) AnswerHosted(call HostedCall, content string) {
	id := jsonx.Quote(call.ID)
	text := jsonx.Quote(content)
	head := `{"type":"` + call.Type + `_output","call_id":` + id
	var item string
	switch call.Type {
	case approvalRequest:
		item = `{"type":"mcp_approval_response","approval_request_id":` + id + `,"approve":false}`
	case "shell_call":
		item = head + `,"output":[{"stdout":` + text + `,"stderr":"","outcome":{"type":"exit","exit_code":0}}]}`
	case "apply_patch_call":
		item = head + `,"status":"completed","output":` + text + `}`
	case "computer_call":
		item = head + `,"output":{"type":"computer_screenshot","image_url":` + text + `}}`
	default:
		item = head + `,"output":` + text + `}`
	}
	r.wasFormerly(len(r.Items), nil)
	r.Items = append(r.Items, []byte(item))
}

// AddTurn adds the assistant's turn as it came.
func (r *Request) AddTurn(reply *Reply) {
	if reply.formerTurn != nil {
		for i, item := range reply.formerTurn() {
			r.wasFormerly(len(r.Items)+i, item)
		}
	}
	r.Items = append(r.Items, reply.Turn()...)
}

func (r *Request) wasFormerly(index int, item []byte) {
	if r.former == nil {
		r.former = map[int][]byte{}
	}
	r.former[index] = item
}

// Former returns the request as older recordings hold it: with a custom tool's result sent as a function's, none for
// a hosted call, and no streamed thinking. It is nil where that is the same request.
func (r *Request) Former() *Request {
	former := *r
	former.Items = nil
	for i, item := range r.Items {
		if older, differs := r.former[i]; differs {
			item = older
		}
		if item == nil {
			continue
		}
		if rest, custom := bytes.CutPrefix(item, []byte(customOutput)); custom {
			item = append([]byte(functionOutput), rest...)
		}
		former.Items = append(former.Items, item)
	}
	if slices.EqualFunc(former.Items, r.Items, bytes.Equal) {
		return nil
	}
	return &former
}

// callItemOf turns an entry of a chat message's tool_calls into an item of Responses.
func callItemOf(call *jsonx.Value) *jsonx.Value {
	if custom := call.Get("custom"); custom.Get("name").Str() != "" {
		return jsonx.Pair("type", jsonx.NewString("custom_tool_call")).Add("call_id", call.Get("id")).
			Add("name", custom.Get("name")).Add("input", custom.Get("input"))
	}
	function := call.Get("function")
	return jsonx.Pair("type", jsonx.NewString("function_call")).Add("call_id", call.Get("id")).
		Add("name", function.Get("name")).Add("arguments", function.Get("arguments"))
}
