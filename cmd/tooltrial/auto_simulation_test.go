package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	. "github.com/tooltrial/tooltrial/internal/testkit"
)

const simulatedMargin = 0.1

// fate is what becomes of the cases' chances after the baseline is made.
type fate struct {
	name  string
	apply func(chances []float64)
}

var fates = []fate{
	{"unchanged", func([]float64) {}},
	{"dropped", func(chances []float64) { floats.Scale(1-simulatedMargin/stat.Mean(chances, nil), chances) }},
	{"broken", func(chances []float64) { chances[floats.MaxIdx(chances)] = 0 }},
}

// outcomes sums the runs of one fate. bias is the reported pass rate less the true one.
type outcomes struct {
	decisions   map[string]int
	runs, calls int
	bias        float64
}

func (o *outcomes) String() string {
	share := func(decision string) float64 { return 100 * float64(o.decisions[decision]) / float64(o.runs) }
	return fmt.Sprintf("worse %.1f%%, holds %.1f%%, undecided %.1f%%, better %.1f%%; %.0f calls; bias %+.1f points",
		share("worse"), share("holds"), share("undecided"), share("better"),
		float64(o.calls)/float64(o.runs), 100*o.bias/float64(o.runs))
}

// expectAtMost fails where so many of the runs would be a one-in-a-thousand event at the promised rate.
func (o *outcomes) expectAtMost(rate float64, happened int) {
	GinkgoHelper()
	chance := distuv.Binomial{N: float64(o.runs), P: rate}.Survival(float64(happened - 1))
	Expect(chance).To(BeNumerically(">", 0.001), o.String())
}

// simulate runs the command against each fate. The change comes with a reworded tool, so that the baseline's side can
// be asked again, or silently from the model.
func simulate(cases, repeats, runs int) map[string]*outcomes {
	model := new(chanceModel)
	server := httptest.NewServer(model)
	defer server.Close()
	plain := numberedSuite(cases, "plain")
	suites := map[string]string{"silently": plain, "reworded": numberedSuite(cases, "reworded")}
	baseline := Temp("baseline.jsonl")
	all := map[string]*outcomes{}
	for seed := range uint64(runs) {
		// A mean of 0.9, and a correlation of 0.5 between a case's repeats.
		beta := distuv.Beta{Alpha: 0.9, Beta: 0.1, Src: rand.NewPCG(seed, uint64(cases))}
		before := make([]float64, cases)
		for i := range before {
			before[i] = beta.Rand()
		}
		model.become(func(a asking) float64 { return before[a.number] })
		decide(against(server.URL, "run", plain, "--repeat", strconv.Itoa(repeats), "--out", baseline)...)
		for _, f := range fates {
			after := slices.Clone(before)
			f.apply(after)
			for _, how := range []string{"reworded", "silently"} {
				model.become(func(a asking) float64 {
					if how == "reworded" && !a.reworded {
						return before[a.number]
					}
					return after[a.number]
				})
				d := decide(against(server.URL, "run", suites[how], "--baseline", baseline,
					"--repeat", "auto", "--margin", fmt.Sprint(simulatedMargin))...)
				o := cmp.Or(all[f.name+" "+how], &outcomes{decisions: map[string]int{}})
				all[f.name+" "+how] = o
				o.runs++
				o.decisions[d.Decision]++
				o.calls += model.count()
				o.bias += d.Cells[0].Pass.Rate - stat.Mean(after, nil)
			}
		}
	}
	return all
}

// TOOLTRIAL_SIMULATIONS sets the number of runs. The manual's figures come from it, with -ginkgo.v.
var _ = DescribeTable("--repeat auto, simulated", func(cases, repeats int) {
	runs, _ := strconv.Atoi(os.Getenv("TOOLTRIAL_SIMULATIONS"))
	if runs == 0 && (cases != 50 || repeats != 10) {
		Skip("set TOOLTRIAL_SIMULATIONS to a number of runs")
	}
	all := simulate(cases, repeats, cmp.Or(runs, 3))
	for _, how := range []string{" reworded", " silently"} {
		for _, f := range fates {
			GinkgoWriter.Printf("%d cases, baseline of %d, %s: %s\n", cases, repeats, f.name+how, all[f.name+how])
		}
		unchanged := all["unchanged"+how]
		unchanged.expectAtMost(0.05, unchanged.decisions["worse"])
		dropped := all["dropped"+how]
		dropped.expectAtMost(0.1, dropped.decisions["holds"])
		broken := all["broken"+how]
		broken.expectAtMost(0.05, broken.runs-broken.decisions["worse"])
		if cases >= 50 {
			unchanged.expectAtMost(0.05, unchanged.decisions["undecided"])
		}
		if cases == 50 && repeats == 10 {
			Expect(unchanged.calls).To(BeNumerically("<=", 100*unchanged.runs))
		}
	}
},
	EntryDescription("at %d cases against %d repeats"),
	Entry(nil, 20, 10), Entry(nil, 20, 1),
	Entry(nil, 50, 10), Entry(nil, 50, 1),
	Entry(nil, 200, 10), Entry(nil, 200, 1),
)
