package sequential_test

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/results/sequential"
	"github.com/tooltrial/tooltrial/internal/results/stats"
)

// habit is how a case that never varies does on each side.
type habit struct{ base, new bool }

var (
	steady   = habit{base: true, new: true}
	hopeless = habit{}
	lost     = habit{base: true}
	won      = habit{new: true}
)

func times(n int, h habit) []habit { return slices.Repeat([]habit{h}, n) }

// setting is where the base comes from: stored with so many repeats or, at 0, asked in each round.
type setting struct {
	stored int
	gone   bool
}

func tallyOf(passed bool, repeats int) stats.Tally {
	if passed {
		return stats.Tally{Passes: repeats, Repeats: repeats}
	}
	return stats.Tally{Repeats: repeats}
}

// follow asks what the rule says until it decides, and counts the trials.
func follow(s setting, habits []habit) (step sequential.Step, trials int) {
	rule := sequential.Rule{Margin: 0.1, Alpha: 0.05, Stored: s.stored > 0}
	cases := make([]sequential.Case, len(habits))
	repeats := 1
	for step.Decision == "" {
		for _, check := range step.Checks {
			c := &cases[check.Case]
			c.FreshBase = append(c.FreshBase, slices.Repeat([]bool{habits[check.Case].base}, check.Base)...)
			c.FreshNew = append(c.FreshNew, slices.Repeat([]bool{habits[check.Case].new}, check.New)...)
			trials += check.Base + check.New
		}
		repeats = max(repeats, step.Repeats)
		for i, h := range habits {
			cases[i].BaseGone = s.gone
			cases[i].New = tallyOf(h.new, repeats)
			cases[i].Base = tallyOf(h.base, repeats)
			if rule.Stored {
				cases[i].Base = tallyOf(h.base, s.stored)
			}
		}
		step = rule.Next(cases, repeats)
	}
	if !rule.Stored {
		repeats *= 2
	}
	return step, trials + repeats*len(habits)
}

var _ = DescribeTable("Cases that never vary",
	func(s setting, decision sequential.Decision, trials int, habits ...[]habit) {
		step, asked := follow(s, slices.Concat(habits...))
		Expect(step.Decision).To(Equal(decision))
		Expect(asked).To(Equal(trials))
	},
	Entry("hold after one round", setting{stored: 1}, sequential.Holds, 50, times(45, steady), times(5, hopeless)),
	Entry("need more rounds where they are few", setting{stored: 1}, sequential.Holds, 40, times(5, steady)),
	Entry("can hold where there are two", setting{stored: 1}, sequential.Holds, 40, times(2, steady)),
	Entry("are worse at once where many are lost", setting{stored: 1}, sequential.Worse, 50,
		times(40, steady), times(10, lost)),
	Entry("are better at once where many are won", setting{stored: 1}, sequential.Better, 50,
		times(40, steady), times(10, won)),
	Entry("show a break by asking both sides again", setting{stored: 1}, sequential.Worse, 50+6+6,
		times(49, steady), times(1, lost)),
	Entry("show it by the new side alone, where the base is gone", setting{stored: 1, gone: true}, sequential.Worse,
		50+24, times(49, steady), times(1, lost)),
	Entry("show it sooner against ten repeats", setting{stored: 10, gone: true}, sequential.Worse, 50+5,
		times(49, steady), times(1, lost)),
	Entry("fail a baseline for one break, whatever else is won", setting{stored: 10, gone: true}, sequential.Worse,
		50+5, times(39, steady), times(10, won), times(1, lost)),
	Entry("let a design pay for a gain with one break", setting{}, sequential.Better, 200,
		times(39, steady), times(10, won), times(1, lost)),
	Entry("follow up a design's small gain", setting{}, sequential.Better, 300, times(47, steady), times(3, won)),
)

var _ = Describe("A suspect", func() {
	rule := sequential.Rule{Margin: 0.1, Alpha: 0.05, Stored: true}
	among := func(suspect sequential.Case) []sequential.Case {
		suspect.Pair = stats.Pair{Base: tallyOf(true, 1), New: tallyOf(false, 1)}
		other := sequential.Case{Pair: stats.Pair{Base: tallyOf(true, 1), New: tallyOf(true, 1)}}
		return append([]sequential.Case{suspect}, slices.Repeat([]sequential.Case{other}, 99)...)
	}

	It("keeps the others from holding until one fresh pass clears it", func() {
		Expect(rule.Next(among(sequential.Case{}), 1).Checks).To(Equal([]sequential.Check{{Case: 0, New: 1}}))
		cleared := among(sequential.Case{FreshNew: []bool{false, true}})
		Expect(rule.Next(cleared, 1).Decision).To(Equal(sequential.Holds))
	})

	It("is not cleared by a baseline whose requests fail today as well", func() {
		cases := among(sequential.Case{FreshNew: make([]bool, 30), FreshBase: make([]bool, 6)})
		Expect(rule.Next(cases, 1).Broken).To(Equal([]int{0}))
	})
})
