package decide

import (
	"math"
	"slices"

	"github.com/tooltrial/tooltrial/internal/results/stats"
)

// These were set by simulation.
const (
	// z is how many standard errors must lie between the change and a loss of the margin.
	z = 1.96
	// The parts of alpha that one look gets. Tests over cases hardly change from look to look, so each can have more.
	casesShare, repeatsShare = 0.4, 0.15
)

// tiny is above the rounding in a sum of changes, and below any change.
const tiny = 1e-9

// Overall is what all the cases say together.
type Overall struct {
	// Known is set once the cases have had enough trials to be tested together.
	Known bool
	// Change is that of the pass rate, over all wordings of the rounds. Low and High bound it, for these cases.
	Change, Low, High float64
	// P is one-sided, in the direction of the change.
	P float64
	// Partial is set where the base side was not asked wherever the new one passed. Gains are then unknown,
	// and the change is at least as good as it says.
	Partial bool

	drops, gains bool
}

// change is one case's, with its variance and the number of trials that it rests on.
type change struct {
	value, variance float64
	trials          int
	partial         bool
}

func (c Case) changeOver(rounds int) change {
	switch {
	case c.Kind == Edited:
		return c.changeAcrossWordings(rounds)
	case c.Base.Repeats == 0:
		return change{}
	case c.Kind == Identical:
		return change{value: c.Change()}
	}
	variance := c.PooledVariance()
	if c.Kind == BaseGone {
		// An edit tips all of a case's repeats alike, so its change is never surer than its own size.
		variance = max(variance, c.Change()*c.Change())
	}
	return change{value: c.Change(), variance: variance, trials: c.New.Repeats}
}

func (c Case) changeAcrossWordings(rounds int) change {
	written := 0.0
	if c.Base.Repeats > 0 {
		written = c.Change()
	}
	sum := float64(c.New.Repeats) * written
	squares := sum * written
	total := change{trials: max(rounds, c.New.Repeats), partial: c.Base.Repeats == 0}
	for variation := 1; variation <= rounds-c.New.Repeats; variation++ {
		before := c.outcome(Base, variation)
		after := c.outcome(New, variation)
		switch {
		case before == Unasked:
			total.partial = true
		case before != after:
			sum += float64(after) - float64(before)
			squares++
		}
	}
	weight := float64(total.trials)
	// Variations that spoil a case on both sides show nothing, and must not water down what it did as written.
	if !c.passesVaried(Base) && !c.passesVaried(New) {
		weight = float64(c.New.Repeats)
	}
	total.value = sum / weight
	total.variance = squares / weight / weight
	return total
}

func (c Case) passesVaried(side Side) bool { return slices.Contains(c.Varied[side], Passed) }

// overall tests the cases together, at a level.
func (r Rule) overall(cases []Case, rounds int, level float64) Overall {
	o := Overall{Known: true}
	var sum, variance, asked, trials float64
	var changes []float64
	for _, c := range cases {
		own := c.changeOver(rounds)
		sum += own.value
		variance += own.variance
		o.Partial = o.Partial || own.partial
		if c.Kind != Identical {
			changes = append(changes, own.value)
			asked++
			trials += float64(own.trials)
		}
	}
	n := float64(len(cases))
	if math.Abs(sum) > tiny {
		o.Change = sum / n
	}
	reach := 0.0
	if asked > 0 {
		reach = r.reach(sum, variance, n, trials/asked) / n
	}
	o.Low = max(-1, o.Change-reach)
	o.High = min(1, o.Change+reach)
	if o.Partial {
		o.High = 1
	}
	o.P = trialsP(cases, rounds, o.Change > 0)
	shown := stats.AtMost(o.P, level)
	if !allUnchanged(cases) {
		// Each test covers a flaw of the other: repeats may be copies, and unequal repeats make changes lopsided.
		o.P = max(o.P, stats.SignFlip(changes, o.Change > 0))
		// A harmless edit can shift the mean a little, and enough cases would show any shift.
		shown = stats.AtMost(o.P, level) && math.Abs(o.Change) >= r.Margin/2-tiny
	}
	o.drops = shown && o.Change < 0
	o.gains = shown && o.Change > 0
	return o
}

// reach is how far the true sum of the cases' changes may lie from the one seen, after so many trials of each.
func (r Rule) reach(sum, variance, cases, trials float64) float64 {
	// Under a loss of the margin, more trials would have been lost than were, and would vary by themselves.
	due := r.Margin * cases
	unseen := min(due, max(0, due+sum))
	variance = max(variance+unseen/trials/2, due/trials)
	// Losses come in whole trials. The allowance for that must not decide where very few are due.
	halfTrial := min(0.5, due*trials/8) / trials
	return z*math.Sqrt(variance) - halfTrial
}

func (r Rule) lookLevel(cases []Case) float64 {
	if allUnchanged(cases) {
		return r.Alpha * repeatsShare
	}
	return r.Alpha * casesShare
}

// allUnchanged reports whether no request differs, so that repeats are evidence throughout.
func allUnchanged(cases []Case) bool {
	return !slices.ContainsFunc(cases, func(c Case) bool { return c.Kind == Edited || c.Kind == BaseGone })
}

// trialsP tests the trials of the rounds as if each were independent.
func trialsP(cases []Case, rounds int, gain bool) float64 {
	var pairs []stats.Pair
	for _, c := range cases {
		if pair := c.pairOver(rounds); c.Kind != Identical && pair.Base.Repeats > 0 {
			pairs = append(pairs, pair)
		}
	}
	if gain {
		pairs = stats.Reversed(pairs)
	}
	return stats.SuiteP(pairs)
}

// pairOver adds to the trials as written those of the rounds' variations that both sides have had.
func (c Case) pairOver(rounds int) stats.Pair {
	pair := c.Pair
	for variation := 1; c.Kind == Edited && variation <= rounds-c.New.Repeats; variation++ {
		if before := c.outcome(Base, variation); before != Unasked {
			pair.Base.Add(before == Passed)
			pair.New.Add(c.outcome(New, variation) == Passed)
		}
	}
	return pair
}
