package sequential

import (
	"cmp"
	"math"
	"slices"
)

// These three were set by simulation, so that at most one loss of the margin in ten is taken to hold.
const (
	// odds is how many times likelier the results must be as they are than under any loss of the margin.
	odds = 10
	// storedWeight scales the variance of a stored base, whose error is drawn once and not at every look.
	storedWeight = 0.5
	// fewestLost is how many trials a loss of the margin must be due to have cost. Fewer are too easily all spared.
	fewestLost = 4
)

// group is the cases that did alike on the base's side, and have as many new repeats. Pooling their trials
// overstates the noise, and keeping steady cases apart from flaky ones keeps that small.
type group struct {
	kind, repeats int
	cases, passes int
}

func (g group) rate() float64 { return float64(g.passes) / float64(g.cases*g.repeats) }

// lowered is the group's likeliest rate under a pull towards failing: the Lagrange multiplier of the loss.
func (g group) lowered(pull float64) float64 {
	repeats := float64(g.repeats)
	root := math.Sqrt(max(0, (pull+repeats)*(pull+repeats)-4*pull*repeats*g.rate()))
	return min(1, 2*repeats*g.rate()/(pull+repeats+root))
}

// surprise is the log of how much less likely the group's trials are at another rate than at their own.
func (g group) surprise(rate float64) float64 {
	var log float64
	if g.passes > 0 {
		log += float64(g.passes) * math.Log(g.rate()/rate)
	}
	if failures := g.cases*g.repeats - g.passes; failures > 0 {
		log += float64(failures) * math.Log((1-g.rate())/(1-rate))
	}
	return log
}

// evidence is what the cases say of the loss, which is counted in cases.
type evidence struct {
	groups []group
	// base is the sum of the base's rates, and variance that of the sum.
	base, variance float64
}

func (r Rule) evidenceOf(cases []Case) evidence {
	var e evidence
	for _, c := range cases {
		if c.Same {
			continue
		}
		e.base += c.Base.Rate()
		e.variance += baseVariance(c)
		key := group{kind: kindOf(c), repeats: c.New.Repeats}
		place, found := slices.BinarySearchFunc(e.groups, key, byKindAndRepeats)
		if !found {
			e.groups = slices.Insert(e.groups, place, key)
		}
		e.groups[place].cases++
		e.groups[place].passes += c.New.Passes
	}
	if r.baseIsFixed() {
		e.variance *= storedWeight
	}
	return e
}

func byKindAndRepeats(a, b group) int { return cmp.Or(a.kind-b.kind, a.repeats-b.repeats) }

// kindOf is 0 for a case that never passed on the base's side, 3 for one that always did, and 1 or 2 between.
func kindOf(c Case) int {
	switch passes := c.Base.Passes; {
	case passes == 0:
		return 0
	case passes == c.Base.Repeats:
		return 3
	case 2*passes <= c.Base.Repeats:
		return 1
	}
	return 2
}

// baseVariance estimates that of a case's base rate from its failures there, since only they can hide a loss.
func baseVariance(c Case) float64 {
	otherTrials := float64(c.Base.Repeats + c.New.Repeats - 1)
	passing := float64(c.Base.Passes+c.New.Passes) / otherTrials
	return (1 - c.Base.Rate()) * passing / float64(c.Base.Repeats)
}

// under returns the loss that a pull makes likeliest, and the log of the odds against it.
func (e evidence) under(pull float64) (loss, surprise float64) {
	loss = e.base + pull*e.variance
	surprise = pull * pull * e.variance / 2
	for _, g := range e.groups {
		rate := g.lowered(pull)
		loss -= float64(g.cases) * rate
		surprise += g.surprise(rate)
	}
	return loss, surprise
}

// LargestLoss returns the loss in pass rate above which all are ruled out, after so many repeats.
func (r Rule) LargestLoss(cases []Case, repeats int) float64 {
	if allSame(cases) {
		return 0
	}
	e := r.evidenceOf(cases)
	weak := 1e-6
	strong := 1e6
	for range 50 {
		middle := math.Sqrt(weak * strong)
		if _, surprise := e.under(middle); surprise < math.Log(odds) {
			weak = middle
		} else {
			strong = middle
		}
	}
	loss, _ := e.under(strong)
	return min(1, max(loss, fewestLost/float64(repeats))/float64(len(cases)))
}
