package analysis

import (
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
)

// sides is two arms to compare. twin gives the base side's case for one of the new side's, or nil.
type sides struct {
	base, new *arm
	twin      func(*runfile.Case) *runfile.Case
}

// withinRun is two arms of one run, where a case is its own twin.
func withinRun(base, other *arm) sides {
	return sides{base: base, new: other, twin: func(c *runfile.Case) *runfile.Case { return c }}
}

// pair is one case at one count, on both sides.
type pair struct {
	c         *runfile.Case
	toolCount int
	base, new *stratum
}

// pairs returns the cases that have verdicts on both sides at the same count.
func (s *Summary) pairs(both sides) []pair {
	var found []pair
	cells := both.new.orderedCells()
	for _, c := range s.Cases {
		for _, now := range cells {
			before := both.base.twinOf(both.new, now).stratumOf(both.twin(c))
			after := now.strata[c]
			if before.hasVerdict() && after.hasVerdict() {
				found = append(found, pair{c, now.toolCount, before, after})
			}
		}
	}
	return found
}

// evidence is a pair's repeats, parted by whether chance can explain a difference in them.
type evidence struct {
	// fresh holds the repeats for which the model was asked anew.
	fresh stats.Pair
	// lost and won count the verdicts that changed on the very same replies, which is never chance.
	lost, won int
}

func (e evidence) testable() bool { return e.fresh.Base.Repeats > 0 && e.fresh.New.Repeats > 0 }

// evidence keeps replayed replies out of the test, which assumes that the two sides are independent.
func (p pair) evidence() evidence {
	unmatched := make(map[uint64]draw, len(p.base.draws))
	for _, d := range p.base.draws {
		unmatched[d.first] = d
	}
	e := evidence{fresh: stats.Pair{Base: p.base.scores[passScore].wide()}}
	for _, now := range p.new.draws {
		earlier, found := unmatched[now.first]
		if !found || !now.sameReplies(earlier) {
			e.fresh.New.Add(now.passed)
			continue
		}
		delete(unmatched, now.first)
		e.setAside(earlier, now)
	}
	return e
}

func (e *evidence) setAside(earlier, now draw) {
	e.fresh.Base.Repeats--
	if earlier.passed {
		e.fresh.Base.Passes--
	}
	switch {
	case earlier.passed && !now.passed:
		e.lost++
	case now.passed && !earlier.passed:
		e.won++
	}
}

// pairedTest is the statistical test of some pairs, in both directions.
type pairedTest struct {
	// tested holds the fresh repeats of the pairs that have some on both sides.
	tested     []stats.Pair
	drop, gain stats.Verdict
	lost, won  int
	// certain says, for each of all the pairs, whether its change by itself is more than noise.
	certain []bool
}

func testPairs(pairs []pair, alpha float64) pairedTest {
	t := pairedTest{certain: make([]bool, len(pairs))}
	var places []int // of the tested pairs among all
	for i, p := range pairs {
		e := p.evidence()
		t.lost += e.lost
		t.won += e.won
		t.certain[i] = e.lost+e.won > 0
		if e.testable() {
			t.tested = append(t.tested, e.fresh)
			places = append(places, i)
		}
	}
	t.drop = stats.Gate(t.tested, alpha)
	t.gain = stats.Gate(reversed(t.tested), alpha)
	for i, place := range places {
		// The gate gives half of alpha to single cases.
		if stats.AtMost(min(t.drop.Adjusted[i], t.gain.Adjusted[i]), alpha/2) {
			t.certain[place] = true
		}
	}
	return t
}

func reversed(pairs []stats.Pair) []stats.Pair {
	turned := make([]stats.Pair, len(pairs))
	for i, p := range pairs {
		turned[i] = stats.Pair{Base: p.New, New: p.Base}
	}
	return turned
}
