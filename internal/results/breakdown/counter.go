package breakdown

import (
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// PositionNames names the parts of a list of tools.
var PositionNames = [...]string{"first fifth", "second fifth", "middle fifth", "fourth fifth", "last fifth"}

// Counter gathers, trial by trial, what each arm's Breakdown is made from.
type Counter map[tally.Arm]*counters

type counters struct {
	series                          *tally.Series
	byTool                          map[string]*ToolScore
	faultKinds, errorKinds, repairs map[string]int
	confusions                      map[WrongCall]int
	positions                       map[*runfile.Case]*positionTallies
	byServer                        map[serverCase]serverTallies
	missed                          map[string]MissedTool
	unshown                         int
	steps                           StepCounts
	unshownTools                    map[string]bool
}

// positionTallies is one case's verdicts by where its tool stood in the list.
type positionTallies [len(PositionNames)]stats.Tally

func newCounters(series *tally.Series) *counters {
	return &counters{
		series:       series,
		byTool:       map[string]*ToolScore{},
		faultKinds:   map[string]int{},
		errorKinds:   map[string]int{},
		unshownTools: map[string]bool{},
		repairs:      map[string]int{},
		confusions:   map[WrongCall]int{},
		positions:    map[*runfile.Case]*positionTallies{},
		missed:       map[string]MissedTool{},
		byServer:     map[serverCase]serverTallies{},
	}
}

// Add takes a trial that its run has tallied.
func (all Counter) Add(each *runfile.Case, series *tally.Series, t *runfile.Trial) {
	if all[series.Arm] == nil {
		all[series.Arm] = newCounters(series)
	}
	all[series.Arm].count(each, t)
}

func (c *counters) count(each *runfile.Case, t *runfile.Trial) {
	for _, repair := range t.Repairs {
		c.repairs[repair]++
	}
	if t.Status == runfile.Error {
		c.errorKinds[tally.ReasonOf(t).Kind]++
		return
	}
	if t.Status == runfile.Pass && len(t.Unshown) > 0 {
		c.unshown++
		for _, name := range t.Unshown {
			c.unshownTools[name] = true
		}
	}
	c.steps.add(each, t)
	c.countKinds(t.Faults)
	c.countServers(each, t)
	if LackedTool(t) {
		// What a model calls for want of the right tool says nothing about any definition.
		c.countMissed(t.Faults)
		return
	}
	c.countCalls(t)
	for i, fault := range t.Faults {
		if pair, confused := WrongCallOf(fault, each, t); confused {
			c.confusions[pair]++
		} else {
			c.countWrongArgument(fault, t.Faults[:i])
		}
	}
	if fifth := FifthOf(c.series.Run, t); fifth >= 0 {
		c.countPosition(each, fifth, t.Status == runfile.Pass)
	}
}

func (c *counters) tool(name string) *ToolScore {
	name = phrase.Clip(name, tally.LongestName)
	if c.byTool[name] == nil {
		c.byTool[name] = &ToolScore{Tool: name, wrong: map[string]int{}}
	}
	return c.byTool[name]
}

func (c *counters) countCalls(t *runfile.Trial) {
	for name, use := range tally.ToolUses(t) {
		if t.Status == runfile.Pass {
			// Where calls are free, those made were wanted.
			use.Expected = max(use.Expected, use.Called)
		}
		score := c.tool(name)
		score.Expected += use.Expected
		score.Called += use.Called
		score.right += min(use.Expected, use.Called)
	}
}

// countKinds counts each kind of fault once in a trial.
func (c *counters) countKinds(faults []runfile.Fault) {
	for i, fault := range faults {
		sameKind := func(other runfile.Fault) bool { return other.Kind == fault.Kind }
		if !slices.ContainsFunc(faults[:i], sameKind) {
			c.faultKinds[string(fault.Kind)]++
		}
	}
}

// countWrongArgument counts an argument once in a trial. earlier holds the trial's other faults.
func (c *counters) countWrongArgument(fault runfile.Fault, earlier []runfile.Fault) {
	sameArgument := func(other runfile.Fault) bool { return other.Tool == fault.Tool && other.Path == fault.Path }
	if fault.Tool != "" && fault.Path != "" && !slices.ContainsFunc(earlier, sameArgument) {
		c.tool(fault.Tool).wrong[phrase.Clip(fault.Path, tally.LongestName)]++
	}
}

func (c *counters) countPosition(each *runfile.Case, fifth int, passed bool) {
	if c.positions[each] == nil {
		c.positions[each] = new(positionTallies)
	}
	c.positions[each][fifth].Add(passed)
}

// FifthOf returns the part of the list in which a judged trial's one needed tool stood, or -1.
func FifthOf(r *tally.Run, t *runfile.Trial) int {
	needed, isSole := soleExpected(t)
	judged := t.Status != runfile.Error && !LackedTool(t)
	if !isSole || !judged || len(t.Tools) < len(PositionNames) {
		return -1
	}
	at := r.PlaceOf(needed, t)
	if at < 0 {
		return -1
	}
	// The middle of the tool's slot, at+½, decides, so that neither end of the list is favoured.
	return (2*at + 1) * len(PositionNames) / (2 * len(t.Tools))
}

// soleExpected returns the tool that a trial expected, if there was exactly one.
func soleExpected(t *runfile.Trial) (name string, isSole bool) {
	if len(t.Expected) == 0 {
		return "", false
	}
	isOther := func(name string) bool { return name != t.Expected[0] }
	return t.Expected[0], !slices.ContainsFunc(t.Expected, isOther)
}
