package analysis

import (
	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"
)

var _ = ginkgo.DescribeTable("a count that was asked in rounds is worded by their outcome",
	func(outcome, want string, forecasts int) {
		b := Budget{Reference: 5, Tools: 5, Margin: 0.05, roundsMargin: 0.1, Counts: []CountChange{{
			ToolCount:    20,
			Outcome:      Undecided,
			OnTheseCases: outcome,
			Paired:       PairedChange{Pairs: 50, Lost: 3, Won: 2, P: 0.5, Alpha: 0.05},
			MoreRepeats:  &Shortfall{Repeats: 2, Sees: 0.1},
		}}}
		b.word()
		gomega.Expect(b.TheseCases).To(gomega.Equal(want))
		gomega.Expect(b.Advice).To(gomega.HaveLen(forecasts))
	},
	ginkgo.Entry(nil, Worse, "dropped at 20 tools (3 cases lost, 2 won)", 0),
	ginkgo.Entry(nil, Better, "better at 20 tools (3 cases lost, 2 won)", 0),
	ginkgo.Entry(nil, Holds, "holds at 20 tools (a loss of 10 points is ruled out)", 0),
	ginkgo.Entry(nil, LeftOpen, "undecided at 20 tools (3 cases lost, 2 won)", 1),
)
