package analysis

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/decide"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// fewestLists is how many lists of a shared draw a comparison must have met, where no baseline says.
const fewestLists = 4

// bout is a contest that is being decided in rounds.
type bout struct {
	*contest
	// cells holds all of this run's that take part, by their arms.
	cells map[*cell]*arm
	// reaches holds, for each pair of a gate, how its base side can be asked.
	reaches map[*stratum]Reach

	// verdict is what the rule last said of cases. why is set where that was overruled.
	verdict decide.Verdict
	cases   []decide.Case
	why     string
}

// findBouts lists the comparisons that a report makes.
func (f *Referee) findBouts() {
	s := f.summary
	arms := s.run.orderedArms()
	askedNow := map[Spot]*stratum{}
	for _, a := range arms {
		if f.base == nil {
			break
		}
		if c := s.gateContest(f.base, f.twins, a); c != nil {
			f.prepareGate(f.newBout(c, a, a.orderedCells()...), askedNow)
		}
	}
	for _, c := range s.armContests() {
		b := f.newBout(c, c.new, c.new.orderedCells()...)
		b.include(c.base, c.base.orderedCells()...)
	}
	for _, a := range arms {
		curve := s.curveOf(a)
		for _, at := range curve.cells[min(1, len(curve.cells)):] {
			f.newBout(s.countContest(a, &curve, at, Alpha/2/float64(len(curve.cells)-1)), a, curve.cells[0], at)
		}
	}
}

func (f *Referee) newBout(c *contest, a *arm, cells ...*cell) *bout {
	b := &bout{contest: c, cells: map[*cell]*arm{}}
	b.include(a, cells...)
	// All cases of a repeat share the luck of its list, so one list is not enough.
	if f.summary.Header.Draw != "" {
		b.rule.MostRepeats = fewestLists
	}
	f.bouts = append(f.bouts, b)
	return b
}

func (b *bout) include(a *arm, cells ...*cell) {
	for _, each := range cells {
		b.cells[each] = a
	}
}

// prepareGate adds the cases whose base side is yet to be asked. askedNow holds those sides, which arms may share.
func (f *Referee) prepareGate(b *bout, askedNow map[Spot]*stratum) {
	if b.rule.Stored && b.rule.MostRepeats > 0 && len(b.pairs) > 0 {
		most := slices.MaxFunc(b.pairs, func(x, y pair) int { return x.base.trials() - y.base.trials() })
		b.rule.MostRepeats = most.base.trials() // the baseline's lists are compared, and all of them
	}
	for _, p := range f.summary.unpaired(b.contest, f.twins) {
		at := Spot{p.c, b.base.Arm, f.spots[p.new].Level}
		p.base = cmp.Or(askedNow[at], p.base)
		askedNow[at] = p.base
		f.spots[p.base] = Spot{f.twins[p.c], at.Arm, at.Level}
		b.pairs = append(b.pairs, p)
	}
	b.reaches = map[*stratum]Reach{}
	for _, p := range b.pairs {
		if b.base.mock == b.new.mock || !b.rule.Stored {
			b.reaches[p.new] = f.reach(f.askOf(b, p, decide.Base))
		}
	}
}

// askOf returns the ask for one side of a pair, as written.
func (f *Referee) askOf(b *bout, p pair, side decide.Side) Ask {
	switch {
	case side == decide.New:
		return Ask{Spot: f.spots[p.new], of: p.new}
	case b.rule.Gate:
		return Ask{Spot: f.spots[p.new], Base: new(f.spots[p.base]), of: p.base}
	}
	return Ask{Spot: f.spots[p.base], of: p.base}
}

