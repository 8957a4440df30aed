package wire

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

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

// RunByServer reports whether a tool's call, its result and the model's answer all come in one reply.
func RunByServer(d *tool.Definition) bool {
	kind := HostedType(d)
	if kind == "shell" {
		return strings.HasPrefix(gjson.GetBytes(tool.Bare(d), "environment.type").Str, "container")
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
		if c.Server == "" || gjson.GetBytes(tool.Bare(d), "server_label").Str == c.Server {
			return d
		}
	}
	return nil
}

// Waits reports whether the reply holds a call whose result the model is waiting for.
func (r *Reply) Waits() bool {
	return len(r.Calls) > 0 || slices.ContainsFunc(r.Hosted, func(call HostedCall) bool { return call.Waits })
}
