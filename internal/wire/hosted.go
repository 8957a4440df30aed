package wire

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// HostedCall is a use of one of the provider's own tools, such as web_search or shell.
type HostedCall struct {
	// Type is the API's word for it, such as web_search_call. Server is the label of an MCP server.
	Type, Server string
	ID           string
	// Arguments is a JSON object that says what the model asked for.
	Arguments string
	// Waits is set where the client is to act, and the model cannot go on without the result.
	Waits bool
}

// HostedType returns the type of one of the provider's own tools, and "" for a function or a custom tool.
func HostedType(d *tool.Definition) string {
	if tool.IsFunction(d) {
		return ""
	}
	if kind := gjson.GetBytes(tool.Bare(d), "type").Str; kind != "custom" {
		return kind
	}
	return ""
}

// datedTool matches the types of Anthropic's tools that the client runs, such as bash_20250124.
var datedTool = lazy.Regexp(`^(bash|computer|memory|text_editor|wait)_20\d{6}$`)

// CalledByName reports whether one of the provider's own tools is called as a function is, so that a reply has its
// calls among Calls, under the tool's name.
func CalledByName(d *tool.Definition) bool { return datedTool().MatchString(HostedType(d)) }

// RunByServer reports whether a tool's call, its result and the model's answer all come in one reply.
func RunByServer(d *tool.Definition) bool {
	kind := HostedType(d)
	if kind == "shell" {
		return strings.HasPrefix(gjson.GetBytes(tool.Bare(d), "environment.type").Str, "container")
	}
	if CalledByName(d) || strings.HasPrefix(kind, "browser_toolset") {
		return false
	}
	return kind != "" && kind != "local_shell" && kind != "apply_patch" && !strings.HasPrefix(kind, "computer")
}

// Tool returns the offered tool that was used, or nil.
func (c HostedCall) Tool(offered []*tool.Definition) *tool.Definition {
	// A tool's type may carry a version, as in web_search_preview.
	family := strings.TrimSuffix(strings.TrimSuffix(c.Type, "_call"), "_approval_request")
	if strings.HasSuffix(family, "_code_execution") {
		family = "code_execution" // Anthropic's runs commands and edits files under names of their own
	}
	for _, d := range offered {
		kind := HostedType(d)
		if kind == "" || !strings.HasPrefix(kind, family) {
			continue
		}
		if c.Server == "" || serverOf(d) == c.Server {
			return d
		}
	}
	return nil
}

func serverOf(d *tool.Definition) string {
	written := gjson.ParseBytes(tool.Bare(d))
	return cmp.Or(written.Get("server_label").Str, written.Get("mcp_server_name").Str)
}

// Waits reports whether the reply holds a call whose result the model is waiting for.
func (r *Reply) Waits() bool {
	return len(r.Calls) > 0 || slices.ContainsFunc(r.Hosted, func(call HostedCall) bool { return call.Waits })
}
