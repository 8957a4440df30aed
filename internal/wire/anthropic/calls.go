package anthropic

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

const (
	mcpCall       = "mcp_call"
	toolsetSuffix = "_toolset"
)

// isCall also finds calls of Anthropic's bash, computer, memory and editor, which look like those of functions.
func isCall(block gjson.Result) bool {
	return block.Get("type").Str == "tool_use" && block.Get("toolset_name").Str == ""
}

// isHostedCall tells by the end of a block's type, since Anthropic keeps adding tools. A search for tools is no call.
func isHostedCall(block gjson.Result) bool {
	return strings.HasSuffix(block.Get("type").Str, "tool_use") && !isCall(block) && !isSearch(block)
}

// hostedCallOf reads such a block. Where one tool has many members, the arguments say which was used.
func hostedCallOf(block gjson.Result, input string) wire.HostedCall {
	name := block.Get("name").Str
	call := wire.HostedCall{ID: block.Get("id").Str}
	call.Arguments = `{"name":` + jsonx.Quote(name) + `,"arguments":` + inputValue(input) + `}`
	switch kind := block.Get("type").Str; kind {
	case "tool_use":
		call.Type = block.Get("toolset_name").Str + toolsetSuffix
		call.Waits = true
	case "mcp_tool_use":
		call.Type = mcpCall
		call.Server = block.Get("server_name").Str
	default:
		call.Type = cmp.Or(name, kind)
		call.Arguments = cmp.Or(input, "{}")
	}
	return call
}

// useBlock is a call as a server writes it. head is the block up to its input.
type useBlock struct{ head, input string }

func use(kind, id, name, more, input string) useBlock {
	head := `{"type":"` + kind + `","id":` + jsonx.Quote(id) + `,"name":` + jsonx.Quote(name) + more
	return useBlock{head, input}
}

func (u useBlock) with(input string) string { return u.head + `,"input":` + inputValue(input) + `}` }

// hostedUse is the reverse of hostedCallOf.
func hostedUse(call wire.HostedCall) useBlock {
	name := gjson.Get(call.Arguments, "name").Str
	input := gjson.Get(call.Arguments, "arguments").Raw
	if family, isToolset := strings.CutSuffix(call.Type, toolsetSuffix); isToolset {
		return use("tool_use", call.ID, name, `,"toolset_name":`+jsonx.Quote(family), input)
	}
	if call.Type == mcpCall {
		return use("mcp_tool_use", call.ID, name, `,"server_name":`+jsonx.Quote(call.Server), input)
	}
	return use("server_tool_use", call.ID, call.Type, "", call.Arguments)
}

// inputValue writes arguments that are no object as a string, so that they stay as wrong as they were.
func inputValue(arguments string) string {
	switch {
	case strings.TrimSpace(arguments) == "":
		return "{}"
	case isObject(arguments):
		return gjson.Get(arguments, "@ugly").Raw
	}
	return jsonx.Quote(arguments)
}

func isObject(text string) bool { return wire.ValidJSON(text) && gjson.Parse(text).IsObject() }

// repairedCall gives a block its settled id, and the object that the API wants for its input.
func repairedCall(raw string, call wire.Call) string {
	return wire.Object(raw).Set("id", jsonx.NewString(call.ID)).Set("input", wire.Object(call.Arguments)).String()
}
