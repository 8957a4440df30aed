package importer_test

import (
	"context"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/author/importer"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
	"github.com/tooltrial/tooltrial/suites/load"
)

func imported(ctx context.Context, job *importer.Job) (*suites.Suite, *importer.Summary) {
	GinkgoHelper()
	job.Out = Temp("suite.yaml")
	summary := Must(job.Do(ctx))
	return Must(load.File(job.Out, nil)), summary
}

// runLive runs one case against a server that gives these replies, and returns the requests that it got.
func runLive(ctx context.Context, suite *suites.Suite, c *suites.Case, replies ...string) []string {
	GinkgoHelper()
	server := Serve(InTurn(replies...))
	model := harness.Model{Name: "m", BaseURL: server.URL, API: "chat"}
	run := Must(harness.Run(ctx, &harness.Options{Models: []harness.Model{model}, Cases: []string{c.ID}}, suite))
	Expect(run.Trials).To(ConsistOf(HaveField("Status", runfile.Pass)), c.ID)
	return server.Requests()
}

func texts(v gjson.Result) (all []string) {
	for _, item := range v.Array() {
		if item.Type != gjson.Null {
			all = append(all, item.String())
		}
	}
	return all
}

// expectConversation holds a case to a line of expected.jsonl.
func expectConversation(ctx context.Context, suite *suites.Suite, want gjson.Result, tools []*suites.Tool) {
	i := slices.IndexFunc(suite.Cases, func(c *suites.Case) bool { return c.Prompt() == want.Get("prompt").Str })
	Expect(i).NotTo(Equal(-1), want.Raw)
	c := suite.Cases[i]
	steps := want.Get("steps").Array()
	Expect(c.Steps).To(HaveLen(len(steps)), want.Raw)
	var replies []string
	for n, step := range steps {
		var calls, written, expected []string
		for _, call := range step.Get("calls").Array() {
			name := call.Get("name").Str
			arguments := call.Get("arguments").Raw
			calls = append(calls, name+" "+arguments)
			written = append(written, strings.Replace(name+"("+arguments+")", "({})", "(…)", 1))
		}
		for _, call := range c.Steps[n].Expect[0] {
			expected = append(expected, call.String())
		}
		Expect(expected).To(Equal(written))
		if calls == nil {
			replies = append(replies, Says(step.Get("text").Str))
		} else {
			replies = append(replies, Calls(calls...))
		}
	}
	requests := runLive(ctx, suite, c, replies...)
	Expect(requests).To(HaveLen(len(steps)))
	sent := gjson.Parse(requests[len(requests)-1])
	Expect(texts(sent.Get(`messages.#(role=="system")#.content`))).To(Equal(texts(want.Get("system"))))
	Expect(texts(sent.Get(`messages.#(role=="user")#.content`))).To(Equal(texts(want.Get("steps.#.user"))))
	Expect(texts(sent.Get(`messages.#(role=="tool")#.content`))).To(Equal(texts(want.Get("steps.#.results|@flatten"))))
	if want.Get("tools").IsArray() {
		Expect(texts(sent.Get("tools.#.function.name"))).To(Equal(texts(want.Get("tools"))))
	} else {
		Expect(sent.Get("tools").Array()).To(HaveLen(len(tools)))
	}
	for _, function := range sent.Get("tools.#.function").Array() {
		original := tool.Find(tools, function.Get("name").Str)
		Expect(function.Get("description").Str).To(Equal(original.Description))
		properties := jsonx.MustParse(string(original.Parameters)).Get("properties").Keys()
		Expect(jsonx.MustParse(function.Get("parameters").Raw).Get("properties").Keys()).To(Equal(properties))
	}
}

// shopTools returns each definition that the real traces' application has.
func shopTools(ctx context.Context) (tools []*suites.Tool) {
	suite, _ := imported(ctx, &importer.Job{Files: []string{Shared("traces", "openinference.otlp.jsonl")}})
	for _, t := range suite.AllTools() {
		if tool.Find(tools, t.Name) == nil {
			tools = append(tools, t)
		}
	}
	return tools
}

var _ = DescribeTable("a real trace, run live, sends and expects what its application did",
	func(ctx SpecContext, file string) {
		tools := shopTools(ctx)
		suite, summary := imported(ctx, &importer.Job{Files: []string{Shared("traces", file)}, Tools: tools})
		checked := 0
		for line := range strings.Lines(Read(Shared("traces", "expected.jsonl"))) {
			if want := gjson.Parse(line); want.Get("file").Str == file && !want.Get("steps.0.failed").Bool() {
				expectConversation(ctx, suite, want, tools)
				checked++
			}
		}
		Expect(suite.Cases).To(HaveLen(checked))
		Expect(summary.Failing).To(BeEmpty())
		Expect(summary.Lines()).To(ContainElement("skipped 1 exchange: the request failed"))
	},
	Entry(nil, "otel-genai.otlp.jsonl"),
	Entry(nil, "otel-genai.console.json"),
	Entry(nil, "otel-v2-latest.otlp.jsonl"),
	Entry(nil, "otel-v2-events.otlp.jsonl"),
	Entry(nil, "openinference.otlp.jsonl"),
	Entry(nil, "openllmetry.otlp.jsonl"),
	Entry(nil, "openllmetry-flat.otlp.jsonl"),
	Entry(nil, "pydantic-ai.otlp.jsonl"),
)

var _ = It("says for each real library how to turn content capture on", func(ctx SpecContext) {
	job := &importer.Job{Files: []string{Shared("traces", "content-off.otlp.jsonl")}, Out: Temp("suite.yaml")}
	summary, err := job.Do(ctx)
	Expect(err).To(MatchError(ContainSubstring("turn content capture on")))
	Expect(summary.Lines()[1:]).To(ConsistOf(
		MatchRegexp("1 exchange.*OPENINFERENCE_HIDE_INPUTS"),
		MatchRegexp("2 exchanges.*TRACELOOP_TRACE_CONTENT"),
		MatchRegexp("1 exchange.*CONTENT=SPAN_ONLY"),
		MatchRegexp("1 exchange.*CONTENT=true, and import the logs"),
		MatchRegexp("1 exchange.*include_content"),
	))
})
