package analysis

import (
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// undecided words what the rounds left open of the gate against the baseline, unless that has failed anyway.
func (g *gate) undecided() []string {
	if g.regressed() {
		return nil
	}
	return append(g.openComparisons(), g.unfinishedRounds()...)
}

func (g *gate) openComparisons() []string {
	var reasons []string
	if g.Baseline != nil {
		for _, c := range g.Baseline.Comparisons {
			if c.Decision == LeftOpen {
				reasons = append(reasons, c.againstBaseline())
			}
		}
		return reasons
	}
	isOpen := func(d runfile.Decision) bool { return d.Against == runfile.AgainstBaseline && d.Decision == LeftOpen }
	if !slices.ContainsFunc(g.Decisions, isOpen) {
		return nil
	}
	if noted := g.run.baselineOutcome(); noted != nil {
		return noted.Reasons
	}
	return []string{"the comparison with the baseline is undecided"}
}

// unfinishedRounds words what leaves a run undecided whatever its comparisons came to.
func (s *Summary) unfinishedRounds() []string {
	if s.otherBaseline {
		return []string{"undecided: the rounds were not against this baseline; run with it as --baseline"}
	}
	if rounds := s.run.rounds(); rounds != nil && rounds.Unasked > 0 {
		return []string{"undecided: " + phrase.Count(rounds.Unasked, "trial") +
			" of new or edited cases went unasked, as the run stopped at a limit"}
	}
	return nil
}

// openWithinRun words the comparisons between arms and counts that are undecided. They gate nothing.
func (s *Summary) openWithinRun() []string {
	open := 0
	for _, d := range s.Decisions {
		if d.Against != runfile.AgainstBaseline && d.Decision == LeftOpen {
			open++
		}
	}
	if open == 0 {
		return nil
	}
	return []string{"undecided: " + phrase.Count(open, "comparison")}
}
