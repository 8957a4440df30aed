package compare

import (
	"cmp"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/decide"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/results/tally"
)

// Test is two sides under the one rule: a gate's, two arms', or two counts'.
type Test struct {
	sides
	// Label says which comparison it is.
	Label runfile.Decision
	Pairs []Pair
	Rule  decide.Rule
	// Accepted counts the pairs that are left out, as the suite accepts their loss.
	Accepted int

	differs differences
}

func (r *Comparer) newTest(against string, both sides, pairs []Pair, alpha float64) *Test {
	return &Test{
		sides:   both,
		Label:   runfile.Decision{Against: against, Model: both.New.Model, Variant: both.New.Variant},
		Pairs:   pairs,
		Rule:    decide.Rule{Margin: r.Margin, Alpha: alpha},
		differs: both.differences(),
	}
}

// ArmTests sets each variant against its model's base, and each model against the first.
func (r *Comparer) ArmTests() []*Test {
	var all []*Test
	groups := r.Run.ArmsByModel()
	for _, arms := range groups {
		for i, a := range arms {
			against := arms[0]
			if i == 0 {
				against = groups[0][0]
			}
			if both := within(against, a); against != a {
				all = append(all, r.newTest(runfile.AgainstArm, both, both.pairs(), r.armAlpha()))
			}
		}
	}
	return all
}

// armAlpha is the level of a test between a run's arms.
// Each direction of each comparison is a chance of a false alarm, so all share Alpha.
func (r *Comparer) armAlpha() float64 { return Alpha / 2 / float64(len(r.Run.ByArm)-1) }

// CountTest sets one count of an arm against its smallest.
func (r *Comparer) CountTest(at *tally.Cell, pairs []Pair, alpha float64) *Test {
	c := r.newTest(runfile.AgainstCount, within(at.Series, at.Series), pairs, alpha)
	c.Label.ToolCount = at.ToolCount
	return c
}

// GateTest sets an arm against the base side of the gate. It is nil where that lacks the arm.
func (r *Comparer) GateTest(base *tally.Run, twins Twins, a *tally.Series) *Test {
	earlier := counterpart(r.Run, base, a.Arm)
	if earlier == nil {
		return nil
	}
	both := sides{earlier, a, twins.of}
	c := r.newTest(runfile.AgainstBaseline, both, both.pairs(), Alpha/float64(len(r.Run.ByArm)))
	c.Rule.Gate = true
	c.Rule.Stored = base != r.Run.AtRevision
	otherSystem := func(p Pair) bool { return systemOf(twins[p.Case], earlier.Variant) != systemOf(p.Case, a.Variant) }
	c.Rule.TouchesAll = c.differs.model || slices.ContainsFunc(c.Pairs, otherSystem)
	c.Pairs = slices.DeleteFunc(c.Pairs, func(p Pair) bool { return twins.Accepts(p.Case) })
	for _, each := range r.Run.Cases {
		if twins.Accepts(each) {
			c.Accepted++
		}
	}
	return c
}

// CaseOf returns what the runs' trials say of a pair, for where its base side cannot be asked again.
func (c *Test) CaseOf(p Pair) decide.Case {
	e := p.New.Against(p.Base)
	known := decide.Case{Kind: decide.Edited, Pair: p.Written(), Rescored: e.Lost, Touched: c.touches(p)}
	known.Withheld = c.withheld(p)
	switch {
	case e.Fresh.New.Repeats == 0:
		known.Kind = decide.Identical
		known.Pair = e.Same
	case c.Rule.Stored && c.SameRequest(p):
		known.Kind = decide.Unchanged
	case c.Rule.Stored:
		known.Kind = decide.BaseGone
	}
	if known.Kind != decide.Identical && e.Fresh.Base.Repeats > 0 {
		known.Pair = e.Fresh
	}
	return known
}

// ListOf returns where a decision keeps the cases with a finding, or nil.
func ListOf(finding decide.Finding, d *runfile.Decision) *[]runfile.CaseTrials {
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

// TrialsOf describes some trials of a pair. The failures of the first stratum that has any say why.
func (c *Test) TrialsOf(p Pair, trials stats.Pair, failures ...*tally.Stratum) runfile.CaseTrials {
	described := runfile.CaseTrials{
		Suite:      p.Case.Suite,
		Case:       p.Case.ID,
		ToolCount:  p.ToolCount,
		Passes:     trials.New.Passes,
		Failures:   trials.New.Repeats - trials.New.Passes,
		BasePasses: trials.Base.Passes,
		BaseTrials: trials.Base.Repeats,
		Tools:      c.New.Run.ToolsOf(p.Case, failures...),
	}
	for _, in := range failures {
		described.Fault = cmp.Or(described.Fault, in.Reason().Message)
	}
	return described
}
