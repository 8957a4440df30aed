package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/decide"
	"github.com/tooltrial/tooltrial/internal/results/stats"
)

// contest is two sides under the one rule: a gate's, two arms', or two counts'.
type contest struct {
	sides
	// label says which comparison it is.
	label   runfile.Decision
	pairs   []pair
	rule    decide.Rule
	differs differences
	// accepted counts the pairs that are left out, as the suite accepts their loss.
	accepted int
}

func (s *Summary) newContest(against string, both sides, pairs []pair, alpha float64) *contest {
	return &contest{
		sides:   both,
		label:   runfile.Decision{Against: against, Model: both.new.Model, Variant: both.new.Variant},
		pairs:   pairs,
		rule:    decide.Rule{Margin: s.margin, Alpha: alpha},
		differs: both.differences(),
	}
}

// armContests sets each variant against its model's base, and each model against the first.
func (s *Summary) armContests() []*contest {
	var all []*contest
	groups := s.run.armsByModel()
	for _, arms := range groups {
		for i, a := range arms {
			against := arms[0]
			if i == 0 {
				against = groups[0][0]
			}
			if both := s.run.within(against, a); against != a {
				all = append(all, s.newContest(runfile.AgainstArm, both, s.pairs(both), s.armAlpha()))
			}
		}
	}
	return all
}

// armAlpha is the level of a test between a run's arms.
// Each direction of each comparison is a chance of a false alarm, so all share Alpha.
func (s *Summary) armAlpha() float64 { return Alpha / 2 / float64(len(s.run.arms)-1) }

// countContest sets one count of an arm against its smallest.
func (s *Summary) countContest(a *arm, on *curve, at *cell, alpha float64) *contest {
	c := s.newContest(runfile.AgainstCount, s.run.within(a, a), on.pairsAt(at), alpha)
	c.label.ToolCount = at.toolCount
	return c
}

// gateContest sets an arm against the base side of the gate. It is nil where that lacks the arm.
func (s *Summary) gateContest(base *Run, twins twins, a *arm) *contest {
	earlier := s.run.counterpart(base, a.Arm)
	if earlier == nil {
		return nil
	}
	both := sides{baseRun: base, run: s.run, base: earlier, new: a, twin: twins.of}
	c := s.newContest(runfile.AgainstBaseline, both, s.pairs(both), Alpha/float64(len(s.run.arms)))
	c.rule.Gate = true
	c.rule.Stored = base != s.run.baseAtRevision
	otherSystem := func(p pair) bool { return systemOf(twins[p.c], earlier.Variant) != systemOf(p.c, a.Variant) }
	c.rule.TouchesAll = c.differs.model || slices.ContainsFunc(c.pairs, otherSystem)
	c.pairs = slices.DeleteFunc(c.pairs, func(p pair) bool { return twins.accepts(p.c) })
	for _, each := range s.Cases {
		if twins.accepts(each) {
			c.accepted++
		}
	}
	return c
}

// caseOf returns what the runs' trials say of a pair, for where its base side cannot be asked again.
func (c *contest) caseOf(p pair) decide.Case {
	e := p.evidence()
	known := decide.Case{Kind: decide.Edited, Pair: p.written(), Rescored: e.lost, Touched: c.touches(p)}
	switch {
	case e.fresh.New.Repeats == 0:
		known.Kind = decide.Identical
		known.Pair = e.same
	case c.rule.Stored && c.sameRequest(p):
		known.Kind = decide.Unchanged
	case c.rule.Stored:
		known.Kind = decide.BaseGone
	}
	if known.Kind != decide.Identical && e.fresh.Base.Repeats > 0 {
		known.Pair = e.fresh
	}
	return known
}

// judged is a contest with what the rule makes of its trials as written.
type judged struct {
	*contest
	cases []decide.Case
	// decision is empty where no change is shown.
	decision runfile.Decision
	// askedNow counts the further pairs that rounds decided on, whose base side is in no file.
	askedNow int
}

