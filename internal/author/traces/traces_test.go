package traces_test

import (
	"context"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/author/traces"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/testkit/otlp"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "traces")
}

type visited struct {
	wire.Exchange
	traces.Origin
}

func collect(given []*tool.Definition, spans ...string) (all []visited, err error) {
	collector := traces.Collector{Tools: given}
	defer collector.Close()
	collector.Add(gjson.Parse(otlp.Export(spans...)))
	err = collector.Each(context.Background(), func(x wire.Exchange, origin traces.Origin) {
		all = append(all, visited{x, origin})
	})
	return all, err
}

func only(span string) visited {
	GinkgoHelper()
	all := Must(collect(nil, span))
	Expect(all).To(HaveLen(1))
	return all[0]
}

// opened is a span of the opening question, with this reply.
func opened(reply string, more ...string) string {
	return otlp.GenAISpan("t", "1", otlp.Opening, reply, more...)
}

var _ = DescribeTable("a span becomes a chat completion", func(span string) {
	x := only(span)
	Expect(x.Unusable).To(BeEmpty())
	sent := gjson.Parse(x.Request)
	Expect(sent.Get("messages.#.role").Raw).To(Equal(`["user","assistant","tool"]`))
	Expect(sent.Get("messages.0.content").Str).To(Equal("Oslo?"))
	Expect(sent.Get("messages.1.tool_calls.0.function.arguments").Str).To(MatchJSON(`{"city":"Oslo"}`))
	Expect(sent.Get("messages.2.tool_call_id").Str).To(And(
		Not(BeEmpty()), Equal(sent.Get("messages.1.tool_calls.0.id").Str)))
	Expect(sent.Get("messages.2.content").Str).To(Equal(`{"c":4}`))
	Expect(sent.Get("tools.0.function.parameters").Raw).To(MatchJSON(otlp.CitySchema))
	Expect(gjson.Get(x.Response, "choices.0.[message.content,finish_reason]").Raw).To(Equal(`["Cold.","stop"]`))
},
	Entry("in the GenAI conventions", otlp.GenAISpan("t", "2", otlp.FollowUp, otlp.SaysCold)),
	Entry("under a library's own name for the operation",
		strings.Replace(otlp.GenAISpan("t", "2", otlp.FollowUp, otlp.SaysCold), `"chat"`, `"converse"`, 1)),
	Entry("with Anthropic's blocks in flat keys", otlp.Span("t", "2",
		"llm.request.type", "completion",
		"llm.request.functions.0.name", "weather", "llm.request.functions.0.input_schema", otlp.CitySchema,
		"gen_ai.prompt.10.role", "user",
		"gen_ai.prompt.10.content", `[{"type":"tool_result","tool_use_id":"a","content":"{\"c\":4}"}]`,
		"gen_ai.prompt.0.role", "user", "gen_ai.prompt.0.content", "Oslo?",
		"gen_ai.prompt.9.role", "assistant",
		"gen_ai.prompt.9.content", `[{"type":"thinking","thinking":"Hm."},`+
			`{"type":"tool_use","id":"a","name":"weather","input":{"city":"Oslo"}}]`,
		"gen_ai.completion.0.content", "Cold.", "gen_ai.completion.0.finish_reason", "end_turn")),
	Entry("of Google's ADK", otlp.Span("t", "2",
		"gcp.vertex.agent.llm_request", `{"config":{"tools":[{"function_declarations":[{"name":"weather",`+
			`"parameters_json_schema":`+otlp.CitySchema+`}]}]},"contents":[{"role":"user","parts":[{"text":"Oslo?"}]},`+
			`{"role":"model","parts":[{"function_call":{"name":"weather","args":{"city":"Oslo"}}}]},`+
			`{"role":"user","parts":[{"function_response":{"name":"weather","response":{"c":4}}}]}]}`,
		"gcp.vertex.agent.llm_response", `{"content":{"parts":[{"text":"Cold."}]},"finish_reason":"STOP"}`)),
	Entry("of the Vercel AI SDK", otlp.Span("t", "2", "ai.operationId", "ai.generateText.doGenerate",
		"ai.prompt.tools", `[{"type":"function","name":"weather","inputSchema":`+otlp.CitySchema+`}]`,
		"ai.prompt.messages", `[{"role":"user","content":"Oslo?"},{"role":"assistant","content":[{"type":"tool-call",`+
			`"toolCallId":"a","toolName":"weather","input":{"city":"Oslo"}}]},{"role":"tool","content":[`+
			`{"type":"tool-result","toolCallId":"a","toolName":"weather","output":{"value":{"c":4}}}]}]`,
		"ai.response.text", "Cold.")),
)

var _ = DescribeTable("a span is of no use", func(span, reason string, blank bool) {
	Expect(only(span)).To(And(HaveField("Unusable", ContainSubstring(reason)), HaveField("Blank", blank)))
},
	Entry("that failed", strings.Replace(opened(otlp.SaysCold), "{}", `{"code":2}`, 1), "failed", false),
	Entry("without content", otlp.Span("t", "1", "gen_ai.operation.name", "chat"), "CAPTURE_MESSAGE_CONTENT", true),
	Entry("without a reply", opened(""), "no reply", false),
	Entry("without arguments", opened(`{"parts":[{"type":"tool_call","name":"weather"}]}`), "capture was off", true),
	Entry("without the call that ended it",
		opened(`{"finish_reason":"tool_call",`+otlp.SaysCold[1:]), "ended in a call", false),
	Entry("without a result",
		otlp.GenAISpan("t", "1", "["+otlp.Asks+","+otlp.CallsWeather+"]", otlp.SaysCold), "lacks a call", false),
	Entry("that was cut short", otlp.GenAISpan("t", "1", otlp.Opening[:20], otlp.SaysCold), "LENGTH_LIMIT", false),
)

var _ = It("visits each request once, in the order that they began, and passes over an agent's span", func() {
	at := func(time, session string) string {
		span := otlp.GenAISpan("t", time, otlp.Opening, otlp.SaysCold, "session.id", session)
		return `{"startTimeUnixNano":"` + time + `",` + span[1:]
	}
	agent := strings.Replace(at("5", "agent"), `"chat"`, `"invoke_agent"`, 1)
	Expect(collect(nil, at("20", "late"), agent, at("10", "early"), at("20", "late"))).
		To(HaveExactElements(HaveField("Session", "early"), HaveField("Session", "late")))
})
