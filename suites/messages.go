package suites

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

var roles = []string{"system", "developer", "user", "assistant", "tool"}

func (p caseParser) readOpening(v *jsonx.Value) {
	messages, prompt := v.Get("messages"), v.Get("prompt")
	if steps := v.Get("steps").List(); messages == nil && prompt == nil && len(steps) > 0 {
		prompt = steps[0].Get("user")
	}
	switch {
	case messages != nil && prompt != nil:
		p.report(messages.Position, "give prompt or messages, not both")
	case messages != nil && len(messages.Items) == 0:
		p.report(messages.Position, "messages must be a list with at least one message")
	case messages == nil && (!prompt.Given() || prompt.Is(jsonx.String) && prompt.Text == ""):
		p.report(v.Position, "the case has no prompt or messages")
	case messages == nil:
		text := jsonx.NewString(p.report.Text(prompt, "prompt"))
		p.c.Messages = []json.RawMessage{jsonx.Pair("role", jsonx.NewString("user")).Add("content", text).Append(nil)}
	}
	for _, message := range messages.List() {
		if role := message.Get("role").Str(); !slices.Contains(roles, role) {
			p.report(message.Position, "a message needs a role: system, developer, user, assistant or tool")
			continue
		}
		if message.First("content", "tool_calls", "refusal") == nil {
			p.report(message.Position, "the message has no content")
		}
		sent := asSent(message)
		p.fillIn(sent)
		p.c.Messages = append(p.c.Messages, sent.Append(nil))
	}
}

// fillIn replaces what stands for something else in a message: paths, bare names of tools, and the date.
func (p caseParser) fillIn(message *jsonx.Value) {
	content := message.Get("content")
	for _, part := range content.List() {
		p.attach(part)
	}
	for _, call := range message.Get("tool_calls").List() {
		p.qualify(call.Get("function").Get("name"))
	}
	switch message.Get("role").Str() {
	case "tool":
		p.qualify(message.Get("name"))
	case "system", "developer":
		p.dateText(content)
		for _, part := range content.List() {
			p.dateText(part.Get("text"))
		}
	}
}

func (p *parser) dateText(v *jsonx.Value) {
	if v.Is(jsonx.String) {
		v.Text = p.withToday(v.Text, v.Position)
	}
}

var partTypes = []string{
	"text", "image_url", "input_audio", "file", "refusal", "thinking", "video_url",
	"input_text", "input_image", "input_file", "output_text",
}

// isData reports whether a message's content is neither text nor a list of parts.
func isData(content *jsonx.Value) bool {
	if !content.Given() || content.Is(jsonx.String) {
		return false
	}
	return len(content.Items) == 0 || !slices.Contains(partTypes, content.Items[0].Get("type").Str())
}

// asSent turns into text what YAML lets people write as data: a result, or a call's arguments.
func asSent(message *jsonx.Value) *jsonx.Value {
	message = message.Clone()
	if content := message.Get("content"); isData(content) {
		message.Set("content", jsonx.NewString(content.String()))
	}
	for _, call := range message.Get("tool_calls").List() {
		if function := call.Get("function"); function.Is(jsonx.Object) {
			function.Set("arguments", jsonx.NewString(cmp.Or(function.First("arguments"), jsonx.NewObject()).Plain()))
			call.Set("type", jsonx.NewString("function"))
		}
	}
	return message
}
