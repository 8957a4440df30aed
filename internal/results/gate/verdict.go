package gate

import (
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/text/words"
)

// The statuses of a verdict. Incomplete wins over Failed.
const (
	Passed     = "pass"
	Failed     = "fail"
	Incomplete = "incomplete"
	// Measured is the status of a run that no gate has passed or failed.
	Measured = "measured"
)

// Verdict is what a run comes to.
type Verdict struct {
	Status string `json:"status"`
	// Unsettled makes a run Incomplete, and else Failures make it Failed. Held is what could have, and did not.
	Unsettled, Failures, Held []Reason `json:"-"`
	// Partial is set where trials or shards are missing.
	Partial bool `json:"partial"`
	// GateFailed is set where a floor or a baseline failed, rather than only the rule that every trial must pass.
	GateFailed bool `json:"gate_failed"`
	// Account says which rule held each planned trial, or why none did.
	Account Account `json:"account"`
}

// verdict applies every rule. Each command's exit code comes from here alone.
func (g *gate) verdict() Verdict {
	account := g.account()
	failures, held := g.outcomes()
	gaps := g.gaps()
	v := Verdict{Account: *account, Partial: len(gaps) > 0, GateFailed: len(failures) > 0}
	if account.StrictFails > 0 {
		failures = append(failures, TrialsFailed)
	}
	unsettled := slices.Concat(gaps, g.unappliedGates())
	if account.Count(NoAnswer) != 0 {
		unsettled = append(unsettled, TrialsErred)
	}
	unsettled = append(unsettled, g.undecided()...)
	if len(unsettled)+len(failures) == 0 {
		unsettled = g.emptyGates(account)
	}
	v.Unsettled = unsettled
	v.Failures = failures
	v.Held = held

	switch {
	case len(unsettled) > 0:
		v.Status = Incomplete
	case len(failures) > 0:
		v.Status = Failed
	default:
		v.Status = Passed
		nothingJudged := len(account.Held) == 0 && len(held) == 0 && !g.Run.Unasked()
		if nothingJudged || g.onlyPlaceholders() || account.Count(OtherShards) > 0 || account.Count(NotChecked) > 0 {
			v.Status = Measured
		}
	}
	return v
}

// outcomes returns the floors and the baseline: what failed, and what held.
func (g *gate) outcomes() (failures, held []Reason) {
	for _, floor := range g.Floors {
		if !floor.Held {
			failures = append(failures, floor)
		}
	}
	if g.HasFloor() {
		held = append(held, FloorsHold)
	}
	if g.Baseline != nil {
		failed, passed := g.Baseline.Reasons()
		if g.leavesRevisionUnchecked() {
			return failures, slices.Concat(held, failed, passed)
		}
		return append(failures, failed...), append(held, passed...)
	}
	if noted := g.notedBaseline(); noted != nil && noted.Regression {
		failures = append(failures, storedReasons(noted)...)
	} else if noted != nil {
		held = append(held, storedReasons(noted)...)
	}
	return failures, held
}

// gaps says which parts of the run, or of its baseline, are missing.
func (g *gate) gaps() []Reason {
	var gaps []Reason
	for _, gap := range g.Run.Gaps(g.options.OneShard) {
		gaps = append(gaps, Gap{Err: gap})
	}
	if base := g.options.Baseline; base != nil {
		for _, gap := range base.Gaps(false) {
			gaps = append(gaps, Gap{Err: gap, OfBaseline: true})
		}
	}
	return gaps
}

// unappliedGates returns the gates that were asked for, and that these files cannot settle.
func (g *gate) unappliedGates() []Reason {
	var reasons []Reason
	if g.Run.Header.AwaitsBaseline && g.options.Baseline == nil {
		reasons = append(reasons, AwaitsBaseline)
	}
	if unrun := g.UnrunCases(); len(unrun) > 0 && g.floorNeeds(unrun) {
		reasons = append(reasons, FloorCoversUnrun)
	}
	return reasons
}

// emptyGates returns the gates that hold only because they had nothing to lose.
func (g *gate) emptyGates(account *Account) []Reason {
	compares := account.Count(ByBaseline) > 0
	var reasons []Reason
	for _, a := range g.Run.Arms() {
		if compares && a.PassRate() == 0 {
			reasons = append(reasons, PassesNothing{a.Arm})
		}
	}
	isReal := func(a *tally.Series) bool { return !a.Mock }
	if (compares || g.HasFloor()) && g.onlyPlaceholders() && slices.ContainsFunc(g.Run.Arms(), isReal) {
		reasons = append(reasons, OnlyPlaceholders)
	}
	return reasons
}

func isPlaceholder(c *runfile.Case) bool { return words.HasTag(c.Tags, runfile.PlaceholderTag) }

// onlyPlaceholders reports whether every case that wants a call is one that `init` made of a description.
func (g *gate) onlyPlaceholders() bool {
	isReal := func(c *runfile.Case) bool { return !c.NoCall && !isPlaceholder(c) }
	return slices.ContainsFunc(g.Run.Cases, isPlaceholder) && !slices.ContainsFunc(g.Run.Cases, isReal)
}
