package gemini_test

import (
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// outcome names how an answer is sorted.
func outcome(status int, body string) string {
	reply, failure := api.Decode(status, body)
	switch {
	case failure != nil:
		return string(failure.Class)
	case reply.Rejected != "":
		return "rejected"
	case reply.Refusal != "":
		return "refused"
	case reply.Truncated:
		return "truncated"
	case reply.UnknownEnding != "" && !reply.Waits():
		return "unknown"
	}
	return "whole"
}

func googleError(code, status, message, details string) string {
	return `{"error":{"code":` + code + `,"status":"` + status + `","message":` + jsonx.Quote(message) +
		`,"details":[` + details + `]}}`
}

func invalid(message string) string { return googleError("400", "INVALID_ARGUMENT", message, "") }

func exhausted(message, details string) string {
	return googleError("429", "RESOURCE_EXHAUSTED", message, details)
}

var _ = Describe("a reply", func() {
	DescribeTable("is sorted by its finish reason", func(reasons, want string) {
		for reason := range strings.FieldsSeq(reasons) {
			Expect(outcome(200, answer(callPart, reason))).To(Equal(want), reason)
			Expect(outcome(200, `{"candidates":[{"finishReason":"`+reason+`"}]}`)).To(Equal(want), reason)
			Expect(outcome(200, stream(answer(callPart, ""), answer("", reason)))).To(Equal(want), reason)
		}
	},
		Entry(nil, "STOP", "whole"),
		Entry(nil, "MAX_TOKENS CONTINUATION", "truncated"),
		Entry(nil, "MALFORMED_RESPONSE", "rejected"),
		Entry(nil, "MALFORMED_FUNCTION_CALL UNEXPECTED_TOOL_CALL TOO_MANY_TOOL_CALLS NO_IMAGE", "rejected"),
		Entry(nil, "SAFETY RECITATION LANGUAGE BLOCKLIST PROHIBITED_CONTENT SPII ESCALATION MODEL_ARMOR", "refused"),
		Entry(nil, "IMAGE_SAFETY IMAGE_PROHIBITED_CONTENT IMAGE_RECITATION", "refused"),
		Entry(nil, "MISSING_THOUGHT_SIGNATURE", "bad_request"),
		Entry(nil, "PUP_LIMITED_DISABLED", "no_quota"),
		Entry(nil, "OTHER IMAGE_OTHER FINISH_REASON_UNSPECIFIED SOMETHING_NEW", "unknown"),
	)

	overloaded := googleError("503", "UNAVAILABLE", "The model is overloaded.", "")
	begun := answer(callPart, "")
	DescribeTable("is sorted by Google's rules", func(status int, body, want string) {
		Expect(outcome(status, body)).To(Equal(want))
	},
		Entry("a blocked prompt", 200, `{"promptFeedback":{"blockReason":"OTHER"}}`, "refused"),
		Entry("a blocked prompt, streamed", 200, stream(`{"promptFeedback":{"blockReason":"SAFETY"}}`), "refused"),
		Entry("no candidates", 200, `{"usageMetadata":{}}`, "broken_reply"),
		Entry("no ending", 200, stream(begun), "broken_reply"),
		Entry("half an event", 200, stream(begun)+`data: {"cand`, "broken_reply"),
		Entry("STOP after a fault", 200, stream(answer("", "SAFETY"), answer("", "STOP")), "refused"),
		Entry("an error after a fault", 200, stream(answer("", "UNEXPECTED_TOOL_CALL"), overloaded), "rejected"),
		Entry("an error as an event", 200, stream(begun, exhausted("Slow down.", "")), "rate_limited"),
		Entry("an error on several lines", 200, stream(begun)+string(jsonx.Indent([]byte(overloaded))), "server_error"),
		Entry("a list", 200, "["+begun+","+answer("", "STOP")+"]", "whole"),
		Entry("a list that ends in an error", 200, "["+begun+","+overloaded+"]", "server_error"),
		Entry("arguments in pieces", 200, answer(`{"functionCall":{"willContinue":true}}`, "STOP"), "bad_parameter"),
		Entry("a rewritten fault", 200, string(wire.Invalid("tool_use_failed", "", "x").Body()), "rejected"),
		Entry("a bad key", 400, googleError("400", "INVALID_ARGUMENT", "", `{"reason":"API_KEY_INVALID"}`), "bad_key"),
		Entry("a day", 429, "["+exhausted("", `{},{"violations":[{"quotaId":"RequestsPerDay"}]}`)+"]", "no_quota"),
		Entry("a minute", 429, exhausted("limit: 10", `{"violations":[{"quotaId":"PerMinute"}]}`), "rate_limited"),
		Entry("no allowance", 429, exhausted("Quota exceeded, limit: 0, model: m", ""), "no_quota"),
		Entry("states", 400, invalid("The schema produces a constraint that has too many states"), "too_large"),
		Entry("declarations", 400, invalid("At most 512 function declarations can be specified."), "too_large"),
		Entry("a parameter", 400, invalid(`Unknown name "x" at 'generation_config'`), "bad_parameter"),
		Entry("a keyword", 400, invalid(`Unknown name "const" at 'tools[0].parameters'`), "bad_request"),
		Entry("a country", 400, googleError("400", "FAILED_PRECONDITION", "Not supported.", ""), "not_set_up"),
		Entry("a gateway's page", 502, "<html>", "server_error"),
	)

	It("waits as long as the body says", func() {
		_, failure := api.Decode(429, exhausted("", `{"retryDelay":"34.4s"}`))
		Expect(failure.RetryAfter).To(Equal(34400 * time.Millisecond))
	})

	It("keeps three identical calls that have no ids, with no repair", func() {
		const bare = `{"functionCall":{"name":"f"}}`
		reply := decoded(answer(bare+","+bare+","+bare, "STOP"))
		ids := map[string]bool{}
		for _, call := range reply.Calls {
			Expect(call.Arguments).To(Equal("{}"))
			ids[call.ID] = true
		}
		Expect(ids).To(HaveLen(3))
		Expect(reply.Repairs).To(BeEmpty())
	})

	It("leaves thoughts out of the text, and takes the last usage", func() {
		opening := stream(answer(`{"text":"hm","thought":true},{"text":"a"}`, ""),
			`{"usageMetadata":{"promptTokenCount":999}}`, answer(`{"text":"b"},`+callPart, ""))
		reply := decoded(opening + stream(answer(callPart, "STOP"), `{"usageMetadata":{"promptTokenCount":100,`+
			`"cachedContentTokenCount":40,"candidatesTokenCount":5,"thoughtsTokenCount":7}}`))
		Expect(reply.Text).To(Equal("ab"))
		Expect(reply.Usage).To(Equal(wire.Usage{Prompt: 100, Cached: 40, Completion: 12, Reasoning: 7}))
		Expect(reply.FirstCall).To(Equal(len(opening) - len("\r\n")))
	})

	It("counts a search that shows only in its sources", func() {
		reply := decoded(`{"candidates":[{"finishReason":"STOP","groundingMetadata":{"webSearchQueries":["q"]}}]}`)
		Expect(reply.Hosted).To(Equal([]wire.HostedCall{{Type: "google_search_call", Arguments: `{"queries":["q"]}`}}))
		Expect(decoded(reply.Rewrite(api, strings.Clone)).Hosted).To(Equal(reply.Hosted))
	})

	DescribeTable("is recognised", func(text string) {
		body, owned := api.AsReply(text)
		Expect(owned).To(BeTrue())
		Expect(decoded(body).Calls).To(HaveExactElements(HaveField("Arguments", `{"a":1}`)))
	},
		Entry("from the Go SDK", `{"sdkHttpResponse":{"headers":{}},`+answer(callPart, "STOP")[1:]),
		Entry("from the Python SDK", `{"candidates":[{"content":{"parts":[{"text":null,`+
			`"function_call":{"id":null,"name":"f","args":{"a":1}}}]},"finish_reason":"STOP"}]}`),
		Entry("as a stream", stream(answer(callPart, "STOP"))),
		Entry("as a candidate", `{"content":{"parts":[`+callPart+`]},"finishReason":"STOP"}`),
		Entry("as a turn", `{"role":"model","parts":[`+callPart+`]}`),
	)

	DescribeTable("is not another API's", func(text string) {
		_, owned := api.AsReply(text)
		Expect(owned).To(BeFalse())
	},
		Entry(nil, `{"choices":[],"promptFeedback":{}}`),
		Entry(nil, `{"finish_reason":"stop","message":{"role":"assistant"}}`),
		Entry(nil, `{"type":"message","role":"assistant","content":[{"type":"text"}]}`),
		Entry(nil, `{"role":"assistant","parts":[{"type":"text"}]}`),
		Entry(nil, stream(`{"choices":[{"delta":{"content":"candidates"}}]}`)),
	)
})
