package anthropic

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// ownType matches the types of Anthropic's tools, and those that a gateway adds, as in openrouter:web_search.
var ownType = lazy.Regexp(`_20\d{6}$|^tool_search_tool_|^mcp_toolset$|:`)

// neverForced reports whether a model refuses a forced call, by Anthropic's guides.
func neverForced(model string) bool {
	return wire.IsFrom(model, "claude-opus", 5, 5) || wire.IsFrom(model, "claude-sonnet", 5, 5) ||
		wire.IsFrom(model, "claude-fable", 5, 1) || wire.IsFrom(model, "claude-mythos", 5, 1)
}

type lacks []wire.Lack

func (l *lacks) add(lack wire.Lack) {
	if !slices.Contains(*l, lack) {
		*l = append(*l, lack)
	}
}

func (l *lacks) warn(message string) { l.add(wire.Lack{Message: message}) }

func (l *lacks) refuse(message string) { l.add(wire.Lack{Message: message, Fatal: true}) }

func (codec) Lacks(r *wire.Request, messages []json.RawMessage) []wire.Lack {
	var l lacks
	l.inSettings(r)
	l.inTools(r.Tools)
	opening := true
	for _, raw := range messages {
		message := wire.Object(string(raw))
		role := message.Get("role").Str()
		instructs := role == "system" || role == "developer"
		if instructs && !opening {
			l.warn("only some of Anthropic's models take a system message after the conversation has begun")
		}
		opening = opening && instructs
		l.inMessage(message)
	}
	return l
}

func (l *lacks) inSettings(r *wire.Request) {
	forced := wire.Forces(r.ToolChoice)
	if forced && param(r, "thinking").Get("type").Str() == "enabled" {
		l.refuse(`Anthropic cannot force a call (tool_choice) while thinking is "enabled"`)
	}
	if forced && neverForced(r.Model) {
		l.warn("Anthropic documents that " + r.Model + " refuses a forced call (tool_choice)")
	}
	if r.Format == nil {
		return
	}
	if r.Format.Description != "" {
		l.warn("Anthropic has no place for the description of a response_schema, so it is not sent")
	}
	if !r.Format.Strict {
		l.warn("Anthropic enforces every response_schema, also one that is not strict")
	}
}

func (l *lacks) inTools(tools []*tool.Definition) {
	searches := slices.ContainsFunc(tools, func(d *tool.Definition) bool {
		return strings.HasPrefix(wire.HostedType(d), "tool_search")
	})
	for _, d := range tools {
		if !tool.IsFunction(d) && !ownType().MatchString(wire.HostedType(d)) {
			l.refuse("Anthropic has no tool like " + d.Name + ": it takes functions, and its own dated types")
		}
		if !searches && tool.IsDeferred(d) {
			l.warn("Anthropic hides a tool with defer_loading from the model, and no tool search is offered")
		}
	}
}

func (l *lacks) inMessage(message *jsonx.Value) {
	role := message.Get("role").Str()
	if role == "function" || message.Get("function_call").Given() {
		l.refuse("Anthropic cannot take function_call or the role function: write tool_calls and the role tool")
	}
	if role != "tool" && message.Get("name").Given() {
		l.warn("Anthropic has no place for the name of a message's speaker, so it is not sent")
	}
	for _, entry := range message.Get("tool_calls").List() {
		if inputOf(entry) == nil {
			l.refuse("Anthropic cannot take an earlier call whose arguments are not a JSON object")
		}
	}
	for _, part := range message.Get("content").List() {
		if _, lacking := blockOf(part); lacking != "" {
			l.refuse("Anthropic cannot take " + lacking)
		}
		if detail := part.At("/image_url/detail").Str(); detail != "" && detail != "auto" {
			l.warn("Anthropic has no setting for an image's detail, so it is not sent")
		}
	}
}
