package anthropic

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/wire"
)

const leastThinking = 1024

// Clients that were written for OpenAI send these by mistake.
var (
	foreignMembers = []string{
		"frequency_penalty", "logprobs", "max_completion_tokens", "max_output_tokens", "n", "parallel_tool_calls",
		"presence_penalty", "reasoning", "reasoning_effort", "response_format", "seed", "stop", "stream_options",
		"user",
	}
	foreignParts = []string{"image_url", "input_image", "input_text", "input_audio", "file", "input_file"}
)

// invalid words a refusal as Anthropic does, with the place first.
func invalid(place, format string, args ...any) *wire.Refusal {
	return wire.Invalid("", place, place+": "+format, args...)
}

func missing(place string) *wire.Refusal { return invalid(place, "Field required") }

func extra(place string) *wire.Refusal { return invalid(place, "Extra inputs are not permitted") }

// RefuseRequest sets no limit on the number of tools, as none is known.
func (codec) RefuseRequest(in *wire.Incoming, _ int) *wire.Refusal {
	return cmp.Or(refuseSettings(in), refuseThinking(in), refuseStaleThinking(in),
		refuseMessages(in), refuseToolList(in), refuseFormat(in))
}

func refuseSettings(in *wire.Incoming) *wire.Refusal {
	limit := in.Params["max_tokens"]
	switch {
	case in.Model == "":
		return missing("model")
	case !limit.Exists():
		return missing("max_tokens")
	case limit.Type != gjson.Number || limit.Num < 0 || limit.Num != float64(limit.Int()):
		return invalid("max_tokens", "Input should be a whole number that is not negative")
	case in.Params["tool_choice"].Exists():
		return invalid("tool_choice", "Input should be an object of the type auto, any, none, or tool with a name")
	case wire.Forces(in.ToolChoice) && len(in.Tools) == 0:
		return invalid("tool_choice", "a call may only be forced while providing tools")
	case wire.Forces(in.ToolChoice) && neverForced(in.Model):
		return invalid("tool_choice", `type "tool" and "any" are not supported for this model`)
	case in.ToolChoice == "none" && in.Parallel != nil:
		return extra("tool_choice.none.disable_parallel_tool_use")
	}
	for _, name := range foreignMembers {
		if in.Params[name].Exists() {
			return extra(name)
		}
	}
	return nil
}

func refuseThinking(in *wire.Incoming) *wire.Refusal {
	thinking := in.Params["thinking"]
	budget := thinking.Get("budget_tokens").Int()
	switch {
	case thinking.Get("type").Str != "enabled":
		return nil
	case budget < leastThinking:
		return invalid("thinking.enabled.budget_tokens", "Input should be at least %d", leastThinking)
	case budget >= in.Params["max_tokens"].Int():
		return invalid("max_tokens", "must be greater than thinking.budget_tokens")
	case wire.Forces(in.ToolChoice):
		return invalid("tool_choice", "Thinking may not be enabled when tool_choice forces tool use.")
	}
	return nil
}

func refuseMessages(in *wire.Incoming) *wire.Refusal {
	messages := in.Messages
	if in.Instructed {
		messages = messages[1:]
	}
	for _, kind := range in.Unread {
		if slices.Contains(foreignParts, kind) {
			return invalid("messages", "no content block has the type '%s'", kind)
		}
	}
	if len(messages) == 0 && len(in.Unread) == 0 {
		return invalid("messages", "at least one message is required")
	}
	for i, m := range messages {
		isResult := m.Role == "tool" && m.CallID != ""
		switch {
		case m.Role == "system" && i == 0:
			return invalid("messages.0", "use the top-level `system` parameter for the system prompt")
		case !isResult && m.Role != "user" && m.Role != "assistant" && m.Role != "system":
			return invalid("messages", "Unexpected role %q", m.Role)
		case m.Role == "user" && m.Text == "" && m.Media == nil:
			return invalid("messages", "user messages must have non-empty content")
		}
	}
	return refusePlacement(messages)
}

// refusePlacement wants the results of a turn's calls at once after it, before anything else that the user says.
func refusePlacement(messages []wire.Message) *wire.Refusal {
	var waiting []string
	for _, m := range append(slices.Clip(messages), wire.Message{}) {
		answered := slices.Index(waiting, m.CallID)
		switch {
		case m.Role == "tool" && answered < 0:
			return invalid("messages", "unexpected `tool_use_id` found in `tool_result` blocks: %s", m.CallID)
		case m.Role == "tool":
			waiting = slices.Delete(waiting, answered, answered+1)
		case len(waiting) > 0:
			return invalid("messages",
				"`tool_use` ids were found without `tool_result` blocks immediately after: %s", waiting[0])
		}
		for _, call := range m.Calls {
			if !isObject(call.Arguments) {
				return invalid("messages", "the input of the `tool_use` block %s should be an object", call.ID)
			}
			waiting = append(waiting, call.ID)
		}
	}
	return nil
}
