package importer_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/author/importer"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/testkit/otlp"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/suites"
)

var (
	firstSpan  = otlp.GenAISpan("t", "1", otlp.Opening, otlp.CallsWeather)
	secondSpan = otlp.GenAISpan("t", "2", otlp.FollowUp, otlp.SaysCold)
)

func traceFiles(texts ...string) *importer.Job {
	job := &importer.Job{Out: Temp("suite.yaml")}
	for _, text := range texts {
		job.Files = append(job.Files, Write("trace.json", text))
	}
	return job
}

var _ = Describe("a trace", func() {
	DescribeTable("becomes one case with its result", func(ctx SpecContext, files ...string) {
		suite, _ := imported(ctx, traceFiles(files...))
		Expect(suite.Cases).To(HaveLen(1))
		Expect(fmt.Sprint(suite.Cases[0].Steps[0].Expect)).To(Equal(`[[weather({"city":"Oslo"})]]`))
		requests := runLive(ctx, suite, suite.Cases[0], Calls(`weather {"city":"Oslo"}`), Says("Cold."))
		Expect(gjson.Get(requests[1], "messages.2.content").Str).To(Equal(`{"c":4}`))
		Expect(gjson.Get(requests[1], "tools.0.function.parameters").Raw).To(MatchJSON(otlp.CitySchema))
	},
		Entry("over overlapping files, last request first",
			otlp.Export(secondSpan), otlp.Export(firstSpan), otlp.Export(firstSpan)),
		Entry("as one indented document",
			string(jsonx.Indent([]byte(otlp.Export(firstSpan, secondSpan))))),
		Entry("over two traces of one session", otlp.Export(
			otlp.GenAISpan("t", "1", otlp.Opening, otlp.CallsWeather, "session.id", "k"),
			otlp.GenAISpan("u", "2", otlp.FollowUp, otlp.SaysCold, "session.id", "k"))),
		Entry("with Gemini's roles and declarations in OpenInference", otlp.Export(firstSpan, otlp.Span("t", "2",
			"openinference.span.kind", "LLM",
			"llm.tools.0.tool.json_schema", `{"function_declarations":[{"name":"weather",`+
				`"parameters":{"type":"OBJECT","properties":{"city":{"type":"STRING"}}}}]}`,
			"llm.input_messages.0.message.role", "user", "llm.input_messages.0.message.content", "Oslo?",
			"llm.input_messages.1.message.role", "model",
			"llm.input_messages.1.message.tool_calls.0.tool_call.function.name", "weather",
			"llm.input_messages.1.message.tool_calls.0.tool_call.function.arguments", `{"city": "Oslo"}`,
			"llm.input_messages.2.message.role", "tool", "llm.input_messages.2.message.content", `{"c":4}`,
			"llm.output_messages.0.message.role", "model", "llm.output_messages.0.message.content", "Cold."))),
	)

	It("is never continued by another user's", func(ctx SpecContext) {
		another := otlp.GenAISpan("u", "2", otlp.FollowUp, otlp.SaysCold)
		suite, _ := imported(ctx, traceFiles(otlp.Export(firstSpan, another)))
		Expect(suite.Cases).To(HaveExactElements(HaveField("Steps", HaveLen(1)), HaveField("Messages", HaveLen(3))))
	})

	It("needs --tools where its library records none, as with log events", func(ctx SpecContext) {
		job := traceFiles(
			otlp.Logged("gen_ai.user.message", "content", "Hi")+
				otlp.Logged("gen_ai.choice", "message", `{"content":"Hello"}`),
			otlp.Export(otlp.Span("t", "s", "gen_ai.operation.name", "chat")))
		Expect(job.Do(ctx)).Error().To(MatchError(ContainSubstring("--tools FILE or --mcp")))
		job.Tools = Must(suites.ReadTools(Write("tools.json", otlp.WeatherTools)))
		suite, _ := imported(ctx, job)
		Expect(suite.Cases).To(ConsistOf(And(Satisfy((*suites.Case).ExpectsNoCall), HaveField("Tools", HaveLen(1)))))
	})

	It("loses and counts a span that cannot be used", func(ctx SpecContext) {
		suite, summary := imported(ctx, traceFiles(otlp.Export(firstSpan, otlp.GenAISpan("u", "1", otlp.Opening, ""))))
		Expect(suite.Cases).To(HaveLen(1))
		Expect(summary.Lines()).To(ContainElement(MatchRegexp("skipped 1 exchange: .*no reply")))
	})
})
