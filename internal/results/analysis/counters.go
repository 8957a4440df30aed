package analysis

import (
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// longestName bounds the names that a model can make up, of tools and arguments.
const longestName = 128

var positionNames = [...]string{"first fifth", "second fifth", "middle fifth", "fourth fifth", "last fifth"}

// positionTallies is one case's verdicts by where its tool stood in the list.
type positionTallies [len(positionNames)]tally

// mixUp is a call that went to got where want was expected.
type mixUp struct{ want, got string }

// counters gathers, trial by trial, what an arm's Breakdown is made from.
type counters struct {
	byTool                          map[string]*ToolScore
	faultKinds, errorKinds, repairs map[string]int
	confusions                      map[mixUp]int
	positions                       map[*runfile.Case]*positionTallies
	byServer                        map[serverCase]serverTallies
	missed                          map[string]MissedTool
}

func newCounters() counters {
	return counters{
		byTool:     map[string]*ToolScore{},
		faultKinds: map[string]int{},
		errorKinds: map[string]int{},
		repairs:    map[string]int{},
		confusions: map[mixUp]int{},
		positions:  map[*runfile.Case]*positionTallies{},
		missed:     map[string]MissedTool{},
		byServer:   map[serverCase]serverTallies{},
	}
}

func (c *counters) count(r *Run, each *runfile.Case, t *runfile.Trial) {
	for _, repair := range t.Repairs {
		c.repairs[repair]++
	}
	if t.Status == runfile.Error {
		c.errorKinds[reasonOf(t).Kind]++
		return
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
		c.countFault(fault, t.Faults[:i])
	}
	c.countPosition(r, each, t)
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

// countFault counts a confusion, or a wrong argument once in a trial. earlier holds the trial's other faults.
func (c *counters) countFault(fault runfile.Fault, earlier []runfile.Fault) {
	if fault.Tool == "" {
		return
	}
	switch fault.Kind {
	case runfile.WrongTool:
		c.confusions[mixUp{want: fault.Want, got: fault.Tool}]++
	case runfile.MissingCall:
		c.confusions[mixUp{want: fault.Tool, got: NoCall}]++
	case runfile.ExtraCall, runfile.ForbiddenCall:
		c.confusions[mixUp{want: NoCall, got: fault.Tool}]++
	default:
		sameArgument := func(other runfile.Fault) bool { return other.Tool == fault.Tool && other.Path == fault.Path }
		if fault.Path != "" && !slices.ContainsFunc(earlier, sameArgument) {
			c.tool(fault.Tool).wrong[phrase.Clip(fault.Path, longestName)]++
		}
	}
}

func (c *counters) countPosition(r *Run, each *runfile.Case, t *runfile.Trial) {
	needed, isSole := soleExpected(t)
	if !isSole || len(t.Tools) < len(positionNames) {
		return
	}
	at := slices.IndexFunc(t.Tools, func(index int) bool { return r.toolName(index) == needed })
	if at < 0 {
		return
	}
	if c.positions[each] == nil {
		c.positions[each] = new(positionTallies)
	}
	// The middle of the tool's slot, at+½, decides, so that neither end of the list is favoured.
	fifth := (2*at + 1) * len(positionNames) / (2 * len(t.Tools))
	c.positions[each][fifth].add(t.Status == runfile.Pass)
}

// soleExpected returns the tool that a trial expected, if there was exactly one.
func soleExpected(t *runfile.Trial) (name string, isSole bool) {
	if len(t.Expected) == 0 {
		return "", false
	}
	isOther := func(name string) bool { return name != t.Expected[0] }
	return t.Expected[0], !slices.ContainsFunc(t.Expected, isOther)
}
