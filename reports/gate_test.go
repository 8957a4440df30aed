package reports_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"strconv"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tooltrial/tooltrial/harness/runfile"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/reports"
)

// made describes a run whose verdicts a function decides.
type made struct {
	cases, repeat int
	counts        []int
	passes        func(c, count int) bool
	// replies sets the ids of its replies apart from another run's.
	replies string
	change  func(runfile.Line)
}

func (m made) send(sink runfile.Sink) (err error) {
	counts := m.counts
	if counts == nil {
		counts = []int{1}
	}
	send := func(line runfile.Line) {
		if m.change != nil {
			m.change(line)
		}
		err = errors.Join(err, sink(line))
	}
	planned := m.cases * m.repeat * len(counts)
	send(&runfile.Header{
		Spec:        runfile.Spec{Seed: 1, Repeat: m.repeat, Sweep: m.counts != nil, Counts: m.counts},
		Version:     1,
		Fingerprint: "f",
		Planned:     planned,
		Models:      []runfile.Model{{Name: "m"}},
		Variants:    []string{"base"},
		Suites:      []runfile.Suite{{Name: "s"}},
	})
	send(&runfile.Tool{Name: "t", Definition: []byte(`{"name":"t"}`)})
	for c := range m.cases {
		send(&runfile.Case{Index: c, Suite: "s", ID: strconv.Itoa(c), Hash: "h", Prompt: "A prompt."})
	}
	for i := range planned {
		c := i % m.cases
		count := counts[i/m.cases%len(counts)]
		passed := m.passes(c, count)
		t := &runfile.Trial{
			Suite: "s", Case: strconv.Itoa(c), Model: "m", Variant: "base",
			ToolCount: count, AllTools: m.counts == nil, Repeat: i / m.cases / len(counts),
			Status: runfile.Pass, Scores: runfile.Scores{Selection: &passed},
			Tools: make([]int, count), Expected: []string{"t"},
			Calls:   []runfile.Call{{Name: "t", Arguments: `{"city":"Paris"}`}},
			Replies: []runfile.Reply{{ID: m.replies + strconv.Itoa(i)}},
		}
		if !passed {
			t.Status = runfile.Fail
			t.Calls = nil
			t.Faults = []runfile.Fault{{Kind: runfile.MissingCall, Tool: "t", Message: "t was not called"}}
		}
		send(t)
	}
	send(&runfile.End{Trials: planned})
	return err
}

func (m made) results() *reports.Results {
	var results reports.Results
	Expect(m.send(results.Add)).To(Succeed())
	return &results
}

func (m made) report(options *reports.Options) *reports.Report {
	return Must(m.results().Report(options))
}

func against(base, candidate made) *reports.Report {
	return candidate.report(&reports.Options{Baseline: base.results()})
}

func always(int, int) bool { return true }

