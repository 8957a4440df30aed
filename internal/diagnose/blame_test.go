package diagnose_test

import (
	"fmt"
	"math/rand/v2"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/diagnose"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/trial/offer"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
)

var _ = Describe("explaining a noisy model among 100 distractors", func() {
	const simulations = 400
	type figures struct {
		named, innocent float64
		median          int
	}
	// simulate plants a culprit at a random place. It lowers the pass rate to with,
	// and is called in a share of the failures.
	simulate := func(without, with, called float64) (f figures) {
		suite := Suite("tools: [{name: right}]\ncases: [{prompt: p, expect: [right]}]")
		random := rand.New(rand.NewPCG(1, 2))
		var trials []int
		for range simulations {
			culprit := suite.Distractors()[random.IntN(100)]
			try := func(jobs ...plan.Job) (all []*runfile.Trial, _ error) {
				for _, job := range jobs {
					tools := job.Offered
					t := &runfile.Trial{Status: runfile.Pass}
					rate := without
					wrong := tools[random.IntN(len(tools))]
					if slices.Contains(tools, culprit) {
						rate = with
						if random.Float64() < called {
							wrong = culprit
						}
					}
					if random.Float64() >= rate {
						t.Status = runfile.Fail
						t.Calls = []runfile.Call{{Name: wrong.Name}}
					}
					all = append(all, t)
				}
				return all, nil
			}
			offered := slices.Insert(slices.Clone(suite.Distractors()[:100]), random.IntN(101), suite.Tools[0])
			job := plan.Job{Case: &plan.Case{Case: suite.Cases[0]}, Offered: offer.List(offered)}
			found := diagnose.Blame(try, job, diagnose.DefaultBudget)
			trials = append(trials, found.Trials)
			if slices.Contains(found.Culprits, culprit.Name) && with < without {
				f.named += 1.0 / simulations
			}
			innocent := func(name string) bool { return name != culprit.Name || with == without }
			if slices.ContainsFunc(found.Culprits, innocent) {
				f.innocent += 1.0 / simulations
			}
		}
		f.median = slices.Sorted(slices.Values(trials))[simulations/2]
		AddReportEntry("figures", fmt.Sprintf("%+v", f))
		return f
	}

	DescribeTable("names the culprit, in few calls", func(called float64) {
		f := simulate(0.95, 0.1, called)
		Expect(f.named).To(BeNumerically(">=", 0.95))
		Expect(f.median).To(BeNumerically("<=", 60))
		Expect(f.innocent).To(BeNumerically("<=", 0.02))
	}, Entry("where it is mostly called", 0.8), Entry("where it is called no more than any other", 0.0))

	It("blames nobody for a case that is merely flaky", func() {
		Expect(simulate(0.7, 0.7, 0).innocent).To(BeNumerically("<=", 0.02))
	})
})
