package sequential_test

import (
	"math/rand/v2"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tooltrial/tooltrial/internal/results/sequential"
)

// decideByChance follows the rule on cases that pass by chance. The base is stored, and cannot be asked again.
func decideByChance(random *rand.Rand, before, after []float64, stored int) (sequential.Decision, int) {
	rule := sequential.Rule{Margin: 0.1, Alpha: 0.05, Stored: true}
	cases := make([]sequential.Case, len(before))
	for i := range cases {
		cases[i].BaseGone = true
		for range stored {
			cases[i].Base.Add(random.Float64() < before[i])
		}
	}
	trials := 0
	step := sequential.Step{Repeats: 1}
	for step.Decision == "" {
		for i := range cases {
			for cases[i].New.Repeats < step.Repeats {
				cases[i].New.Add(random.Float64() < after[i])
				trials++
			}
		}
		for _, check := range step.Checks {
			c := &cases[check.Case]
			for range check.New {
				c.FreshNew = append(c.FreshNew, random.Float64() < after[check.Case])
				trials++
			}
		}
		step = rule.Next(cases, cases[0].New.Repeats)
	}
	return step.Decision, trials
}

var _ = DescribeTable("The rule's errors, at 50 cases of mean 0.9", func(stored, meanTrials int) {
	const runs = 300
	random := rand.New(rand.NewPCG(15, uint64(stored)))
	beta := distuv.Beta{Alpha: 0.9, Beta: 0.1, Src: random}
	unchanged := map[sequential.Decision]int{}
	dropped := map[sequential.Decision]int{}
	trials := 0
	for range runs {
		before := make([]float64, 50)
		for i := range before {
			before[i] = beta.Rand()
		}
		decision, asked := decideByChance(random, before, before, stored)
		unchanged[decision]++
		trials += asked

		after := slices.Clone(before)
		floats.Scale(1-0.1/stat.Mean(before, nil), after)
		decision, _ = decideByChance(random, before, after, stored)
		dropped[decision]++
	}
	Expect(unchanged[sequential.Worse]).To(BeNumerically("<=", runs/20))
	Expect(unchanged[sequential.Undecided]).To(BeNumerically("<=", runs/20))
	Expect(dropped[sequential.Holds]).To(BeNumerically("<=", runs/10))
	Expect(trials / runs).To(BeNumerically("<=", meanTrials))
}, Entry("against ten repeats", 10, 75), Entry("against one", 1, 125))
