package traces

import (
	"cmp"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

const adkPrefix = "gcp.vertex.agent."

// isADK recognises the span in which Google's ADK keeps a request in Gemini's shape. Its tools' spans hold an empty
// one.
func isADK(s *span) bool {
	return s.data(adkPrefix+"llm_request").Get("contents") != nil || s.name == "call_llm" && s.has(adkPrefix)
}

func readADK(s *span, r *request) {
	sent := r.object(s, adkPrefix+"llm_request")
	r.model = cmp.Or(r.model, sent.Get("model").Str())
	r.takeSettings(sent.Get("config"))
	instructions := sent.At("/config/system_instruction")
	r.history.addSystem(cmp.Or(instructions.Get("parts"), instructions), sent.Get("contents").List())

	reply := r.object(s, adkPrefix+"llm_response")
	if content := reply.Get("content"); content.Given() {
		r.reply.add("assistant", content)
	}
	r.finish = reply.Get("finish_reason").Str()
}

func adkTools(s *span) []*jsonx.Value {
	return definitions(s.data(adkPrefix + "llm_request").At("/config/tools").List())
}