// judge applies the rule to a bout, and asks for what that wants.
func (f *Referee) judge(b *bout) {
	f.gather(b)
	b.why = ""
	b.verdict = decide.Verdict{}
	switch {
	case len(b.pairs) > 0:
		b.verdict = b.rule.Next(b.cases)
	case b.accepted > 0:
		b.verdict.Decision = decide.Holds
	default:
		b.overrule("no case has a verdict on both sides")
		return
	}
	// The run is incomplete whatever else is asked, and what has no verdict may be what broke.
	if errors := f.errorsOf(b); errors > 0 {
		if b.verdict.Decision != decide.Worse {
			b.overrule(phrase.Count(errors, "trial") + " ended in an error")
		}
		return
	}
	if f.askFirstRound(b) {
		b.verdict.Decision = ""
		return
	}
	for _, wanted := range b.verdict.Asks {
		f.ask(f.translate(b, wanted))
	}
}

func (b *bout) overrule(why string) {
	b.verdict.Decision = decide.Undecided
	b.why = why
}

// errorsOf counts the trials of a bout that have no verdict, but for those of a refused count.
func (f *Referee) errorsOf(b *bout) int {
	errors := 0
	for each, a := range b.cells {
		errors += f.summary.run.errorsIn(a, each)
	}
	for _, p := range b.pairs {
		errors += f.confirmationsOf(p.base).errors + f.confirmationsOf(p.new).errors
	}
	return errors
}

// askFirstRound asks for the repeats that must be there before any decision, and reports whether any are lacking.
func (f *Referee) askFirstRound(b *bout) (lacks bool) {
	for i, p := range b.pairs {
		repeats := b.rule.MostRepeats
		// So far the replies are the baseline's own. The rest may be judged otherwise, or answer another list.
		if b.rule.Stored && b.cases[i].Kind == decide.Identical && b.verdict.Decision != decide.Worse {
			repeats = max(repeats, p.base.trials())
		}
		lacks = f.askUpTo(p.new, repeats) || lacks
		if !b.rule.Gate {
			lacks = f.askUpTo(p.base, repeats) || lacks
		}
	}
	return lacks
}

// translate says which list of tools an ask of the rule gets. Both sides go through the same ones.
func (f *Referee) translate(b *bout, wanted decide.Ask) Ask {
	ask := f.askOf(b, b.pairs[wanted.Case], wanted.Side)
	ask.Variation = wanted.Variation
	ask.Repeat = wanted.Repeat
	if wanted.Check {
		ask.Check = wanted.Repeat + 1
	}
	switch {
	case ask.Variation+ask.Check == 0:
	case b.rule.MostRepeats > 0:
		ask.Repeat = (ask.Variation + ask.Check) % b.rule.MostRepeats
	case wanted.Check && wanted.Side == decide.New:
		ask.Repeat = ask.Check // a suspect of a sweep meets fresh lists, as further repeats would
	default:
		ask.Repeat = 0
	}
	return ask
}

// gather takes stock of the pairs.
func (f *Referee) gather(b *bout) {
	// What only the base side could have told is new once that is gone.
	b.pairs = slices.DeleteFunc(b.pairs, func(p pair) bool {
		return !p.base.hasVerdict() && (b.reaches[p.new] == Unreachable || f.gone[b.base.Arm])
	})
	b.cases = make([]decide.Case, len(b.pairs))
	for i, p := range b.pairs {
		b.cases[i] = b.caseOf(p)
	}
	// In a sweep, the next repeat has another list, which may hold the definition that differs.
	differs := func(c decide.Case) bool { return c.Kind != decide.Identical }
	listsMayDiffer := f.summary.Header.Sweep && (!b.rule.Gate || slices.ContainsFunc(b.cases, differs))
	for i, p := range b.pairs {
		c := &b.cases[i]
		c.Kind = f.kindOf(b, p, c.Kind, listsMayDiffer)
		if c.Kind != decide.Identical {
			c.Pair = b.writtenOf(p, c.Kind)
		}
		base := f.confirmationsOf(p.base)
		now := f.confirmationsOf(p.new)
		c.Base = c.Base.Plus(base.written)
		c.Varied = [2][]decide.Outcome{decide.Base: base.varied, decide.New: now.varied}
		c.Checks = [2]stats.Tally{decide.Base: base.checks, decide.New: now.checks}
	}
}

