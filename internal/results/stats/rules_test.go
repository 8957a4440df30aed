package stats_test

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/results/stats"
)

func tallies(cases, passes, repeats int) []stats.Tally {
	return slices.Repeat([]stats.Tally{{Passes: passes, Repeats: repeats}}, cases)
}

func changed(cases, before, after, repeats int) []stats.Pair {
	pair := stats.Pair{
		Base: stats.Tally{Passes: before, Repeats: repeats},
		New:  stats.Tally{Passes: after, Repeats: repeats},
	}
	return slices.Repeat([]stats.Pair{pair}, cases)
}

func about(want float64) OmegaMatcher { return BeNumerically("~", want, 1e-4) }

var _ = DescribeTable("with one repeat, a rate has Wilson's interval",
	func(passing, failing int, low, high float64) {
		rate, _ := stats.PassRate(append(tallies(passing, 1, 1), tallies(failing, 0, 1)...))
		Expect([]float64{rate.Low, rate.High}).To(HaveExactElements(about(low), about(high)))
	},
	Entry("at none of 10", 0, 10, 0.0, 0.2775),
	Entry("at 5 of 10", 5, 5, 0.2366, 0.7634),
	Entry("at all of 10", 10, 0, 0.7225, 1.0),
)

var _ = DescribeTable("the gate",
	func(pairs []stats.Pair, p float64, regression bool) {
		verdict := stats.Gate(pairs, 0.05)
		Expect(verdict.Suite).To(about(p))
		Expect(verdict.Regression).To(Equal(regression))
	},
	Entry("sees nothing in the same results", changed(20, 1, 1, 1), 1.0, false),
	Entry("takes four lost cases for four coins", changed(4, 1, 0, 1), 1.0/16, false),
	Entry("fails five", changed(5, 1, 0, 1), 1.0/32, true),
	Entry("is not diluted by steady cases", append(changed(5, 1, 0, 1), changed(500, 1, 1, 1)...), 1.0/32, true),
	Entry("sets a gain against them", append(changed(5, 1, 0, 1), changed(1, 0, 1, 1)...), 7.0/64, false),
	// The sum is symmetric about its middle, whose chance is the sum of C(5,k)^4 over 252².
	Entry("fails a broken case that a healed one hides",
		append(changed(1, 5, 0, 5), changed(1, 0, 5, 5)...), 0.5+21252.0/2/252/252, true),
)

var _ = DescribeTable("pass^2 is the share of the pairs of repeats that pass",
	func(passes int, want float64) {
		all, _, defined := stats.PassK(tallies(1, passes, 4), 2)
		Expect(defined).To(BeTrue())
		Expect(all.Value).To(about(want))
	},
	Entry("at 1 of 4", 1, 0.0), Entry("at 2 of 4", 2, 1.0/6), Entry("at 4 of 4", 4, 1.0),
)

var _ = DescribeTable("the fewest cases that can show a margin to hold",
	func(margin float64) {
		supported := func(cases int) float64 { return stats.Generalize(make([]float64, cases)).SupportedMargin() }
		fewest := stats.CasesToHold(margin)
		Expect(supported(fewest)).To(BeNumerically("<", margin))
		Expect(supported(fewest - 1)).To(BeNumerically(">=", margin))
	},
	Entry("of 5 points", 0.05), Entry("of 20 points", 0.2),
)

var _ = It("gives the slope for each doubling, however the counts are spaced", func() {
	trend := stats.Trend{5, 10, 40}
	changes := []float64{trend.Change([]float64{1, 0.9, 0.7}), trend.Change([]float64{0.5, 0.4, 0.2})}
	slope := trend.PerDoubling(stats.Generalize(changes))
	Expect(slope.Value).To(about(-0.1))
})

var _ = It("does not count the repeats of a deterministic model as further cases", func() {
	width := func(repeats int) float64 {
		rate, _ := stats.PassRate(append(tallies(15, repeats, repeats), tallies(5, 0, repeats)...))
		return rate.High - rate.Low
	}
	Expect(width(100)).To(BeNumerically(">=", width(1)-1e-9))
})

var _ = It("gives Fisher's p for five passes against none as one in 252", func() {
	Expect(stats.Fisher(changed(1, 5, 0, 5)[0])).To(BeNumerically("~", 1.0/252, 1e-12))
})
