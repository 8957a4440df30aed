package harness_test

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/author/importer"
	"github.com/tooltrial/tooltrial/internal/author/traffic"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
	"github.com/tooltrial/tooltrial/mockmodel"
	"github.com/tooltrial/tooltrial/suites/load"
)

func spelled(name, arguments string) string {
	return name + Must(jsonx.ParseLoose([]byte(arguments))).Sorted().String()
}

func callsIn(expected gjson.Result) []string {
	var calls []string
	for _, call := range expected.Get("calls").Array() {
		calls = append(calls, spelled(call.Get("name").Str, call.Get("arguments").Raw))
	}
	return calls
}

var _ = Describe("the real exchanges with Anthropic, Gemini and OpenAI's tool search", func() {
	var byFile map[string][]gjson.Result
	BeforeEach(func() {
		byFile = map[string][]gjson.Result{}
		for line := range strings.Lines(Read(Shared("cassettes", "native", "expected.jsonl"))) {
			file := Shared("cassettes", "native", gjson.Get(line, "file").Str)
			byFile[file] = append(byFile[file], gjson.Parse(line))
		}
	})

	It("read right when served over loopback", func() {
		read := 0
		for file, lines := range byFile {
			var problems document.Problems
			exchanges := Must(traffic.Read(file, problems.In(file)))
			for _, want := range lines {
				exchange := exchanges[want.Get("index").Int()]
				options := at(Serve(refusing(exchange.Status, exchange.Response)))
				options.Models[0].API = want.Get("api").Str
				ran, _ := harness.Run(context.Background(), options, oneCase(`expect: []`))
				t := ran.Trials[0]
				unjudged := t.Status == runfile.Error
				Expect(unjudged).To(Equal(exchange.Status != http.StatusOK), want.Raw)
				var calls []string
				for _, call := range t.Calls {
					// The trial also lists the uses of tools that the server runs itself.
					if strings.Contains(want.Get("calls.#.name").Raw, jsonx.Quote(call.Name)) {
						calls = append(calls, spelled(call.Name, call.Arguments))
					} else {
						Expect(want.Get("tools").Raw).NotTo(ContainSubstring(jsonx.Quote(call.Name)), want.Raw)
					}
				}
				Expect(calls).To(Equal(callsIn(want)), want.Raw)
				read++
			}
		}
		Expect(read).To(Equal(151))
	})

	It("import, and replay with the same calls", func(ctx SpecContext) {
		var wrong []string
		for _, file := range slices.Sorted(maps.Keys(byFile)) {
			var recorded, replayed []string
			answered := false
			for _, line := range byFile[file] {
				recorded = append(recorded, callsIn(line)...)
				answered = answered || line.Get("status").Int() == http.StatusOK
			}
			if !answered {
				continue
			}
			job := &importer.Job{Files: []string{file}, Out: Temp("suite.yaml"), Record: Temp("answers.jsonl")}
			if summary, err := job.Do(ctx); err != nil {
				wrong = append(wrong, fmt.Sprint(file, ": ", err, summary))
				continue
			}
			again := run(&harness.Options{Replay: []string{job.Record}}, Must(load.File(job.Out, nil)))
			for _, t := range again.Trials {
				Expect(t.Error).To(BeNil(), file)
				for _, call := range t.Calls {
					if call.Name != "google_search_call" { // the server runs that one itself
						replayed = append(replayed, spelled(call.Name, call.Arguments))
					}
				}
			}
			// Identical exchanges merge, so a call may be replayed less often than it was recorded.
			distinct := func(calls []string) []string { return slices.Compact(slices.Sorted(slices.Values(calls))) }
			password := regexp.MustCompile(`"password":"[^"]*"`)
			for i, call := range recorded {
				recorded[i] = password.ReplaceAllString(call, `"password":"masked-password-1"`)
			}
			if !slices.Equal(distinct(replayed), distinct(recorded)) {
				wrong = append(wrong, fmt.Sprintf("%s: want %v, got %v", file, recorded, replayed))
			}
		}
		Expect(strings.Join(wrong, "\n")).To(BeEmpty())
	})
})

var _ = Describe("every API", func() {
	for _, api := range apis.Names() {
		It("gives the same verdicts, with a fifth of its replies faulty, and replays them: "+api, func() {
			want := verdicts(run(mock(), example("shop"), example("chains")).Trials)
			faults := mockmodel.Faults{Seed: 1, RateLimit: 0.07, ServerError: 0.07, Cut: 0.06}
			for _, stream := range []bool{false, true} {
				options := at(Serve(mockmodel.New(&mockmodel.Options{Faults: faults})))
				options.Retries = nil
				options.Concurrency = 64
				options.Record = Temp("answers.jsonl")
				options.Models[0].API = api
				options.Models[0].Stream = stream
				trials := run(options, example("shop"), example("chains")).Trials
				Expect(verdicts(trials)).To(Equal(want))
				Expect(trials).To(ContainElement(HaveField("Retries", BeNumerically(">", 0))))
				Expect(trials).To(HaveEach(And(HaveField("Mock", true), HaveField("Usage.Prompt", Not(BeZero())))))
				replay := &harness.Options{Replay: []string{options.Record}}
				Expect(verdicts(run(replay, example("shop"), example("chains")).Trials)).To(Equal(want))
			}
		})
	}
})

