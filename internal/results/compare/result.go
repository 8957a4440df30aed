package compare

import (
	"cmp"
	"math"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/decide"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/results/tally"
)

// Result is a test with what the rule makes of its trials as written.
type Result struct {
	*Test
	Cases []decide.Case
	// Decision is empty where no change is shown.
	Decision runfile.Decision
	// AskedNow counts the further pairs that rounds decided on, whose base side is in no file.
	AskedNow int
}

// Judge applies the rule for where nothing more can be asked.
func (c *Test) Judge() Result {
	j := Result{Test: c, Decision: c.Label}
	for _, p := range c.Pairs {
		j.Cases = append(j.Cases, c.CaseOf(p))
	}
	j.Decision.P = 1
	if len(c.Pairs) == 0 {
		return j
	}
	verdict := c.Rule.Judge(j.Cases)
	j.Decision.P = verdict.P
	if verdict.Decision != decide.Undecided {
		j.Decision.Decision = string(verdict.Decision)
	}
	for i, p := range c.Pairs {
		if list := ListOf(verdict.Findings[i], &j.Decision); list != nil {
			*list = append(*list, c.TrialsOf(p, p.Written(), p.New))
		}
	}
	return j
}

// Outcome is Worse, Better or NotShown.
func (j Result) Outcome() string { return cmp.Or(j.Decision.Decision, NotShown) }

// Tested returns the pairs that chance has a part in.
func (j Result) Tested() []stats.Pair {
	var pairs []stats.Pair
	for _, c := range j.Cases {
		if c.Kind != decide.Identical {
			pairs = append(pairs, c.Pair)
		}
	}
	return pairs
}

// byCases reports whether any requests differ, so that cases and not repeats are the units of the test.
func (j Result) byCases() bool {
	differs := func(c decide.Case) bool { return c.Kind == decide.Edited || c.Kind == decide.BaseGone }
	return slices.ContainsFunc(j.Cases, differs)
}

// Difference is a change in a rate, with its 95% interval.
type Difference = runfile.Change

// DifferenceOf converts an interval.
func DifferenceOf(i stats.Interval) Difference {
	return Difference{Change: i.Value, Low: i.Low, High: i.High}
}

// PassChange is that of the pass rate. There must be a pair.
func (j Result) PassChange() Difference { return j.difference(pairedTallies(j.Pairs, tally.Pass)) }

// difference returns the change of a score with the interval that goes with the test.
func (j Result) difference(tallies []stats.Pair) Difference {
	if j.byCases() {
		return DifferenceOf(stats.DifferenceByCases(tallies))
	}
	return DifferenceOf(stats.Difference(tallies))
}

// pairedTallies returns a score for the pairs where it applies on both sides.
func pairedTallies(pairs []Pair, score int) []stats.Pair {
	var tallies []stats.Pair
	for _, p := range pairs {
		t := stats.Pair{Base: p.Base.Score(score), New: p.New.Score(score)}
		if t.Base.Repeats > 0 && t.New.Repeats > 0 {
			tallies = append(tallies, t)
		}
	}
	return tallies
}

// rescored counts the verdicts that went from pass to fail on the very same replies.
func (j Result) rescored() int {
	lost := 0
	for _, c := range j.Cases {
		lost += c.Rescored
	}
	return lost
}

// Detectable returns the smallest drop that the test finds four times in five, or nil. A pair must be Tested.
func (j Result) Detectable() *float64 { return j.detectableWith(j.fewestRepeats()) }

// detectableWith is Detectable with so many repeats.
func (j Result) detectableWith(repeats int) *float64 {
	sensitivity := stats.SensitivityOf(j.Tested())
	if j.byCases() && sensitivity.Flakiness == 0 {
		repeats = 1 // the others are copies
	}
	drop, exists := sensitivity.Detectable(repeats, j.Rule.Alpha)
	if !j.byCases() && exists {
		return &drop
	}
	// Even if every case fell, so few could have done so by chance.
	if !exists || math.Pow(0.5, float64(sensitivity.Cases)) > j.Rule.Alpha {
		return nil
	}
	return new(max(drop, j.Rule.Margin/2))
}

// fewestRepeats is the fewest that any tested case has on either side. There must be one.
func (j Result) fewestRepeats() int {
	fewest := math.MaxInt
	for _, p := range j.Tested() {
		fewest = min(fewest, p.Base.Repeats, p.New.Repeats)
	}
	return fewest
}

// IsSlight reports whether a change is more than chance, and too small to count.
func IsSlight(change, margin, p, alpha float64) bool {
	return stats.AtMost(p, alpha) && math.Abs(change) < margin/2
}
