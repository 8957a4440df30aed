package traces

import (
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// convention is one way of recording a request in a span.
type convention struct {
	recognises func(*span) bool
	// read fills in the messages and the reply, and tools returns the definitions, or nil.
	read  func(*span, *request)
	tools func(*span) []*jsonx.Value
}

// conventions holds them all. The first that recognises a span reads it.
var conventions = []convention{
	{isOpenInference, readOpenInference, openInferenceTools},
	{isPydanticAI, readPydanticAI, genAITools},
	{isGenAI, readGenAI, genAITools},
	{isFlat, readFlat, flatTools},
	{func(*span) bool { return true }, readEvents, genAITools},
}

func conventionOf(s *span) (found convention) {
	for _, found = range conventions {
		if found.recognises(s) {
			break
		}
	}
	return found
}

const captureVariable = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"

// captureAdvice says how to make a span's library record content.
func captureAdvice(s *span) string {
	isOpenLLMetry := s.has("llm.request.type") || s.has("traceloop.") || s.has("gen_ai.is_streaming") ||
		strings.HasSuffix(s.library, ".openai.v1")
	switch {
	case isOpenInference(s):
		return "for OpenInference, unset OPENINFERENCE_HIDE_INPUTS, OPENINFERENCE_HIDE_OUTPUTS and their like"
	case isPydanticAI(s):
		return "for pydantic-ai, give InstrumentationSettings include_content=True"
	case isOpenLLMetry:
		return "for OpenLLMetry, set TRACELOOP_TRACE_CONTENT=true"
	case len(s.events) > 0 || s.has("gen_ai.system") && !s.has("gen_ai.provider.name"):
		return "for OpenTelemetry's log events, set " + captureVariable + "=true, and import the logs with the spans"
	}
	return "for OpenTelemetry's instrumentations, set " + captureVariable + "=SPAN_ONLY " +
		"and OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental"
}
