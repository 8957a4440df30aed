package anthropic_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/wiretest"
)

const (
	said    = `{"type":"text","text":"Hi"}`
	called  = `{"type":"tool_use","id":"1","name":"a","input":{}}`
	started = `{"type":"content_block_start","index":0,"content_block":` + called + `}`
	stopped = `{"type":"message_stop"}`
)

func message(reason string, blocks ...string) string {
	return `{"type":"message","role":"assistant","content":[` + strings.Join(blocks, ",") + `],` +
		`"stop_reason":"` + reason + `"}`
}

var events = wiretest.Stream

func delta(members string) string {
	return `{"type":"content_block_delta","index":0,"delta":{` + members + `}}`
}

func ended(reason string) string {
	return `{"type":"message_delta","delta":{"stop_reason":"` + reason + `"}}`
}

func decoded(body string) *wire.Reply {
	GinkgoHelper()
	reply, failure := api.Decode(200, body)
	Expect(failure).NotTo(HaveOccurred())
	return reply
}

func failed(kind, words string) string {
	return `{"type":"error","error":{"type":"` + kind + `_error","message":"` + words + `"}}`
}

var _ = Describe("a reply", func() {
	DescribeTable("ends", func(reason string, want types.GomegaMatcher) {
		Expect(decoded(message(reason, said))).To(want)
		Expect(decoded(events(ended(reason), stopped))).To(want)
	},
		Entry(nil, "end_turn", HaveField("UnknownEnding", "")),
		Entry(nil, "stop_sequence", HaveField("UnknownEnding", "")),
		Entry(nil, "max_tokens", HaveField("Truncated", true)),
		Entry(nil, "model_context_window_exceeded", HaveField("Truncated", true)),
		Entry(nil, "refusal", HaveField("Refusal", Not(BeEmpty()))),
		Entry(nil, "schema_enforcement_failed", HaveField("Rejected", "schema_enforcement_failed")),
		Entry(nil, "pause_turn", HaveField("Paused", true)),
		Entry(nil, "compaction", HaveField("UnknownEnding", "compaction")),
		Entry(nil, "server_timeout", HaveField("UnknownEnding", "server_timeout")),
		Entry("for a call that is not there", "tool_use", HaveField("UnknownEnding", "tool_use")),
	)

	It("does not let calls stand under an unknown ending", func() {
		Expect(decoded(message("new_reason", called)).Rejected).To(ContainSubstring("new_reason"))
	})

	It("is unfinished without a stop reason", func() {
		Expect(decoded(message("", said)).UnknownEnding).NotTo(BeEmpty())
	})

	It("keeps the explanation of a refusal, and reads the common shape of a rejected call", func() {
		Expect(decoded(`{"content":[],"stop_reason":"refusal","stop_details":{"explanation":"No."}}`).Refusal).
			To(Equal("No."))
		Expect(decoded(string(wire.Invalid("tool_use_failed", "", "cut").Body())).Rejected).To(Equal("cut"))
	})

	DescribeTable("streams arguments", func(reason, pieces, want, sentBack string) {
		body := events(started, delta(`"type":"input_json_delta","partial_json":"`+pieces+`"`), ended(reason), stopped)
		reply := decoded(body)
		Expect(reply.Calls).To(Equal([]wire.Call{{ID: "1", Name: "a", Arguments: want}}))
		Expect(reply.Repairs).To(BeEmpty())
		Expect(body[:reply.FirstCall]).To(HaveSuffix(started + "\n"))
		Expect(string(reply.Turn()[0])).To(HaveSuffix(`"input":` + sentBack + `}]}`))
	},
		Entry("as written", "tool_use", `{\"x\": 1.0}`, `{"x": 1.0}`, `{"x":1.0}`),
		Entry("that are none", "tool_use", ``, `{}`, `{}`),
		Entry("that do not parse", "tool_use", `{\"x\"`, `{"x"`, `{}`),
		Entry("that never came", "max_tokens", ``, ``, `{}`),
	)

	It("sends back streamed citations, and no empty text", func() {
		start := `{"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}`
		reply := decoded(events(start, delta(`"type":"citations_delta","citation":{"n":1}`),
			delta(`"type":"text_delta","text":"Hi"`), start, ended("end_turn"), stopped))
		Expect(string(reply.Turn()[0])).To(
			Equal(`{"role":"assistant","content":[{"type":"text","text":"Hi","citations":[{"n":1}]}]}`))
	})

	It("counts the cache as prompt, and the last of a stream's totals", func() {
		Expect(decoded(events(`{"type":"message_start","message":{"usage":`+
			`{"input_tokens":3,"cache_read_input_tokens":100,"cache_creation_input_tokens":20,"output_tokens":1}}}`,
			`{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":`+
				`{"input_tokens":null,"output_tokens":9,"output_tokens_details":{"thinking_tokens":4}}}`,
			stopped)).Usage).To(
			Equal(wire.Usage{Prompt: 123, Cached: 100, CacheWritten: 20, Completion: 9, Reasoning: 4}))
	})

	DescribeTable("uses a hosted tool, also once rewritten", func(offered, block, arguments string, waits bool) {
		tools := defined(`[{"type":"web_fetch_20250910"},{"type":"mcp_toolset","mcp_server_name":"o"},` + offered + `]`)
		Expect(wire.RunByServer(tools[2])).To(Equal(!waits))
		reply := decoded(message("end_turn", `{"id":"1","input":{"q":1},`+block+`}`))
		Expect(reply.Calls).To(BeEmpty())
		Expect(reply.Hosted).To(ConsistOf(And(HaveField("Arguments", arguments), HaveField("Waits", waits))))
		Expect(reply.Hosted[0].Tool(tools)).To(BeIdenticalTo(tools[2]))
		Expect(decoded(reply.Rewrite(api, strings.Clone)).Hosted).To(Equal(reply.Hosted))
	},
		Entry("search", `{"type":"web_search_20250305"}`, `"type":"server_tool_use","name":"web_search"`,
			`{"q":1}`, false),
		Entry("code", `{"type":"code_execution_20250825"}`, `"type":"server_tool_use","name":"bash_code_execution"`,
			`{"q":1}`, false),
		Entry("MCP", `{"type":"mcp_toolset","mcp_server_name":"s"}`,
			`"type":"mcp_tool_use","name":"n","server_name":"s"`, `{"name":"n","arguments":{"q":1}}`, false),
		Entry("a toolset", `{"type":"browser_toolset_20260801"}`,
			`"type":"tool_use","name":"n","toolset_name":"browser"`, `{"name":"n","arguments":{"q":1}}`, true),
	)

	It("leaves Anthropic's bash to the client", func() {
		bash := defined(`{"type":"bash_20250124","name":"bash"}`)[0]
		Expect(wire.CalledByName(bash)).To(BeTrue())
		Expect(wire.RunByServer(bash)).To(BeFalse())
	})

	It("keeps what was said before the server's tool apart from the answer", func() {
		reply := decoded(message("end_turn", `{"type":"text","text":"Wait"}`,
			`{"type":"server_tool_use","name":"web_search","input":{}}`, said))
		Expect(reply).To(And(HaveField("Commentary", "Wait"), HaveField("Text", "Hi")))
	})
})

