package decide_test

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/results/decide"
	"github.com/tooltrial/tooltrial/internal/results/stats"
)

// settle runs a rule on steady cases. passes says how the first one does; all others always pass.
func settle(rule decide.Rule, first decide.Case, passes func(decide.Ask) bool) decide.Verdict {
	cases := slices.Repeat([]decide.Case{{Kind: first.Kind, Pair: stats.Pair{Base: first.Base}}}, 50)
	cases[0] = first
	verdict := decide.Verdict{}
	for i := range cases {
		verdict.Asks = append(verdict.Asks, decide.Ask{Case: i, Side: decide.New})
	}
	for verdict.Decision == "" {
		Expect(verdict.Asks).NotTo(BeEmpty())
		for _, ask := range verdict.Asks {
			cases[ask.Case].Add(ask, ask.Case > 0 || passes(ask))
		}
		verdict = rule.Next(cases)
	}
	return verdict
}

var (
	gate   = decide.Rule{Margin: 0.1, Alpha: 0.05, Gate: true}
	stored = decide.Rule{Margin: 0.1, Alpha: 0.05, Gate: true, Stored: true}
	tenOf  = stats.Pair{Base: stats.Tally{Passes: 10, Repeats: 10}}

	onlyBase          = func(ask decide.Ask) bool { return ask.Side == decide.Base }
	tipped            = func(ask decide.Ask) bool { return ask.Side == decide.Base || ask.Variation > 0 }
	onlyBaseAsWritten = func(ask decide.Ask) bool { return ask.Side == decide.Base && ask.Variation == 0 }
	never             = func(decide.Ask) bool { return false }
)

var _ = DescribeTable("one case that is lost as written",
	func(rule decide.Rule, c decide.Case, passes func(decide.Ask) bool, finding decide.Finding) {
		verdict := settle(rule, c, passes)
		Expect(verdict.Findings[0]).To(Equal(finding))
		isWorse := verdict.Decision == decide.Worse
		Expect(isWorse).To(Equal(finding == decide.Broke))
	},
	Entry("broke, if it is lost under every wording", gate, decide.Case{}, onlyBase, decide.Broke),
	Entry("is fragile, if other wordings pass", gate, decide.Case{Touched: true}, tipped, decide.Fragile),
	Entry("is named, if no variation suits it", gate, decide.Case{}, onlyBaseAsWritten, decide.Unconfirmed),
	Entry("broke, if none does and its tool was edited", gate, decide.Case{Touched: true}, onlyBaseAsWritten,
		decide.Broke),
	Entry("broke, if only those suit it that leave its end alone", gate, decide.Case{},
		func(ask decide.Ask) bool {
			return ask.Side == decide.Base && (ask.Variation == 0 || ask.Variation%2 == 1)
		},
		decide.Broke),
	Entry("is named, with the base side gone", stored, decide.Case{Kind: decide.BaseGone, Pair: tenOf}, never,
		decide.Unconfirmed),
	Entry("broke, with that gone and its tool edited", stored,
		decide.Case{Kind: decide.BaseGone, Pair: tenOf, Touched: true}, never, decide.Broke),
	Entry("broke, if the very same request keeps failing", stored, decide.Case{Kind: decide.Unchanged, Pair: tenOf},
		never, decide.Broke),
	Entry("broke, if the baseline's own request has come to fail too", stored, decide.Case{Pair: tenOf}, never,
		decide.Broke),
)

var _ = DescribeTable("where nothing more can be asked, ten repeats that fall to none",
	func(kind decide.Kind, touched bool, decision decide.Decision) {
		steady := stats.Pair{Base: tenOf.Base, New: tenOf.Base}
		cases := slices.Repeat([]decide.Case{{Kind: kind, Pair: steady}}, 50)
		for i := range 3 {
			cases[i].New.Passes = 0
			cases[i].Touched = touched
		}
		Expect(stored.Judge(cases).Decision).To(Equal(decision))
	},
	Entry("are evidence, of the very same request", decide.Unchanged, false, decide.Worse),
	Entry("are evidence, if the edit touched their tools", decide.BaseGone, true, decide.Worse),
	Entry("are none, after an edit elsewhere", decide.BaseGone, false, decide.Undecided),
)
