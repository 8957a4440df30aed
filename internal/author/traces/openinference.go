package traces

import (
	"cmp"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

func isOpenInference(s *span) bool { return s.has("openinference.span.kind") }

func readOpenInference(s *span, r *request) {
	parameters := s.data("llm.invocation_parameters")
	r.model = cmp.Or(parameters.Get("model").Str(), r.model, s.text("llm.model_name"))
	r.finish = s.text("llm.finish_reason")
	r.takeSettings(parameters)

	// The raw request is whole, where the flat keys keep only the last of one message's results.
	raw := s.data("input.value")
	messages := raw.Get("messages").List()
	if len(messages) == 0 || !messages[0].Get("role").Given() {
		messages = openInferenceMessages(s, "llm.input_messages")
	}
	r.history.addSystem(cmp.Or(raw.First("system"), parameters.First("system", "system_instruction")), messages)

	replies := openInferenceMessages(s, "llm.output_messages")
	r.reply.blank = replies == nil && s.text("output.value") == redacted
	if len(s.data("output.value").Get("choices").List()) > 1 {
		replies = replies[:min(len(replies), 1)]
	}
	for _, message := range replies {
		r.reply.add("assistant", message)
	}
}

// openInferenceMessages puts flat keys together as messages of Chat Completions.
func openInferenceMessages(s *span, prefix string) (messages []*jsonx.Value) {
	for _, flat := range numbered(s.attributes, prefix) {
		calls := jsonx.NewArray()
		for _, call := range numbered(flat, "message.tool_calls") {
			calls.Items = append(calls.Items, jsonx.NewObject().
				Add("id", call.Get("tool_call.id")).
				Add("name", call.Get("tool_call.function.name")).
				Add("arguments", call.Get("tool_call.function.arguments")))
		}
		if name := flat.Get("message.function_call_name"); name.Given() {
			call := jsonx.Pair("name", name).Add("arguments", flat.Get("message.function_call_arguments_json"))
			calls.Items = append(calls.Items, call)
		}
		messages = append(messages, jsonx.Pair("tool_calls", calls).
			Add("role", flat.Get("message.role")).
			Add("name", flat.Get("message.name")).
			Add("tool_call_id", flat.Get("message.tool_call_id")).
			Add("content", cmp.Or(openInferenceParts(flat), flat.Get("message.content"))))
	}
	return messages
}

func openInferenceParts(message *jsonx.Value) *jsonx.Value {
	var parts []*jsonx.Value
	for _, flat := range numbered(message, "message.contents") {
		kind := flat.Get("message_content.type")
		// A call is under tool_calls too.
		if kind.Str() != "tool_use" {
			parts = append(parts, jsonx.NewObject().
				Add("type", kind).
				Add("text", flat.Get("message_content.text")).
				Add("url", flat.Get("message_content.image.image.url")))
		}
	}
	if parts == nil {
		return nil
	}
	return jsonx.NewArray(parts...)
}

func openInferenceTools(s *span) []*jsonx.Value {
	var listed []*jsonx.Value
	for _, flat := range numbered(s.attributes, "llm.tools") {
		listed = append(listed, decoded(flat.Get("tool.json_schema")))
	}
	if listed == nil {
		listed = s.data("llm.invocation_parameters").First("tools", "functions").List()
	}
	return definitions(listed)
}
