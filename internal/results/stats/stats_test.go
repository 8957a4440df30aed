package stats_test

import (
	"strconv"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/results/stats"
	. "github.com/tooltrial/tooltrial/internal/testkit"
)

func near(want gjson.Result) OmegaMatcher { return BeNumerically("~", want.Float(), 1e-9) }

func vectors(section string) []gjson.Result {
	all := gjson.Get(Read(Shared("statistics-reference.json")), section).Array()
	Expect(all).NotTo(BeEmpty())
	return all
}

// pairsOf spreads out a vector's groups of like cases, and returns where each group begins.
func pairsOf(vector gjson.Result) (pairs []stats.Pair, bases []stats.Tally, starts []int) {
	for _, group := range vector.Get("groups").Array() {
		at := func(i int) int { return int(group.Get(strconv.Itoa(i)).Int()) }
		starts = append(starts, len(pairs))
		for range at(0) {
			pair := stats.Pair{
				Base: stats.Tally{Passes: at(1), Repeats: at(2)},
				New:  stats.Tally{Passes: at(3), Repeats: at(4)},
			}
			pairs = append(pairs, pair)
			bases = append(bases, pair.Base)
		}
	}
	return pairs, bases, starts
}

var _ = Describe("the reference vectors", func() {
	It("match for pass rates", func() {
		for _, vector := range vectors("pass_rate") {
			_, cases, _ := pairsOf(vector)
			rate, effective := stats.PassRate(cases)
			want := vector.Get("want").Get
			Expect([]float64{rate.Value, rate.Low, rate.High, effective}).To(
				HaveExactElements(near(want("rate")), near(want("low")), near(want("high")), near(want("n_eff"))),
				vector.Raw)
		}
	})

	It("match for the gate", func() {
		for _, vector := range vectors("gate") {
			pairs, _, starts := pairsOf(vector)
			verdict := stats.Gate(pairs, 0.05)
			difference := stats.Difference(pairs)
			want := vector.Get("want").Get
			Expect(verdict.Regression).To(Equal(want("regression").Bool()), vector.Raw)
			Expect([]float64{verdict.Suite, verdict.Spent, difference.Value, difference.Low, difference.High}).To(
				HaveExactElements(near(want("p_suite")), near(want("spent")),
					near(want("diff")), near(want("suite_low")), near(want("suite_high"))), vector.Raw)
			for group, start := range starts {
				Expect(verdict.Case[start]).To(near(want("p_case").Array()[group]), vector.Raw)
				Expect(verdict.Adjusted[start]).To(near(want("p_case_adjusted").Array()[group]), vector.Raw)
			}
			var changes []float64
			for _, pair := range pairs {
				changes = append(changes, pair.Change())
			}
			if want("general_low").Type == gjson.Number {
				general := stats.Generalize(changes).Interval()
				Expect([]float64{general.Low, general.High}).To(
					HaveExactElements(near(want("general_low")), near(want("general_high"))), vector.Raw)
			}
		}
	})

	It("match for pass^k", func() {
		for _, vector := range vectors("pass_k") {
			_, cases, _ := pairsOf(vector)
			all, atLeastOne, defined := stats.PassK(cases, int(vector.Get("k").Int()))
			Expect(defined).To(Equal(vector.Get("want.pass_hat_k").Type == gjson.Number), vector.Raw)
			if defined {
				Expect([]float64{all.Value, atLeastOne}).To(
					HaveExactElements(near(vector.Get("want.pass_hat_k")), near(vector.Get("want.pass_at_k"))),
					vector.Raw)
			}
		}
	})
})
