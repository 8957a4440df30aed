package wire

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// HostedCall is a use of one of the provider's own tools, such as web_search or shell.
type HostedCall struct {
	// Type is the output item's, such as web_search_call. Server is the label of an MCP server.
	Type, Server string
	ID           string
	// Arguments is a JSON object that says what the model asked for.
	Arguments string
	// Waits is set where the client is to act, and the model cannot go on without the result.
	Waits bool
}

const (
	searchCall      = "tool_search_call"
	approvalRequest = "mcp_approval_request"
)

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
func hostedCallOf(item gjson.Result, items []gjson.Result) HostedCall {
	call := HostedCall{
		Type:      item.Get("type").Str,
		Server:    item.Get("server_label").Str,
		ID:        cmp.Or(item.Get("call_id").Str, item.Get("id").Str),
		Arguments: hostedArguments(object(item.Raw)).String(),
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

// HostedType returns the type of one of the provider's own tools, and "" for a function or a custom tool.
func HostedType(d *tool.Definition) string {
	if tool.IsFunction(d) {
		return ""
	}
	if kind := gjson.GetBytes(tool.Responses(d), "type").Str; kind != "custom" {
		return kind
	}
	return ""
}

// RunByServer reports whether a tool's call, its result and the model's answer all come in one reply.
func RunByServer(d *tool.Definition) bool {
	kind := HostedType(d)
	if kind == "shell" {
		return strings.HasPrefix(gjson.GetBytes(tool.Responses(d), "environment.type").Str, "container")
	}
	return kind != "" && kind != "local_shell" && kind != "apply_patch" && !strings.HasPrefix(kind, "computer")
}

// Tool returns the offered tool that was used, or nil.
func (c HostedCall) Tool(offered []*tool.Definition) *tool.Definition {
	// A tool's type may carry a version, as in web_search_preview.
	family := strings.TrimSuffix(strings.TrimSuffix(c.Type, "_call"), "_approval_request")
	for _, d := range offered {
		kind := HostedType(d)
		if kind == "" || !strings.HasPrefix(kind, family) {
			continue
		}
		if c.Server == "" || gjson.GetBytes(tool.Responses(d), "server_label").Str == c.Server {
			return d
		}
	}
	return nil
}

// Waits reports whether the reply holds a call whose result the model is waiting for.
func (r *Reply) Waits() bool {
	return len(r.Calls) > 0 || slices.ContainsFunc(r.Hosted, func(call HostedCall) bool { return call.Waits })
}

// items writes the call as output items that read back the same, with its arguments passed through change.
func (c HostedCall) items(change func(string) string) []string {
	id := jsonx.NewString(change(c.ID))
	item := jsonx.Pair("type", jsonx.NewString(c.Type)).Add("id", id).Add("action", object(change(c.Arguments)))
	if c.Server != "" {
		item.Add("server_label", jsonx.NewString(c.Server))
	}
	if c.Waits || !slices.Contains(clientRun, c.Type) {
		return []string{item.String()}
	}
	output := jsonx.Pair("type", jsonx.NewString(c.Type+"_output")).Add("call_id", id)
	return []string{item.String(), output.String()}
}
