package tune

import (
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/internal/diagnose"
	"github.com/tooltrial/tooltrial/internal/results/decide"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

const (
	reasonBetter = "it gains on cases that the writer never saw, and breaks none"
	reasonChance = "the gain on the held-out cases, if there is one, could be chance"
	reasonHarms  = "it gains, but the cases of the other tools are not shown to hold"
	reasonLoses  = "the held-out cases pass less often"
)

// Run searches for better definitions, and judges the best once. The experiment must have been started.
// With an error, which says what stopped it, the verdict is Undecided and nothing is rewritten.
func (t *Tuning) Run() (*Tuned, error) {
	s := t.newSearch()
	result := &Tuned{Writer: t.experiment.Writer.Name, Verdict: NotBetter, Rewritten: []string{}}
	err := s.conclude(result)
	result.Subject = diagnose.Subject{Model: t.experiment.Model.Name, Mock: t.experiment.Mock()}
	result.Search.Before = s.base.count(t.Search)
	result.Search.After = s.best.count(t.Search)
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
	if err := s.run(); err != nil {
		return err
	}
	switch {
	case s.failures(s.base) == 0:
		result.Verdict = NothingToTune
		result.Reason = fmt.Sprintf("every search trial passes as written; the %s that are held out were not asked, "+
			"and another --seed splits the cases differently", phrase.Count(len(s.HeldOut), "case"))
	case s.broken != "":
		result.Reason = "it breaks " + s.broken
	case s.best != s.base:
		return s.judgeBest(result)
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
	verdict, err := s.judge(rule, s.HeldOut, s.base, s.best)
	if err != nil {
		return err
	}
	result.HeldOut = s.heldOut(verdict)
	switch broken := slices.Index(verdict.Findings, decide.Broke); {
	case broken >= 0:
		result.Reason = "it breaks " + s.HeldOut[broken].ID
	case verdict.Decision == decide.Worse:
		result.Reason = reasonLoses
	case verdict.Decision == decide.Better && verdict.Count(decide.Healed) == 1 && verdict.P > rule.Alpha:
		result.Reason = "only one held-out case gains, so for other prompts it could be chance"
	case verdict.Decision == decide.Better:
		return s.acceptIfOthersHold(result)
	default:
		result.Reason = reasonChance
	}
	return nil
}

func (s *search) acceptIfOthersHold(result *Tuned) error {
	if others := s.bystanders(s.base, s.best); len(others) > 0 {
		verdict, err := s.judge(gate, others, s.base, s.best)
		if err != nil || verdict.Decision == decide.Worse || verdict.Decision == decide.Undecided {
			result.Reason = reasonHarms
			return err
		}
	}
	result.Verdict = Better
	result.Reason = reasonBetter
	return nil
}

func (s *search) heldOut(verdict decide.Verdict) *HeldOut {
	h := &HeldOut{
		Change:   Change{Before: s.base.count(s.HeldOut), After: s.best.count(s.HeldOut)},
		P:        verdict.P,
		Decision: verdict.Decision,
		Cases:    len(s.HeldOut),
		Healed:   verdict.Count(decide.Healed),
		Broke:    verdict.Count(decide.Broke),
		Fragile:  verdict.Count(decide.Fragile),
	}
	for _, c := range s.HeldOut {
		if change := caseOf(c, s.base, s.best).Change(); change > 0 {
			h.Gained++
		} else if change < 0 {
			h.Lost++
		}
	}
	return h
}
