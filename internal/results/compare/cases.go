package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
)

// CaseChange is a case whose pass rate differs.
type CaseChange struct {
	Case      string `json:"case"`
	ToolCount int    `json:"tool_count"`
	// Before and After read as passes/repeats.
	Before string `json:"before"`
	After  string `json:"after"`
	// Certain is set where the rule found that the case broke or healed. Before and After then cover its variations.
	Certain bool   `json:"certain"`
	Reason  string `json:"reason,omitempty"`
	// Tools names those that the case wanted, or called in failing.
	Tools []string `json:"tools,omitempty"`

	change float64
}

// Certain returns those of a comparison's changed cases that are more than noise.
func Certain(changes []CaseChange) []CaseChange {
	if doubtful := slices.IndexFunc(changes, func(c CaseChange) bool { return !c.Certain }); doubtful >= 0 {
		return changes[:doubtful]
	}
	return changes
}

// Labels names each case once, however many counts it changed at.
func Labels(changes []CaseChange) []string {
	var labels []string
	seen := map[string]bool{}
	for _, change := range changes {
		if !seen[change.Case] {
			seen[change.Case] = true
			labels = append(labels, change.Case)
		}
	}
	return labels
}

// listCases lists those whose pass rate differs as written, and those that the decision found to have changed.
func (c *Comparison) listCases(r *Comparer, j Result, d *runfile.Decision) {
	lost := slices.Clone(d.Lost)
	var won []runfile.CaseTrials
	for _, p := range j.Pairs {
		switch written := p.Written(); {
		case written.Change() < 0:
			lost = append(lost, j.TrialsOf(p, written, p.New))
		case written.Change() > 0:
			won = append(won, j.TrialsOf(p, written))
		}
	}
	c.Broke = r.CaseChanges(d.Broken, lost)
	c.Healed = r.CaseChanges(d.Healed, won)
	c.Grounds.Unconfirmed = d.Unconfirmed
}

// CaseChanges puts the certain ones first, and then the largest.
func (r *Comparer) CaseChanges(certain, others []runfile.CaseTrials) []CaseChange {
	type place struct {
		label string
		count int
	}
	var changes []CaseChange
	listed := map[place]int{}
	for i, each := range slices.Concat(certain, others) {
		change := r.caseChange(each)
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

func (r *Comparer) caseChange(each runfile.CaseTrials) CaseChange {
	trials := stats.Pair{
		Base: stats.Tally{Passes: each.BasePasses, Repeats: each.BaseTrials},
		New:  stats.Tally{Passes: each.Passes, Repeats: each.Passes + each.Failures},
	}
	return CaseChange{
		Case:      r.Run.Label(&runfile.Case{Suite: each.Suite, ID: each.Case}),
		ToolCount: each.ToolCount,
		Before:    fmt.Sprintf("%d/%d", trials.Base.Passes, trials.Base.Repeats),
		After:     fmt.Sprintf("%d/%d", trials.New.Passes, trials.New.Repeats),
		Reason:    each.Fault,
		Tools:     each.Tools,
		change:    trials.Change(),
	}
}

func largestFirst(a, b CaseChange) int { return cmp.Compare(b.change*b.change, a.change*a.change) }
