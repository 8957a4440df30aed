package tally

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/tooltrial/tooltrial/harness/runfile"
)

// LongestName bounds the names that a model can make up, of tools and arguments.
const LongestName = 128

// maxToolIndex keeps a damaged file from asking for a vast table.
const maxToolIndex = 1 << 24

func (r *Run) addTool(t *runfile.Tool) error {
	if t.Index < 0 || t.Index > maxToolIndex {
		return fmt.Errorf("the tool index %d is out of range", t.Index)
	}
	for len(r.tools) <= t.Index {
		r.tools = append(r.tools, nil)
		r.toolHashes = append(r.toolHashes, 0)
	}
	r.tools[t.Index] = t
	r.toolHashes[t.Index] = xxhash.Sum64(t.Definition)
	if t.Server != "" {
		r.Servers[t.Name] = t.Server
	}
	return nil
}

// Tools returns the definitions that the run offered, in the order of their indexes.
func (r *Run) Tools() []*runfile.Tool {
	return slices.DeleteFunc(slices.Clone(r.tools), func(t *runfile.Tool) bool { return t == nil })
}

func (r *Run) toolName(index int) string {
	if index < 0 || index >= len(r.tools) || r.tools[index] == nil {
		return ""
	}
	return r.tools[index].Name
}

// PlaceOf returns where a tool stood in the list that a trial was offered, or -1.
func (r *Run) PlaceOf(name string, t *runfile.Trial) int {
	return slices.IndexFunc(t.Tools, func(index int) bool { return r.toolName(index) == name })
}

// ToolsOf names the tools that a case needs, and those at fault in some of its strata.
func (r *Run) ToolsOf(c *runfile.Case, strata ...*Stratum) []string {
	var names []string
	for _, index := range c.Needs {
		names = append(names, r.toolName(index))
	}
	for _, in := range strata {
		names = append(names, in.atFault...)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// noteOffer notes the definitions that an arm was offered in a trial, and returns a number that stands for their list.
func (a *Series) noteOffer(indexes []int) (list uint64) {
	r := a.Run
	a.offered = append(a.offered, make([]bool, len(r.tools)-len(a.offered))...)
	for _, index := range indexes {
		if index >= 0 && index < len(r.tools) {
			a.offered[index] = true
			list = list*31 + r.toolHashes[index]
		}
	}
	return list
}

// Offers returns, for each name, a number that stands for the definitions that an arm had under it.
func (a *Series) Offers() map[string]uint64 {
	byName := map[string]uint64{}
	for index, offered := range a.offered {
		if offered {
			byName[a.Run.toolName(index)] += a.Run.toolHashes[index]
		}
	}
	return byName
}

// ToolUse is how often one trial expected a tool, and how often it called it.
type ToolUse struct{ Expected, Called int }

// ToolUses gives each by the tool's name.
func ToolUses(t *runfile.Trial) map[string]ToolUse {
	uses := map[string]ToolUse{}
	for _, name := range t.Expected {
		use := uses[name]
		use.Expected++
		uses[name] = use
	}
	for _, call := range t.Calls {
		if !call.Ignored {
			use := uses[call.Name]
			use.Called++
			uses[call.Name] = use
		}
	}
	return uses
}

func usesSearch(t *runfile.Trial) bool { return t.Retrieved != nil || len(t.Searches) > 0 }

// Shown is the most definitions that the model had at once. Older files tell it by the tools that were offered.
func Shown(t *runfile.Trial) int {
	if t.Shown == 0 && !usesSearch(t) {
		return cmp.Or(len(t.Tools), t.ToolCount)
	}
	return t.Shown
}
