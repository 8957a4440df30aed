package harness_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/mockmodel"
	"github.com/tooltrial/tooltrial/suites"
)

const desk = `
tools:
  - {name: weather, description: Forecast for a city.}
  - {name: tides, description: Forecast of tides for a port.}
  - {name: invoice, description: Send a bill.}
  - {name: help, description: Explain things.}
`

func retrieving(spec string) []harness.Design {
	return []harness.Design{{Name: spec, Design: Must(suites.Retrieving(spec))}}
}

func design(name, text string) harness.Design {
	return harness.Design{Name: name, Design: Must(suites.ParseDesign("design.yaml", []byte("design: "+text)))}
}

var _ = Describe("tools behind a search", func() {
	// play returns the trial of one case, and the names of the tools in each request.
	play := func(retrieve, keys string, replies ...string) (*runfile.Trial, [][]string, *Server) {
		server := Serve(InTurn(replies...))
		t := run(at(server), Suite(desk+"retrieve: "+retrieve+"\ncases: [{"+keys+"}]")).Trials[0]
		var offered [][]string
		for _, request := range server.Requests() {
			offered = append(offered, offeredIn(request))
		}
		return t, offered, server
	}
	const forecast = "prompt: City forecast please, "

	It("are those that the user's message finds, and those that are always offered", func() {
		t, offered, _ := play("{top: 1, always: [help]}", forecast+"expect: [weather]", Calls("weather {}"))
		Expect(offered).To(Equal([][]string{{"help", "weather"}}))
		Expect([]any{t.Status, *t.Retrieved}).To(Equal([]any{runfile.Pass, true}))
		Expect([]int{t.ToolCount, t.Shown, len(t.Tools)}).To(Equal([]int{4, 2, 2}))
	})

	DescribeTable("are never slipped in", func(keys, reply string) {
		t, offered, _ := play("{top: 1}", forecast+keys, reply)
		Expect(offered).To(Equal([][]string{{"weather"}}))
		Expect([]any{t.Status, *t.Retrieved}).To(Equal([]any{runfile.Fail, false}))
		Expect(t.Faults[0]).To(HaveField("Kind", runfile.NotRetrieved))
		Expect(t.Faults[0]).To(And(HaveField("Tool", "tides"), HaveField("Rank", 2)))
	},
		Entry("for being expected", "expect: [tides]", Says("I cannot.")),
		Entry("for being guessed", "expect: [tides]", Calls("tides {}")),
		Entry("for being forced", "expect: [tides], tool_choice: tides", Calls("weather {}")),
		Entry("for being needed or forbidden", "expect: [tides], needs: [help], forbid: [invoice]", Says("No.")),
	)

	It("tell one that was offered and not chosen from one that never came", func() {
		t, _, _ := play("{top: 2}", forecast+"expect: [tides]", Calls("weather {}"))
		Expect([]any{*t.Retrieved, kinds(t)}).To(Equal([]any{true, []string{"wrong_tool"}}))
	})

	It("have no score for retrieval where no call is expected", func() {
		t, _, _ := play("{top: 1}", forecast+"expect: []", Says("Sunny."))
		Expect(t).To(And(HaveField("Status", runfile.Pass), HaveField("Retrieved", BeNil())))
	})

	It("grow with each message of a chain", func() {
		const steps = "steps: [{expect: [weather]}, {expect: []}, {user: Send the bill, expect: [invoice]}]"
		t, offered, _ := play("{top: 1}", forecast+steps, Calls("weather {}"), Says("Sunny."), Calls("invoice {}"))
		Expect(offered).To(Equal([][]string{{"weather"}, {"weather"}, {"weather", "invoice"}}))
		Expect(t.Searches).To(HaveExactElements(HaveField("Step", 0), HaveField("Step", 2)))
	})

	Describe("that the model makes", func() {
		const mode = "{top: 1, mode: search}"
		search := func(query string) string { return Calls(`search_tools {"query":"` + query + `"}`) }

		It("join the next request, also from a second search, and no search is judged as a call", func() {
			replies := []string{search("bill"), search("port"), Calls("tides {}")}
			t, offered, server := play(mode, forecast+"expect: [tides]", replies...)
			Expect(offered).To(Equal([][]string{
				{"search_tools"}, {"search_tools", "invoice"}, {"search_tools", "invoice", "tides"},
			}))
			result := gjson.Get(server.Requests()[1], "messages.@reverse.0.content")
			Expect(result.Str).To(Equal(`{"tools":["invoice"]}`))
			Expect(t.Status).To(Equal(runfile.Pass))
			Expect([]int{len(t.Calls), len(t.Searches), len(t.Replies)}).To(Equal([]int{1, 2, 3}))
		})

		DescribeTable("fail the trial", func(keys string, replies []string, faults ...string) {
			t, _, _ := play(mode, forecast+keys, replies...)
			Expect(kinds(t)).To(Equal(faults))
		},
			Entry("where it does not search", "expect: [tides]", []string{Says("No.")}, "not_retrieved"),
			Entry("where it never stops", "expect: []", []string{search("port")}, "too_many_rounds"),
			Entry("where it calls a tool beside the search for it", "expect: [tides]",
				[]string{Calls(`search_tools {"query":"port"}`, "tides {}")}, "not_retrieved", "unknown_tool"),
		)
	})

	It("are the only ones in any request, whatever the suite, the count and the mode", func() {
		random := rand.New(rand.NewPCG(14, 3))
		for range 6 {
			top := 1 + random.IntN(5)
			mode := []string{"prefetch", "search"}[random.IntN(2)]
			server := Serve(mockmodel.New(nil))
			options := at(server)
			options.Concurrency = 1
			options.Counts = []int{5 + random.IntN(200)}
			options.Seed = new(random.Int64())
			options.Designs = retrieving(fmt.Sprintf("bm25:%d:%s", top, mode))
			options.Only = []string{options.Designs[0].Name}
			trials := run(options, example([]string{"shop", "chains"}[random.IntN(2)])).Trials
			requests := server.Requests()
			for _, t := range trials {
				found := []string{"search_tools"}
				for _, search := range t.Searches {
					Expect(len(search.Found)).To(BeNumerically("<=", top))
					found = append(found, search.Found...)
				}
				for _, request := range requests[:len(t.Replies)] {
					Expect(found).To(ContainElements(offeredIn(request)))
				}
				requests = requests[len(t.Replies):]
			}
			Expect(requests).To(BeEmpty())
			passedByACall := And(HaveField("Status", runfile.Pass), HaveField("Calls", Not(BeEmpty())))
			Expect(trials).To(ContainElement(passedByACall))
		}
	})

	It("include those that are always offered, at every count of a sweep", func() {
		server := Serve(mockmodel.New(nil))
		options := at(server)
		options.Counts = []int{1, 2}
		options.Repeat = 4
		run(options, Suite(desk+"retrieve: {top: 1, always: [help]}\ncases: [{"+forecast+"expect: [weather]}]"))
		Expect(server.Requests()).To(HaveEach(WithTransform(offeredIn, ConsistOf("help", "weather"))))
	})

	DescribeTable("earn nothing for the steps that a failure cuts off", func(retrieve, later string, want *bool) {
		steps := "steps: [{expect: [{help: {}}]}, {user: " + later + ", expect: [invoice]}]"
		t, _, _ := play(retrieve, forecast+steps, Says("No."))
		Expect([]any{t.Status, t.Retrieved}).To(Equal([]any{runfile.Fail, want}))
		Expect(len(t.Tools)).To(BeNumerically("<=", t.Shown))
	},
		Entry("where the search would miss", "{top: 1, always: [help]}", "Tides", new(false)),
		Entry("but are credited where it would not", "{top: 1, always: [help]}", "A bill", new(true)),
		Entry("where the model would have to search", "{top: 1, always: [help], mode: search}", "A bill", nil),
	)

	It("cannot be scored from answers made elsewhere", func() {
		answers := Temp("answers.jsonl")
		Expect(os.WriteFile(answers, []byte(`{"id":"a","calls":[]}`), 0o600)).To(Succeed())
		suite := Suite(desk + "retrieve: {top: 1}\ncases: [{id: a, prompt: Hi, expect: []}]")
		_, err := harness.NewPlan(&harness.Options{Answers: []string{answers}}, suite)
		Expect(err).To(MatchError(ContainSubstring("holds no searches")))
	})

	DescribeTable("of the provider's own are deferred to it", func(api string) {
		server := Serve(mockmodel.New(nil))
		options := at(server)
		options.Models[0].API = api
		const cases = "cases: [{prompt: Send a bill, expect: [invoice]}, {prompt: Send a bill now, expect: [tides]}]"
		options.Concurrency = 1
		trials := run(options, Suite(desk+"retrieve: {top: 5, mode: provider, always: [help]}\n"+cases)).Trials
		deferred := gjson.Get(server.Requests()[0], "tools.#(defer_loading==true)#.name").Raw
		Expect(deferred).To(MatchJSON(`["weather","tides","invoice"]`))
		Expect([]any{trials[0].Status, *trials[0].Retrieved}).To(Equal([]any{runfile.Pass, true}))
		Expect(kinds(trials[1])).To(ContainElement("not_retrieved"))
	}, Entry("at OpenAI", "responses"), Entry("at Anthropic", "anthropic"))

	DescribeTable("are refused before any request", func(spec, reason string) {
		options := mock()
		options.Designs = retrieving(spec)
		Expect(harness.NewPlan(options, example("shop"))).Error().To(MatchError(ContainSubstring(reason)))
	},
		Entry("where the API has no search", "bm25:5:provider", "no tool search"),
		Entry("with no embedder", "embeddings:5", "embedder"),
		Entry("by an unknown retriever", "mine:5", "mine"),
	)

	Describe("of the user's own", func() {
		suite := func() *suites.Suite {
			return Suite(desk + "retrieve: {top: 1, by: mine}\ncases: [{prompt: Send a bill, expect: [invoice]}]")
		}

		It("is recorded, and replayed without it", func() {
			options := mock()
			options.Record = Temp("answers.jsonl")
			options.Retrievers = map[string]string{"mine": Serve(InTurn(`{"tools":["invoice"]}`)).URL}
			Expect(run(options, suite()).Trials).To(ConsistOf(HaveField("Status", runfile.Pass)))
			options.Prune = true
			run(options, suite())
			replay := &harness.Options{Replay: []string{options.Record}}
			Expect(run(replay, suite()).Trials).To(ConsistOf(HaveField("Status", runfile.Pass)))
		})

		It("makes an error where it fails", func() {
			options := mock()
			options.Retries = new(0)
			options.Retrievers = map[string]string{"mine": Serve(refusing(http.StatusBadGateway, "down")).URL}
			ran, _ := harness.Run(context.Background(), options, suite())
			Expect(ran.Trials).To(ConsistOf(HaveField("Status", runfile.Error)))
		})
	})
})

