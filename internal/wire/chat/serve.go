package chat

import (
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/openai"
)

func (codec) OwnsRequest(request gjson.Result) bool { return request.Get("messages").Exists() }

func (codec) AsReply(text string) (body string, owned bool) {
	switch {
	case wire.IsStream(text) || gjson.Get(text, "choices").Exists():
		return text, true
	case gjson.Get(text, "message.role").Exists():
		return `{"choices":[` + text + `]}`, true
	case gjson.Get(text, "role").Exists():
		return `{"choices":[{"message":` + text + `}]}`, true
	}
	return "", false
}

func (codec) ReadRequest(in *wire.Incoming, document gjson.Result) {
	openai.ReadRequest(in, document, func(name string, value gjson.Result) bool {
		if name != "messages" {
			return false
		}
		for _, message := range value.Array() {
			in.AddMessage(message)
		}
		return true
	})
}

func (codec) RefuseRequest(in *wire.Incoming, maxTools int) *wire.Refusal {
	if refusal := openai.RefuseRequest(in); refusal != nil {
		return refusal
	}
	if len(in.Tools) > 0 && wire.IsFrom(in.Model, "gpt", 5, 6) && in.Params["reasoning_effort"].Str != "none" {
		return wire.Invalid("", "reasoning_effort", "Function tools with reasoning_effort are not supported for %s "+
			"in /v1/chat/completions. Use /v1/responses, or set reasoning_effort to 'none'.", in.Model)
	}
	if maxTools > 0 && len(in.Tools) > maxTools {
		return wire.Invalid("array_above_max_length", "tools", "Invalid 'tools': array too long. "+
			"Expected an array with maximum length %d, but got an array with length %d instead.",
			maxTools, len(in.Tools))
	}
	if len(in.Tools) == 0 && in.Parallel != nil {
		return openai.OnlyWithTools("parallel_tool_calls")
	}
	return nil
}

func (codec) RefuseTool(t wire.OfferedTool) *wire.Refusal { return openai.RefuseTool(t, true) }

func (codec) WriteReply(out *wire.Outgoing) string {
	message := wire.Message{Role: "assistant", Text: out.Text, Calls: out.Calls}.ForSuite()
	if message.Get("content") == nil {
		message.Add("content", &jsonx.Value{})
	}
	choices := fmt.Sprintf(`[{"index":0,"message":%s,"finish_reason":%q}]`, message, finishFor(out))
	return envelope(out, "chat.completion", choices+","+usageMember(out.Usage))
}

func (codec) WriteStream(out *wire.Outgoing) []string {
	var events []string
	send := func(choices string) {
		events = append(events, "data: "+envelope(out, "chat.completion.chunk", choices)+"\n\n")
	}
	delta := func(format string, args ...any) {
		send(`[{"index":0,"delta":` + fmt.Sprintf(format, args...) + `,"finish_reason":null}]`)
	}
	delta(`{"role":"assistant","content":null}`)
	for piece := range wire.Pieces(out.Text) {
		delta(`{"content":%s}`, piece)
	}
	for i, call := range out.Calls {
		delta(`{"tool_calls":[{"index":%d,"id":%q,"type":"function","function":{"name":%s,"arguments":""}}]}`,
			i, call.ID, jsonx.Quote(call.Name))
		for piece := range wire.Pieces(call.Arguments) {
			delta(`{"tool_calls":[{"index":%d,"function":{"arguments":%s}}]}`, i, piece)
		}
	}
	send(fmt.Sprintf(`[{"index":0,"delta":{},"finish_reason":%q}]`, finishFor(out)))
	if out.To.Params["stream_options"].Get("include_usage").Bool() {
		send("[]," + usageMember(out.Usage))
	}
	return append(events, "data: "+openai.Done+"\n\n")
}

func finishFor(out *wire.Outgoing) string {
	if len(out.Calls) > 0 {
		return "tool_calls"
	}
	return "stop"
}

// envelope writes a reply or a chunk. rest is its choices, and any members after them.
func envelope(out *wire.Outgoing, object, rest string) string {
	return fmt.Sprintf(`{"id":"chatcmpl-%s","object":%q,"created":%d,"model":%s,"choices":%s}`,
		out.ID, object, openai.Created, jsonx.Quote(out.To.Model), rest)
}

func usageMember(u wire.Usage) string {
	return fmt.Sprintf(`"usage":{"prompt_tokens":%d,"completion_tokens":%d,"total_tokens":%d}`,
		u.Prompt, u.Completion, u.Prompt+u.Completion)
}
