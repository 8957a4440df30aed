package traces_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/author/traces"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/testkit/otlp"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// offering is a span of the opening question, with these definitions and this reply.
func offering(definitions, reply string) string {
	return otlp.Span("t", "2", "gen_ai.operation.name", "chat", "gen_ai.tool.definitions", definitions,
		"gen_ai.input.messages", otlp.Opening, "gen_ai.output.messages", "["+reply+"]")
}

var _ = DescribeTable("a definition is written as Chat Completions has it", func(definition string) {
	x := only(offering("["+definition+"]", otlp.SaysCold))
	Expect(gjson.Get(x.Request, "tools").Raw).
		To(Equal(`[{"type":"function","function":{"name":"f","parameters":` + otlp.CitySchema + `}}]`))
},
	Entry("from Chat's shape", `{"type":"function","function":{"name":"f","parameters":`+otlp.CitySchema+`}}`),
	Entry("from Anthropic's", `{"name":"f","cache_control":{},"input_schema":`+otlp.CitySchema+`}`),
	Entry("from Gemini's", `{"functionDeclarations":[{"name":"f","parametersJsonSchema":`+otlp.CitySchema+`}]}`),
	Entry("with its schema in a string", `{"name":"f","parameters":`+jsonx.Quote(otlp.CitySchema)+`}`),
)

var _ = It("gives empty arguments to a call of a tool that takes none", func() {
	x := only(offering(`[{"name":"now","description":"The time."}]`, `{"parts":[{"type":"tool_call","name":"now"}]}`))
	Expect(gjson.Get(x.Response, "choices.0.message.tool_calls.0.function.arguments").Str).To(Equal("{}"))
})

var _ = Describe("a span without definitions", func() {
	calling := offering("", otlp.CallsWeather)
	given := func(name string) []*tool.Definition { return []*tool.Definition{{Name: name}} }

	DescribeTable("is refused where its library records none", func(definitions string) {
		Expect(collect(nil, offering(definitions, otlp.SaysCold))).Error().To(MatchError(traces.ErrNoDefinitions))
	},
		Entry("at all", ""),
		Entry("but for their names", `[{"type":"function","name":"weather"}]`),
		Entry("whole", `[{"name":"weather","parameters":"{\"type\":"}]`),
	)

	It("takes the given tools", func() {
		x := Must(collect(given("weather"), calling))[0]
		Expect(gjson.Get(x.Request, "tools.#.function.name").Raw).To(Equal(`["weather"]`))
	})

	It("is of no use if it calls a tool that is not given", func() {
		Expect(collect(given("other"), calling)).To(ConsistOf(HaveField("Unusable", HaveSuffix("do not define"))))
	})

	Context("from a library that records them elsewhere", func() {
		It("offered none, if it made no call", func() {
			x := Must(collect(given("weather"), opened(otlp.SaysCold), offering("", otlp.SaysCold)))[1]
			Expect(x.Request).To(And(ContainSubstring("Oslo?"), Not(ContainSubstring("tools"))))
		})

		It("is lost alone, if it made one", func() {
			Expect(collect(nil, opened(otlp.SaysCold), calling)).To(HaveExactElements(
				HaveField("Unusable", ""), HaveField("Unusable", ContainSubstring("lacks their tools' definitions"))))
		})
	})
})
