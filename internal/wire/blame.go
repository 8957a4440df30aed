package wire

import (
	"net/http"
)

// Some errors are about what the model wrote or was asked. Retrying those would draw again until an answer passes.
// Providers share no codes for them, so the wording has to serve.
var (
	saysBadCall = anyOf(
		// Groq, Cerebras
		`tool_use_failed|output_parse_failed|tool call validation failed`,
		`failed to (call a function|generate tool.call)`,
		// llama.cpp
		`failed to parse input at pos|match the expected peg|output (that )?does not match the expected`,
		`now finding less tool calls`,
		// Ollama
		`(error parsing|failed to parse) tool call|tool.call pars(ing|er) failed`,
		// Gemini and Bedrock, also through gateways
		`malformed_(function_call|tool_use|model_output)|unexpected_tool_call|too_many_tool_calls`,
		`model (produced|generated|returned) (an? )?(invalid|malformed) (sequence|tool|function)`,
		// vLLM, on gpt-oss
		`unexpected tokens remaining in message header|while expecting start token`,
	)
	// Under a status of 4xx, the same words would be about the request.
	saysUnparsed = anyOf(
		`xml syntax error|expected element type <|tool ['"][^'"]+['"] not found`,
		`(malformed|invalid|unparseable|pars(e|ing)( the)?) (tool|function).call`,
	)
	saysPolicy = anyOf(
		`content.?(filter|policy|management policy)|(cyber|bio|usage|safety).polic|policy.?violation`,
		`prohibited.content|data.?inspection.?failed|(inappropriate|sensitive) content|content exists risk`,
		`(was|been|is) flagged|moderation.blocked|guardrail.intervened`,
		`(blocked|rejected|refused).{0,40}(safety|moderation|guardrail|recitation|blocklist)`,
	)
	saysFilterDown = anyOf(`unavailable|timed? ?out|overloaded|content_filter_error`)
)

// blamesCall reports whether an error says that the server could not accept the model's call.
func blamesCall(status int, words string) bool {
	afterAnswer := status == http.StatusOK || status >= http.StatusInternalServerError
	return saysBadCall().MatchString(words) || afterAnswer && saysUnparsed().MatchString(words)
}

// blamesPolicy reports whether an error refuses the prompt or the answer for its content.
func blamesPolicy(status int, words string) bool {
	if status == http.StatusUnauthorized || status == http.StatusTooManyRequests {
		return false
	}
	return saysPolicy().MatchString(words) && !saysFilterDown().MatchString(words)
}