// kindOf amends what the files say of a pair by whether its base side can be asked.
func (f *Referee) kindOf(b *bout, p pair, stored decide.Kind, listsMayDiffer bool) decide.Kind {
	reach := b.reaches[p.new]
	switch {
	case !p.base.hasVerdict() && reach == SameRequest:
		return decide.Identical
	case stored == decide.Identical && !listsMayDiffer:
		return stored
	case !b.rule.Stored, !p.base.hasVerdict():
		return decide.Edited
	case reach == SameRequest, b.sameRequest(p):
		return decide.Unchanged
	case reach == Unreachable || f.gone[b.base.Arm]:
		return decide.BaseGone
	}
	return decide.Edited
}

// writtenOf returns a pair's verdicts as written. Where a list's luck bears on them, both sides have the same lists.
func (b *bout) writtenOf(p pair, kind decide.Kind) stats.Pair {
	written := p.written()
	sameLists := b.rule.MostRepeats > 0 || b.run.Header.Sweep && kind != decide.Unchanged
	if b.rule.Stored && sameLists {
		written.Base = p.base.firstRepeats(p.new.trials())
	}
	if b.rule.MostRepeats > 0 {
		written.New = p.new.firstRepeats(b.rule.MostRepeats)
	}
	return written
}

func (f *Referee) decisionOf(b *bout, stopped string) runfile.Decision {
	v := b.verdict
	d := b.label
	d.Decision = string(cmp.Or(v.Decision, decide.Undecided))
	d.Repeats = v.Rounds
	d.P = 1
	d.LargestLoss = 1
	switch {
	case v.Decision == "":
		d.Why = stopped
	case v.Decision == decide.Undecided:
		d.Why = cmp.Or(b.why, b.exhaustion())
	}
	if v.Known {
		d.P = v.P
		d.LargestLoss = max(0, -v.Low)
		d.Change = &runfile.Change{Change: v.Change, Low: v.Low, High: v.High, AtLeast: v.Partial}
	}
	for i, p := range b.pairs {
		f.noteCase(b, &d, p, b.cases[i], v.Findings[i])
	}
	return d
}

func (f *Referee) noteCase(b *bout, d *runfile.Decision, p pair, c decide.Case, finding decide.Finding) {
	base := f.confirmationsOf(p.base)
	now := f.confirmationsOf(p.new)
	d.Confirmations += base.count + now.count
	if list := listOf(finding, d); list != nil {
		all := stats.Pair{Base: c.Total(decide.Base), New: c.Total(decide.New)}
		*list = append(*list, b.trialsOf(p, all, p.new, &now.failures, p.base, &base.failures))
	}
	if p.base.hasVerdict() {
		return
	}
	if c.Base.Repeats > 0 && c.Change() < 0 {
		d.Lost = append(d.Lost, b.trialsOf(p, c.Pair, p.new))
	}
	if b.rule.Stored {
		d.Added = append(d.Added, b.trialsOf(p, stats.Pair{Base: c.Base, New: p.written().New}))
	}
}

// exhaustion says why further rounds would not help.
func (b *bout) exhaustion() string {
	const ample = 10
	stored := 0
	onlyStored := false
	for i, p := range b.pairs {
		stored = max(stored, p.base.trials())
		onlyStored = onlyStored || b.cases[i].Kind == decide.Unchanged || b.cases[i].Kind == decide.BaseGone
	}
	switch {
	case b.verdict.Count(decide.Broke) > 0:
		return "it trades some cases for others"
	case onlyStored && stored < ample:
		return fmt.Sprintf("further rounds cannot make up for a baseline of %s; make one with --repeat %d",
			phrase.Count(stored, "repeat"), ample)
	}
	return "the change is too near the margin for further rounds to settle; add cases, or widen --margin"
}
