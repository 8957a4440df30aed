package harness_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/suites"
)

// clockSuite has a case for each "id:prompt".
func clockSuite(name string, cases ...string) *suites.Suite {
	text := "name: " + name + "\ntools: [{name: clock, description: Tell the time.}, {name: notes}]\ncases:\n"
	for _, c := range cases {
		id, prompt, _ := strings.Cut(c, ":")
		text += fmt.Sprintf("  - {id: %s, prompt: %s, expect: [clock]}\n", id, prompt)
	}
	return Suite(text)
}

var _ = Describe("a recording of several runs", func() {
	type options = harness.Options
	var path string
	var suite *suites.Suite
	var short []harness.Variant
	named := func(names ...string) (models []harness.Model) {
		for _, name := range names {
			models = append(models, harness.Model{Name: name, ID: harness.Mock})
		}
		return models
	}
	record := func(o options, s *suites.Suite) {
		o.Record = path
		if o.Models == nil {
			o.Models = named("m")
		}
		run(&o, s)
	}
	exchanges := func() int { return strings.Count(Read(path), `"type":"exchange"`) }
	replay := func(o options, s *suites.Suite) []*runfile.Trial {
		o.Replay = []string{path}
		return run(&o, s).Trials
	}
	scored := func(count int) OmegaMatcher { return And(HaveLen(count), HaveEach(HaveField("Error", BeNil()))) }
	BeforeEach(func() {
		path = Temp("answers.jsonl")
		suite = clockSuite("s", "a:time", "b:hour")
		short = []harness.Variant{{Name: "short", Tools: Must(suites.ToolsFrom([]byte(`{"name":"clock"}`)))}}
	})

	DescribeTable("is replayed whole, and loses nothing to pruning", func(runs func() (first, last options), want int) {
		first, last := runs()
		record(first, suite)
		record(last, suite)
		sweep := options{Sweep: len(last.Counts) > 0}
		Expect(replay(sweep, suite)).To(scored(want))
		last.Prune = true
		record(last, suite)
		Expect(exchanges()).To(Equal(want))
		Expect(replay(sweep, suite)).To(scored(want))
	},
		Entry("after fewer repeats", func() (a, b options) { return options{Repeat: 5}, b }, 10),
		Entry("after no variant", func() (a, b options) { return options{Variants: short}, b }, 4),
		Entry("after another model", func() (a, b options) { return options{Models: named("x"), Repeat: 3}, b }, 8),
		Entry("after another count", func() (a, b options) {
			return options{Counts: []int{5, 9}, Repeat: 2}, options{Counts: []int{7}}
		}, 10),
		Entry("with both APIs and a variant of a tool with no parameters", func() (a, b options) {
			a = options{Models: named("x", "y"), Variants: short}
			a.Models[1].API = "responses"
			return a, a
		}, 8),
	)

	It("replays no more than is asked for, and still owes the last run", func() {
		record(options{Repeat: 3}, suite)
		record(options{}, suite)
		Expect(replay(options{Repeat: 2}, suite)).To(scored(4))
		Expect(replay(options{}, clockSuite("s", "a:changed"))).To(ConsistOf(HaveField("Status", runfile.Error)))
	})

	It("is pruned of edited and removed cases alone, as forecast", func() {
		record(options{Repeat: 2}, clockSuite("s", "a:time", "b:hour", "gone:day", "shared:week"))
		record(options{}, clockSuite("other", "z:year", "shared:month"))
		record(options{Models: named("x")}, suite)
		record(options{Cases: []string{"a"}, Variants: short}, suite)
		Expect(exchanges()).To(Equal(13))
		edited := clockSuite("s", "a:time", "b:minute", "shared:week")
		plan := Must(harness.NewPlan(&options{Models: named("m"), Record: path, Prune: true}, edited))
		defer plan.Close()
		Expect(plan.Prunable(context.Background())).To(Equal(4))
		Expect(plan.Run(context.Background(), new(runfile.Run).Add)).To(HaveField("Pruned", 4))
		Expect(exchanges()).To(Equal(10))
		Expect(replay(options{Models: named("m")}, edited)).To(scored(5))

		record(options{PruneAll: true}, edited)
		Expect(exchanges()).To(Equal(3))
		Expect(replay(options{}, edited)).To(scored(3))
	})

	It("counts the answers that were stored ones", func() {
		record(options{}, suite)
		var end runfile.Line
		result := run(&options{Models: named("m"), Record: path, Repeat: 3}, suite)
		Expect(result.Send(func(line runfile.Line) error { end = line; return nil })).To(Succeed())
		Expect(end).To(Equal(&runfile.End{Trials: 6, Answers: 6, StoredAnswers: 2}))
	})
})

var _ = Describe("the recording of a long chain", func() {
	const steps, stepBytes = 40, 4000
	chain := func(last string) *suites.Suite {
		step := "    - {user: " + strings.Repeat("x", stepBytes) + ", expect: []}\n"
		return Suite("tools: [{name: clock}]\ncases:\n- id: c\n  prompt: Hello\n  steps:\n    - {expect: []}\n" +
			strings.Repeat(step, steps-2) + "    - {user: " + last + ", expect: []}\n")
	}

	It("grows with its steps, and gives back each request as it was sent", func() {
		server := Serve(InTurn(Says("Yes.")))
		options := at(server)
		options.Record = Temp("chain.jsonl")
		run(options, chain("Bye"))
		Expect(len(Read(options.Record))).To(BeNumerically("<", 2*steps*stepBytes))

		file := Must(recording.Open(options.Record))
		defer file.Close()
		var stored []string
		for exchange, err := range file.Traffic() {
			stored = append(stored, Must(exchange, err).Request)
		}
		Expect(stored).To(Equal(server.Requests()))

		replay := &harness.Options{Replay: []string{options.Record}}
		Expect(run(replay, chain("Bye")).Trials[0].Replies).To(HaveLen(steps))
		Expect(run(replay, chain("Ciao")).Trials[0].Error.Message).To(ContainSubstring("place 79 differs"))
		options.Prune = true
		run(options, chain("Ciao"))
		Expect(strings.Count(Read(options.Record), `"type":"exchange"`)).To(Equal(steps))
	})
})

var _ = Describe("stored answers past the limit", func() {
	huge := func(start string) string {
		path := Write("huge.jsonl", start)
		Expect(os.Truncate(path, 513<<20)).To(Succeed())
		return path
	}

	It("are refused in a recording, with the line", func() {
		options := &harness.Options{Replay: []string{huge(`{"type":"recording","version":1}` + "\n")}}
		_, err := harness.NewPlan(options, oneCase(wantParis))
		Expect(err).To(MatchError(ContainSubstring(":2: the line is longer")))
	})

	It("are refused in a batch", func() {
		options := mock()
		options.Record = Temp("answers.jsonl")
		options.BatchIn = []string{huge("\xff")}
		_, err := harness.Run(context.Background(), options, oneCase(wantParis))
		Expect(err).To(MatchError(ContainSubstring("512 MiB")))
	})
})

var _ = It("returns from a cancelled run though a server never answers", func() {
	ctx, cancel := context.WithCancel(context.Background())
	server := Serve(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	}))
	_, err := harness.Run(ctx, at(server), oneCase(wantParis))
	Expect(err).To(MatchError(context.Canceled))
})
