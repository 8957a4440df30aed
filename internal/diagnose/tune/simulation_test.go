package tune_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/diagnose/tune"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

var seeds = flag.Int("runs", 200, "seeded runs for each simulation of a useless rewrite; the others get a quarter")

// fiveTools is a suite with eight cases for each of the tools a to e.
func fiveTools() string {
	var tools, cases []string
	for name := range strings.SplitSeq("abcde", "") {
		tools = append(tools, fmt.Sprintf("{name: %s, description: The tool %[1]s.}", name))
		for i := range 8 {
			cases = append(cases, fmt.Sprintf("{id: %s%d, prompt: %[1]s%[2]d, expect: [%[1]s]}", name, i))
		}
	}
	return fmt.Sprintf("tools: [%s]\ncases: [%s]", strings.Join(tools, ", "), strings.Join(cases, ", "))
}

// uniform is a number from 0 to 1 that depends on these values alone.
func uniform(values ...any) float64 {
	return float64(xxhash.Sum64String(fmt.Sprintln(values...))>>11) / (1 << 53)
}

// situation is what a simulated model's chance of passing may depend on.
type situation struct {
	seed int64
	id   string
	// wording is all the descriptions and the user's message, and rewritten is set where that of a is new.
	wording, descriptions string
	rewritten             bool
	inSearch              bool
}

// call has a failing case of a call b, and any other failing case call a.
func (s situation) call(chance func(situation) float64, draw ...any) string {
	switch {
	case uniform(s.seed, s.id, draw) < chance(s):
		return s.id[:1] + " {}"
	case s.id[0] == 'a':
		return "b {}"
	}
	return "a {}"
}

// mending raises the pass rate of a's cases from this one to the 0.95 of the others.
func mending(from float64) func(situation) float64 {
	return func(s situation) float64 {
		if s.id[0] == 'a' && !s.rewritten {
			return from
		}
		return 0.95
	}
}

func useless(s situation) float64 {
	if s.id[0] == 'a' {
		return 0.5
	}
	return 0.9
}

// reshuffling has three cases in ten pass always or never, by the toss of a coin for each wording.
func reshuffling(s situation) float64 {
	if uniform(s.seed, s.id) < 0.3 && uniform(s.wording, s.seed, s.id) < 0.5 {
		return 0
	}
	return 1
}

// tipping tosses that coin once for each draft, so that variations cannot tell.
func tipping(s situation) float64 {
	s.wording = s.descriptions
	return reshuffling(s)
}

func overfit(s situation) float64 {
	s.rewritten = s.rewritten && s.inSearch
	return mending(0.2)(s)
}

func stealing(s situation) float64 {
	if s.rewritten && s.id[0] == 'c' {
		return 0.4
	}
	return mending(0)(s)
}

func simulate(chance func(situation) float64, steady bool, runs int) (accepted, calls float64) {
	suite := Suite(fiveTools())
	for seed := range int64(runs) {
		l := &lab{suite: suite, seed: seed}
		l.writer = func(string) string { return describing(fmt.Sprint("Wording number ", len(l.briefs))) }
		l.model = func(q asker.Question) string {
			s := situation{seed: seed, id: q.Case, rewritten: tool.Find(q.Tools, "a").Description != "The tool a."}
			s.inSearch = slices.ContainsFunc(l.tuning.Search, func(job plan.Job) bool { return job.ID == q.Case })
			for _, d := range q.Tools {
				s.descriptions += d.Description
			}
			s.wording = s.descriptions + string(q.Items[0])
			if steady {
				return s.call(chance, s.wording)
			}
			return s.call(chance, s.wording, q.Draw)
		}
		if l.run().Verdict == tune.Better {
			accepted++
		}
		calls += float64(l.calls)
	}
	accepted /= float64(runs)
	calls /= float64(runs)
	AddReportEntry("figures", fmt.Sprintf("%d runs: %.1f%% accepted, %.0f calls", runs, 100*accepted, calls))
	return accepted, calls
}

var _ = Describe("tuning a simulated model on 40 cases", func() {
	const sampled, steady = false, true

	DescribeTable("accepts a useless rewrite in at most 5% of runs", func(chance func(situation) float64, steady bool) {
		accepted, _ := simulate(chance, steady, *seeds)
		Expect(accepted).To(BeNumerically("<=", 0.05))
	},
		Entry("that changes nothing", useless, sampled),
		Entry("that tips the doubtful cases alike under every wording", tipping, steady),
		Entry("that reshuffles them, as at temperature 0", reshuffling, steady),
	)

	DescribeTable("rejects a rewrite", func(chance func(situation) float64, most float64) {
		accepted, _ := simulate(chance, sampled, *seeds/4)
		Expect(accepted).To(BeNumerically("<=", most))
	},
		Entry("that mends only the cases that the writer saw", overfit, 0.05),
		Entry("that mends one tool's cases and steals from another's", stealing, 0.05),
	)

	DescribeTable("accepts a good rewrite, in few calls", func(from float64, steady bool, least, most float64) {
		accepted, calls := simulate(mending(from), steady, *seeds/4)
		Expect(accepted).To(BeNumerically(">=", least))
		Expect(calls).To(BeNumerically("<=", most))
	},
		Entry("of a tool that always failed", 0.0, sampled, 0.8, 220.0),
		Entry("of one that passed 20%", 0.2, sampled, 0.55, 220.0),
		Entry("of one that passed 50%", 0.5, sampled, 0.1, 220.0),
		Entry("of one that always failed, at temperature 0", 0.0, steady, 0.8, 220.0),
	)
})
