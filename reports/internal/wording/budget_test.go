package wording_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/sweep"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

var _ = DescribeTable("a count that was asked in rounds is worded by their outcome",
	func(outcome, want string, forecasts int) {
		counts := []sweep.CountChange{{
			ToolCount:    20,
			Outcome:      sweep.NotEnoughData,
			OnTheseCases: outcome,
			Paired:       sweep.PairedChange{Pairs: 50, Lost: 3, Won: 2, P: 0.5, Alpha: 0.05},
			MoreRepeats:  &sweep.Shortfall{Repeats: 2, Sees: 0.1},
		}}
		b := wording.OfBudget(sweep.Budget{Reference: 5, Tools: 5, Margin: 0.05, RoundsMargin: 0.1, Counts: counts})
		Expect(b.TheseCases).To(Equal(want))
		Expect(b.Advice).To(HaveLen(forecasts))
	},
	Entry(nil, compare.Worse, "dropped at 20 tools (3 cases lost, 2 won)", 0),
	Entry(nil, compare.Better, "better at 20 tools (3 cases lost, 2 won)", 0),
	Entry(nil, compare.Holds, "holds at 20 tools (a loss of 10 points is ruled out)", 0),
	Entry(nil, compare.Undecided, "undecided at 20 tools (3 cases lost, 2 won)", 1),
)
