// Package decide holds the one rule that compares two sides: a gate's, two designs', two counts', and those of explain
// and tune.
//
// Any change of a request's bytes tips a few doubtful cases, and the same bytes tip them the same way again. So where
// the sides send different requests, the evidence is other cases and other wordings, and never repeats.
//
// [Rule.Next] gives a decision, or says what to ask. Ask that, and call it again. [Rule.Judge] is for where nothing
// more can be asked. Neither keeps state or draws a random number, so the same answers always lead the same way.
// docs/methods.md gives the method and its simulated errors.
package decide

import (
	"cmp"
	"math"
	"slices"
)

// Decision is what a comparison comes to.
type Decision string

// The decisions. Holds says that a loss of the margin on these cases is ruled out, and that no case broke.
const (
	Worse     Decision = "worse"
	Undecided Decision = "undecided"
	Holds     Decision = "holds"
	Better    Decision = "better"
)

// Rule is what is to be decided, and how surely.
type Rule struct {
	// Margin is the loss in pass rate that Holds rules out.
	Margin float64
	// Alpha is the comparison's share of the false alarms.
	Alpha float64
	// Gate is set where only harm matters. One broken case is then Worse, whatever the others gained,
	// and the base side is asked only where that could change the decision.
	Gate bool
	// Stored is set where the base side's answers as written are an earlier run's, so the model may have changed since.
	Stored bool
	// TouchesAll is set where the sides differ in what bears on every case: the model, or the system prompt.
	TouchesAll bool
	// MostRepeats, unless it is 0, limits how often a case is asked as written.
	MostRepeats int
}

// Verdict is a decision or, where that is empty, what to ask next.
type Verdict struct {
	Decision Decision
	Asks     []Ask
	// Findings has one for each case.
	Findings []Finding
	// Rounds is how many trials of every case the figures rest on.
	Rounds int
	Overall
}

// Count returns the number of cases with a finding.
func (v Verdict) Count(wanted Finding) int {
	count := 0
	for _, finding := range v.Findings {
		if finding == wanted {
			count++
		}
	}
	return count
}

// looks are the numbers of rounds after which the cases are tested together.
var looks = []int{1, 2, 3, 4, 6, 8, usualRounds, 20, 40, lastRound}

const (
	// usualRounds leaves a comparison undecided, unless its cases are so few that only more could show anything.
	usualRounds = 12
	lastRound   = 80
	// promising is the p of a gain that earns a second round, even if a loss is ruled out. Later rounds need more.
	promising = 0.25
)

// Next takes the comparison a step further. There must be a case, and each must have been asked as written on the
// new side.
func (r Rule) Next(cases []Case) Verdict {
	v := Verdict{Findings: make([]Finding, len(cases))}
	var checks []Ask
	for i, c := range cases {
		finding, asks := r.examine(c, len(cases))
		v.Findings[i] = finding
		checks = append(checks, at(i, asks)...)
	}
	cases, rechecks := r.allowForDrift(cases)
	v.Rounds = r.roundsDone(cases)
	if lacking := r.askRounds(cases, v.Rounds, r.Gate); len(lacking) > 0 {
		return v.asking(lacking)
	}
	v.Overall = r.overall(cases, v.Rounds, r.lookLevel(cases))
	restOfBase := r.askRounds(cases, v.Rounds, false)
	switch {
	case v.drops && v.Partial:
		return v.asking(restOfBase)
	// A drop that rests on a few cases waits for those, so that they are named.
	case v.drops && (v.High < 0 || len(checks) == 0):
		return v.decided(Worse)
	case len(rechecks) > 0:
		return v.asking(rechecks)
	case len(checks) > 0:
		return v.asking(checks)
	}
	return r.weigh(v, cases, restOfBase)
}

