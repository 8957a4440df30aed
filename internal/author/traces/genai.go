package traces

import (
	"cmp"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// isGenAI recognises the GenAI conventions' attributes, which hold lists of messages with parts.
func isGenAI(s *span) bool { return s.has("gen_ai.input.messages") }

func readGenAI(s *span, r *request) {
	r.history.addSystem(s.data("gen_ai.system_instructions"), r.list(s, "gen_ai.input.messages"))
	replies := r.list(s, "gen_ai.output.messages")
	// Several messages are the items of one reply, unless several choices were asked for.
	if choices := s.attributes.Get("gen_ai.request.choice.count"); choices.Given() && choices.Text != "1" {
		replies = replies[:min(len(replies), 1)]
	}
	for _, message := range replies {
		r.reply.add("assistant", message)
		r.finish = cmp.Or(message.Get("finish_reason").Str(), r.finish)
	}
}

func genAITools(s *span) []*jsonx.Value {
	if listed := s.data("gen_ai.tool.definitions").List(); len(listed) > 0 {
		return definitions(listed)
	}
	return flatTools(s)
}

// object returns an attribute that should hold JSON, and notes one that no longer does.
func (r *request) object(s *span, key string) *jsonx.Value {
	v := s.data(key)
	if v.Str() != "" && v.Str() != redacted {
		r.history.problem = cutShort
	}
	return v
}

func (r *request) list(s *span, key string) []*jsonx.Value { return r.object(s, key).List() }