func (c *contest) judge() judged {
	j := judged{contest: c, decision: c.label}
	for _, p := range c.pairs {
		j.cases = append(j.cases, c.caseOf(p))
	}
	j.decision.P = 1
	if len(c.pairs) == 0 {
		return j
	}
	verdict := c.rule.Judge(j.cases)
	j.decision.P = verdict.P
	if verdict.Decision != decide.Undecided {
		j.decision.Decision = string(verdict.Decision)
	}
	for i, p := range c.pairs {
		if list := listOf(verdict.Findings[i], &j.decision); list != nil {
			*list = append(*list, c.trialsOf(p, p.written(), p.new))
		}
	}
	return j
}

// listOf returns where a decision keeps the cases with a finding, or nil.
func listOf(finding decide.Finding, d *runfile.Decision) *[]runfile.CaseTrials {
	switch finding {
	case decide.Broke:
		return &d.Broken
	case decide.Healed:
		return &d.Healed
	case decide.Fragile:
		return &d.Fragile
	case decide.Unconfirmed:
		return &d.Unconfirmed
	}
	return nil
}

// trialsOf describes some trials of a pair. The failures of the first stratum that has any say why.
func (c *contest) trialsOf(p pair, trials stats.Pair, failures ...*stratum) runfile.CaseTrials {
	described := runfile.CaseTrials{
		Suite:      p.c.Suite,
		Case:       p.c.ID,
		ToolCount:  p.toolCount,
		Passes:     trials.New.Passes,
		Failures:   trials.New.Repeats - trials.New.Passes,
		BasePasses: trials.Base.Passes,
		BaseTrials: trials.Base.Repeats,
		Tools:      c.run.toolsOf(p.c, failures...),
	}
	for _, in := range failures {
		described.Fault = cmp.Or(described.Fault, in.why().Message)
	}
	return described
}

// result is Worse, Better or NotShown.
func (j judged) result() string { return cmp.Or(j.decision.Decision, NotShown) }

// tested returns the pairs that chance has a part in.
func (j judged) tested() []stats.Pair {
	var pairs []stats.Pair
	for _, c := range j.cases {
		if c.Kind != decide.Identical {
			pairs = append(pairs, c.Pair)
		}
	}
	return pairs
}

// byCases reports whether any requests differ, so that cases and not repeats are the units of the test.
func (j judged) byCases() bool {
	differs := func(c decide.Case) bool { return c.Kind == decide.Edited || c.Kind == decide.BaseGone }
	return slices.ContainsFunc(j.cases, differs)
}

// difference returns the change of a score with the interval that goes with the test.
func (j judged) difference(tallies []stats.Pair) Difference {
	if j.byCases() {
		return differenceOf(stats.DifferenceByCases(tallies))
	}
	return differenceOf(stats.Difference(tallies))
}

// rescored counts the verdicts that went from pass to fail on the very same replies.
func (j judged) rescored() int {
	lost := 0
	for _, c := range j.cases {
		lost += c.Rescored
	}
	return lost
}

// detectable returns the smallest drop that the test finds four times in five with so many repeats, or nil.
func (j judged) detectable(repeats int) *float64 {
	sensitivity := stats.SensitivityOf(j.tested())
	if j.byCases() && sensitivity.Flakiness == 0 {
		repeats = 1 // the others are copies
	}
	drop, exists := sensitivity.Detectable(repeats, j.rule.Alpha)
	if !j.byCases() && exists {
		return &drop
	}
	// Even if every case fell, so few could have done so by chance.
	if !exists || math.Pow(0.5, float64(sensitivity.Cases)) > j.rule.Alpha {
		return nil
	}
	return new(max(drop, j.rule.Margin/2))
}

// fewestRepeats is the fewest that any tested case has on either side. There must be one.
func (j judged) fewestRepeats() int {
	fewest := math.MaxInt
	for _, p := range j.tested() {
		fewest = min(fewest, p.Base.Repeats, p.New.Repeats)
	}
	return fewest
}