var _ = DescribeTable("a failure", func(status int, body string, want wire.Class) {
	_, failure := api.Decode(status, body)
	Expect(failure).To(HaveField("Class", want))
},
	Entry("overloaded", 529, failed("overloaded", "Overloaded"), wire.ServerError),
	Entry("rate", 429, failed("rate_limit", "Slow down"), wire.RateLimited),
	Entry("the monthly cap", 429, `{"error":{"details":{"error_code":"enforced_spend_limit_reached"}}}`, wire.NoQuota),
	Entry("the user's cap", 400, failed("invalid_request", "You have reached your specified API usage limits."),
		wire.NoQuota),
	Entry("key", 401, failed("authentication", "invalid x-api-key"), wire.BadKey),
	Entry("prompt", 400, failed("invalid_request", "prompt is too long: 9 tokens > 8 maximum"), wire.TooLarge),
	Entry("tools", 400, failed("invalid_request", "Too many strict tools (21)."), wire.TooLarge),
	Entry("a setting", 400, failed("invalid_request", "`temperature` is deprecated"), wire.BadParameter),
	Entry("a tool", 400, failed("invalid_request", "tools.0.x: Extra inputs are not permitted"), wire.BadRequest),
	Entry("overloaded in a stream", 200, events(started, failed("overloaded", "Overloaded")), wire.ServerError),
	Entry("billing in a stream", 200, "event: error\n"+events(failed("billing", "Pay")), wire.NoQuota),
	Entry("a stream that breaks off", 200, events(started, ended("tool_use")), wire.BrokenReply),
	Entry("a stream with no stop reason", 200, events(started, stopped), wire.BrokenReply),
	Entry("a delta of nothing", 200, events(delta(``), ended("end_turn"), stopped), wire.BrokenReply),
	Entry("another API's reply", 200, `{"choices":[]}`, wire.BrokenReply),
)
