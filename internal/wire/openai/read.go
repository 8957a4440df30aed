package openai

import (
	"cmp"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/wire"
)

// ReadUsage takes the counts of either API, unless they are all zero, as in the early chunks of some streams.
func ReadUsage(into *wire.Usage, usage gjson.Result) {
	if !usage.IsObject() {
		return
	}
	var u wire.Usage
	var total int
	for key, value := range usage.ForEach {
		switch key.Str {
		case "prompt_tokens", "input_tokens":
			u.Prompt = wire.Count(value)
		case "completion_tokens", "output_tokens":
			u.Completion = wire.Count(value)
		case "total_tokens":
			total = wire.Count(value)
		case "prompt_tokens_details", "input_tokens_details":
			u.Cached = cmp.Or(wire.Count(value.Get("cached_tokens")), u.Cached)
			u.CacheWritten = cmp.Or(wire.Count(value.Get("cache_write_tokens")), u.CacheWritten)
		case "cache_creation_input_tokens": // LiteLLM, in front of Anthropic
			u.CacheWritten = wire.Count(value)
		case "prompt_cache_hit_tokens": // DeepSeek
			u.Cached = wire.Count(value)
		case "completion_tokens_details", "output_tokens_details":
			u.Reasoning = wire.Count(value.Get("reasoning_tokens"))
		}
	}
	// Gemini and xAI leave reasoning out of the completion, but bill for it.
	u.Completion = max(u.Completion, total-u.Prompt)
	if u != (wire.Usage{}) {
		*into = u
	}
}

// ReadRequest reads the members that both APIs have. readOwn is offered each member first, and reports if it took it.
func ReadRequest(in *wire.Incoming, document gjson.Result, readOwn func(name string, value gjson.Result) bool) {
	var instructions []wire.Message
	for key, value := range document.ForEach {
		switch {
		case key.Str == "instructions" && value.Str != "":
			instructions = []wire.Message{{Role: "system", Text: value.Str}}
		case value.Type == gjson.Null:
		case !readOwn(key.Str, value):
			readMember(in, key.Str, value)
		}
	}
	in.Instructed = instructions != nil
	in.Messages = append(instructions, in.Messages...)
}

func readMember(in *wire.Incoming, name string, value gjson.Result) {
	switch {
	case name == "model":
		in.Model = value.Str
	case name == "stream":
		in.Stream = value.Bool()
	case name == "tools":
		for _, definition := range value.ForEach {
			in.Tools = append(in.Tools, definition.Raw)
		}
	case name == "tool_choice":
		readChoice(in, value)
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

func readChoice(in *wire.Incoming, choice gjson.Result) {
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
