package gate

import (
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/tally"
)

// The rules that can hold a trial to passing. docs/reference/gates.md explains them.
const (
	AllMustPass = "all_must_pass"
	ByFloor     = "floor"
	ByBaseline  = "baseline"
	AsNewCase   = "new_case"
)

// The reasons for which no rule holds a trial.
const (
	NoAnswer     = "error"
	Missing      = "missing"
	RefusedCount = "refused_count"
	OtherShards  = "awaits_merge"
	NoGate       = "no_gate"
	NotChecked   = "not_checked"
	AcceptedLoss = "accepted"
)

// Account says what a verdict covers. Its shares add up to Planned.
type Account struct {
	Planned int `json:"planned"`
	// Held has a share for each rule: all_must_pass, floor, baseline and new_case.
	// A trial under both a floor and a baseline counts for the latter.
	Held []Share `json:"held"`
	// NotJudged has a share for each reason: error, missing, refused_count, awaits_merge, no_gate, not_checked and
	// accepted.
	NotJudged []Share `json:"not_judged"`

	// Verdicts counts the trials that have one, and StrictFails the failures under AllMustPass.
	Verdicts, Passes, StrictFails int `json:"-"`

	trials map[string]int
}

// Share is the number of trials under one rule, or left out for one reason.
type Share struct {
	Name   string `json:"name"`
	Trials int    `json:"trials"`
}

// Count returns the trials under a rule, or left out for a reason.
func (a *Account) Count(name string) int { return a.trials[name] }

// notedBaseline returns what the baseline came to when the run was made, where that is to be held against it.
func (g *gate) notedBaseline() *runfile.BaselineOutcome {
	noted := g.Run.BaselineOutcome()
	if g.options.Baseline != nil || noted == nil || noted.Regression && g.options.Unchecked {
		return nil
	}
	return noted
}

// leavesRevisionUnchecked reports whether the run failed against its own revision, and is only to be shown.
func (g *gate) leavesRevisionUnchecked() bool {
	return g.options.Unchecked && g.Baseline != nil && g.Baseline.Ref != "" && g.Baseline.Regression
}

// ruleFor returns the rule that holds one case in one cell to passing, or else why none does.
// A floor on another score is checked as well, and never takes the place of one of these.
func (g *gate) ruleFor(c *runfile.Case, in *tally.Stratum) string {
	floor, floored := g.passFloor(c)
	switch {
	case g.leavesRevisionUnchecked():
		return NotChecked
	case g.Baseline != nil && g.Baseline.Twins.Accepts(c):
		return AcceptedLoss
	case g.Baseline != nil && g.Baseline.paired[in]:
		return ByBaseline
	case g.Baseline != nil:
		return AsNewCase
	case g.options.Baseline != nil || g.Run.Header.AwaitsBaseline || floored && g.options.OneShard:
		return OtherShards
	case g.notedBaseline() != nil:
		return ByBaseline
	case g.Run.BaselineOutcome() != nil:
		return NotChecked
	case floor > 0:
		return ByFloor
	case floored || g.Run.Header.Sweep:
		return NoGate
	}
	return AllMustPass
}

// account puts every planned trial under one rule or one reason.
func (g *gate) account() *Account {
	a := &Account{trials: map[string]int{}}
	for _, cell := range g.Run.Cells() {
		refused := cell.Refused()
		for c, in := range cell.Strata {
			a.add(g.ruleFor(c, in), in, refused)
		}
	}
	if g.options.Unchecked && a.StrictFails > 0 {
		a.trials[NotChecked] += a.trials[AllMustPass]
		a.trials[AllMustPass] = 0
		a.StrictFails = 0
	}
	a.trials[Missing] = g.Run.MissingTrials()
	a.Held = a.shares(AllMustPass, ByFloor, ByBaseline, AsNewCase)
	a.NotJudged = a.shares(NoAnswer, Missing, RefusedCount, OtherShards, NoGate, NotChecked, AcceptedLoss)
	for _, trials := range a.trials {
		a.Planned += trials
	}
	return a
}

func (a *Account) add(rule string, in *tally.Stratum, refused bool) {
	verdicts := in.Verdicts()
	a.trials[rule] += verdicts.Repeats
	a.Verdicts += verdicts.Repeats
	a.Passes += verdicts.Passes
	if rule == AllMustPass {
		a.StrictFails += verdicts.Repeats - verdicts.Passes
	}
	refusals := 0
	if refused {
		refusals = in.TooLarge()
	}
	a.trials[RefusedCount] += refusals
	a.trials[NoAnswer] += in.Errors() - refusals
}

func (a *Account) shares(names ...string) []Share {
	var shares []Share
	for _, name := range names {
		if a.trials[name] > 0 {
			shares = append(shares, Share{name, a.trials[name]})
		}
	}
	return shares
}
