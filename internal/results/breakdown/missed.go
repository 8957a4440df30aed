package breakdown

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
)

// MissedTool is a tool that trials needed and no search gave them.
type MissedTool struct {
	Tool   string `json:"tool"`
	Trials int    `json:"trials"`
	// BestRank and WorstRank bound its ranks in those trials. Unranked counts the ones where it had no known rank.
	BestRank  int `json:"best_rank,omitzero"`
	WorstRank int `json:"worst_rank,omitzero"`
	Unranked  int `json:"unranked"`
}

func isNotRetrieved(fault runfile.Fault) bool { return fault.Kind == runfile.NotRetrieved }

// LackedTool reports whether a search kept a needed tool from the model.
func LackedTool(t *runfile.Trial) bool { return slices.ContainsFunc(t.Faults, isNotRetrieved) }

// countMissed counts each missed tool once in a trial.
func (c *counters) countMissed(faults []runfile.Fault) {
	counted := map[string]bool{}
	for _, fault := range faults {
		if !isNotRetrieved(fault) || fault.Tool == "" || counted[fault.Tool] {
			continue
		}
		counted[fault.Tool] = true
		missed := c.missed[fault.Tool]
		missed.Tool = fault.Tool
		missed.Trials++
		if fault.Rank > 0 {
			missed.BestRank = min(cmp.Or(missed.BestRank, fault.Rank), fault.Rank)
			missed.WorstRank = max(missed.WorstRank, fault.Rank)
		} else {
			missed.Unranked++
		}
		c.missed[fault.Tool] = missed
	}
}

// missedTools puts the most often missed first.
func (c *counters) missedTools() []MissedTool {
	return slices.SortedFunc(maps.Values(c.missed), func(a, b MissedTool) int {
		return cmp.Or(b.Trials-a.Trials, cmp.Compare(a.Tool, b.Tool))
	})
}
