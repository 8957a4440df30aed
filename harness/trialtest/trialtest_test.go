package trialtest_test

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/harness/trialtest"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/mockmodel"
	"github.com/tooltrial/tooltrial/suites"
	"github.com/tooltrial/tooltrial/suites/load"
)

var mock = []harness.Model{{Name: harness.Mock}}

var _ = trialtest.DescribeFile("example:shop", &harness.Options{Models: mock, Tags: []string{"parallel"}})

var _ = ReportAfterSuite("a spec for each case", func(report Report) {
	var labels [][]string
	for _, spec := range report.SpecReports {
		if slices.Equal(spec.ContainerHierarchyTexts, []string{"shop"}) {
			labels = append(labels, spec.Labels())
		}
	}
	Expect(labels).To(And(HaveLen(4), HaveEach(ContainElement("parallel"))))
})

func TestRunFile(t *testing.T) {
	trialtest.RunFile(t, "example:shop",
		&harness.Options{Models: mock, Cases: []string{cmp.Or(os.Getenv("TRIALTEST_CASE"), "stock")}})
}

var _ = It("fails a test in the command line's words", func() {
	command := exec.Command(os.Args[0], "-test.run=TestRunFile")
	command.Env = append(os.Environ(), "TRIALTEST_CASE=search-implied")
	output, err := command.CombinedOutput()
	Expect(err).To(HaveOccurred())
	Expect(string(output)).To(And(ContainSubstring("FAIL shop/search-implied"), ContainSubstring("missing_call")))
})