// weigh goes on once every single case is settled, and no drop over all of them is shown.
func (r Rule) weigh(v Verdict, cases []Case, restOfBase []Ask) Verdict {
	broke := v.Count(Broke)
	healed := v.Count(Healed)
	nextRound := r.askNextRound(cases, v.Rounds)
	withinMargin := v.Low > -r.Margin
	switch {
	case r.Gate && broke > 0:
		return v.decided(Worse)
	case v.gains, withinMargin && healed > 0 && broke == 0 && v.Change > 0:
		return v.decided(Better)
	case !r.Gate && v.Change > 0 && v.P <= promising/float64(v.Rounds) && len(nextRound) > 0:
		return v.asking(nextRound)
	case broke > healed, broke > 0 && v.Change < 0:
		return v.decided(Worse)
	case broke > 0:
		return v.decided(Undecided) // it trades some cases for others
	case withinMargin:
		return v.decided(Holds)
	case v.Partial:
		return v.asking(likeliestGains(restOfBase, cases))
	case len(nextRound) > 0:
		return v.asking(nextRound)
	}
	return v.decided(Undecided)
}

// likeliestGains returns the next few of the base side's asks. A gain or two may be all that it takes to hold, and
// they are likeliest in the cases that have failed before.
func likeliestGains(asks []Ask, cases []Case) []Ask {
	const fewest, parts = 8, 6
	rate := func(ask Ask) float64 { return cases[ask.Case].Total(Base).Plus(cases[ask.Case].Total(New)).Rate() }
	slices.SortStableFunc(asks, func(a, b Ask) int { return cmp.Compare(rate(a), rate(b)) })
	return asks[:min(len(asks), max(fewest, len(cases)/parts))]
}

func (v Verdict) decided(decision Decision) Verdict {
	v.Decision = decision
	return v
}

func (v Verdict) asking(asks []Ask) Verdict {
	v.Asks = asks
	return v
}

// roundsDone returns the last look for which the new side has had all its trials.
func (r Rule) roundsDone(cases []Case) int {
	fewest := math.MaxInt
	for _, c := range cases {
		if c.Kind != Identical {
			fewest = min(fewest, c.rounds())
		}
	}
	if fewest == math.MaxInt {
		return 1
	}
	// The repeats of a first round need not be one of the looks.
	done := max(1, min(fewest, r.MostRepeats))
	for _, look := range looks {
		if look <= fewest {
			done = max(done, look)
		}
	}
	return done
}

// askNextRound returns nothing where further rounds would not help.
func (r Rule) askNextRound(cases []Case, done int) []Ask {
	next := slices.IndexFunc(looks, func(look int) bool { return look > done })
	if next < 0 || done >= r.mostRounds(len(cases)) {
		return nil
	}
	repeatsOnly := func(c Case) bool { return c.Kind == Unchanged || c.Kind == BaseGone }
	if r.MostRepeats > 0 && looks[next] > r.MostRepeats && slices.ContainsFunc(cases, repeatsOnly) {
		return nil
	}
	return r.askRounds(cases, looks[next], r.Gate)
}

// MostVariations returns how many one side of a case can be asked, among so many cases.
func (r Rule) MostVariations(cases int) int { return max(r.mostRounds(cases), mostChecked) }

// mostRounds returns the number of rounds after which so many cases are undecided.
func (r Rule) mostRounds(cases int) int {
	// Twice what it takes for identical results to hold.
	needed := 2 * z * z / (r.Margin * float64(cases))
	for _, look := range looks {
		if look >= usualRounds && float64(look) >= needed {
			return look
		}
	}
	return lastRound
}

// askRounds returns what the cases lack for so many rounds. Lazily, that is the base side only where the new one
// failed, since no other trial can be a loss.
func (r Rule) askRounds(cases []Case, rounds int, lazily bool) []Ask {
	var asks []Ask
	for i, c := range cases {
		asks = append(asks, at(i, c.lacks(rounds, lazily))...)
	}
	return asks
}

// at gives the asks their case.
func at(place int, asks []Ask) []Ask {
	for i := range asks {
		asks[i].Case = place
	}
	return asks
}
