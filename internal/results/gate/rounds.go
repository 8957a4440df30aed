package gate

import (
	"cmp"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/compare"
)

var worstFirst = []string{compare.Worse, compare.Undecided, compare.Holds, compare.Better}

// decideAll sets the worst of the decisions. What fails the gate without a test is worse too.
func (g *gate) decideAll() {
	if g.Run.Header.Auto == nil {
		return
	}
	var all []string
	for _, d := range g.Decisions {
		all = append(all, d.Decision)
	}
	if g.regressed() {
		all = append(all, compare.Worse)
	}
	if g.Run.Unasked() {
		all = append(all, compare.Holds)
	}
	if len(all) == 0 || len(g.unfinishedRounds()) > 0 || g.Run.Errors() > 0 || len(g.Run.Gaps(false)) > 0 {
		all = append(all, compare.Undecided)
	}
	rank := func(decision string) int { return slices.Index(worstFirst, decision) }
	g.Decision = slices.MinFunc(all, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
}

// regressed reports whether the gate against the baseline failed, now or when the run was made.
func (g *gate) regressed() bool {
	if g.Baseline != nil {
		return g.Baseline.Regression
	}
	noted := g.Run.BaselineOutcome()
	return noted != nil && noted.Regression
}

// undecided returns what the rounds left open of the gate against the baseline, unless that has failed anyway.
func (g *gate) undecided() []Reason {
	if g.regressed() {
		return g.unanswered()
	}
	return append(g.unfinishedRounds(), g.openComparisons()...)
}

func (g *gate) openComparisons() []Reason {
	var reasons []Reason
	if g.Baseline != nil {
		for _, c := range g.Baseline.Comparisons {
			if c.Decision == compare.Undecided {
				reasons = append(reasons, c)
			}
		}
		return reasons
	}
	isOpen := func(d runfile.Decision) bool { return compare.IsOfGate(d) && d.Decision == compare.Undecided }
	if !slices.ContainsFunc(g.Decisions, isOpen) {
		return nil
	}
	if noted := g.Run.BaselineOutcome(); noted != nil {
		return storedReasons(noted)
	}
	return []Reason{BaselineUndecided}
}

// unfinishedRounds returns what leaves a run undecided whatever its comparisons came to.
func (g *gate) unfinishedRounds() []Reason {
	if g.OtherBaseline {
		return []Reason{OtherBaseline}
	}
	if rounds := g.Run.Rounds(); rounds != nil && rounds.Unasked > 0 {
		return []Reason{NewCasesUnasked}
	}
	return g.unanswered()
}

// unanswered is for the trials that a decision needed beside those of the rates, and that got no verdict.
func (g *gate) unanswered() []Reason {
	rounds := g.Run.Rounds()
	if rounds == nil || rounds.Problem == nil {
		return nil
	}
	return []Reason{ConfirmationsErred}
}
