package referee

import (
	"cmp"
	"slices"

	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/decide"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/results/sweep"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// fewestLists is how many lists of a shared draw a comparison must have met, where no baseline says.
const fewestLists = 4

// openTest is a comparison that is being decided in rounds.
type openTest struct {
	*compare.Test
	// cells holds all of this run's that take part.
	cells []*tally.Cell
	// reaches holds, for each pair of a gate, how its base side can be asked.
	reaches map[*tally.Stratum]Reach

	// verdict is what the rule last said of cases. why is set where that was overruled.
	verdict decide.Verdict
	cases   []decide.Case
	why     string
}

// findTests lists the comparisons that a report makes.
func (f *Referee) findTests() {
	comparer := compare.New(f.run, nil, 0)
	arms := f.run.Arms()
	askedNow := map[Spot]*tally.Stratum{}
	for _, a := range arms {
		if f.base == nil {
			break
		}
		if c := comparer.GateTest(f.base, f.twins, a); c != nil {
			f.prepareGate(f.open(c, a.Cells()...), askedNow)
		}
	}
	for _, c := range comparer.ArmTests() {
		f.open(c, slices.Concat(c.New.Cells(), c.Base.Cells())...)
	}
	for _, a := range arms {
		curve := sweep.CurveOf(a)
		for _, at := range curve.Cells[min(1, len(curve.Cells)):] {
			f.open(curve.TestAt(comparer, at, compare.Alpha/2/float64(len(curve.Cells)-1)), curve.Cells[0], at)
		}
	}
}

func (f *Referee) open(c *compare.Test, cells ...*tally.Cell) *openTest {
	t := &openTest{Test: c, cells: cells}
	// All cases of a repeat share the luck of its list, so one list is not enough.
	if f.run.Header.Draw != "" {
		t.Rule.MostRepeats = fewestLists
	}
	f.tests = append(f.tests, t)
	return t
}

// prepareGate adds the cases whose base side is yet to be asked. askedNow holds those sides, which arms may share.
func (f *Referee) prepareGate(t *openTest, askedNow map[Spot]*tally.Stratum) {
	if t.Rule.Stored && t.Rule.MostRepeats > 0 && len(t.Pairs) > 0 {
		most := slices.MaxFunc(t.Pairs, func(x, y compare.Pair) int { return x.Base.Trials() - y.Base.Trials() })
		t.Rule.MostRepeats = most.Base.Trials() // the baseline's lists are compared, and all of them
	}
	for _, p := range t.Unpaired(f.twins) {
		at := Spot{p.Case, t.Base.Arm, f.spots[p.New].Level}
		p.Base = cmp.Or(askedNow[at], p.Base)
		askedNow[at] = p.Base
		f.spots[p.Base] = Spot{f.twins[p.Case], at.Arm, at.Level}
		t.Pairs = append(t.Pairs, p)
	}
	t.reaches = map[*tally.Stratum]Reach{}
	for _, p := range t.Pairs {
		if t.Base.Mock == t.New.Mock || !t.Rule.Stored {
			t.reaches[p.New] = f.reach(f.askOf(t, p, decide.Base))
		}
	}
}

// askOf returns the ask for one side of a pair, as written.
func (f *Referee) askOf(t *openTest, p compare.Pair, side decide.Side) Ask {
	switch {
	case side == decide.New:
		return Ask{Spot: f.spots[p.New], of: p.New}
	case t.Rule.Gate:
		return Ask{Spot: f.spots[p.New], Base: new(f.spots[p.Base]), of: p.Base}
	}
	return Ask{Spot: f.spots[p.Base], of: p.Base}
}

// judge applies the rule to a test, and asks for what that wants.
func (f *Referee) judge(t *openTest) {
	f.gather(t)
	t.why = ""
	t.verdict = decide.Verdict{}
	switch {
	case len(t.Pairs) > 0:
		t.verdict = t.Rule.Next(t.cases)
	case t.Accepted > 0:
		t.verdict.Decision = decide.Holds
	default:
		t.overrule("no case has a verdict on both sides")
		return
	}
	// The run is incomplete whatever else is asked, and what has no verdict may be what broke.
	if errors := f.errorsOf(t); errors > 0 {
		if t.verdict.Decision != decide.Worse {
			t.overrule(phrase.Count(errors, "trial") + " ended in an error")
		}
		return
	}
	if f.askFirstRound(t) {
		t.verdict.Decision = ""
		return
	}
	for _, wanted := range t.verdict.Asks {
		f.ask(f.translate(t, wanted))
	}
}

func (t *openTest) overrule(why string) {
	t.verdict.Decision = decide.Undecided
	t.why = why
}

// errorsOf counts the trials of a test that have no verdict, but for those of a refused count.
func (f *Referee) errorsOf(t *openTest) int {
	errors := 0
	for _, each := range t.cells {
		errors += each.Unanswered()
	}
	for _, p := range t.Pairs {
		errors += f.confirmationsOf(p.Base).errors + f.confirmationsOf(p.New).errors
	}
	return errors
}

// askFirstRound asks for the repeats that must be there before any decision, and reports whether any are lacking.
func (f *Referee) askFirstRound(t *openTest) (lacks bool) {
	for i, p := range t.Pairs {
		repeats := t.Rule.MostRepeats
		// So far the replies are the baseline's own. The rest may be judged otherwise, or answer another list.
		if t.Rule.Stored && t.cases[i].Kind == decide.Identical && t.verdict.Decision != decide.Worse {
			repeats = max(repeats, p.Base.Trials())
		}
		lacks = f.askUpTo(p.New, repeats) || lacks
		if !t.Rule.Gate {
			lacks = f.askUpTo(p.Base, repeats) || lacks
		}
	}
	return lacks
}

// translate says which list of tools an ask of the rule gets. Both sides go through the same ones.
func (f *Referee) translate(t *openTest, wanted decide.Ask) Ask {
	ask := f.askOf(t, t.Pairs[wanted.Case], wanted.Side)
	ask.Variation = wanted.Variation
	ask.Repeat = wanted.Repeat
	if wanted.Check {
		ask.Check = wanted.Repeat + 1
	}
	switch {
	case ask.Variation+ask.Check == 0:
	case t.Rule.MostRepeats > 0:
		ask.Repeat = (ask.Variation + ask.Check) % t.Rule.MostRepeats
	case wanted.Check && wanted.Side == decide.New:
		ask.Repeat = ask.Check // a suspect of a sweep meets fresh lists, as further repeats would
	default:
		ask.Repeat = 0
	}
	return ask
}

// gather takes stock of the pairs.
func (f *Referee) gather(t *openTest) {
	// What only the base side could have told is new once that is gone.
	t.Pairs = slices.DeleteFunc(t.Pairs, func(p compare.Pair) bool {
		return !p.Base.HasVerdict() && (t.reaches[p.New] == Unreachable || f.gone[t.Base.Arm])
	})
	t.cases = make([]decide.Case, len(t.Pairs))
	for i, p := range t.Pairs {
		t.cases[i] = t.CaseOf(p)
	}
	// In a sweep, the next repeat has another list, which may hold the definition that differs.
	differs := func(c decide.Case) bool { return c.Kind != decide.Identical }
	listsMayDiffer := f.run.Header.Sweep && (!t.Rule.Gate || slices.ContainsFunc(t.cases, differs))
	for i, p := range t.Pairs {
		c := &t.cases[i]
		c.Kind = f.kindOf(t, p, c.Kind, listsMayDiffer)
		if c.Kind != decide.Identical {
			c.Pair = t.writtenOf(p, c.Kind)
		}
		base := f.confirmationsOf(p.Base)
		now := f.confirmationsOf(p.New)
		c.Base = c.Base.Plus(base.written)
		c.Varied = [2][]decide.Outcome{decide.Base: base.varied, decide.New: now.varied}
		c.Checks = [2]stats.Tally{decide.Base: base.checks, decide.New: now.checks}
	}
}

// kindOf amends what the files say of a pair by whether its base side can be asked.
func (f *Referee) kindOf(t *openTest, p compare.Pair, stored decide.Kind, listsMayDiffer bool) decide.Kind {
	reach := t.reaches[p.New]
	switch {
	case !p.Base.HasVerdict() && reach == SameRequest:
		return decide.Identical
	case stored == decide.Identical && !listsMayDiffer:
		return stored
	case !t.Rule.Stored, !p.Base.HasVerdict():
		return decide.Edited
	case reach == SameRequest, t.SameRequest(p):
		return decide.Unchanged
	case reach == Unreachable || f.gone[t.Base.Arm]:
		return decide.BaseGone
	}
	return decide.Edited
}

// writtenOf returns a pair's verdicts as written. Where a list's luck bears on them, both sides have the same lists.
func (t *openTest) writtenOf(p compare.Pair, kind decide.Kind) stats.Pair {
	written := p.Written()
	sameLists := t.Rule.MostRepeats > 0 || t.New.Run.Header.Sweep && kind != decide.Unchanged
	if t.Rule.Stored && sameLists {
		written.Base = p.Base.FirstRepeats(p.New.Trials())
	}
	if t.Rule.MostRepeats > 0 {
		written.New = p.New.FirstRepeats(t.Rule.MostRepeats)
	}
	return written
}
