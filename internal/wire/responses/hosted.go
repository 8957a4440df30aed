package responses

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

const approvalRequest = "mcp_approval_request"

// clientRun are the items that the client acts on, unless the server has put their output in the same reply.
var clientRun = []string{"shell_call", "local_shell_call", "apply_patch_call", "computer_call", approvalRequest}

// isHostedCall tells by an item's shape, since providers keep adding tools. A search for tools is no call.
func isHostedCall(item gjson.Result) bool {
	kind := item.Get("type").Str
	if isCall(item) || kind == searchCall || strings.HasSuffix(kind, "_output") {
		return false
	}
	// OpenRouter names its own tools and their items alike, as in openrouter:web_search.
	namespaced := strings.Contains(kind, ":")
	return strings.HasSuffix(kind, "_call") || kind == approvalRequest || namespaced || item.Get("call_id").Str != ""
}

// hostedCallOf reads one of a reply's items.
func hostedCallOf(item gjson.Result, items []gjson.Result) wire.HostedCall {
	call := wire.HostedCall{
		Type:      item.Get("type").Str,
		Server:    item.Get("server_label").Str,
		ID:        cmp.Or(item.Get("call_id").Str, item.Get("id").Str),
		Arguments: hostedArguments(wire.Object(item.Raw)).String(),
	}
	call.Waits = slices.Contains(clientRun, call.Type) && !slices.ContainsFunc(items, func(other gjson.Result) bool {
		return other.Get("type").Str == call.Type+"_output" && other.Get("call_id").Str == call.ID
	})
	return call
}

func hostedArguments(item *jsonx.Value) *jsonx.Value {
	if action := item.First("action", "operation"); action.Is(jsonx.Object) {
		return action
	}
	asked := item.Without("type", "id", "call_id", "status", "server_label", "approval_request_id").
		Without("output", "outputs", "result", "results", "error")
	if inner, _ := jsonx.Parse([]byte(asked.Get("arguments").Str())); inner.Is(jsonx.Object) {
		asked.Set("arguments", inner)
	}
	return asked
}

// hostedItems writes a call as output items that read back the same.
func hostedItems(c wire.HostedCall) []string {
	id := jsonx.NewString(c.ID)
	item := jsonx.Pair("type", jsonx.NewString(c.Type)).Add("id", id).Add("action", wire.Object(c.Arguments))
	if c.Server != "" {
		item.Add("server_label", jsonx.NewString(c.Server))
	}
	if c.Waits || !slices.Contains(clientRun, c.Type) {
		return []string{item.String()}
	}
	output := jsonx.Pair("type", jsonx.NewString(c.Type+"_output")).Add("call_id", id)
	return []string{item.String(), output.String()}
}
