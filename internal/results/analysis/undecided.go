package analysis

import (
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// undecided words what the rounds left open of the gate against the baseline, unless that has failed anyway.
func (g *gate) undecided() []string {
	if g.regressed() {
		return g.unanswered()
	}
	return append(g.unfinishedRounds(), g.openComparisons()...)
}

func (g *gate) openComparisons() []string {
	var reasons []string
	if g.Baseline != nil {
		for _, c := range g.Baseline.Comparisons {
			if c.Decision == LeftOpen {
				reasons = append(reasons, g.Baseline.sentence(c))
			}
		}
		return reasons
	}
	isOpen := func(d runfile.Decision) bool { return isOfGate(d) && d.Decision == LeftOpen }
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
	return s.unanswered()
}

// unanswered words the trials that a decision needed beside those of the rates, and that got no verdict.
func (s *Summary) unanswered() []string {
	rounds := s.run.rounds()
	if rounds == nil || rounds.Problem == nil {
		return nil
	}
	trials := phrase.Count(rounds.Unanswered, "trial")
	if s.LacksRecordings() {
		const text = "the recording lacks the variations or the base side that the decision needs (%s so far); " +
			"ask the model for them with --record"
		return []string{fmt.Sprintf(text, trials)}
	}
	return []string{fmt.Sprintf("%s that the decision needs ended in an error (%s: %s)",
		trials, rounds.Problem.Kind, phrase.Clip(rounds.Problem.Message, 200))}
}

// openWithinRun words the comparisons between arms and counts that are undecided. They gate nothing.
func (s *Summary) openWithinRun() []string {
	open := 0
	for _, d := range s.Decisions {
		if !isOfGate(d) && d.Decision == LeftOpen {
			open++
		}
	}
	if open == 0 {
		return nil
	}
	return []string{"undecided: " + phrase.Count(open, "comparison")}
}

// LacksRecordings reports whether a replay is undecided for want of variations, or of the base side's answers.
func (s *Summary) LacksRecordings() bool {
	rounds := s.run.rounds()
	return rounds != nil && rounds.Problem != nil && rounds.Problem.Kind == string(asker.NotRecorded)
}
