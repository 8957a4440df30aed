package stats_test

import (
	"fmt"
	"math"
	"math/rand/v2"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tooltrial/tooltrial/internal/results/stats"
)

func observed(rows ...[]float64) [][]stats.Observation {
	cases := make([][]stats.Observation, len(rows))
	for i, row := range rows {
		for draw, value := range row {
			cases[i] = append(cases[i], stats.Observation{Draw: draw, Value: value})
		}
	}
	return cases
}

var _ = DescribeTable("the variance that the draws add to a mean",
	func(want float64, rows [][]float64) {
		Expect(stats.SpreadOf(observed(rows...), 2).Variance).To(about(want))
	},
	Entry("is none where only the cases differ", 0.0, [][]float64{{1, 1}, {0, 0}}),
	Entry("is none where their changes cancel", 0.0, [][]float64{{1, 0}, {0, 1}}),
	Entry("is that of the draws' means where all cases move alike", 0.25, [][]float64{{1, 0}, {1, 0}}),
	// The mean squares of the draws and of the rest are 2/3 and 1/6, over 3 cases and 2 draws.
	Entry("is the analysis of variance's", (2.0/3-1.0/6)/3/2, [][]float64{{1, 0}, {1, 0}, {1, 1}}),
	Entry("grows where one draw weighs more", 0.5*(4+1)/9, [][]float64{{1, 0}, {1, 0}, {1}}),
)

// crossed is a sweep in which a case passes if its ease, its draw's and its luck add up to more than zero.
// The draws matter only at the larger count.
type crossed struct {
	cases, draws int
	// effect is the standard deviation of a draw's ease.
	effect float64
}

const (
	easeAtFew  = 1.8
	easeAtMany = 1.2
)

func (c crossed) truth() (rate, change float64) {
	passes := func(ease, effect float64) float64 {
		return distuv.Normal{Sigma: math.Sqrt(2 + effect*effect)}.CDF(ease)
	}
	rate = passes(easeAtMany, c.effect)
	return rate, rate - passes(easeAtFew, 0)
}

func (c crossed) sample(random *rand.Rand) (passes, changes [][]float64) {
	ofDraws := make([]float64, c.draws)
	for draw := range ofDraws {
		ofDraws[draw] = c.effect * random.NormFloat64()
	}
	pass := func(ease float64) float64 {
		if ease+random.NormFloat64() > 0 {
			return 1
		}
		return 0
	}
	passes = make([][]float64, c.cases)
	changes = make([][]float64, c.cases)
	for i := range c.cases {
		ofCase := random.NormFloat64()
		for _, ofDraw := range ofDraws {
			atMany := pass(easeAtMany + ofCase + ofDraw)
			passes[i] = append(passes[i], atMany)
			changes[i] = append(changes[i], atMany-pass(easeAtFew+ofCase))
		}
	}
	return passes, changes
}

// coverage is how often each interval holds the truth. The naive one is a rate's that ignores the draws.
type coverage struct{ rate, change, naive, width float64 }

func (c crossed) coverage() coverage {
	const simulations = 500
	random := rand.New(rand.NewPCG(1, 2))
	trueRate, trueChange := c.truth()
	covers := func(i stats.Interval, truth float64) float64 {
		if i.Low <= truth && truth <= i.High {
			return 1.0 / simulations
		}
		return 0
	}
	var covered coverage
	for range simulations {
		passes, changes := c.sample(random)
		var counted []stats.Tally
		var means []float64
		for i := range passes {
			counted = append(counted, stats.Tally{Passes: int(floats.Sum(passes[i])), Repeats: c.draws})
			means = append(means, stat.Mean(changes[i], nil))
		}
		naive, _ := stats.PassRate(counted)
		rate := stats.PassRateOver(counted, stats.SpreadOf(observed(passes...), c.draws))
		change := stats.Generalize(means).Over(stats.SpreadOf(observed(changes...), c.draws))
		covered.naive += covers(naive, trueRate)
		covered.rate += covers(rate, trueRate)
		covered.change += covers(change.Interval(), trueChange)
		covered.width += (rate.High - rate.Low) / simulations
	}
	return covered
}

var _ = DescribeTable("with 200 cases that share their draws, intervals cover the truth",
	func(draws int, effect, least float64) {
		covered := crossed{cases: 200, draws: draws, effect: effect}.coverage()
		AddReportEntry("coverage", fmt.Sprintf("%+.3v", covered))
		Expect(min(covered.rate, covered.change)).To(BeNumerically(">=", least))
		if effect > 0 {
			Expect(covered.naive).To(BeNumerically("<", 0.6), "the draws must matter")
		}
	},
	Entry("of two draws that differ", 2, 0.5, 0.87),
	Entry("of three", 3, 0.5, 0.9),
	Entry("of five", 5, 0.5, 0.9),
	Entry("of five that are alike", 5, 0.0, 0.93),
)
