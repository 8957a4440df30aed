package tune

import (
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/internal/diagnose"
	"github.com/tooltrial/tooltrial/internal/results/sequential"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

const (
	reasonBetter = "it gains on cases that the writer never saw, and no tool's cases are shown to lose"
	reasonChance = "the gain on the held-out cases, if there is one, could be chance"
	reasonBreaks = "it breaks cases that passed"
)

// Run searches for better definitions, and judges the best once. The experiment must have been started.
// With an error, which says what stopped it, the verdict is Undecided and nothing is rewritten.
func (t *Tuning) Run() (*Tuned, error) {
	s := t.newSearch()
	result := &Tuned{Writer: t.experiment.Writer.Name, Verdict: NotBetter, Rewritten: []string{}}
	err := s.conclude(result)
	result.Subject = diagnose.Subject{Model: t.experiment.Subject.Name, Mock: t.experiment.Mock()}
	result.Search.Before = s.base.count(t.Search, t.repeat)
	result.Search.After = s.best.count(t.Search, t.repeat)
	result.Refused = s.refused
	result.Trials = t.asked
	if err != nil {
		result.Verdict = Undecided
		result.Reason = "it stopped before a decision, so nothing is accepted"
		return result, err
	}
	result.changes = s.best.draft.changes()
	result.Rewritten = tool.Names(result.changes.originals())
	if renames := result.changes.renames(); len(renames.Members) > 0 {
		result.Renamed = renames
	}
	result.Warnings = s.best.warnings
	result.Overlaps = s.overlaps()
	return result, nil
}

func (s *search) conclude(result *Tuned) error {
	run := s.run
	judge := s.judgeBest
	if s.experiment.Former {
		run = s.runAsFormerly
		judge = s.judgeAsFormerly
	}
	if err := run(); err != nil {
		return err
	}
	switch {
	case s.failures(s.base) == 0:
		result.Verdict = NothingToTune
		result.Reason = fmt.Sprintf("every search trial passes as written; the %s that are held out were not asked, "+
			"and another --seed splits the cases differently", phrase.Count(len(s.HeldOut), "case"))
	case s.theft != "":
		result.Reason = s.theft
	case s.best != s.base:
		return judge(result)
	case len(s.drafts) > 0:
		result.Reason = "no rewrite did better on the search cases"
	case len(s.refused) > 0:
		result.Reason = "all that the writer offered was refused; try another --writer"
	default:
		result.Reason = "no failure points at a definition that can be rewritten"
	}
	return nil
}

func (s *search) judgeBest(result *Tuned) error {
	j, err := s.judge(s.base, s.best)
	if err != nil {
		return err
	}
	pairs := s.noteHeldOut(result, j.repeats)
	result.HeldOut.Decision = j.decision
	switch {
	case j.decision == sequential.Worse:
		result.Reason = reasonBreaks
	case j.decision != sequential.Better:
		result.Reason = reasonChance
	case breadth(pairs) < leastBreadth:
		result.Reason = "too few of the held-out cases gain, so for other prompts it could be chance"
	default:
		return s.acceptUnlessItHarms(result)
	}
	return nil
}

func (s *search) acceptUnlessItHarms(result *Tuned) error {
	for _, check := range []func([]plan.Job, *side, *side) (string, error){s.theftIn, s.harmIn} {
		harm, err := check(slices.Concat(s.Search, s.HeldOut), s.base, s.best)
		if err != nil || harm != "" {
			result.Reason = harm
			return err
		}
	}
	result.Verdict = Better
	result.Reason = reasonBetter
	return nil
}

func (s *search) noteHeldOut(result *Tuned, repeats int) []stats.Pair {
	pairs := paired(s.HeldOut, repeats, s.base, s.best)
	result.HeldOut = &HeldOut{Cases: len(pairs), P: gainP(pairs)}
	result.HeldOut.Before = s.base.count(s.HeldOut, repeats)
	result.HeldOut.After = s.best.count(s.HeldOut, repeats)
	result.HeldOut.Gained, result.HeldOut.Lost = moved(pairs)
	return pairs
}
