package wire

import (
	"cmp"
	"errors"

	"github.com/tidwall/gjson"
)

// Incoming is a request as a server reads it, the same for both APIs.
type Incoming struct {
	API      API
	Model    string
	Stream   bool
	Messages []Message
	// Instructed is set when the first message is the request's instructions, which no later request inherits.
	Instructed bool
	// Unread holds the type of each item that has no place among the messages, such as reasoning.
	Unread []string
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

// ReadRequest reads a request's body.
func ReadRequest(api API, body string) (*Incoming, error) {
	if !validJSON(body) || !gjson.Parse(body).IsObject() {
		return nil, errors.New("the body is not a JSON object")
	}
	in := &Incoming{API: api, Params: map[string]gjson.Result{}}
	var instructions []Message
	gjson.Parse(body).ForEach(func(key, value gjson.Result) bool {
		if key.Str == "instructions" && value.Str != "" {
			instructions = []Message{{Role: "system", Text: value.Str}}
		} else if value.Type != gjson.Null {
			in.readMember(key.Str, value)
		}
		return true
	})
	in.Instructed = instructions != nil
	in.Messages = append(instructions, in.Messages...)
	return in, nil
}

func (in *Incoming) readMember(name string, value gjson.Result) {
	switch {
	case name == "model":
		in.Model = value.Str
	case name == "stream":
		in.Stream = value.Bool()
	case name == "messages" && in.API == Chat, name == "input" && in.API == Responses:
		var read transcript
		read.addAll(value.Array())
		in.Messages = read.messages
		in.Unread = read.unread
	case name == "tools":
		value.ForEach(func(_, definition gjson.Result) bool {
			in.Tools = append(in.Tools, definition.Raw)
			return true
		})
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
}

// nameIn returns the tool that a choice names. A hosted tool goes by its label or its type.
func nameIn(choice gjson.Result) string {
	kind := choice.Get("type").Str
	name := cmp.Or(choice.Get("function.name").Str, choice.Get("custom.name").Str, choice.Get("name").Str)
	if kind == "function" || kind == "custom" {
		return name
	}
	return cmp.Or(choice.Get("server_label").Str, name, kind)
}

func (in *Incoming) readChoice(choice gjson.Result) {
	if choice.Get("type").Str != "allowed_tools" {
		in.ToolChoice = cmp.Or(choice.Str, nameIn(choice))
		return
	}
	if inner := choice.Get("allowed_tools"); inner.Exists() {
		choice = inner
	}
	in.ToolChoice = choice.Get("mode").Str
	in.Allowed = []string{}
	for _, allowed := range choice.Get("tools").Array() {
		in.Allowed = append(in.Allowed, nameIn(allowed))
	}
}
