// Package sequential decides between two sides of a comparison with as few trials as it can.
//
// Ask every case once on each side, and call [Rule.Next] with the outcomes. It gives a decision, or says what to ask:
// fresh trials of a few suspect cases, or a further round of all. Ask that, and call it again. It keeps no state and
// draws no random number, so the same answers always lead the same way, and a recording replays.
//
// It assumes that trials are independent. docs/deciding.md gives the method and its simulated errors.
package sequential

import (
	"cmp"
	"math"
	"slices"

	"github.com/tooltrial/tooltrial/internal/results/stats"
)

// Decision is what a comparison comes to.
type Decision string

// The decisions. Holds says that a loss of the margin on these cases is ruled out.
const (
	Worse     Decision = "worse"
	Undecided Decision = "undecided"
	Holds     Decision = "holds"
	Better    Decision = "better"
)

// Rule is what is to be decided, and how surely.
type Rule struct {
	// Margin is the loss in pass rate that Holds rules out. At 1, all that is not Worse or Better holds.
	Margin float64
	// Alpha bounds the chance of a wrong Worse, and that of a wrong Better.
	Alpha float64
	// Stored is set where the base is an earlier run, which further rounds leave as it is.
	// One broken case is then Worse, whatever the others gained.
	Stored bool
	// MostRepeats, unless it is 0, ends the rounds early. A stored base is then taken to give a repeat for each round.
	MostRepeats int
	// FewestRepeats puts off Better and Holds, for where a later repeat may meet what no earlier one has.
	FewestRepeats int
}

// Case is what is known of one case.
type Case struct {
	// Pair holds the outcomes of the rounds. Each side has at least one.
	stats.Pair
	// FreshBase and FreshNew hold, in order, whether the trials that a [Check] asked for passed.
	// They were chosen by their case's results, so they belong in no rate.
	FreshBase, FreshNew []bool
	// BaseGone is set where the base's side cannot be asked again.
	BaseGone bool
	// Same is set where both sides make the very same requests and got the same replies, so that nothing is lost.
	Same bool
}

// Step is a decision or, where that is empty, what to ask next: the Checks, or else a round.
type Step struct {
	Decision Decision
	// P is the one-sided p of the test over all cases: for a gain where that is the decision, and else for a drop.
	P float64
	// Broken holds the places of the cases that are shown to have broken outright. There may be more.
	Broken []int

	Checks []Check
	// Repeats is how many trials each case is to have had on each side, but for a stored one.
	Repeats int
}

// Check asks for further fresh trials of the case at a place.
type Check struct{ Case, Base, New int }

// looks are the numbers of repeats after which the cases are tested together.
var looks = []int{1, 2, 3, 4, 6, 8, 12, usualRepeats, 40, mostRepeats}

// A comparison is undecided after usualRepeats, unless its cases are so few that only more could show anything.
const (
	usualRepeats = 20
	mostRepeats  = 80
)

const (
	// caseShare is the part of alpha that single cases get, and lookShare that of a look. The last gets what is left.
	caseShare = 0.3
	lookShare = 0.07
	// promising is the p of a gain that earns a second round, even if a loss is ruled out. Later rounds need more.
	promising = 0.25
	// outweighed is how many new repeats for each stored one leave almost all of the noise on the stored side.
	outweighed = 8
	// tiny is above the rounding in a sum of changes, and below any change.
	tiny = 1e-9
)

// Next says what follows once every case has been asked so many times: 1, or the Repeats of an earlier step.
// There must be a case.
func (r Rule) Next(cases []Case, repeats int) Step {
	further := r.roundAfter(cases, repeats)
	step := r.weigh(cases, repeats, further)
	passes := step.Decision == Better || step.Decision == Holds
	if passes && repeats < r.FewestRepeats && further > 0 && !allSame(cases) {
		return Step{P: step.P, Repeats: further}
	}
	return step
}

func allSame(cases []Case) bool {
	return count(cases, func(c Case) bool { return c.Same }) == len(cases)
}

// weigh takes a step by the outcomes alone. further is the repeats of the next look, or 0.
func (r Rule) weigh(cases []Case, repeats, further int) Step {
	seen := look(cases, r.level(repeats, further == 0))
	step := Step{P: seen.drop}
	if seen.worse {
		return step.decided(Worse)
	}
	if !r.Stored && seen.better {
		return Step{Decision: Better, P: seen.gain}
	}
	if !r.Stored && further > 0 && stats.AtMost(seen.gain, promising/float64(repeats)) {
		return Step{Repeats: further}
	}
	step.Broken, step.Checks = r.examine(cases)
	// Between two designs, a broken case may be the price of a larger gain.
	broke := len(step.Broken) > 0
	switch {
	case broke && (r.Stored || seen.change < tiny || further == 0):
		return step.decided(Worse)
	case len(step.Checks) > 0:
		return step
	case seen.better:
		return Step{Decision: Better, P: seen.gain}
	case broke:
		return Step{Repeats: further}
	case r.LargestLoss(cases, repeats) < r.Margin+tiny:
		return step.decided(Holds)
	case further > 0:
		return Step{Repeats: further}
	}
	return step.decided(Undecided)
}

func (s Step) decided(decision Decision) Step {
	s.Decision = decision
	return s
}

// sight is the test of all cases together, in both directions.
type sight struct {
	drop, gain    float64
	worse, better bool
	// change is the sum of the cases' changes.
	change float64
}

// level is that of the test after so many repeats.
func (r Rule) level(repeats int, last bool) float64 {
	if !last {
		return r.Alpha * lookShare
	}
	earlier, _ := slices.BinarySearch(looks, repeats)
	return r.Alpha * (1 - caseShare - lookShare*float64(earlier))
}

func look(cases []Case, level float64) sight {
	var seen sight
	var pairs, reversed []stats.Pair
	for _, c := range cases {
		if !c.Same {
			pairs = append(pairs, c.Pair)
			reversed = append(reversed, stats.Pair{Base: c.New, New: c.Base})
			seen.change += c.Change()
		}
	}
	seen.drop = stats.SuiteP(pairs)
	seen.gain = stats.SuiteP(reversed)
	seen.worse = stats.AtMost(seen.drop, level)
	seen.better = stats.AtMost(seen.gain, level)
	return seen
}

func (r Rule) baseIsFixed() bool { return r.Stored && r.MostRepeats == 0 }

// LastRepeat returns the number of repeats after which so many cases are undecided.
// stored is how many a stored base has.
func (r Rule) LastRepeat(cases, stored int) int {
	last := usualRepeats
	if r.baseIsFixed() {
		last = min(last, outweighed*stored)
	}
	last = max(last, int(math.Ceil(2*fewestLost/(r.Margin*float64(cases)))))
	return min(last, cmp.Or(r.MostRepeats, mostRepeats), mostRepeats)
}

// roundAfter returns the repeats of the next look, or 0 if there is none.
func (r Rule) roundAfter(cases []Case, repeats int) int {
	stored := 0
	for _, c := range cases {
		stored = max(stored, c.Base.Repeats)
	}
	most := r.LastRepeat(len(cases), stored)
	for _, look := range looks {
		if look > repeats && repeats < most {
			return min(look, most)
		}
	}
	return 0
}
