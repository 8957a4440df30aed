package analysis

import (
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/sequential"
)

// fewestLists is how many lists of a shared draw a comparison within a run must have met before it can pass.
const fewestLists = 4

// contest is a comparison that is being decided in rounds.
type contest struct {
	// label says which comparison it is. The rest of it is filled in at the end.
	label runfile.Decision
	rule  sequential.Rule
	pairs []pair
	// cells holds all of this run's that take part, by their arms.
	cells map[*cell]*arm

	// step is what the rule last said, of these cases after so many repeats. why is set where that was overruled.
	step    sequential.Step
	cases   []sequential.Case
	repeats int
	why     string
}

// findContests lists the comparisons that a report makes, at the levels that it gives them.
func (f *Referee) findContests() {
	s := f.summary
	arms := s.run.orderedArms()
	for _, a := range arms {
		f.addAgainstBaseline(a, Alpha/float64(len(arms)))
	}
	for _, both := range s.run.armsToCompare() {
		c := f.newContest(runfile.AgainstArm, both.new, s.pairs(both), s.armAlpha())
		c.include(both.base, both.base.orderedCells()...)
		c.include(both.new, both.new.orderedCells()...)
	}
	for _, a := range arms {
		curve := s.curveOf(a)
		for _, at := range curve.cells[min(1, len(curve.cells)):] {
			c := f.newContest(runfile.AgainstCount, a, curve.pairsAt(at), Alpha/2/float64(len(curve.cells)-1))
			c.label.ToolCount = at.toolCount
			c.include(a, curve.cells[0], at)
		}
	}
}

func (f *Referee) addAgainstBaseline(a *arm, alpha float64) {
	if f.base == nil {
		return
	}
	earlier := f.summary.run.counterpart(f.base, a.Arm)
	if earlier == nil {
		return
	}
	twinOf := func(c *runfile.Case) *runfile.Case { return f.twins[c] }
	c := f.newContest(runfile.AgainstBaseline, a, f.summary.pairs(sides{earlier, a, twinOf}), alpha)
	c.include(a, a.orderedCells()...)
	c.rule.Stored = true
	if f.summary.Header.Draw == "" {
		return
	}
	// All cases of a repeat share the luck of its list, so the baseline's lists are compared, and all of them.
	for _, p := range c.pairs {
		c.rule.MostRepeats = max(c.rule.MostRepeats, p.base.trials())
	}
	c.rule.FewestRepeats = c.rule.MostRepeats
}

func (f *Referee) newContest(against string, a *arm, pairs []pair, alpha float64) *contest {
	c := &contest{
		label: runfile.Decision{Against: against, Model: a.Model, Variant: a.Variant},
		rule:  sequential.Rule{Margin: f.summary.Header.Auto.Margin, Alpha: alpha},
		pairs: pairs,
		cells: map[*cell]*arm{},
	}
	if f.summary.Header.Draw != "" {
		c.rule.FewestRepeats = fewestLists
	}
	f.contests = append(f.contests, c)
	return c
}

func (c *contest) include(a *arm, cells ...*cell) {
	for _, each := range cells {
		c.cells[each] = a
	}
}

// errors counts the trials of the contest's cells that have no verdict, but for those of a refused count.
func (c *contest) errors(r *Run) int {
	errors := 0
	for each, a := range c.cells {
		errors += r.errorsIn(a, each)
	}
	return errors
}

// gather takes stock of the pairs, and returns how many verdicts fell on the very same replies.
func (f *Referee) gather(c *contest) (lost int) {
	c.cases = make([]sequential.Case, len(c.pairs))
	for i, p := range c.pairs {
		e := p.evidence()
		lost += e.lost
		c.cases[i] = sequential.Case{
			FreshBase: f.fresh[p.base],
			FreshNew:  f.fresh[p.new],
			BaseGone:  f.gone[p.base],
			Same:      e.fresh.New.Repeats+e.lost+e.won == 0,
		}
		c.cases[i].Base = p.base.scores[passScore].wide()
		c.cases[i].New = p.new.scores[passScore].wide()
		if c.rule.MostRepeats > 0 {
			c.cases[i].Base = p.base.firstRepeats(p.new.trials())
			c.cases[i].New = p.new.firstRepeats(c.rule.MostRepeats)
		}
	}
	// In a sweep, the next repeat has another list, which may hold the definition that differs.
	differs := func(each sequential.Case) bool { return !each.Same }
	if f.summary.Header.Sweep && (!c.rule.Stored || slices.ContainsFunc(c.cases, differs)) {
		for i := range c.cases {
			c.cases[i].Same = false
		}
	}
	c.repeats = c.fewestRepeats()
	return lost
}

// behind returns the pairs that have had the very same replies so far, but fewer than the baseline.
// The rest may be judged otherwise, or answer another list of tools.
func (c *contest) behind() []pair {
	var pairs []pair
	for i, p := range c.pairs {
		if c.rule.Stored && c.cases[i].Same && p.new.trials() < p.base.trials() {
			pairs = append(pairs, p)
		}
	}
	return pairs
}

// fewestRepeats is how many all the cases have had that further rounds would ask.
func (c *contest) fewestRepeats() int {
	var repeats []int
	for i, p := range c.pairs {
		if c.cases[i].Same {
			continue
		}
		repeats = append(repeats, p.new.trials())
		if !c.rule.Stored {
			repeats = append(repeats, p.base.trials())
		}
	}
	if len(repeats) == 0 {
		return 1
	}
	if c.rule.MostRepeats > 0 {
		repeats = append(repeats, c.rule.MostRepeats)
	}
	return slices.Min(repeats)
}