var _ = Describe("a design", func() {
	const merged = `{add: [{name: forecast, parameters: {type: object, properties: {of: {enum: [weather, tides]}}}}],
  remove: [weather, tides], map: {weather: {forecast: {of: weather}}, tides: {forecast: {of: tides}}}}`

	It("that is empty sends the base's very bytes, on every API and at every count", func() {
		for _, api := range []string{"chat", "responses", "anthropic", "gemini"} {
			var sent [2][]string
			for i, only := range []string{"base", "same"} {
				server := Serve(mockmodel.New(nil))
				options := at(server)
				options.Models[0].API = api
				options.Counts = []int{6, 30}
				options.Designs = []harness.Design{design("same", "{}")}
				options.Only = []string{only}
				run(options, example("chains"))
				sent[i] = slices.Sorted(slices.Values(server.Requests()))
			}
			Expect(sent[1]).To(And(Equal(sent[0]), Not(BeEmpty())))
		}
	})

	DescribeTable("that merges tools judges the action", func(keys, action string, faults ...string) {
		options := at(Serve(InTurn(Calls(`forecast {"of":"` + action + `"}`))))
		options.Designs = []harness.Design{design("merged", merged)}
		options.Only = []string{"merged"}
		t := run(options, Suite(desk+"cases: [{prompt: Hello, "+keys+"}]")).Trials[0]
		Expect(strings.Join(kinds(t), " ")).To(Equal(strings.Join(faults, " ")))
		Expect([]int{t.ToolCount, t.Shown}).To(Equal([]int{4, 3}))
	},
		Entry("that is right", "expect: [weather]", "weather"),
		Entry("that is wrong", "expect: [weather]", "tides", "wrong_argument"),
		Entry("that is forbidden", "forbid: [tides]", "tides", "forbidden_call"),
		Entry("beside the forbidden one", "forbid: [tides]", "weather"),
	)

	It("that leaves out a user's message is warned of", func() {
		options := mock()
		options.Designs = []harness.Design{design("short", "{cases: {a: {expect: [weather]}}}")}
		steps := "steps: [{expect: [weather]}, {user: And tides, expect: [tides]}]"
		planned := Must(harness.NewPlan(options, Suite(desk+"cases: [{id: a, prompt: Hi, "+steps+"}]")))
		Expect(planned.Header.Warnings).To(ConsistOf(ContainSubstring("the user says other things in a")))
	})

	It("cannot turn a search off", func() {
		_, err := suites.ParseDesign("d.yaml", []byte("design: {retrieve: null}"))
		Expect(err).To(MatchError(ContainSubstring("cannot turn a search off")))
	})

	DescribeTable("replays with no flags, and after pruning", func(only ...string) {
		options := mock()
		options.Record = Temp("answers.jsonl")
		options.Counts = []int{5, 40}
		options.Only = only
		options.Designs = append(retrieving("bm25:3:search"), design("renamed", "{rename: {check_inventory: stock}}"))
		want := verdicts(run(options, example("shop")).Trials)
		replay := &harness.Options{Replay: []string{options.Record}, Sweep: true, Prune: true}
		Expect(verdicts(run(replay, example("shop")).Trials)).To(Equal(want))
		Expect(verdicts(run(replay, example("shop")).Trials)).To(Equal(want))
	}, Entry("beside the base"), Entry("without it", "renamed", "bm25:3:search"))
})
