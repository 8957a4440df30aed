package analysis

import (
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/sequential"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// newCaseRepeats lets the rule for new cases, which goes by most of the repeats, forgive one failure.
const newCaseRepeats = 3

// Spot is a case in a cell. Level is the tool count, or 0 for the case's own tools.
type Spot struct {
	Case *runfile.Case
	Arm
	Level int
}

// Ask is a trial that a [Referee] wants.
type Ask struct {
	Spot
	// Repeat is the one whose tools are offered.
	Repeat int
	// Confirmation counts from 1 among those of its spot and side. It is 0 for a trial of a round.
	Confirmation int
	// Earlier is set where the request is to be the one that the baseline made there.
	Earlier *Spot

	of *stratum
}

// Referee follows a run that asks in rounds, and says what to ask until each comparison is decided.
type Referee struct {
	summary   *Summary
	base      *Run
	twins     twins
	canRepeat func(Ask) bool
	contests  []*contest
	// spots places the strata of the run and of the baseline.
	spots map[*stratum]Spot
	// fresh holds whether each confirmation passed. gone holds the baseline's strata that cannot be asked again,
	// and unanswered the run's whose confirmation ended in an error.
	fresh            map[*stratum][]bool
	gone, unanswered map[*stratum]bool

	asks []Ask
	// asked holds how many repeats of each stratum the asks lead to, and checked those that have confirmations there.
	asked   map[*stratum]int
	checked map[*stratum]bool
}

// NewReferee takes over a run that has had its first round, and which goes on being added to. base may be nil.
// canRepeat reports whether the baseline's request of an ask is another than today's, and can be made.
func NewReferee(run, base *Run, canRepeat func(Ask) bool) *Referee {
	f := &Referee{
		summary:    &Summary{Header: run.Header, Cases: run.orderedCases(), run: run},
		base:       base,
		canRepeat:  canRepeat,
		spots:      map[*stratum]Spot{},
		fresh:      map[*stratum][]bool{},
		gone:       map[*stratum]bool{},
		unanswered: map[*stratum]bool{},
	}
	f.place(run)
	if base != nil {
		f.twins = run.twinsIn(base)
		f.place(base)
	}
	f.findContests()
	return f
}

func (f *Referee) place(r *Run) {
	for _, a := range r.arms {
		for _, each := range a.cells {
			for c, in := range each.strata {
				f.spots[in] = Spot{c, a.Arm, each.level}
			}
		}
	}
}

// Next returns the trials to ask, or none once all is decided. Those of a round are to be added to the run,
// and confirmations given to [Referee.Confirm].
func (f *Referee) Next() []Ask {
	f.asks = nil
	f.asked = map[*stratum]int{}
	f.checked = map[*stratum]bool{}
	// A decision is taken anew each time, as the trials of another comparison may overturn it.
	for _, c := range f.contests {
		f.judge(c)
		for _, check := range c.step.Checks {
			f.askCheck(c, check)
		}
	}
	if len(f.asks) > 0 {
		return f.asks
	}
	for _, c := range f.contests {
		f.askRound(c)
	}
	if f.base != nil && f.summary.run.errors() == 0 {
		f.askNewCases()
	}
	return f.asks
}

func (f *Referee) judge(c *contest) {
	lost := f.gather(c)
	c.why = ""
	if len(c.pairs) == 0 {
		c.overrule("no case has a verdict on both sides")
		return
	}
	c.step = f.nextStep(c)
	if c.rule.Stored && lost > 0 {
		c.step = sequential.Step{Decision: sequential.Worse, P: c.step.P}
	}
	if c.step.Decision != sequential.Worse && len(c.behind()) > 0 {
		c.step = sequential.Step{P: c.step.P}
	}
	errors := c.errors(f.summary.run)
	for _, p := range c.pairs {
		if f.unanswered[p.new] || f.unanswered[p.base] {
			errors++
		}
	}
	// The run is incomplete whatever else is asked, and what has no verdict may be what broke.
	if errors > 0 && c.step.Decision != sequential.Worse {
		c.overrule(phrase.Count(errors, "trial") + " ended in an error")
	}
}

// nextStep applies the rule. Whether the baseline's side can be asked is found out only for the suspects.
func (f *Referee) nextStep(c *contest) sequential.Step {
	for {
		step := c.rule.Next(c.cases, c.repeats)
		learned := false
		for _, check := range step.Checks {
			p := c.pairs[check.Case]
			if _, known := f.gone[p.base]; c.rule.Stored && !known {
				f.gone[p.base] = !f.canRepeat(f.earlierAsk(p))
				c.cases[check.Case].BaseGone = f.gone[p.base]
				learned = true
			}
		}
		if !learned {
			return step
		}
	}
}

func (c *contest) overrule(why string) {
	c.step = sequential.Step{Decision: sequential.Undecided, P: c.step.P}
	c.why = why
}

func (f *Referee) earlierAsk(p pair) Ask {
	return Ask{Spot: f.spots[p.new], Earlier: new(f.spots[p.base]), of: p.base}
}

func (f *Referee) askCheck(c *contest, check sequential.Check) {
	p := c.pairs[check.Case]
	// Both sides go through the same lists of tools. Those are fresh ones, unless only the earlier ones will do.
	lists := 0
	switch {
	case !f.summary.Header.Sweep:
		lists = 1
	case f.summary.Header.Draw != "":
		lists = c.repeats
	case c.rule.Stored && !f.gone[p.base]:
		lists = p.base.trials()
	}
	onBase := Ask{Spot: f.spots[p.base], of: p.base}
	if c.rule.Stored {
		onBase = f.earlierAsk(p)
	}
	f.askConfirmations(onBase, check.Base, lists)
	f.askConfirmations(Ask{Spot: f.spots[p.new], of: p.new}, check.New, lists)
}

func (f *Referee) askConfirmations(ask Ask, count, lists int) {
	if count == 0 || f.checked[ask.of] {
		return
	}
	f.checked[ask.of] = true
	for i := range count {
		ask.Confirmation = len(f.fresh[ask.of]) + i + 1
		ask.Repeat = ask.Confirmation
		if lists > 0 {
			ask.Repeat %= lists
		}
		f.asks = append(f.asks, ask)
	}
}

// Confirm takes the result of a confirmation. Those of one call of Next must come in its order.
func (f *Referee) Confirm(ask Ask, t *runfile.Trial) {
	switch {
	case t.Status != runfile.Error:
		f.fresh[ask.of] = append(f.fresh[ask.of], t.Status == runfile.Pass)
	case ask.Earlier != nil:
		f.gone[ask.of] = true
	default:
		f.unanswered[ask.of] = true
	}
}

func (f *Referee) askRound(c *contest) {
	if c.step.Decision != "" {
		return
	}
	for _, p := range c.behind() {
		f.askUpTo(p.new, p.base.trials())
	}
	for i, p := range c.pairs {
		if c.cases[i].Same {
			continue
		}
		f.askUpTo(p.new, c.step.Repeats)
		if !c.rule.Stored {
			f.askUpTo(p.base, c.step.Repeats)
		}
	}
}

// askUpTo asks for the repeats that a stratum lacks. That depends on no result of its own, which keeps its rate fair.
func (f *Referee) askUpTo(in *stratum, repeats int) {
	for repeat := max(in.trials(), f.asked[in]); repeat < repeats; repeat++ {
		f.asks = append(f.asks, Ask{Spot: f.spots[in], Repeat: repeat})
		f.asked[in] = repeat + 1
	}
}

// askNewCases asks for enough repeats of the cases that are held by the rule for new ones.
func (f *Referee) askNewCases() {
	tested := map[*stratum]bool{}
	for _, c := range f.contests {
		for _, p := range c.pairs {
			if c.rule.Stored && !isEdited(f.twins[p.c], p.c, f.spots[p.base].Variant) {
				tested[p.new] = true
			}
		}
	}
	for _, a := range f.summary.run.orderedArms() {
		for _, each := range a.orderedCells() {
			for _, c := range f.summary.Cases {
				if in := each.strata[c]; in.hasVerdict() && !tested[in] {
					f.askUpTo(in, newCaseRepeats)
				}
			}
		}
	}
}

// Outcome returns the decisions as of the last call of Next. stopped says why its trials were not all asked.
func (f *Referee) Outcome(stopped string) *runfile.Rounds {
	outcome := &runfile.Rounds{Decisions: []runfile.Decision{}}
	if f.base != nil {
		outcome.Baseline = f.base.digest()
	}
	if f.base != nil && stopped != "" {
		f.asks = nil
		f.asked = map[*stratum]int{}
		f.askNewCases()
		outcome.Unasked = len(f.asks)
	}
	for _, c := range f.contests {
		d := f.decisionOf(c)
		if d.Decision == "" {
			d.Decision = string(sequential.Undecided)
			d.Why = stopped
		}
		outcome.Decisions = append(outcome.Decisions, d)
	}
	return outcome
}

func (f *Referee) decisionOf(c *contest) runfile.Decision {
	d := c.label
	d.Decision = string(c.step.Decision)
	d.Why = c.why
	d.P = c.step.P
	d.Repeats = c.repeats
	d.LargestLoss = 1
	if len(c.pairs) > 0 {
		d.LargestLoss = c.rule.LargestLoss(c.cases, c.repeats)
	}
	if c.step.Decision == sequential.Undecided && c.why == "" {
		d.Why = c.exhaustion()
	}
	for i, p := range c.pairs {
		d.Confirmations += len(f.fresh[p.base]) + len(f.fresh[p.new])
		if slices.Contains(c.step.Broken, i) {
			d.Broken = append(d.Broken, brokenCase(p, c.cases[i]))
		}
	}
	return d
}

// exhaustion says why further rounds would not help.
func (c *contest) exhaustion() string {
	stored := 0
	for _, p := range c.pairs {
		stored = max(stored, p.base.trials())
	}
	const ample = 10
	if c.rule.Stored && stored < ample {
		return fmt.Sprintf("further rounds cannot make up for a baseline of %s; make one with --repeat %d",
			phrase.Count(stored, "repeat"), ample)
	}
	return "the change is too near the margin for further rounds to settle; add cases, or widen --margin"
}

func brokenCase(p pair, c sequential.Case) runfile.BrokenCase {
	base := c.Base
	for _, passed := range c.FreshBase {
		base.Add(passed)
	}
	return runfile.BrokenCase{
		Suite:      p.c.Suite,
		Case:       p.c.ID,
		ToolCount:  p.toolCount,
		Failures:   c.New.Repeats + len(c.FreshNew),
		BasePasses: base.Passes,
		BaseTrials: base.Repeats,
	}
}