var _ = Describe("the matchers on replies", func() {
	const prompt = "Get the weather in Lima and Quito."
	schema := map[string]any{"type": "object", "properties": map[string]any{"city": map[string]any{"type": "string"}}}
	description := openai.String("Get the weather.")
	function := openai.FunctionDefinitionParam{Name: "weather", Description: description, Parameters: schema}
	chat := openai.ChatCompletionNewParams{
		Model:    "m",
		Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage(prompt)},
		Tools:    []openai.ChatCompletionToolUnionParam{openai.ChatCompletionFunctionTool(function)},
	}
	respond := responses.ResponseNewParams{
		Model: "m",
		Input: responses.ResponseNewParamsInputUnion{OfString: openai.String(prompt)},
		Tools: []responses.ToolUnionParam{{OfFunction: &responses.FunctionToolParam{
			Name: "weather", Description: description, Parameters: schema, Strict: openai.Bool(false),
		}}},
	}

	DescribeTable("accept", func(ctx SpecContext, get func(context.Context, openai.Client) any) {
		client := openai.NewClient(option.WithBaseURL(Serve(mockmodel.New(nil)).URL), option.WithAPIKey("none"))
		lima := trialtest.Call("weather", trialtest.Args{"city": HavePrefix("Li")})
		Expect(get(ctx, client)).To(trialtest.CallTool("weather", trialtest.Args{"city": "Quito"}))
		Expect(get(ctx, client)).To(trialtest.CallInParallel(trialtest.Call("weather"), lima))
		Expect(get(ctx, client)).To(trialtest.HaveValidArguments(chat))
		Expect(get(ctx, client)).NotTo(trialtest.CallInParallel(lima, lima))
		Expect(get(ctx, client)).NotTo(trialtest.CallNothing())
	},
		Entry("a completion", func(ctx context.Context, c openai.Client) any {
			return Must(c.Chat.Completions.New(ctx, chat))
		}),
		Entry("a message", func(ctx context.Context, c openai.Client) any {
			return Must(c.Chat.Completions.New(ctx, chat)).Choices[0].Message
		}),
		Entry("JSON", func(ctx context.Context, c openai.Client) any {
			return []byte(Must(c.Chat.Completions.New(ctx, chat)).RawJSON())
		}),
		Entry("a chat stream", func(ctx context.Context, c openai.Client) any {
			return c.Chat.Completions.NewStreaming(ctx, chat)
		}),
		Entry("an accumulator", func(ctx context.Context, c openai.Client) any {
			var whole openai.ChatCompletionAccumulator
			for stream := c.Chat.Completions.NewStreaming(ctx, chat); stream.Next(); {
				whole.AddChunk(stream.Current())
			}
			return whole
		}),
		Entry("a response", func(ctx context.Context, c openai.Client) any {
			return Must(c.Responses.New(ctx, respond))
		}),
		Entry("a stream of Responses events", func(ctx context.Context, c openai.Client) any {
			return c.Responses.NewStreaming(ctx, respond)
		}),
		Entry("a trial", func(ctx context.Context, _ openai.Client) any {
			suite := Must(suites.Build("s", "", Must(suites.ToolsFrom(chat)),
				suites.Draft{Prompt: prompt, Expect: []map[string]any{}}))
			return Must(harness.Run(ctx, &harness.Options{Models: mock}, suite)).Trials[0]
		}),
	)

	It("fail with the command line's message", func() {
		failures := InterceptGomegaFailures(func() {
			Expect(Calls(`buy {"n":2}`)).To(trialtest.CallTool("buy", trialtest.Args{"n": 3}))
		})
		Expect(failures).To(ConsistOf(ContainSubstring("fault   wrong_argument: buy /n: want 3, got 2")))
	})

	It("nest Gomega's matchers and a suite's", func() {
		reply := Calls(`buy {"n":2,"items":[{"id":"P-7"}]}`)
		Expect(reply).
			To(trialtest.CallTool("buy",
				trialtest.Args{"n": Equal(2),
					"items": []any{trialtest.Args{"id": trialtest.Args{"$contains": "p-"}}}, "note": BeNil()}))
		Expect(reply).To(trialtest.CallTool("buy", HaveKey("items")))
		Expect(reply).NotTo(trialtest.CallTool("buy", trialtest.Args{"n": ContainSubstring("2")}))
	})

	It("do not take silence for abstention, or an invented argument for valid", func() {
		Expect(Says("Hello.")).To(trialtest.CallNothing())
		Expect(Says("")).NotTo(trialtest.CallNothing())
		Expect(Says("Hello.")).NotTo(trialtest.HaveValidArguments(chat))
		Expect(Calls(`weather {"town":"Lima"}`)).NotTo(trialtest.HaveValidArguments(chat))
	})

	DescribeTable("cannot be satisfied either way by", func(actual any) {
		Expect(trialtest.CallTool("buy").Match(actual)).Error().To(HaveOccurred())
	},
		Entry("nil", (*openai.ChatCompletion)(nil)), Entry("an empty completion", openai.ChatCompletion{}),
		Entry("an error", `{"error":{"message":"busy"}}`),
		Entry("a trial with no answer", runfile.Trial{Error: &runfile.Problem{}}),
		Entry("a call that cannot be read", Calls("buy {")),
	)
})

var _ = It("judges a run by the command line's gates", func(ctx SpecContext) {
	run := func(model harness.Model) *runfile.Run {
		return Must(harness.Run(ctx, &harness.Options{Models: []harness.Model{model}},
			Must(load.File("example:shop", nil))))
	}
	good, mute := run(mock[0]), run(harness.Model{Name: "m", Handler: InTurn(Says("No."))})
	Expect(good).To(And(trialtest.PassAtLeast(0.5), Not(trialtest.PassAtLeast(1)), trialtest.ShowNoRegression(mute)))
	Expect(mute).NotTo(trialtest.ShowNoRegression(good))
})

func ExampleCallTool() {
	reply := `{"role":"assistant","tool_calls":[{"id":"1","function":{"name":"weather",` +
		`"arguments":"{\"city\":\"Lyon\"}"}}]}`
	g := NewGomega(func(message string, _ ...int) { fmt.Print(message) })
	g.Expect(reply).To(trialtest.CallTool("weather", trialtest.Args{"city": "Paris"}))
	// Output:
	// Expected it to call weather
	//   want    weather({"city":"Paris"})
	//   got     weather({"city":"Lyon"})
	//   fault   wrong_argument: weather /city: want "Paris", got "Lyon"
}
