package importer_test

import (
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/author/importer"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/suites"
)

const (
	citySchema   = `{"type":"object","properties":{"city":{"type":"string"}}}`
	weatherTools = `[{"type":"function","name":"weather","parameters":` + citySchema + `}]`
	saysCold     = `{"role":"assistant","parts":[{"type":"text","content":"Cold."}]}`
)

func keyValues(pairs ...string) string {
	var list []string
	for p := range slices.Chunk(pairs, 2) {
		list = append(list, fmt.Sprintf(`{"key":%q,"value":{"stringValue":%s}}`, p[0], jsonx.Quote(p[1])))
	}
	return "[" + strings.Join(list, ",") + "]"
}

func otlpSpan(trace, id string, attributes ...string) string {
	return fmt.Sprintf(`{"traceId":%q,"spanId":%q,"status":{},"attributes":%s}`, trace, id, keyValues(attributes...))
}

func export(spans ...string) string {
	return `{"resourceSpans":[{"scopeSpans":[{"scope":{"name":"lib"},"spans":[` + strings.Join(spans, ",") + "]}]}]}\n"
}

func logged(name string, body ...string) string {
	return fmt.Sprintf(`{"resourceLogs":[{"scopeLogs":[{"logRecords":[{"traceId":"t","spanId":"s","eventName":%q,`+
		`"body":{"kvlistValue":{"values":%s}}}]}]}]}`+"\n", name, keyValues(body...))
}

func genAISpan(trace, id, history, reply string, more ...string) string {
	return otlpSpan(trace, id, append(more, "gen_ai.operation.name", "chat", "gen_ai.tool.definitions", weatherTools,
		"gen_ai.input.messages", history, "gen_ai.output.messages", "["+reply+"]")...)
}

func asks(text string) string {
	return `{"role":"user","parts":[{"type":"text","content":"` + text + `"}]}`
}

func callsWeather(city string) string {
	return `{"role":"assistant","parts":[{"type":"tool_call","name":"weather","arguments":{"city":"` + city + `"}}]}`
}

var (
	opening  = "[" + asks("Oslo?") + "]"
	followUp = "[" + asks("Oslo?") + "," + callsWeather("Oslo") +
		`,{"role":"user","parts":[{"type":"tool_call_response","response":{"c": 4}}]}]`
	firstSpan = genAISpan("t", "1", opening, callsWeather("Oslo"))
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
		Expect(gjson.Get(requests[1], "tools.0.function.parameters").Raw).To(MatchJSON(citySchema))
	},
		Entry("over overlapping files, last request first",
			export(genAISpan("t", "2", followUp, saysCold)), export(firstSpan), export(firstSpan)),
		Entry("as one indented document",
			string(jsonx.Indent([]byte(export(firstSpan, genAISpan("t", "2", followUp, saysCold)))))),
		Entry("under a library's own name for the operation",
			export(strings.Replace(firstSpan, `"chat"`, `"converse"`, 1), genAISpan("t", "2", followUp, saysCold))),
		Entry("over two traces of one session", export(
			genAISpan("t", "1", opening, callsWeather("Oslo"), "session.id", "k"),
			genAISpan("u", "2", followUp, saysCold, "session.id", "k"))),
		Entry("with Anthropic's blocks in flat keys", export(firstSpan, otlpSpan("t", "2",
			"llm.request.type", "completion",
			"llm.request.functions.0.name", "weather", "llm.request.functions.0.input_schema", citySchema,
			"gen_ai.prompt.10.role", "user",
			"gen_ai.prompt.10.content", `[{"type":"tool_result","tool_use_id":"a","content":"{\"c\":4}"}]`,
			"gen_ai.prompt.0.role", "user", "gen_ai.prompt.0.content", "Oslo?",
			"gen_ai.prompt.9.role", "assistant",
			"gen_ai.prompt.9.content", `[{"type":"thinking","thinking":"Hm."},`+
				`{"type":"tool_use","id":"a","name":"weather","input":{"city":"Oslo"}}]`,
			"gen_ai.completion.0.content", "Cold.", "gen_ai.completion.0.finish_reason", "end_turn"))),
		Entry("with Gemini's roles and declarations in OpenInference", export(firstSpan, otlpSpan("t", "2",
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
		suite, _ := imported(ctx, traceFiles(export(firstSpan, genAISpan("u", "2", followUp, saysCold))))
		Expect(suite.Cases).To(HaveExactElements(HaveField("Steps", HaveLen(1)), HaveField("Messages", HaveLen(3))))
	})

	It("needs --tools where its library records none, as with log events", func(ctx SpecContext) {
		job := traceFiles(
			logged("gen_ai.user.message", "content", "Hi")+logged("gen_ai.choice", "message", `{"content":"Hello"}`),
			export(otlpSpan("t", "s", "gen_ai.operation.name", "chat")))
		Expect(job.Do(ctx)).Error().To(MatchError(ContainSubstring("--tools FILE or --mcp")))
		job.Tools = Must(suites.ReadTools(Write("tools.json", weatherTools)))
		suite, _ := imported(ctx, job)
		Expect(suite.Cases).To(ConsistOf(And(Satisfy((*suites.Case).ExpectsNoCall), HaveField("Tools", HaveLen(1)))))
	})

	DescribeTable("loses and counts a span", func(ctx SpecContext, span, reason string) {
		suite, summary := imported(ctx, traceFiles(export(firstSpan, span)))
		Expect(suite.Cases).To(HaveLen(1))
		Expect(summary.Lines()).To(ContainElement(MatchRegexp("skipped 1 exchange: .*" + reason)))
	},
		Entry("that failed", strings.Replace(genAISpan("u", "1", opening, saysCold), "{}", `{"code":2}`, 1), "failed"),
		Entry("without content", otlpSpan("u", "1", "gen_ai.operation.name", "chat"), "CAPTURE_MESSAGE_CONTENT"),
		Entry("without a reply", genAISpan("u", "1", opening, ""), "no reply"),
		Entry("without arguments",
			genAISpan("u", "1", opening, `{"parts":[{"type":"tool_call","name":"weather"}]}`), "capture was off"),
		Entry("without the call that ended it",
			genAISpan("u", "1", opening, `{"finish_reason":"tool_call",`+saysCold[1:]), "ended in a call"),
		Entry("without a result",
			genAISpan("u", "1", "["+asks("Oslo?")+","+callsWeather("Oslo")+"]", saysCold), "lacks a call or a result"),
		Entry("that was cut short", genAISpan("u", "1", opening[:20], saysCold), "LENGTH_LIMIT"),
	)
})
