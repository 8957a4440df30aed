package harness_test

import (
	"io"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness/runfile"
	. "github.com/tooltrial/tooltrial/internal/testkit"
)

// afterOnce runs a no-call case, with retries, on a server that gives this answer first and a passing one after it.
func afterOnce(status int, body string) (t *runfile.Trial, requests int) {
	var server *Server
	server = Serve(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if len(server.Requests()) > 1 {
			_, _ = io.WriteString(w, Says("Hello."))
			return
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	options := at(server)
	options.Retries = new(2)
	t = run(options, oneCase(`expect: []`)).Trials[0]
	return t, len(server.Requests())
}

func errorSaying(message string) string { return `{"error":{"message":"` + message + `"}}` }

func endedBy(reason string) string { return strings.Replace(Says("Hello."), `"stop"`, reason, 1) }

func chunked(chunks ...string) string { return "data: " + strings.Join(chunks, "\n\ndata: ") + "\n\n" }

const (
	helloChunk      = `{"choices":[{"delta":{"content":"Hello."}}]}`
	nativeMalformed = `"error","native_finish_reason":"MALFORMED_FUNCTION_CALL"`
)

var _ = DescribeTable("a bad answer fails, and is asked for once", func(status int, body, kind string) {
	t, requests := afterOnce(status, body)
	Expect(kinds(t)).To(ConsistOf(kind))
	Expect(requests).To(Equal(1))
},
	Entry("llama.cpp's parser", 500, errorSaying("Failed to parse input at pos 41: <x>"), "rejected_call"),
	Entry("llama.cpp's grammar", 500, errorSaying("does not match the expected peg-native format"), "rejected_call"),
	Entry("llama.cpp's stream", 200,
		chunked(helloChunk, errorSaying("Failed to parse input at pos 4")), "rejected_call"),
	Entry("Ollama's XML", 500, `{"error":"XML syntax error on line 4: unexpected EOF"}`, "rejected_call"),
	Entry("Ollama's unknown tool", 500, errorSaying("tool 'rain' not found"), "rejected_call"),
	Entry("Bedrock", 424, errorSaying("Model produced invalid sequence as part of ToolUse."), "rejected_call"),
	Entry("OpenRouter", 200, endedBy(nativeMalformed), "rejected_call"),
	Entry("OpenRouter, as a stop", 200,
		endedBy(`"stop","native_finish_reason":"UNEXPECTED_TOOL_CALL"`), "rejected_call"),
	Entry("OpenRouter's stream, with an error beside it", 200,
		chunked(`{"error":{"code":502,"message":"x"},"choices":[{"delta":{},"finish_reason":`+nativeMalformed+`}]}`),
		"rejected_call"),
	Entry("a filter with its reason", 200, endedBy(`"content_filter: PROHIBITED_CONTENT"`), "refusal"),
	Entry("a filter behind a gateway", 200, endedBy(`"error","native_finish_reason":"SAFETY"`), "refusal"),
	Entry("a filter and then a stop", 200, chunked(helloChunk, `{"choices":[{"finish_reason":"content_filter"}]}`,
		`{"choices":[{"finish_reason":"stop"}]}`), "refusal"),
	Entry("an unknown ending", 200, endedBy(`"OTHER"`), "unknown_ending"),
	Entry("an unknown ending of a stream", 200,
		chunked(helloChunk, `{"choices":[{"finish_reason":"language"}]}`), "unknown_ending"),
)

var _ = DescribeTable("a refusal on policy is an error, and is asked for once", func(status int, body string) {
	t, requests := afterOnce(status, body)
	Expect(t.Status).To(Equal(runfile.Error))
	Expect(requests).To(Equal(1))
},
	Entry("under a 500", 500, errorSaying("Output blocked by content filtering policy")),
	Entry("under a 200", 200, `{"error":{"code":"cyber_policy","message":"No."}}`),
	Entry("in a stream", 200, chunked(helloChunk, `{"error":{"code":"data_inspection_failed","message":"No."}}`)),
	Entry("of a prompt, by Gemini", 200, `{"choices":[],"promptFeedback":{"blockReason":"OTHER"}}`),
)

var _ = DescribeTable("what is not the model's doing", func(status int, body string, want runfile.Status, asked int) {
	t, requests := afterOnce(status, body)
	Expect(t.Status).To(Equal(want))
	Expect(requests).To(Equal(asked))
},
	Entry("an outage", 500, errorSaying("Internal error"), runfile.Pass, 2),
	Entry("a filter that is down", 503, errorSaying("The content filter is unavailable"), runfile.Pass, 2),
	Entry("an error with no native reason", 200, endedBy(`"error","native_finish_reason":null`), runfile.Pass, 2),
	Entry("a bad key", 401, errorSaying("The key does not match the expected format"), runfile.Error, 1),
	Entry("a bad request", 400, errorSaying("Invalid tool call in messages[1]"), runfile.Error, 1),
	Entry("another word for stop", 200, endedBy(`"eos_token"`), runfile.Pass, 1),
)
