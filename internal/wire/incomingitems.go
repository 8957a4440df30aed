package wire

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Message is one turn. On Responses, the items of one assistant turn are joined.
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

// ReadItems appends the messages or items of either API to a conversation.
func ReadItems(messages []Message, items []gjson.Result) []Message {
	read := transcript{messages: messages}
	read.addAll(items)
	return read.messages
}

// transcript gathers the messages of a request.
type transcript struct {
	messages []Message
	unread   []string
	// scratch takes the notes on repairs, which matter only in a reply.
	scratch Reply
}

func (t *transcript) addAll(items []gjson.Result) {
	for _, item := range items {
		t.add(item)
	}
}

func (t *transcript) add(item gjson.Result) {
	kind := item.Get("type").Str
	role := item.Get("role").Str
	content := item.Get("content")
	switch {
	case item.Type == gjson.String:
		t.messages = append(t.messages, Message{Role: "user", Text: item.Str})
	case kind == "function_call":
		t.addCall(item, t.scratch.argumentsOf(item.Get("arguments")))
	case kind == "custom_tool_call":
		turn := t.addCall(item, item.Get("input").Str)
		turn.FreeForm = append(turn.FreeForm, item.Get("call_id").Str)
	case kind == "function_call_output" || kind == "custom_tool_call_output":
		t.addResult(item.Get("call_id").Str, item.Get("output"))
	case role == "tool":
		t.addResult(item.Get("tool_call_id").Str, content)
	case role == "assistant":
		t.addTurn(item)
	case role != "":
		message := Message{Role: role, Name: item.Get("name").Str, Text: contentText(content), Media: media(content)}
		t.messages = append(t.messages, message)
	default:
		// An item that has only an id refers to one that the server stores.
		t.unread = append(t.unread, cmp.Or(kind, "item_reference"))
	}
}

// turn returns the assistant's turn that is under way, or opens one.
func (t *transcript) turn() *Message {
	if len(t.messages) == 0 || t.messages[len(t.messages)-1].Role != "assistant" {
		t.messages = append(t.messages, Message{Role: "assistant"})
	}
	return &t.messages[len(t.messages)-1]
}

func (t *transcript) addCall(item gjson.Result, arguments string) *Message {
	turn := t.turn()
	call := Call{ID: item.Get("call_id").Str, Name: item.Get("name").Str, Arguments: arguments}
	turn.Calls = append(turn.Calls, call)
	return turn
}

func (t *transcript) addTurn(message gjson.Result) {
	turn := t.turn()
	content := message.Get("content")
	refusal := cmp.Or(message.Get("refusal").Str, content.Get(`#(type=="refusal").refusal`).Str)
	turn.Text += cmp.Or(contentText(content), refusal)
	turn.Name = message.Get("name").Str
	for _, entry := range t.scratch.callEntries(message) {
		call := t.scratch.chatCall(entry)
		turn.Calls = append(turn.Calls, call)
		if entry.Get("custom.name").Str != "" {
			turn.FreeForm = append(turn.FreeForm, call.ID)
		}
	}
}

func (t *transcript) addResult(callID string, content gjson.Result) {
	result := Message{Role: "tool", CallID: callID, Text: content.Raw}
	if content.Type == gjson.String || slices.Contains(partTypes, content.Get("0.type").Str) {
		result.Text = contentText(content)
		result.Media = media(content)
	}
	t.messages = append(t.messages, result)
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
		part := chatPart(object(raw.Raw))
		parts.Items = append(parts.Items, part)
		onlyText = onlyText && part.Get("type").Str() == "text"
	}
	if onlyText {
		return nil
	}
	return parts
}

func chatPart(part *jsonx.Value) *jsonx.Value {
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

// Chat returns the message in Chat Completions form.
func (m Message) Chat() *jsonx.Value {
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
		calls.Items = append(calls.Items, m.chatEntry(call))
	}
	return v.Add("tool_calls", calls)
}

func (m Message) chatEntry(call Call) *jsonx.Value {
	kind, argumentsKey := "function", "arguments"
	if slices.Contains(m.FreeForm, call.ID) {
		kind, argumentsKey = "custom", "input"
	}
	called := jsonx.Pair("name", jsonx.NewString(call.Name)).Add(argumentsKey, jsonx.NewString(call.Arguments))
	return jsonx.Pair("id", jsonx.NewString(call.ID)).Add("type", jsonx.NewString(kind)).Add(kind, called)
}
