package responses

import (
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

func (codec) AddResult(r *wire.Request, call wire.Call, content string) {
	kind := "function_call_output"
	if isCustomCall(r, call.ID) {
		kind = "custom_tool_call_output"
	}
	const format = `{"type":%q,"call_id":%s,"output":%s}`
	r.Items = append(r.Items, fmt.Appendf(nil, format, kind, jsonx.Quote(call.ID), jsonx.Quote(content)))
}

// isCustomCall looks at the nearest call with this id, since some servers use ids again in each turn.
func isCustomCall(r *wire.Request, callID string) bool {
	for _, raw := range slices.Backward(r.Items) {
		if item := gjson.ParseBytes(raw); isCall(item) && item.Get("call_id").Str == callID {
			return item.Get("type").Str == "custom_tool_call"
		}
	}
	return false
}

// AddHostedResult writes the item that its tool takes.
// For a computer, content is the URL of a screenshot. A request for approval is always declined.
func (codec) AddHostedResult(r *wire.Request, call wire.HostedCall, content string) {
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
	r.Items = append(r.Items, []byte(item))
}
