package analysis

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
)

// Retrieval parts a cell's trials that needed a tool from behind a search by whether the model ever had it.
type Retrieval struct {
	Arm
	ToolCount int `json:"tool_count"`
	// Trials is Found and NotRetrieved together. Passed counts those of Found that passed.
	Trials       int `json:"trials"`
	Found        int `json:"found"`
	Passed       int `json:"passed"`
	NotRetrieved int `json:"not_retrieved"`
}

// MissedTool is a tool that trials needed and no search gave them.
type MissedTool struct {
	Tool   string `json:"tool"`
	Trials int    `json:"trials"`
	// BestRank and WorstRank bound its ranks in those trials. Unranked counts the ones where it had no known rank.
	BestRank  int `json:"best_rank,omitzero"`
	WorstRank int `json:"worst_rank,omitzero"`
	Unranked  int `json:"unranked"`
}

func usesSearch(t *runfile.Trial) bool { return t.Retrieved != nil || len(t.Searches) > 0 }

func isNotRetrieved(fault runfile.Fault) bool { return fault.Kind == runfile.NotRetrieved }

func (c *cell) addRetrieval(t *runfile.Trial) {
	if t.Retrieved == nil {
		return
	}
	if *t.Retrieved {
		c.whenFound.add(t.Status == runfile.Pass)
	} else {
		c.missed++
	}
}

func retrievalOf(a Arm, c *cell) Retrieval {
	found := c.whenFound.wide()
	return Retrieval{
		Arm:          a,
		ToolCount:    c.toolCount,
		Trials:       found.Repeats + c.missed,
		Found:        found.Repeats,
		Passed:       found.Passes,
		NotRetrieved: c.missed,
	}
}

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
