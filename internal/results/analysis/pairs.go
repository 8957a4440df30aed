package analysis

import (
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
)

// sides is two arms to compare, with their runs. twin gives the base side's case for one of the new side's, or nil.
type sides struct {
	baseRun, run *Run
	base, new    *arm
	twin         func(*runfile.Case) *runfile.Case
}

// within is two arms of the run, where a case is its own twin.
func (r *Run) within(base, other *arm) sides {
	return sides{baseRun: r, run: r, base: base, new: other, twin: func(c *runfile.Case) *runfile.Case { return c }}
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

// written returns the pair's verdicts as written.
func (p pair) written() stats.Pair {
	return stats.Pair{Base: p.base.scores[passScore].wide(), New: p.new.scores[passScore].wide()}
}

// evidence is a pair's repeats, parted by whether chance can explain a difference in them.
type evidence struct {
	// fresh holds the repeats for which the model was asked anew, and same those with the very same replies.
	fresh, same stats.Pair
	// lost counts the latter that went from pass to fail, which is never chance.
	lost int
}

// evidence keeps replayed replies out of the test, which assumes that the two sides are independent.
func (p pair) evidence() evidence {
	unmatched := make(map[uint64]draw, len(p.base.draws))
	for _, d := range p.base.draws {
		unmatched[d.first] = d
	}
	var e evidence
	for _, now := range p.new.draws {
		earlier, found := unmatched[now.first]
		if !found || !now.sameReplies(earlier) {
			e.fresh.New.Add(now.passed)
			continue
		}
		delete(unmatched, now.first)
		e.same.Base.Add(earlier.passed)
		e.same.New.Add(now.passed)
		if earlier.passed && !now.passed {
			e.lost++
		}
	}
	all := p.written().Base
	e.fresh.Base = stats.Tally{Passes: all.Passes - e.same.Base.Passes, Repeats: all.Repeats - e.same.Base.Repeats}
	return e
}
