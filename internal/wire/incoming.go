package wire

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Incoming is a request as a server reads it, the same for every API.
type Incoming struct {
	API      *API
	Model    string
	Stream   bool
	Messages []Message
	// Instructed is set when the first message is the request's instructions, which no later request inherits.
	Instructed bool
	// Unread holds the type of each item that has no place among the messages, such as reasoning.
	Unread []string
	// Signatures holds those of the thinking among the messages.
	Signatures []string
	// Tools holds each tool's JSON as it came.
	Tools []string
	// Search is what the request says about deferred tools.
	Search ToolSearch
	// ToolChoice is "", auto, none, required or a tool's name. Allowed narrows the tools, if it is not nil.
	ToolChoice string
	Allowed    []string
	Parallel   *bool
	// Format holds the name, schema and strict of structured output, if asked for.
	Format gjson.Result
	// Previous is the id of the stored response that the request continues.
	Previous string
	// Stores is set where the server is to keep the conversation, for a later request to continue.
	Stores bool
	// KeepsTools is set where it also keeps the tools, so that a request which continues need not list them.
	KeepsTools bool
	// Params holds the members that are none of the above.
	Params map[string]gjson.Result
}

// FormatTool returns Format as a definition, whose parameters are its schema.
func (in *Incoming) FormatTool() *tool.Definition {
	return &tool.Definition{
		Name:       in.Format.Get("name").Str,
		Parameters: []byte(cmp.Or(in.Format.Get("schema").Raw, "{}")),
		Strict:     in.Format.Get("strict").Bool(),
	}
}

// OfferedTool is one of a request's tools, for the mock to check.
type OfferedTool struct {
	Index int
	Raw   string
	// Definition is nil where Raw could not be read.
	Definition *tool.Definition
	// AnySchema accepts parameters that the provider would refuse, unless the tool is strict.
	AnySchema bool
}

// AddMessage adds a message that is in the form of a suite's messages, or a bare prompt.
func (in *Incoming) AddMessage(message gjson.Result) {
	role := message.Get("role").Str
	content := message.Get("content")
	switch {
	case message.Type == gjson.String:
		in.Messages = append(in.Messages, Message{Role: "user", Text: message.Str})
	case role == "tool":
		in.AddResult(message.Get("tool_call_id").Str, content)
	case role == "assistant":
		in.addTurn(message)
	case role != "":
		said := Message{Role: role, Name: message.Get("name").Str, Text: ContentText(content), Media: media(content)}
		in.Messages = append(in.Messages, said)
	default:
		// An item that has only an id refers to one that the server stores.
		in.Unread = append(in.Unread, cmp.Or(message.Get("type").Str, "item_reference"))
	}
}

// Turn returns the assistant's turn that is under way, or opens one.
func (in *Incoming) Turn() *Message {
	if len(in.Messages) == 0 || in.Messages[len(in.Messages)-1].Role != "assistant" {
		in.Messages = append(in.Messages, Message{Role: "assistant"})
	}
	return &in.Messages[len(in.Messages)-1]
}

// AddCall adds a call to the assistant's turn, and returns that.
func (in *Incoming) AddCall(call Call) *Message {
	turn := in.Turn()
	turn.Calls = append(turn.Calls, call)
	return turn
}

func (in *Incoming) addTurn(message gjson.Result) {
	turn := in.Turn()
	content := message.Get("content")
	refusal := cmp.Or(message.Get("refusal").Str, content.Get(`#(type=="refusal").refusal`).Str)
	turn.Text += cmp.Or(ContentText(content), refusal)
	turn.Name = message.Get("name").Str
	var scratch Reply // takes the notes on repairs, which matter only in a reply
	for _, entry := range scratch.CallEntries(message) {
		call := scratch.CallIn(entry)
		turn.Calls = append(turn.Calls, call)
		if entry.Get("custom.name").Str != "" {
			turn.FreeForm = append(turn.FreeForm, call.ID)
		}
	}
}

// AddResult adds the result of a call. Its content is text, parts, or the tool's own data.
func (in *Incoming) AddResult(callID string, content gjson.Result) {
	result := Message{Role: "tool", CallID: callID, Text: content.Raw}
	if content.Type == gjson.String || slices.Contains(partTypes, content.Get("0.type").Str) {
		result.Text = ContentText(content)
		result.Media = media(content)
	}
	in.Messages = append(in.Messages, result)
}
