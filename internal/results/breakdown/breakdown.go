// Package breakdown says where each arm's trials went wrong: by tag, tool, server, fault and place in the list.
package breakdown

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/rates"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/results/tally"
)

// Breakdown is an arm's trials, over all its tool counts, cut several ways.
type Breakdown struct {
	tally.Arm
	Tags  []Group     `json:"tags"`
	Tools []ToolScore `json:"tools"`
	// Faults, Errors and Repairs count the trials that had each kind.
	Faults     []Count     `json:"faults"`
	Errors     []Count     `json:"errors"`
	Repairs    []Count     `json:"repairs"`
	Confusions []Confusion `json:"confusions"`
	// Positions holds the pass rate by where the one needed tool stood in a list of five or more.
	Positions []Group    `json:"positions"`
	Flaky     []Flaky    `json:"flaky"`
	Steps     StepCounts `json:"steps,omitzero"`
	// Missed lists the needed tools that a search did not find.
	Missed []MissedTool `json:"missed,omitempty"`
	// Servers and Stolen are there where the run has several MCP servers. Stolen's Want and Got are servers.
	Servers []ServerScore `json:"servers,omitempty"`
	Stolen  []Confusion   `json:"stolen,omitempty"`
	// Unshown counts the passes in which a search kept from the model one of UnshownTools, which it should leave alone.
	Unshown      int      `json:"-"`
	UnshownTools []string `json:"-"`
}

// Group is the pass rate of some trials.
type Group struct {
	Name string      `json:"name"`
	Pass *rates.Rate `json:"pass"`
}

// Count is how often something was seen.
type Count struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// ToolScore is how one tool fared.
type ToolScore struct {
	Tool     string `json:"tool"`
	Expected int    `json:"expected"`
	Called   int    `json:"called"`
	// Precision is the share of its calls that were wanted, and Recall the share of wanted calls that were made.
	Precision      *float64 `json:"precision"`
	Recall         *float64 `json:"recall"`
	WrongArguments []Count  `json:"wrong_arguments"`

	right int
	wrong map[string]int
}

// Mistakes counts the tool's missed calls, unwanted calls and wrong arguments.
func (t ToolScore) Mistakes() int {
	n := t.Expected + t.Called - 2*t.right
	for _, argument := range t.WrongArguments {
		n += argument.Count
	}
	return n
}

// Confusion counts the calls that went to Got where Want was expected.
type Confusion struct {
	Want  string `json:"want"`
	Got   string `json:"got"`
	Count int    `json:"count"`
}

// Flaky is a case that both passed and failed at one tool count.
type Flaky struct {
	Case      string `json:"case"`
	ToolCount int    `json:"tool_count"`
	Passes    int    `json:"passes"`
	Repeats   int    `json:"repeats"`
}

// Of breaks down an arm that has had a trial.
func (all Counter) Of(arm tally.Arm) Breakdown {
	c := all[arm]
	servers, stolen := c.serverScores()
	return Breakdown{
		Arm:          arm,
		Tags:         c.byTag(),
		Tools:        c.toolScores(),
		Faults:       Ranked(c.faultKinds),
		Errors:       Ranked(c.errorKinds),
		Repairs:      Ranked(c.repairs),
		Confusions:   listConfusions(c.confusions),
		Positions:    c.byPosition(),
		Flaky:        c.flakyCases(),
		Steps:        c.steps,
		Missed:       c.missedTools(),
		Servers:      servers,
		Stolen:       stolen,
		Unshown:      c.unshown,
		UnshownTools: slices.Collect(maps.Keys(c.unshownTools)),
	}
}

// byTag pools each case over the tool counts, as those are not further cases. A tag keeps its first spelling.
func (c *counters) byTag() []Group {
	spellings := map[string]string{}
	tallies := map[string][]stats.Tally{}
	for _, each := range c.series.Run.Cases {
		total := c.verdictsOf(each)
		for _, tag := range each.Tags {
			folded := strings.ToLower(tag)
			name := cmp.Or(spellings[folded], tag)
			spellings[folded] = name
			if total.Repeats > 0 {
				tallies[name] = append(tallies[name], total)
			}
		}
	}
	var groups []Group
	for _, name := range slices.Sorted(maps.Keys(tallies)) {
		groups = append(groups, Group{name, rates.Of(tallies[name])})
	}
	return groups
}

func (c *counters) verdictsOf(each *runfile.Case) stats.Tally {
	var total stats.Tally
	for _, at := range c.series.ByLevel {
		if in := at.Strata[each]; in != nil {
			total = total.Plus(in.Verdicts())
		}
	}
	return total
}

func (c *counters) byPosition() []Group {
	var groups []Group
	for fifth, name := range PositionNames {
		var tallies []stats.Tally
		for _, each := range c.series.Run.Cases {
			if at := c.positions[each]; at != nil && at[fifth].Repeats > 0 {
				tallies = append(tallies, at[fifth])
			}
		}
		if len(tallies) > 0 {
			groups = append(groups, Group{name, rates.Of(tallies)})
		}
	}
	return groups
}

func (c *counters) flakyCases() []Flaky {
	var flaky []Flaky
	cells := c.series.Cells()
	for _, each := range c.series.Run.Cases {
		for _, at := range cells {
			in := at.Strata[each]
			if in == nil {
				continue
			}
			if t := in.Verdicts(); t.Passes > 0 && t.Passes < t.Repeats {
				flaky = append(flaky, Flaky{c.series.Run.Label(each), at.ToolCount, t.Passes, t.Repeats})
			}
		}
	}
	return flaky
}

// listConfusions puts the most frequent first.
func listConfusions(confusions map[WrongCall]int) []Confusion {
	var list []Confusion
	for pair, n := range confusions {
		list = append(list, Confusion{Want: pair.Want, Got: pair.Got, Count: n})
	}
	slices.SortFunc(list, func(a, b Confusion) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Want, b.Want), cmp.Compare(a.Got, b.Got))
	})
	return list
}

// toolScores lists the tools, those with the most mistakes first.
func (c *counters) toolScores() []ToolScore {
	var scores []ToolScore
	for _, counted := range c.byTool {
		score := *counted
		score.Precision = rates.Share(score.right, score.Called)
		score.Recall = rates.Share(score.right, score.Expected)
		score.WrongArguments = Ranked(score.wrong)
		scores = append(scores, score)
	}
	slices.SortFunc(scores, func(a, b ToolScore) int {
		return cmp.Or(b.Mistakes()-a.Mistakes(), cmp.Compare(a.Tool, b.Tool))
	})
	return scores
}

// Ranked lists counts by name, the most frequent first.
func Ranked(byName map[string]int) []Count {
	var list []Count
	for name, n := range byName {
		list = append(list, Count{name, n})
	}
	slices.SortFunc(list, func(a, b Count) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Name, b.Name)) })
	return list
}
