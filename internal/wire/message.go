package wire

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Message is one turn. The items of one assistant turn are joined.
type Message struct {
	Role, Text string
	// Name tells apart the speakers who share a role. On a result of the older function role, it is the function's.
	Name  string
	Calls []Call
	// FreeForm holds the ids of the calls of custom tools, whose input is free text.
	FreeForm []string
	// CallID ties a result to its call.
	CallID string
	// Media is the content, in Chat Completions form, of a message that holds more than text.
	Media *jsonx.Value
}

// ReadMessages reads messages that are in the form of a suite's.
func ReadMessages(list []gjson.Result) []Message {
	var in Incoming
	for _, message := range list {
		in.AddMessage(message)
	}
	return in.Messages
}

// partTypes tells a list of content parts from a tool's own data, whose items may have a type too.
var partTypes = []string{"text", "input_text", "output_text", "image_url", "input_image", "file", "input_file"}

// media returns content parts in Chat Completions form, or nil if they are all text.
func media(content gjson.Result) *jsonx.Value {
	if !content.IsArray() {
		return nil
	}
	parts := jsonx.NewArray()
	onlyText := true
	for _, raw := range content.Array() {
		part := suitePart(Object(raw.Raw))
		parts.Items = append(parts.Items, part)
		onlyText = onlyText && part.Get("type").Str() == "text"
	}
	if onlyText {
		return nil
	}
	return parts
}

func suitePart(part *jsonx.Value) *jsonx.Value {
	switch part.Get("type").Str() {
	case "input_text", "output_text":
		return part.Set("type", jsonx.NewString("text"))
	case "input_image":
		if !part.Get("image_url").Given() {
			return part // Chat Completions cannot name an image by a file's id
		}
		image := jsonx.Pair("url", part.Get("image_url")).Add("detail", part.Get("detail"))
		return jsonx.Pair("type", jsonx.NewString("image_url")).Add("image_url", image)
	case "input_file":
		return jsonx.Pair("type", jsonx.NewString("file")).Add("file", part.Without("type"))
	}
	return part
}

// ForSuite returns the message as a suite holds it.
func (m Message) ForSuite() *jsonx.Value {
	v := jsonx.Pair("role", jsonx.NewString(m.Role))
	if m.Name != "" {
		v.Add("name", jsonx.NewString(m.Name))
	}
	if m.Role == "tool" {
		v.Add("tool_call_id", jsonx.NewString(m.CallID))
	}
	if m.Text != "" || len(m.Calls) == 0 {
		v.Add("content", cmp.Or(m.Media, jsonx.NewString(m.Text)))
	}
	if len(m.Calls) == 0 {
		return v
	}
	calls := jsonx.NewArray()
	for _, call := range m.Calls {
		calls.Items = append(calls.Items, m.callEntry(call))
	}
	return v.Add("tool_calls", calls)
}

func (m Message) callEntry(call Call) *jsonx.Value {
	kind, argumentsKey := "function", "arguments"
	if slices.Contains(m.FreeForm, call.ID) {
		kind, argumentsKey = "custom", "input"
	}
	called := jsonx.Pair("name", jsonx.NewString(call.Name)).Add(argumentsKey, jsonx.NewString(call.Arguments))
	return jsonx.Pair("id", jsonx.NewString(call.ID)).Add("type", jsonx.NewString(kind)).Add(kind, called)
}
