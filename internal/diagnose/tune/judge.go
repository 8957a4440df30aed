package tune

import (
	"slices"

	"github.com/tooltrial/tooltrial/internal/diagnose"
	"github.com/tooltrial/tooltrial/internal/results/decide"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
)

var (
	// rule has a wide margin, since nothing but a gain is accepted: holding only says when to stop asking.
	rule = decide.Rule{Margin: 0.2, Alpha: 0.05}
	// gate is for the cases of the other tools, whose loss a gain must not hide.
	gate = decide.Rule{Margin: 0.1, Alpha: 0.05, Gate: true}
)

// judge puts some cases to a rule, until it decides.
func (t *Tuning) judge(by decide.Rule, jobs []plan.Job, before, after *side) (decide.Verdict, error) {
	if err := t.askWritten(jobs, after, before); err != nil {
		return decide.Verdict{}, err
	}
	for {
		var cases []decide.Case
		for _, c := range jobs {
			cases = append(cases, caseOf(c, before, after))
		}
		verdict := by.Next(cases)
		if verdict.Decision != "" {
			return verdict, nil
		}
		if err := t.vary(jobs, verdict.Asks, before, after); err != nil {
			return verdict, err
		}
	}
}

// bystanders returns the cases, of both halves, of all tools but those that a draft changes and gains for.
func (t *Tuning) bystanders(before, after *side) []plan.Job {
	all := slices.Concat(t.Search, t.HeldOut)
	gains := map[string]float64{}
	for _, c := range all {
		if slices.ContainsFunc(after.trials[c.ID][0].Expected, after.draft.edits) {
			gains[subjectOf(c)] += caseOf(c, before, after).Change()
		}
	}
	return slices.DeleteFunc(all, func(c plan.Job) bool { return gains[subjectOf(c)] > 0 })
}

// brokenInSearch names the first search case that a draft breaks, or returns "".
func (t *Tuning) brokenInSearch(before, after *side) (string, error) {
	for _, c := range t.Search {
		for caseOf(c, before, after).Change() < 0 {
			finding, asks := rule.Examine(caseOf(c, before, after))
			if finding == decide.Broke {
				return c.ID, nil
			}
			if len(asks) == 0 {
				break
			}
			if err := t.vary([]plan.Job{c}, asks, before, after); err != nil {
				return "", err
			}
		}
	}
	return "", nil
}

// caseOf returns what is known of a case, which both sides have been asked as written.
func caseOf(c plan.Job, before, after *side) decide.Case {
	known := decide.Case{
		Pair:   stats.Pair{Base: tally(before.trials[c.ID]), New: tally(after.trials[c.ID])},
		Varied: [2][]decide.Outcome{decide.Base: before.varied[c.ID], decide.New: after.varied[c.ID]},
	}
	for _, trial := range after.trials[c.ID] {
		known.Touched = known.Touched || slices.ContainsFunc(slices.Concat(trial.Expected, diagnose.CalledIn(trial)),
			after.draft.edits)
	}
	return known
}

// vary asks for variations of the cases. A side's go out together, so that a prompt cache serves them.
func (t *Tuning) vary(cases []plan.Job, asks []decide.Ask, before, after *side) error {
	for which, s := range [...]*side{decide.Base: before, decide.New: after} {
		var jobs []plan.Job
		for _, ask := range asks {
			if ask.Side == decide.Side(which) {
				job := s.job(cases[ask.Case], 0)
				job.Variation = ask.Variation
				jobs = append(jobs, job)
			}
		}
		trials, err := t.try(jobs)
		if err != nil {
			return err
		}
		for i, job := range jobs {
			s.varied[job.ID] = decide.WithOutcome(s.varied[job.ID], job.Variation, passed(trials[i]))
		}
	}
	return nil
}
