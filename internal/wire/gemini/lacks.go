package gemini

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// lacks holds each message once.
type lacks []wire.Lack

func (l *lacks) add(lack wire.Lack) {
	if !slices.Contains(*l, lack) {
		*l = append(*l, lack)
	}
}

func (l *lacks) warn(message string) { l.add(wire.Lack{Message: message}) }

func (l *lacks) refuse(format string, args ...any) {
	l.add(wire.Lack{Message: fmt.Sprintf(format, args...), Fatal: true})
}

func (codec) Lacks(r *wire.Request, messages []json.RawMessage) []wire.Lack {
	var l lacks
	l.inSettings(r)
	for _, d := range r.Tools {
		l.inTool(d)
	}
	begun := false
	for _, message := range messages {
		v := wire.Object(string(message))
		system := isSystem(v.Get("role").Str())
		if system && begun {
			l.warn("Gemini has no system message within a conversation, so each is added to the system prompt")
		}
		begun = begun || !system
		l.inMessage(v)
	}
	return l
}

func (l *lacks) inSettings(r *wire.Request) {
	serial := string(r.Params["parallel_tool_calls"]) == "false"
	if r.Parallel != nil {
		serial = !*r.Parallel
	}
	if serial {
		l.warn("Gemini has no switch for parallel calls, so parallel_tool_calls: false is not sent")
	}
	if wire.Forces(r.ToolChoice) && len(r.Tools) > 0 && !slices.ContainsFunc(r.Tools, tool.IsFunction) {
		l.refuse("Gemini can be made to call only a function, and tool_choice: %s has none to choose", r.ToolChoice)
	}
	if string(r.Params["reasoning_effort"]) == `"none"` && alwaysThinks(r.Model) {
		l.refuse("%s cannot turn its thinking off; give reasoning_effort=low", r.Model)
	}
	if r.Format != nil && r.Format.Description != "" {
		l.warn("Gemini takes only the schema of structured output, so its description is not sent")
	}
}

func (l *lacks) inTool(d *tool.Definition) {
	switch {
	case ownKind(d) != "":
	case wire.HostedType(d) != "":
		l.refuse("Gemini does not have %s, which is another provider's own tool", d.Name)
	case !tool.IsFunction(d):
		l.refuse("Gemini has no custom tools, such as %s, whose input is free text", d.Name)
	default:
		if d.Strict {
			l.warn("Gemini has no strict for one tool; the nearest is sent, the mode VALIDATED, " +
				"which holds every tool of the request to its schema")
		}
		if wire.Object(string(tool.Flat.Of(d))).Get("defer_loading").True() {
			l.warn("Gemini has no tool search, so a tool with defer_loading is offered at once")
		}
	}
}

func (l *lacks) inMessage(message *jsonx.Value) {
	role := message.Get("role").Str()
	if message.Get("name").Given() && role != "tool" {
		l.warn("Gemini has no names for speakers, so a message's name is not sent")
	}
	if content := message.Get("content"); role != "tool" || isParts(content) {
		for _, part := range content.List() {
			l.inPart(part)
		}
	}
	for _, entry := range message.Get("tool_calls").List() {
		if _, ok := argumentsIn(entry); !ok || entry.Get("function") == nil {
			l.refuse("Gemini cannot be sent an earlier call whose arguments are not a JSON object")
		}
	}
	if role == "function" || message.Get("function_call").Given() {
		l.refuse("Gemini cannot be sent the older function_call and its result; write tool_calls")
	}
}

func (l *lacks) inPart(part *jsonx.Value) {
	if !isText(part) && mediaPart(part) == nil {
		l.refuse("Gemini cannot be sent a message's part of the type %q: it takes text, "+
			"and media as base64 or by URL, but no file that another provider stores", part.Get("type").Str())
	}
	if detail := part.At("/image_url/detail").Str(); detail != "" && detail != "auto" {
		l.warn("an image's detail is not sent to Gemini; the parameter mediaResolution is the nearest")
	}
}