var _ = Describe("the gate", func() {
	// alarms returns how often the gate fails a model whose rates, drawn for each case, fall by drop on average.
	// The rates have a mean of 0.9, and a correlation of 0.5 between repeats.
	alarms := func(cases, repeat int, drop float64) float64 {
		const simulations = 600
		random, failed := rand.New(rand.NewPCG(1, 2)), 0
		for range simulations {
			rates := make([]float64, cases)
			for c := range rates {
				rates[c] = distuv.Beta{Alpha: 0.9, Beta: 0.1, Src: random}.Rand()
			}
			before := func(c, _ int) bool { return random.Float64() < rates[c] }
			after := func(c, _ int) bool { return random.Float64() < rates[c]*(1-drop/0.9) }
			base := made{cases: cases, repeat: repeat, replies: "a", passes: before}
			candidate := made{cases: cases, repeat: repeat, replies: "b", passes: after}
			if against(base, candidate).Verdict.Status != "pass" {
				failed++
			}
		}
		AddReportEntry("alarms", float64(failed)/simulations)
		return float64(failed) / simulations
	}

	DescribeTable("raises at most 5% false alarms on an unchanged flaky model", func(cases, repeat int) {
		Expect(alarms(cases, repeat, 0)).To(BeNumerically("<=", 0.05))
	}, Entry("at 50 × 3", 50, 3), Entry("at 20 × 5", 20, 5), Entry("at 100 × 1", 100, 1))

	It("catches a 10-point drop at 50 cases × 3 repeats", func() {
		Expect(alarms(50, 3, 0.1)).To(BeNumerically(">=", 0.85))
	})

	steady := made{cases: 20, repeat: 1, passes: always, replies: "a"}
	oneLost := made{cases: 20, repeat: 1, passes: func(c, _ int) bool { return c > 0 }, replies: "b"}

	It("says only that none was detected, and what more repeats would buy", func() {
		report := against(steady, oneLost)
		Expect(report.Verdict.Status).To(Equal("pass"))
		Expect(report.String()).To(
			And(ContainSubstring("detected"), MatchRegexp(`\d+ repeats`), Not(MatchRegexp(`(?i)no regression[.;\n]`))))
	})

	It("takes any change as real where the replies are the very same", func() {
		rescored := oneLost
		rescored.replies = steady.replies
		report := against(steady, rescored)
		Expect(report.Verdict.Status).To(Equal("fail"))
		Expect(report.String()).To(ContainSubstring("not asked again"))
	})

	It("fails an added or edited case that fails most of its repeats", func() {
		added := made{cases: 21, repeat: 1, replies: "b", passes: func(c, _ int) bool { return c < 20 }}
		Expect(against(steady, added).Verdict.Status).To(Equal("fail"))
		edited := oneLost
		edited.change = func(line runfile.Line) {
			if c, isCase := line.(*runfile.Case); isCase && c.Index == 0 {
				c.Hash = "other"
			}
		}
		Expect(against(steady, edited).Verdict.Status).To(Equal("fail"))
	})

	DescribeTable("refuses a baseline", func(change func(runfile.Line), reason string) {
		base := made{cases: 5, repeat: 1, counts: []int{5}, passes: always, change: change}
		candidate := made{cases: 5, repeat: 1, counts: []int{5}, passes: always}
		Expect(candidate.results().Report(&reports.Options{Baseline: base.results()})).Error().
			To(MatchError(ContainSubstring(reason)))
	},
		Entry("with another seed", func(line runfile.Line) {
			if header, isHeader := line.(*runfile.Header); isHeader {
				header.Seed = 2
			}
		}, "seed"),
		Entry("that had a judge", func(line runfile.Line) {
			if header, isHeader := line.(*runfile.Header); isHeader {
				header.Judge = &runfile.Model{Name: "j"}
			}
		}, "--judge j"),
	)

	It("holds a floor exactly, and lets an error outrank it", func() {
		Expect(oneLost.report(&reports.Options{MinPass: new(0.95)}).Verdict.Status).To(Equal("pass"))
		Expect(oneLost.report(&reports.Options{MinPass: new(0.951)}).Verdict.Status).To(Equal("fail"))
		timedOut := oneLost
		timedOut.change = func(line runfile.Line) {
			if t, isTrial := line.(*runfile.Trial); isTrial && t.Status == runfile.Fail {
				t.Status = runfile.Error
				t.Scores = runfile.Scores{}
				t.Faults = nil
				t.Error = &runfile.Problem{Kind: "timeout"}
			}
		}
		Expect(timedOut.report(&reports.Options{MinPass: new(0.5)}).Verdict.Status).To(Equal("incomplete"))
	})
})

var _ = It("gives the tool budget in one sentence", func() {
	lost := map[int]int{5: 0, 20: 0, 40: 8, 80: 60}
	passes := func(c, count int) bool { return c >= lost[count] }
	sweep := made{cases: 150, repeat: 1, counts: []int{5, 20, 40, 80}, passes: passes}
	Expect(sweep.report(nil).String()).To(And(
		HavePrefix("Accuracy falls from 100% with 5 tools to 95% with 40. Offer fewer than 40.\n"),
		ContainSubstring("Up to 20 tools, a loss of 5")))
	Expect(sweep.report(&reports.Options{Verbose: true}).String()).
		To(ContainSubstring("safe up to 20 tools, not enough data at 40, drops at 80"))
})

var _ = It("never takes a cut run file for a whole one", func() {
	var file bytes.Buffer
	Expect(made{cases: 3, repeat: 1, passes: always}.send(runfile.Writer(&file))).To(Succeed())
	read := 0
	for length := 0; length < file.Len()-1; length += 7 {
		if results, err := reports.Read(Write("run.jsonl", file.String()[:length])); err == nil {
			Expect(Must(results.Report(nil)).Verdict.Status).To(Equal("incomplete"))
			read++
		}
	}
	Expect(read).To(BeNumerically(">", 0))
})
