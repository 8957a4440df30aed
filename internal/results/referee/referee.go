// Package referee chooses the trials that a run asks next, until each of its comparisons is decided.
package referee

import (
	"cmp"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/decide"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// newCaseRepeats lets the rule for new cases, which goes by most of the repeats, forgive one failure.
const newCaseRepeats = 3

// Spot is a case in a cell. Level is the tool count, or 0 for the case's own tools.
type Spot struct {
	Case *runfile.Case
	tally.Arm
	Level int
}

// Ask is a trial that a [Referee] wants.
type Ask struct {
	Spot
	// Repeat is the one whose tools are offered.
	Repeat int
	// Variation counts from 1. So does Check, among the repeats of a suspect case. Both are 0 for any other trial.
	Variation, Check int
	// Base is set where the request is to be that of the gate's base side. Its Case is nil if a baseline lacks it.
	Base *Spot

	of *tally.Stratum
}

// InRates reports whether the trial is one of the run's own, and not a confirmation.
func (a Ask) InRates() bool { return a.Base == nil && a.Variation == 0 && a.Check == 0 }

// Reach says how a request of the gate's base side stands to today's.
type Reach int

// The ways in which it can.
const (
	Unreachable Reach = iota
	SameRequest
	OtherRequest
)

// Referee follows a run that asks in rounds, and says what to ask until each comparison is decided.
type Referee struct {
	run, base *tally.Run
	twins     compare.Twins
	reach     func(Ask) Reach
	tests     []*openTest
	// spots places the strata of the run and of the base side.
	spots map[*tally.Stratum]Spot
	// confirmed holds what the confirmations showed. Comparisons that share a stratum share these too.
	confirmed map[*tally.Stratum]*confirmations
	// gone holds the baseline's arms that the server has refused.
	gone map[tally.Arm]bool
	// unanswered counts the confirmations that ended in an error, and problem is the first of those.
	unanswered int
	problem    *runfile.Problem

	asks  []Ask
	asked map[askKey]bool
}

type askKey struct {
	of                       *tally.Stratum
	repeat, variation, check int
}

// confirmations is one side of one case, beyond its trials in a run's rates.
type confirmations struct {
	written, checks stats.Tally
	varied          []decide.Outcome
	count           int
	failures        tally.Stratum
	// errors counts those that got no verdict.
	errors int
}

// New takes over a run that has had its first round, and which goes on being added to.
// baseline may be nil, and reach is called only where the run has that or a revision.
func New(run, baseline *tally.Run, reach func(Ask) Reach) *Referee {
	f := &Referee{
		run:       run,
		base:      cmp.Or(baseline, run.AtRevision),
		reach:     reach,
		spots:     map[*tally.Stratum]Spot{},
		confirmed: map[*tally.Stratum]*confirmations{},
		gone:      map[tally.Arm]bool{},
	}
	f.place(run)
	if f.base != nil {
		f.twins = compare.TwinsIn(run, f.base)
		f.place(f.base)
	}
	f.findTests()
	return f
}

func (f *Referee) place(r *tally.Run) {
	for _, each := range r.Cells() {
		for c, in := range each.Strata {
			f.spots[in] = Spot{c, each.Series.Arm, each.Level}
		}
	}
}

func (f *Referee) confirmationsOf(in *tally.Stratum) *confirmations {
	if f.confirmed[in] == nil {
		f.confirmed[in] = new(confirmations)
	}
	return f.confirmed[in]
}

// Next returns the trials to ask, or none once all is decided. Those that are in the rates are to be added to the run,
// and the others given to [Referee.Confirm].
func (f *Referee) Next() []Ask {
	f.asks = nil
	f.asked = map[askKey]bool{}
	// A decision is taken anew each time, as the trials of another comparison may overturn it.
	for _, t := range f.tests {
		f.judge(t)
	}
	if f.base != nil && f.run.Errors() == 0 && f.unanswered == 0 {
		f.askNewCases()
	}
	return f.asks
}

func (f *Referee) ask(ask Ask) {
	if key := (askKey{ask.of, ask.Repeat, ask.Variation, ask.Check}); !f.asked[key] {
		f.asked[key] = true
		f.asks = append(f.asks, ask)
	}
}

// askUpTo asks for the repeats that a stratum lacks. That depends on no result of its own, which keeps its rate fair.
func (f *Referee) askUpTo(in *tally.Stratum, repeats int) (lacks bool) {
	for repeat := in.Trials(); repeat < repeats; repeat++ {
		f.ask(Ask{Spot: f.spots[in], Repeat: repeat, of: in})
	}
	return in.Trials() < repeats
}

// Confirm takes the result of a confirmation.
func (f *Referee) Confirm(ask Ask, t *runfile.Trial) {
	kept := f.confirmationsOf(ask.of)
	kept.count++
	passed := t.Status == runfile.Pass
	if t.Error != nil {
		f.noteError(ask, *t.Error, kept)
		return
	}
	if t.Status == runfile.Fail {
		kept.failures.Add(t, 0)
	}
	switch {
	case ask.Variation > 0:
		kept.varied = decide.WithOutcome(kept.varied, ask.Variation, passed)
	case ask.Check > 0:
		kept.checks.Add(passed)
	default:
		kept.written.Add(passed)
	}
}

func (f *Referee) noteError(ask Ask, problem runfile.Problem, kept *confirmations) {
	class := wire.Class(problem.Kind)
	ofBaseline := ask.Base != nil && f.base != f.run.AtRevision
	if ofBaseline && (class.RefusesRequest() || ask.Base.Model != ask.Model && !class.Passes()) {
		f.gone[ask.Base.Arm] = true
		return
	}
	if ask.Base != nil {
		problem.Message = "on the base side, " + problem.Message
	}
	kept.errors++
	f.unanswered++
	f.problem = cmp.Or(f.problem, &problem)
}

// askNewCases asks for enough repeats of the cases that are held by the rule for new ones.
func (f *Referee) askNewCases() {
	tested := map[*tally.Stratum]bool{}
	for _, t := range f.tests {
		for i, p := range t.Pairs {
			twin := f.twins[p.Case]
			sameButEdited := t.cases[i].Kind != decide.Edited && t.cases[i].Kind != decide.BaseGone &&
				p.Base.HasVerdict() && twin != nil && compare.IsEdited(twin, p.Case, t.Base.Variant)
			tested[p.New] = tested[p.New] || t.Rule.Gate && !sameButEdited
		}
	}
	for _, each := range f.run.Cells() {
		for _, c := range f.run.Cases {
			if in := each.Strata[c]; in.HasVerdict() && !tested[in] && !f.twins.Accepts(c) {
				f.askUpTo(in, newCaseRepeats)
			}
		}
	}
}

// Outcome returns the decisions as of the last call of Next. stopped says why its trials were not all asked.
func (f *Referee) Outcome(stopped string) *runfile.Rounds {
	outcome := &runfile.Rounds{Decisions: []runfile.Decision{}, Unanswered: f.unanswered, Problem: f.problem}
	if f.base != nil {
		outcome.Baseline = f.base.Digest()
	}
	if f.base != nil && stopped != "" {
		f.asks = nil
		f.asked = map[askKey]bool{}
		f.askNewCases()
		outcome.Unasked = len(f.asks)
	}
	for _, t := range f.tests {
		outcome.Decisions = append(outcome.Decisions, f.decisionOf(t, stopped))
	}
	return outcome
}
