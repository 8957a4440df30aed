package analysis

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
)

func (s *Summary) compareArms() []Comparison {
	var comparisons []Comparison
	for _, c := range s.armContests() {
		if len(c.pairs) > 0 {
			comparisons = append(comparisons, s.compare(c.judge()))
		}
	}
	return comparisons
}

func (s *Summary) compare(j judged) Comparison {
	c := Comparison{
		Base:        j.base.Arm,
		New:         j.new.Arm,
		Alpha:       j.rule.Alpha,
		Pairs:       len(j.pairs) + j.askedNow,
		SameReplies: len(j.pairs) - len(j.tested()),
		Unpaired:    j.base.judgedStrata() + j.new.judgedStrata() - 2*len(j.pairs) - j.askedNow,
		Scores:      j.scoreChanges(),
		Effect:      j.effect(),
	}
	d := s.decisionOn(j.label)
	inRounds := d != nil
	if !inRounds {
		d = &j.decision
	}
	c.P = d.P
	c.Outcome = NoneDetected
	if d.Decision == Worse || d.Decision == Better {
		c.Outcome = d.Decision
	}
	c.listCases(s, j, d)
	if inRounds {
		c.adopt(s, j, d)
	} else {
		c.word(s, j)
	}
	return c
}

func (j judged) scoreChanges() []ScoreChange {
	var changes []ScoreChange
	for score, name := range ScoreNames {
		tallies := pairedTallies(j.pairs, score)
		if len(tallies) == 0 {
			continue
		}
		change := ScoreChange{Score: name, Difference: j.difference(tallies)}
		if score == passScore {
			change.Base = j.base.passRate()
			change.New = j.new.passRate()
		} else {
			change.Base, change.New = meanRates(tallies)
		}
		changes = append(changes, change)
	}
	return changes
}

// pairedTallies returns a score for the pairs where it applies on both sides.
func pairedTallies(pairs []pair, score int) []stats.Pair {
	var tallies []stats.Pair
	for _, p := range pairs {
		t := stats.Pair{Base: p.base.scores[score].wide(), New: p.new.scores[score].wide()}
		if t.Base.Repeats > 0 && t.New.Repeats > 0 {
			tallies = append(tallies, t)
		}
	}
	return tallies
}

func meanRates(tallies []stats.Pair) (before, after float64) {
	for _, t := range tallies {
		before += t.Base.Rate()
		after += t.New.Rate()
	}
	n := float64(len(tallies))
	return before / n, after / n
}

// listCases lists those whose pass rate differs as written, and those that the decision found to have changed.
func (c *Comparison) listCases(s *Summary, j judged, d *runfile.Decision) {
	lost := slices.Clone(d.Lost)
	var won []runfile.CaseTrials
	for _, p := range j.pairs {
		switch written := p.written(); {
		case written.Change() < 0:
			lost = append(lost, j.trialsOf(p, written, p.new))
		case written.Change() > 0:
			won = append(won, j.trialsOf(p, written))
		}
	}
	c.Broke = s.caseChanges(d.Broken, lost)
	c.Healed = s.caseChanges(d.Healed, won)
	c.unconfirmed = d.Unconfirmed
}

// caseChanges puts the certain ones first, and then the largest.
func (s *Summary) caseChanges(certain, others []runfile.CaseTrials) []CaseChange {
	type place struct {
		label string
		count int
	}
	var changes []CaseChange
	listed := map[place]int{}
	for i, each := range slices.Concat(certain, others) {
		change := s.caseChange(each)
		change.Certain = i < len(certain)
		key := place{change.Case, change.ToolCount}
		if at, twice := listed[key]; twice {
			// The decisions in older run files say nothing of faults and tools.
			changes[at].Reason = cmp.Or(changes[at].Reason, change.Reason)
			changes[at].Tools = slices.Compact(slices.Sorted(slices.Values(append(change.Tools, changes[at].Tools...))))
			continue
		}
		listed[key] = len(changes)
		changes = append(changes, change)
	}
	sure := len(Certain(changes))
	slices.SortStableFunc(changes[:sure], largestFirst)
	slices.SortStableFunc(changes[sure:], largestFirst)
	return changes
}

func (s *Summary) caseChange(each runfile.CaseTrials) CaseChange {
	trials := stats.Pair{
		Base: stats.Tally{Passes: each.BasePasses, Repeats: each.BaseTrials},
		New:  stats.Tally{Passes: each.Passes, Repeats: each.Passes + each.Failures},
	}
	return CaseChange{
		Case:      s.Label(&runfile.Case{Suite: each.Suite, ID: each.Case}),
		ToolCount: each.ToolCount,
		Before:    fmt.Sprintf("%d/%d", trials.Base.Passes, trials.Base.Repeats),
		After:     fmt.Sprintf("%d/%d", trials.New.Passes, trials.New.Repeats),
		Reason:    each.Fault,
		Tools:     each.Tools,
		change:    trials.Change(),
	}
}

func largestFirst(a, b CaseChange) int { return cmp.Compare(b.change*b.change, a.change*a.change) }
