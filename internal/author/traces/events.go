package traces

import (
	"cmp"
	"strings"
)

// readEvents reads the GenAI conventions' log events: one for each message, and one for each choice of the reply.
func readEvents(s *span, r *request) {
	answered := false
	for _, e := range s.events {
		index := e.body.Get("index")
		switch {
		case e.name != choiceEvent && answered:
			r.history.problem = "the log events of several requests share one span"
		case e.name != choiceEvent:
			role := strings.TrimSuffix(strings.TrimPrefix(e.name, "gen_ai."), ".message")
			r.history.add(cmp.Or(e.body.Get("role").Str(), role), e.body)
		case !index.Given() || index.Text == "0":
			answered = true
			r.reply.add("assistant", decoded(e.body.First("message", "content")))
			r.finish = cmp.Or(e.body.Get("finish_reason").Str(), r.finish)
		}
	}
}
