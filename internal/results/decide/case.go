package decide

import (
	"slices"

	"github.com/tooltrial/tooltrial/internal/results/stats"
)

// Kind says how a case's two sides differ, and so what counts as evidence.
type Kind int

// The kinds of case.
const (
	// Edited is for requests that differ, where both sides can be asked.
	Edited Kind = iota
	// Unchanged is for the very same request, which the base side answered in an earlier run. Repeats are evidence.
	Unchanged
	// BaseGone is for requests that differ, where the base side cannot be asked again.
	BaseGone
	// Identical is for the same request to the same model, or the very same replies. Nothing is left to chance.
	Identical
)

// Side is one of the two that are compared.
type Side int

// The sides.
const (
	Base Side = iota
	New
)

func (s Side) other() Side { return 1 - s }

// Outcome is how one trial went.
type Outcome uint8

// The outcomes.
const (
	Unasked Outcome = iota
	Failed
	Passed
)

// WithOutcome adds that of a variation to a side's list.
func WithOutcome(varied []Outcome, variation int, passed bool) []Outcome {
	for len(varied) < variation {
		varied = append(varied, Unasked)
	}
	varied[variation-1] = outcomeOf(passed)
	return varied
}

func outcomeOf(passed bool) Outcome {
	if passed {
		return Passed
	}
	return Failed
}

// Case is what is known of one case.
type Case struct {
	Kind Kind
	// Pair holds the trials as written. A base side that has not been asked has no repeats.
	stats.Pair
	// Varied holds each side's outcomes under the variations, the first variation first.
	Varied [2][]Outcome
	// Checks holds each side's trials as written that were asked because of the case's results, and so are in no rate.
	Checks [2]stats.Tally
	// Touched is set where the sides differ in a tool that the case wanted or called.
	Touched bool
	// Rescored counts the verdicts that went from pass to fail on the very same replies, which is never chance.
	Rescored int
	// Withheld is set where the new side lacks a tool that the case passed with, which is no chance either.
	Withheld bool
}

// Ask is a trial that the rule wants.
type Ask struct {
	// Case is a place among those that the rule was given.
	Case int
	Side Side
	// Variation counts from 1. It is 0 for a trial as written, which is then the side's Repeat, counted from 0,
	// among its Checks if Check is set and else in its Pair.
	Variation int
	Repeat    int
	Check     bool
}

// Add takes the result of an ask.
func (c *Case) Add(ask Ask, passed bool) {
	switch {
	case ask.Variation > 0:
		c.Varied[ask.Side] = WithOutcome(c.Varied[ask.Side], ask.Variation, passed)
	case ask.Check:
		c.Checks[ask.Side].Add(passed)
	case ask.Side == Base:
		c.Base.Add(passed)
	default:
		c.New.Add(passed)
	}
}

// Total returns all of a side's trials: as written, varied and checked.
func (c Case) Total(side Side) stats.Tally {
	total := c.written(side).Plus(c.Checks[side])
	for _, outcome := range c.Varied[side] {
		if outcome != Unasked {
			total.Add(outcome == Passed)
		}
	}
	return total
}

func (c Case) written(side Side) stats.Tally {
	if side == Base {
		return c.Base
	}
	return c.New
}

// outcome returns how a side did under a variation or, for 0, in most of its trials as written.
func (c Case) outcome(side Side, variation int) Outcome {
	switch written := c.written(side); {
	case variation == 0 && written.Repeats > 0:
		return outcomeOf(2*written.Passes >= written.Repeats)
	case variation == 0 || variation > len(c.Varied[side]):
		return Unasked
	}
	return c.Varied[side][variation-1]
}

// variationsAsked counts those from the first on that a side has had.
func (c Case) variationsAsked(side Side) int {
	if gap := slices.Index(c.Varied[side], Unasked); gap >= 0 {
		return gap
	}
	return len(c.Varied[side])
}

// rounds counts the new side's trials that a round would have asked for.
func (c Case) rounds() int {
	if c.Kind == Edited {
		return c.New.Repeats + c.variationsAsked(New)
	}
	return c.New.Repeats
}

// lacks returns the trials that are missing for so many rounds.
func (c Case) lacks(rounds int, lazily bool) []Ask {
	var asks []Ask
	switch c.Kind {
	case Identical:
	case Unchanged, BaseGone:
		for repeat := c.New.Repeats; repeat < rounds; repeat++ {
			asks = append(asks, Ask{Side: New, Repeat: repeat})
		}
	case Edited:
		if c.Base.Repeats == 0 && (!lazily || c.New.Passes < c.New.Repeats) {
			for repeat := range c.New.Repeats {
				asks = append(asks, Ask{Side: Base, Repeat: repeat})
			}
		}
		for variation := 1; variation <= rounds-c.New.Repeats; variation++ {
			now := c.outcome(New, variation)
			if now == Unasked {
				asks = append(asks, Ask{Side: New, Variation: variation})
			}
			if c.outcome(Base, variation) == Unasked && (!lazily || now == Failed) {
				asks = append(asks, Ask{Side: Base, Variation: variation})
			}
		}
	}
	return asks
}
