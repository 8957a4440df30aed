package summary_test

import (
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/gate"
	"github.com/tooltrial/tooltrial/internal/results/rates"
	"github.com/tooltrial/tooltrial/internal/results/sweep"
	"github.com/tooltrial/tooltrial/reports/internal/summary"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

// alike makes n cases that went the same way: a word for each of 5, 10, 20… tools, with a letter for each repeat.
func alike(n int, went string) []string { return slices.Repeat([]string{went}, n) }

func swept(groups ...[]string) *summary.Run {
	rows := slices.Concat(groups...)
	var all []asked
	for column := range strings.Fields(rows[0]) {
		var outcomes []string
		for _, row := range rows {
			outcomes = append(outcomes, strings.Fields(row)[column])
		}
		all = append(all, at(5<<column, cases(outcomes...))...)
	}
	return runOf(all)
}

func sharingDraws(run *summary.Run) *summary.Run {
	run.Header.Draw = runfile.SharedDraw
	return run
}

func budgetOf(run *summary.Run) *wording.Budget {
	budgets := summarize(run, gate.Options{}).Budgets
	Expect(budgets).To(HaveLen(1))
	return &budgets[0]
}

var _ = It("tells a model that fell from 83% to 70% that it dropped on these cases, and no more", func() {
	b := budgetOf(swept(alike(38, "P P"), alike(12, "P F"), alike(4, "F P"), alike(6, "F F")))
	Expect(b.Answers()).To(HaveExactElements(
		"m, on these 60 cases, against 5 tools: dropped at 10 tools (12 cases lost, 4 won, p = 0.038).",
		"m, for prompts like these, within 5 points: not enough data at 10 tools.",
	))
	// Four heads or fewer in 16 tosses.
	Expect(b.Counts[0].Paired.P).To(BeNumerically("~", 2517.0/65536, 1e-12))
	Expect(b.Counts[0].MoreRepeats).To(BeNil())
	Expect(b.Counts[0].MoreCases.Cases).To(BeNumerically("~", 150, 30))
	Expect(b.Tools).To(Equal(5))
})

var _ = DescribeTable("a sweep's two answers",
	func(groups [][]string, theseCases, likeThese string) {
		b := budgetOf(swept(groups...))
		Expect(b.TheseCases).To(MatchRegexp("^" + theseCases + "$"))
		Expect(b.Sentence).To(Equal(likeThese))
	},
	Entry("share the 5% among the counts",
		[][]string{alike(5, "P F F"), alike(1, "P P F"), alike(14, "P P P")},
		`no change shown at 10 tools \(it could have seen a drop of [\d.]+ points\), `+
			`dropped at 20 \(6 cases lost, 0 won, p = 0.016\)`,
		"not enough data at 10 and 20 tools"),
	Entry("say better where that is shown",
		[][]string{alike(20, "F P"), alike(40, "P P")},
		`better at 10 tools \(0 cases lost, 20 won, p < 0.001\)`, "safe up to 10 tools, better at 10"),
	Entry("say it above a count that drops, too",
		[][]string{alike(30, "F F P"), alike(30, "P F P")},
		`dropped at 10 tools .*, better at 20 .*`, "drops at 10 tools, better at 20"),
	Entry("say why a slight drop decides nothing",
		[][]string{alike(6, "P F"), alike(394, "P P")},
		`no change shown at 10 tools \(.*; at 10, -1.5 points is under half of the margin\)`, "safe up to 10 tools"),
	Entry("do not take the repeats of one case for proof",
		[][]string{alike(1, "PPPPPPPP FFFFFFFF"), alike(59, "PPPPPPPP PPPPPPPP")},
		`no change shown at 10 tools \([^;]*\)`, "not enough data at 10 tools"),
	Entry("own up to seeing nothing",
		[][]string{alike(1, "P F")},
		`no change shown at 10 tools \(no drop could reliably be seen\)`, "not enough data at 10 tools"),
)

var _ = DescribeTable("both answers count what they leave out",
	func(run func() *summary.Run, likeThese string) {
		b := budgetOf(run())
		Expect(b.Sentence).To(Equal(likeThese))
		_, leftOut, _ := strings.Cut(likeThese, ";")
		Expect(b.TheseCases).To(HaveSuffix(leftOut))
	},
	Entry("a count with one verdict, which spoils no other",
		func() *summary.Run { return swept(alike(59, "P P E"), alike(1, "P P P")) },
		"safe up to 10 tools; left out: 20 tools (no verdict for 59 cases)"),
	Entry("the smallest count, so that the next is the reference",
		func() *summary.Run { return swept(alike(60, "E P P")) },
		"safe up to 20 tools; left out: 5 tools (no verdict for 60 cases)"),
	Entry("a refused count",
		func() *summary.Run { return swept(alike(60, "P P L")) }, "safe up to 10 tools; left out: 20 tools (refused)"),
	Entry("every count but one",
		func() *summary.Run { return swept(alike(60, "P E L")) },
		"no count can be compared with 5 tools; left out: 10 tools (no verdict for 60 cases) and 20 tools (refused)"),
	Entry("cases that lack a verdict",
		func() *summary.Run { return swept(alike(60, "P P P"), alike(3, "P E P")) },
		"safe up to 20 tools; left out: 3 cases with no verdict at some count"),
	Entry("all cases, where no two counts have the same",
		func() *summary.Run { return swept(alike(30, "P E"), alike(30, "E P")) },
		"not enough data at 10 tools; left out: 60 cases with no verdict at some count"),
	Entry("a count that was never reached, and cases off the curve",
		func() *summary.Run {
			run := swept(alike(60, "P P"))
			run.Header.Counts = []int{5, 10, 20}
			run.Header.LeftOut = []string{"s/wide"}
			return run
		},
		"safe up to 10 tools; left out: 20 tools (not run) and 1 case needing more tools than the smallest count"),
)

var _ = It("tests a count on all the cases that it has, whatever another count lacks", func() {
	b := budgetOf(swept(alike(8, "P F E"), alike(20, "P P P")))
	Expect(b.Counts[0].OnTheseCases).To(Equal(compare.Worse))
	Expect(b.Counts[0].Paired.Pairs).To(Equal(28))
})

var _ = Describe("what would decide", func() {
	It("is the fewest cases that hold, where nothing changes", func() {
		b := budgetOf(swept(alike(20, "PP PP")))
		Expect(b.Counts[0].MoreCases).To(Equal(&sweep.Shortfall{Cases: 26, Requests: 26 * 2 * 2}))
		Expect(b.Advice).To(ContainElement("To decide 10 tools for prompts like these, add about 26 more cases " +
			"(104 requests), if the results so far are typical."))
	})

	It("is out of reach where the change sits at the margin", func() {
		b := budgetOf(swept(alike(5, "P F"), alike(95, "P P")))
		Expect(b.Counts[0].MoreCases).To(Equal(&sweep.Shortfall{OutOfReach: true}))
		Expect(b.Advice).To(ContainElement(HavePrefix("No reasonable number of cases would decide 10 tools")))
	})

	It("is more repeats for a change on these cases that may be noise", func() {
		b := budgetOf(swept(alike(38, "P P"), alike(10, "P F"), alike(4, "F P"), alike(8, "F F")))
		more := b.Counts[0].MoreRepeats
		Expect(more.Sees).To(BeNumerically("~", 0.1, 1e-9))
		Expect(more.Repeats).To(BeNumerically("~", 3, 1))
		Expect(more.Requests).To(Equal(more.Repeats * 60 * 2))
	})

	It("is nothing where a drop of the margin would have shown", func() {
		b := budgetOf(swept(alike(400, "P P")))
		Expect(b.Counts[0]).To(And(HaveField("MoreRepeats", BeNil()), HaveField("MoreCases", BeNil())))
	})
})

var _ = Describe("with shared draws", func() {
	// A third of the cases fail in one repeat of three: all in the same one, or a ninth in each.
	together := func() *summary.Run { return swept(alike(30, "PPP FPP"), alike(60, "PPP PPP")) }
	apart := func() *summary.Run {
		return swept(alike(10, "PPP FPP"), alike(10, "PPP PFP"), alike(10, "PPP PPF"), alike(60, "PPP PPP"))
	}
	passRate := func(run *summary.Run) *rates.Rate { return summarize(run, gate.Options{}).Cells[1].Pass }

	It("widens the intervals where the draws differ", func() {
		Expect(passRate(sharingDraws(together())).Low).To(BeNumerically("<", passRate(together()).Low-0.1))
		Expect(budgetOf(together()).Sentence).To(Equal("drops at 10 tools"))
		b := budgetOf(sharingDraws(together()))
		Expect(b.Sentence).To(Equal("not enough data at 10 tools; over 3 draws of tools"))
		Expect(b.PerDoubling.High).To(BeNumerically(">", 0))
	})

	It("leaves them where the draws agree", func() {
		Expect(passRate(sharingDraws(apart()))).To(Equal(passRate(apart())))
		Expect(budgetOf(sharingDraws(apart())).Sentence).To(Equal("drops at 10 tools; over 3 draws of tools"))
	})

	It("asks for more draws where no number of cases would do", func() {
		b := budgetOf(sharingDraws(swept(alike(60, "PPP FPF"), alike(30, "PPP PPP"))))
		Expect(b.Counts[0].MoreCases.Repeats).To(BeNumerically(">", 0))
	})

	It("decides for the one list of a single draw, and says how to get more", func() {
		judged := summarize(sharingDraws(swept(alike(60, "P P"))), gate.Options{})
		Expect(judged.Budgets[0].Sentence).
			To(Equal("safe up to 10 tools; with this one list of tools"))
		Expect(judged.Cells).To(HaveEach(HaveField("Draws", 1)))
		Expect(judged.Notes).To(ContainElement(And(ContainSubstring("1 draw:"), ContainSubstring("--repeat 5"))))
	})
})
