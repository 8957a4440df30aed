package stats_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tooltrial/tooltrial/internal/results/stats"
)

const sweepMargin = 0.05

// population is a model whose cases' rates have a mean of 0.9, and a correlation of 0.5 between repeats.
// At the larger count, each loses the same share.
type population struct {
	random *rand.Rand
	drop   float64
}

func (p population) rate() float64 { return distuv.Beta{Alpha: 0.9, Beta: 0.1, Src: p.random}.Rand() }

// ask adds repeats at both counts to a case with this rate.
func (p population) ask(pair stats.Pair, rate float64, repeats int) stats.Pair {
	for range repeats {
		pair.Base.Add(p.random.Float64() < rate)
		pair.New.Add(p.random.Float64() < rate*(1-p.drop/0.9))
	}
	return pair
}

func (p population) change() float64 { return p.ask(stats.Pair{}, p.rate(), 1).Change() }

func decided(changes []float64) bool {
	general := stats.Generalize(changes)
	return general.SupportedMargin() < sweepMargin || general.Drops(sweepMargin, 1)
}

func extended(changes []float64, more int, next func() float64) []float64 {
	changes = slices.Clone(changes)
	for range more {
		changes = append(changes, next())
	}
	return changes
}

// hits counts the forecasts that came true.
type hits struct{ came, made int }

func (h *hits) add(came bool) {
	h.made++
	if came {
		h.came++
	}
}

func (h hits) rate() float64 { return float64(h.came) / float64(h.made) }

func (h hits) String() string { return fmt.Sprintf("%.0f%% of %d", 100*h.rate(), h.made) }

var _ = DescribeTable("after an undecided sweep of 60 cases, the cases that were forecast decide it",
	func(drop, least float64) {
		model := population{rand.New(rand.NewPCG(1, 2)), drop}
		var typical, actual hits
		for range 400 {
			pilot := extended(nil, 60, model.change)
			if decided(pilot) {
				continue
			}
			growth, exists := stats.Generalize(pilot).ToDecide(sweepMargin, 1)
			if !exists {
				continue
			}
			likePilot := func() float64 { return pilot[model.random.IntN(len(pilot))] }
			typical.add(decided(extended(pilot, growth.Cases, likePilot)))
			actual.add(decided(extended(pilot, growth.Cases, model.change)))
		}
		AddReportEntry("cases", fmt.Sprintf("like the first: %s; from the model: %s", typical, actual))
		Expect(typical.rate()).To(BeNumerically("~", 0.8, 0.1))
		Expect(actual.rate()).To(BeNumerically(">=", least))
	},
	Entry("with no true drop", 0.0, 0.75),
	Entry("with one of 10 points", 0.1, 0.65),
	Entry("with one of 15 points", 0.15, 0.75),
)

var _ = DescribeTable("after a sweep of 60 cases that shows no drop, the repeats that were forecast show it",
	func(drop, least float64) {
		model := population{rand.New(rand.NewPCG(1, 2)), drop}
		var actual hits
		for range 400 {
			rates := extended(nil, 60, model.rate)
			var pairs []stats.Pair
			for _, rate := range rates {
				pairs = append(pairs, model.ask(stats.Pair{}, rate, 1))
			}
			seen := math.Abs(stats.Difference(pairs).Value)
			repeats, exists := stats.SensitivityOf(pairs).RepeatsToSee(max(seen, sweepMargin), 2, 0.05)
			if stats.Gate(pairs, 0.05).Regression || !exists {
				continue
			}
			for i, rate := range rates {
				pairs[i] = model.ask(pairs[i], rate, repeats-1)
			}
			actual.add(stats.Gate(pairs, 0.05).Regression)
		}
		AddReportEntry("repeats", actual.String())
		Expect(actual.rate()).To(BeNumerically(">=", least))
	},
	Entry("of 5 points", 0.05, 0.8),
	Entry("of 10 points", 0.1, 0.8),
)
