package traces

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// isFlat recognises OpenLLMetry's numbered keys.
func isFlat(s *span) bool {
	return s.has("gen_ai.prompt.") && len(numbered(s.attributes, "gen_ai.prompt")) > 0
}

func readFlat(s *span, r *request) {
	for _, flat := range numbered(s.attributes, "gen_ai.prompt") {
		r.history.add(flat.Get("role").Str(), flatMessage(flat))
	}
	// OpenAI's completions are choices. Those of the others are the blocks of one reply.
	areChoices := slices.Contains([]string{"openai", "azure"}, strings.ToLower(s.text("gen_ai.system")))
	for _, flat := range numbered(s.attributes, "gen_ai.completion") {
		if flat.Get("role").Str() == "thinking" {
			continue
		}
		r.reply.add("assistant", flatMessage(flat))
		r.finish = cmp.Or(flat.Get("finish_reason").Str(), r.finish)
		if areChoices {
			break
		}
	}
}

func flatMessage(flat *jsonx.Value) *jsonx.Value {
	message := flat.Without("tool_calls").Add("tool_calls", jsonx.NewArray(numbered(flat, "tool_calls")...))
	// Content that is a list of parts comes as its JSON. A tool's result is text, whatever it looks like.
	content := decoded(flat.Get("content"))
	if flat.Get("role").Str() != "tool" && areParts(content) {
		message.Set("content", content)
	}
	return message
}

func flatTools(s *span) []*jsonx.Value {
	return definitions(numbered(s.attributes, "llm.request.functions"))
}
