package match_test

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/value/match"
)

// largest finds the size of the largest pairing by trying them all. taken has a bit for each right thing in use.
func largest(left, right, taken int, fits func(l, r int) bool) int {
	if left == 0 {
		return 0
	}
	best := largest(left-1, right, taken, fits)
	for r := range right {
		if taken&(1<<r) == 0 && fits(left-1, r) {
			best = max(best, 1+largest(left-1, right, taken|1<<r, fits))
		}
	}
	return best
}

var _ = Describe("Pair", func() {
	DescribeTable("gives each left thing its partner", func(fitting [][]int, want []int) {
		fits := func(l, r int) bool { return slices.Contains(fitting[l], r) }
		Expect(match.Pair(len(fitting), 3, fits)).To(Equal(want))
	},
		Entry("in order, where all fit", [][]int{{0, 1, 2}, {0, 1, 2}}, []int{0, 1}),
		Entry("moving earlier ones to make room", [][]int{{0, 1}, {1, 2}, {0}}, []int{1, 2, 0}),
		Entry("never twice", [][]int{{0}, {0}}, []int{0, -1}),
	)

	It("finds a largest pairing in every graph of three by four", func() {
		const left, right = 3, 4
		for graph := range 1 << (left * right) {
			fits := func(l, r int) bool { return graph&(1<<(l*right+r)) != 0 }
			used := map[int]bool{}
			for l, r := range match.Pair(left, right, fits) {
				if r >= 0 {
					Expect(fits(l, r) && !used[r]).To(BeTrue(), "graph %b", graph)
					used[r] = true
				}
			}
			Expect(used).To(HaveLen(largest(left, right, 0, fits)), "graph %b", graph)
		}
	})
})
