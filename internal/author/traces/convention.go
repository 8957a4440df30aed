package traces

import (
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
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
	{isADK, readADK, adkTools},
	{isVercel, readVercel, vercelTools},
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
	case isADK(s):
		return "for ADK, unset ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS"
	case isVercel(s):
		return "for the Vercel AI SDK, leave recordInputs and recordOutputs on"
	case isOpenLLMetry:
		return "for OpenLLMetry, set TRACELOOP_TRACE_CONTENT=true"
	case len(s.events) > 0 || s.has("gen_ai.system") && !s.has("gen_ai.provider.name"):
		return "for OpenTelemetry's log events, set " + captureVariable + "=true, and import the logs with the spans"
	}
	return "for OpenTelemetry's instrumentations, set " + captureVariable + "=SPAN_ONLY " +
		"and OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental"
}

var (
	contentKey  = lazy.Regexp(`(?i)(^|[._])(prompts?|inputs?|messages?|request|body|completions?|outputs?)(\.value)?$`)
	contentText = lazy.Regexp(`"(role|content|contents|messages)"\s*:`)
)

// unreadContent names an attribute or an event that holds messages in a convention that none here reads, or is "".
func unreadContent(s *span) string {
	for _, member := range s.attributes.Members {
		text := member.Value.Plain()
		if contentText().MatchString(text) || contentKey().MatchString(member.Key) && strings.Contains(text, " ") {
			return member.Key
		}
	}
	return s.otherEvent
}
