package anthropic

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

func (codec) ReadRequest(in *wire.Incoming, document gjson.Result) {
	if system := readContent(in, "system", document.Get("system")); system.Text != "" {
		in.Messages = append(in.Messages, system)
		in.Instructed = true
	}
	for key, value := range document.ForEach {
		if value.Type != gjson.Null && key.Str != "system" {
			readMember(in, key.Str, value)
		}
	}
}

func readMember(in *wire.Incoming, name string, value gjson.Result) {
	switch {
	case name == "model":
		in.Model = value.Str
	case name == "stream":
		in.Stream = value.Bool()
	case name == "messages" && value.IsArray():
		for _, message := range value.Array() {
			readTurn(in, message)
		}
	case name == "tools":
		for _, definition := range value.ForEach {
			in.Tools = append(in.Tools, definition.Raw)
			in.Search.Tool = cmp.Or(in.Search.Tool, searchNamed(definition.Get("type").Str))
		}
	case name == "tool_choice" && choiceOf(value) != "":
		in.ToolChoice = choiceOf(value)
		if serial := value.Get("disable_parallel_tool_use"); serial.IsBool() {
			in.Parallel = new(!serial.Bool())
		}
	case name == "thread":
		in.Params[name] = value
		in.Previous = value.Get("previous_message_id").Str
		in.Stores = true
		in.KeepsTools = true
	case name == "output_format" && has(value, "schema"): // its name while in beta
		in.Format = formatOf(value)
	case name == "output_config" && has(value, "format.schema"):
		in.Format = formatOf(value.Get("format"))
		if rest := wire.Object(value.Raw).Without("format"); len(rest.Members) > 0 {
			in.Params[name] = gjson.Parse(rest.String())
		}
	default:
		in.Params[name] = value
	}
}

// choiceOf returns "" for what is no tool choice of this API.
func choiceOf(choice gjson.Result) string {
	switch kind := choice.Get("type").Str; kind {
	case "auto", "none":
		return kind
	case "any":
		return "required"
	case "tool":
		return choice.Get("name").Str
	}
	return ""
}

// formatOf supplies the name that a suite's format has by default. Anthropic's has none, and is always enforced.
func formatOf(format gjson.Result) gjson.Result {
	return gjson.Parse(`{"name":"output","strict":true,"schema":` + format.Get("schema").Raw + `}`)
}

func readTurn(in *wire.Incoming, message gjson.Result) {
	role := message.Get("role").Str
	content := message.Get("content")
	switch {
	case role == "assistant":
		readAssistant(in, content)
	case len(content.Array()) == 0 || !content.IsArray():
		in.Messages = append(in.Messages, wire.Message{Role: role, Text: content.Str})
	default:
		readBlocks(in, role, content.Array())
	}
}

// readBlocks makes a message of each result, and of each run of other blocks, in their order.
func readBlocks(in *wire.Incoming, role string, blocks []gjson.Result) {
	var said parts
	flush := func() {
		if len(said) > 0 {
			in.Messages = append(in.Messages, said.message(role))
		}
		said = nil
	}
	for _, block := range blocks {
		if block.Get("type").Str != "tool_result" {
			said.add(in, block)
			continue
		}
		flush()
		result := readContent(in, "tool", block.Get("content"))
		result.CallID = block.Get("tool_use_id").Str
		in.Messages = append(in.Messages, result)
		if block.Get("is_error").Bool() {
			// Its text is kept, but a suite's result has no such flag.
			in.Unread = append(in.Unread, "is_error")
		}
	}
	flush()
}

func readAssistant(in *wire.Incoming, content gjson.Result) {
	var text strings.Builder
	text.WriteString(content.Str)
	var calls []wire.Call
	for _, block := range content.Array() {
		if signature := block.Get("signature").Str; signature != "" {
			in.Signatures = append(in.Signatures, signature)
		}
		switch kind := block.Get("type").Str; kind {
		case "": // content that is a string
		case "text":
			text.WriteString(block.Get("text").Str)
		case "tool_use":
			input := block.Get("input")
			arguments := cmp.Or(input.Str, input.Get("@ugly").Raw)
			calls = append(calls, wire.Call{ID: block.Get("id").Str, Name: block.Get("name").Str, Arguments: arguments})
		default:
			in.Unread = append(in.Unread, kind)
			in.Search.Loaded = append(in.Search.Loaded, loadedBy(block)...)
		}
	}
	if text.Len() > 0 || len(calls) > 0 {
		turn := in.Turn()
		turn.Text += text.String()
		turn.Calls = append(turn.Calls, calls...)
	}
}

func readContent(in *wire.Incoming, role string, content gjson.Result) wire.Message {
	if !content.IsArray() {
		return wire.Message{Role: role, Text: content.String()}
	}
	var said parts
	for _, block := range content.Array() {
		said.add(in, block)
	}
	return said.message(role)
}

// parts is a message's content as a suite holds it.
type parts []*jsonx.Value

func (p *parts) add(in *wire.Incoming, block gjson.Result) {
	if part := partOf(wire.Object(block.Raw)); part != nil {
		*p = append(*p, part)
		return
	}
	in.Unread = append(in.Unread, block.Get("type").Str)
	in.Search.Loaded = append(in.Search.Loaded, loadedBy(block)...)
}

func (p parts) message(role string) wire.Message {
	var texts []string
	for _, part := range p {
		if text := part.Get("text"); text != nil {
			texts = append(texts, text.Str())
		}
	}
	message := wire.Message{Role: role, Text: strings.Join(texts, "\n\n")}
	if len(texts) < len(p) {
		message.Media = jsonx.NewArray(p...)
	}
	return message
}
