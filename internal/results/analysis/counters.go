package analysis

import (
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// longestName bounds the names that a model can make up, of tools and arguments.
const longestName = 128

// PositionNames names the parts of a list of tools.
var PositionNames = [...]string{"first fifth", "second fifth", "middle fifth", "fourth fifth", "last fifth"}

// positionTallies is one case's verdicts by where its tool stood in the list.
type positionTallies [len(PositionNames)]tally

// counters gathers, trial by trial, what an arm's Breakdown is made from.
type counters struct {
	byTool                          map[string]*ToolScore
	faultKinds, errorKinds, repairs map[string]int
	confusions                      map[mixUp]int
	positions                       map[*runfile.Case]*positionTallies
	byServer                        map[serverCase]serverTallies
	missed                          map[string]MissedTool
	// unshown counts the passes in which a search kept from the model a tool that it should leave alone.
	unshown      int
	unshownTools map[string]bool
	// journal is nil before the first trial.
	journal *journal
}

func newCounters() counters {
	return counters{
		byTool:       map[string]*ToolScore{},
		faultKinds:   map[string]int{},
		errorKinds:   map[string]int{},
		unshownTools: map[string]bool{},
		repairs:      map[string]int{},
		confusions:   map[mixUp]int{},
		positions:    map[*runfile.Case]*positionTallies{},
		missed:       map[string]MissedTool{},
		byServer:     map[serverCase]serverTallies{},
	}
}

func (c *counters) count(r *Run, each *runfile.Case, t *runfile.Trial) {
	fifth := r.fifthOf(t)
	if c.journal == nil {
		c.journal = newJournal(r.Header)
	}
	c.journal.add(r, each, t, fifth)
	for _, repair := range t.Repairs {
		c.repairs[repair]++
	}
	if t.Status == runfile.Error {
		c.errorKinds[reasonOf(t).Kind]++
		return
	}
	if t.Status == runfile.Pass && len(t.Unshown) > 0 {
		c.unshown++
		for _, name := range t.Unshown {
			c.unshownTools[name] = true
		}
	}
	c.countKinds(t.Faults)
	c.countServers(r, each, t)
	if slices.ContainsFunc(t.Faults, isNotRetrieved) {
		// What a model calls for want of the right tool says nothing about any definition.
		c.countMissed(t.Faults)
		return
	}
	c.countCalls(t)
	for i, fault := range t.Faults {
		if pair, confused := mixUpOf(fault, each, t); confused {
			c.confusions[pair]++
		} else {
			c.countWrongArgument(fault, t.Faults[:i])
		}
	}
	if fifth >= 0 {
		c.countPosition(each, fifth, t.Status == runfile.Pass)
	}
}

func (c *counters) tool(name string) *ToolScore {
	name = phrase.Clip(name, longestName)
	if c.byTool[name] == nil {
		c.byTool[name] = &ToolScore{Tool: name, wrong: map[string]int{}}
	}
	return c.byTool[name]
}

// toolUse is how often one trial expected a tool, and how often it called it.
type toolUse struct{ expected, called int }

func toolUses(t *runfile.Trial) map[string]toolUse {
	uses := map[string]toolUse{}
	for _, name := range t.Expected {
		use := uses[name]
		use.expected++
		uses[name] = use
	}
	for _, call := range t.Calls {
		if !call.Ignored {
			use := uses[call.Name]
			use.called++
			uses[call.Name] = use
		}
	}
	return uses
}

func (c *counters) countCalls(t *runfile.Trial) {
	for name, use := range toolUses(t) {
		if t.Status == runfile.Pass {
			// Where calls are free, those made were wanted.
			use.expected = max(use.expected, use.called)
		}
		score := c.tool(name)
		score.Expected += use.expected
		score.Called += use.called
		score.right += min(use.expected, use.called)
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
		c.tool(fault.Tool).wrong[phrase.Clip(fault.Path, longestName)]++
	}
}

func (c *counters) countPosition(each *runfile.Case, fifth int, passed bool) {
	if c.positions[each] == nil {
		c.positions[each] = new(positionTallies)
	}
	c.positions[each][fifth].add(passed)
}

// fifthOf returns the part of the list in which a judged trial's one needed tool stood, or -1.
func (r *Run) fifthOf(t *runfile.Trial) int {
	needed, isSole := soleExpected(t)
	judged := t.Status != runfile.Error && !slices.ContainsFunc(t.Faults, isNotRetrieved)
	if !isSole || !judged || len(t.Tools) < len(PositionNames) {
		return -1
	}
	at := r.placeOf(needed, t)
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
