package wire

import (
	"cmp"
	"errors"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/jsonx"
)

// Incoming is a request as a server reads it, the same for both APIs.
type Incoming struct {
	API      API
	Model    string
	Stream   bool
	Messages []Message
	// Tools holds each tool's JSON as it came.
	Tools []string
	// ToolChoice is "", auto, none, required or a tool's name. Allowed narrows the tools, if it is not nil.
	ToolChoice string
	Allowed    []string
	Parallel   *bool
	// Format holds the name, schema and strict of structured output, if asked for.
	Format gjson.Result
	// Previous is the id of the stored response that the request continues.
	Previous string
	// Params holds the members that are none of the above.
	Params map[string]gjson.Result
}

// Message is one turn. On Responses, the items of one assistant turn are joined.
type Message struct {
	Role, Text string
	Calls      []Call
	// CallID ties a result to its call.
	CallID string
	// Media is the content, in Chat Completions form, of a message that holds more than text.
	Media *jsonx.Value
}

// ReadRequest reads a request's body.
func ReadRequest(api API, body string) (*Incoming, error) {
	if !validJSON(body) || !gjson.Parse(body).IsObject() {
		return nil, errors.New("the body is not a JSON object")
	}
	in := &Incoming{API: api, Params: map[string]gjson.Result{}}
	var instructions []Message
	gjson.Parse(body).ForEach(func(key, value gjson.Result) bool {
		if value.Type == gjson.Null {
			return true
		}
		switch name := key.Str; {
		case name == "model":
			in.Model = value.Str
		case name == "stream":
			in.Stream = value.Bool()
		case name == "messages" && api == Chat, name == "input" && api == Responses:
			in.Messages = ReadItems(nil, value.Array())
		case name == "instructions" && value.Str != "":
			instructions = []Message{{Role: "system", Text: value.Str}}
		case name == "tools":
			value.ForEach(func(_, t gjson.Result) bool { in.Tools = append(in.Tools, t.Raw); return true })
		case name == "tool_choice":
			in.readChoice(value)
		case name == "parallel_tool_calls":
			in.Parallel = new(value.Bool())
		case name == "previous_response_id":
			in.Previous = value.Str
		case name == "response_format" && value.Get("type").Str == "json_schema":
			in.Format = value.Get("json_schema")
		case name == "text" && value.Get("format.type").Str == "json_schema":
			in.Format = value.Get("format")
		default:
			in.Params[name] = value
		}
		return true
	})
	in.Messages = append(instructions, in.Messages...)
	return in, nil
}

func nameIn(choice gjson.Result) string {
	return cmp.Or(choice.Get("function.name").Str, choice.Get("name").Str)
}

func (in *Incoming) readChoice(choice gjson.Result) {
	if choice.Get("type").Str != "allowed_tools" {
		in.ToolChoice = cmp.Or(choice.Str, nameIn(choice))
		return
	}
	if inner := choice.Get("allowed_tools"); inner.Exists() {
		choice = inner
	}
	in.ToolChoice, in.Allowed = choice.Get("mode").Str, []string{}
	for _, allowed := range choice.Get("tools").Array() {
		in.Allowed = append(in.Allowed, nameIn(allowed))
	}
}

// ReadItems appends the messages or items of either API to a conversation.
func ReadItems(messages []Message, items []gjson.Result) []Message {
	var scratch Reply
	assistant := func() *Message {
		if len(messages) == 0 || messages[len(messages)-1].Role != "assistant" {
			messages = append(messages, Message{Role: "assistant"})
		}
		return &messages[len(messages)-1]
	}
	for _, item := range items {
		switch role, content := item.Get("role").Str, item.Get("content"); {
		case item.Type == gjson.String:
			messages = append(messages, Message{Role: "user", Text: item.Str})
		case isCall(item):
			turn := assistant()
			turn.Calls = append(turn.Calls, Call{item.Get("call_id").Str, item.Get("name").Str, scratch.argumentsOf(item.Get("arguments"))})
		case item.Get("type").Str == "function_call_output":
			messages = append(messages, Message{Role: "tool", CallID: item.Get("call_id").Str, Text: resultText(item.Get("output"))})
		case role == "tool":
			messages = append(messages, Message{Role: role, CallID: item.Get("tool_call_id").Str, Text: resultText(content)})
		case role == "assistant":
			turn := assistant()
			turn.Text += contentText(content)
			for _, entry := range scratch.callEntries(item) {
				turn.Calls = append(turn.Calls, scratch.chatCall(entry))
			}
		case role != "":
			messages = append(messages, Message{Role: role, Text: contentText(content), Media: media(content)})
		}
	}
	return messages
}

func resultText(content gjson.Result) string {
	if content.Type == gjson.String || content.Get("0.type").Exists() {
		return contentText(content)
	}
	return content.Raw
}

func media(content gjson.Result) *jsonx.Value {
	if !content.IsArray() {
		return nil
	}
	parts, onlyText := jsonx.NewArray(), true
	for _, raw := range content.Array() {
		part := object(raw.Raw)
		switch part.Get("type").Str() {
		case "text", "input_text":
			parts.Items = append(parts.Items, part.Set("type", jsonx.NewString("text")))
			continue
		case "input_image":
			part = jsonx.Pair("type", jsonx.NewString("image_url")).Add("image_url", jsonx.Pair("url", part.Get("image_url")).Add("detail", part.Get("detail")))
		case "input_file":
			part = jsonx.Pair("type", jsonx.NewString("file")).Add("file", part.Without("type"))
		}
		parts.Items, onlyText = append(parts.Items, part), false
	}
	if onlyText {
		return nil
	}
	return parts
}

// Chat returns the message in Chat Completions form.
func (m Message) Chat() *jsonx.Value {
	v := jsonx.Pair("role", jsonx.NewString(m.Role))
	if m.Role == "tool" {
		v.Add("tool_call_id", jsonx.NewString(m.CallID))
	}
	if m.Text != "" || len(m.Calls) == 0 {
		v.Add("content", cmp.Or(m.Media, jsonx.NewString(m.Text)))
	}
	calls := jsonx.NewArray()
	for _, call := range m.Calls {
		function := jsonx.Pair("name", jsonx.NewString(call.Name)).Add("arguments", jsonx.NewString(call.Arguments))
		calls.Items = append(calls.Items, jsonx.Pair("id", jsonx.NewString(call.ID)).Add("type", jsonx.NewString("function")).Add("function", function))
	}
	if len(m.Calls) > 0 {
		v.Add("tool_calls", calls)
	}
	return v
}