var _ = DescribeTable("a model's prefix chooses the path and the key's header", func(model harness.Model, want string) {
	seen := make(chan string, 1)
	mock := mockmodel.New(nil)
	model.APIKey = "the-key-0123"
	model.BaseURL = Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := r.Header
		seen <- fmt.Sprint(r.URL, " ", h["Authorization"], h["X-Api-Key"], h["X-Goog-Api-Key"], h["Anthropic-Version"])
		mock.ServeHTTP(w, r)
	})).URL
	t := run(&harness.Options{Models: []harness.Model{model}}, oneCase(`expect: []`)).Trials[0]
	Expect(seen).To(Receive(Equal(want)))
	Expect(t).To(And(HaveField("Model", model.Name), HaveField("Error", BeNil())))
},
	Entry("for Anthropic", harness.Model{Name: "anthropic:m"}, "/v1/messages [] [the-key-0123] [] [2023-06-01]"),
	Entry("for Gemini", harness.Model{Name: "gemini:m", Stream: true},
		"/v1beta/models/m:streamGenerateContent?alt=sse [] [] [the-key-0123] []"),
	Entry("unless an API is given", harness.Model{Name: "gemini:m", API: "chat"},
		"/v1/chat/completions [Bearer the-key-0123] [] [] []"),
)

var _ = Describe("before any request", func() {
	gemini := []harness.Model{{Name: "gemini:mock"}}

	It("what an API cannot express is said", func() {
		suite := oneCase(`expect: [], parallel_tool_calls: false`)
		Expect(Must(harness.NewPlan(&harness.Options{Models: gemini}, suite)).Header.Warnings).
			To(ConsistOf(MatchRegexp(`^gemini:mock .*parallel.*1 case`)))
		Expect(Must(harness.NewPlan(mock(), suite)).Header.Warnings).To(BeEmpty())
	})

	It("a batch on an API that has none is refused by name", func() {
		options := &harness.Options{Models: gemini, BatchOut: Temp("batch.jsonl")}
		Expect(harness.NewPlan(options, oneCase(`expect: []`))).Error().To(MatchError(ContainSubstring("gemini API")))
	})
})

var _ = Describe("a turn that the server pauses", func() {
	const paused = `{"type":"message","role":"assistant","content":[{"type":"text","text":"Wait."}],` +
		`"stop_reason":"pause_turn"}`
	play := func(bodies ...string) (*runfile.Trial, []string) {
		server := Serve(InTurn(bodies...))
		options := at(server)
		options.Models[0].API = "anthropic"
		return run(options, oneCase(`expect: []`)).Trials[0], server.Requests()
	}

	It("is sent back as it is, and judged when it ends", func() {
		t, requests := play(paused, strings.Replace(paused, "pause_turn", "end_turn", 1))
		Expect(t.Status).To(Equal(runfile.Pass))
		Expect(gjson.Get(requests[1], "messages.@reverse.0").Raw).
			To(MatchJSON(`{"role":"assistant","content":[{"type":"text","text":"Wait."}]}`))
	})

	It("is no abstention if it never ends", func() {
		t, _ := play(paused)
		Expect(t.Status).To(Equal(runfile.Error))
	})
})

var _ = It("prices each kind of token", func() {
	const reply = `{"type":"message","role":"assistant","content":[{"type":"text","text":"Hi."}],` +
		`"stop_reason":"end_turn","usage":{"input_tokens":1,"cache_read_input_tokens":20,` +
		`"cache_creation_input_tokens":300,"output_tokens":5000,"output_tokens_details":{"thinking_tokens":4000}}}`
	answer := func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, reply) }
	options := at(Serve(http.HandlerFunc(answer)))
	options.Models[0].API = "anthropic"
	usage := run(options, oneCase(`expect: []`)).Trials[0].Usage
	want := runfile.Usage{Prompt: 321, Cached: 20, CacheWritten: 300, Completion: 5000, Reasoning: 4000}
	Expect(usage).To(Equal(want))
	prices := runfile.Prices{Input: 1, CachedInput: 2, CacheWrite: 3, Output: 4, Reasoning: 5}
	Expect(prices.Cost(usage) * 1e6).To(BeNumerically("~", 1+20*2+300*3+1000*4+4000*5, 1e-6))
})
