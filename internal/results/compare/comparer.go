// Package compare sets two sides against each other: two arms, two tool counts, or a run and the base side of its
// gate. It pairs their cases, puts the pairs to the rule of package decide, and gives the outcome with its figures.
//
// A run that asked in rounds stopped because of its results, so the test for fixed repeats does not hold for it.
// The decisions that its closing line holds take that test's place.
package compare

import (
	"cmp"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/tally"
)

// DefaultMargin is the loss in pass rate that a comparison must rule out in order to hold.
const DefaultMargin = 0.05

// Alpha is the chance of a false alarm, which all of a report's comparisons share.
const Alpha = 0.05

// The outcomes of a comparison. Only asking in rounds gives Holds and Undecided.
const (
	Worse     = "worse"
	Better    = "better"
	Holds     = "holds"
	Undecided = "undecided"
	// NoneDetected, in a Comparison, and NotShown, elsewhere, are a change that the cases cannot tell from noise.
	NoneDetected = "none_detected"
	NotShown     = "not shown"
)

// Comparer makes the comparisons of one run.
type Comparer struct {
	Run    *tally.Run
	Margin float64
	// Decisions holds those of the run's rounds that are about these comparisons.
	Decisions []runfile.Decision
	// OtherBaseline is set where the baseline is not the one against which the rounds were asked.
	OtherBaseline bool
}

// New takes a baseline that may be nil, and a margin that is 0 for the run's own or the default.
func New(run, baseline *tally.Run, margin float64) *Comparer {
	r := &Comparer{Run: run, Margin: cmp.Or(margin, DefaultMargin)}
	if run.Header.Auto == nil {
		return r
	}
	r.Margin = cmp.Or(margin, run.Header.Auto.Margin, DefaultMargin)
	rounds := run.Rounds()
	if rounds == nil {
		return r
	}
	r.Decisions = slices.Clone(rounds.Decisions)
	if baseline != nil && baseline.Digest() != rounds.Baseline {
		r.OtherBaseline = true
		r.Decisions = slices.DeleteFunc(r.Decisions, IsOfGate)
	}
	return r
}

// IsOfGate reports whether a decision is against the base side of the gate.
func IsOfGate(d runfile.Decision) bool { return d.Against == runfile.AgainstBaseline }

// DecisionOn returns what the rounds made of a comparison, or nil where they did not make it.
// It is undecided, with no Why, where the run ended before them.
func (r *Comparer) DecisionOn(label runfile.Decision) *runfile.Decision {
	if r.Run.Header.Auto == nil || IsOfGate(label) && r.OtherBaseline {
		return nil
	}
	for i, d := range r.Decisions {
		sameArm := d.Model == label.Model && d.Variant == label.Variant
		if d.Against == label.Against && sameArm && d.ToolCount == label.ToolCount {
			return &r.Decisions[i]
		}
	}
	return &runfile.Decision{Decision: Undecided, P: 1, LargestLoss: 1}
}

// Fragile returns the cases that were seen to flip with the wording.
func (r *Comparer) Fragile() []CaseChange {
	var fragile []runfile.CaseTrials
	for _, d := range r.Decisions {
		fragile = append(fragile, d.Fragile...)
	}
	return r.CaseChanges(nil, fragile)
}
