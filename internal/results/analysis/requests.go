package analysis

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
)

// noteOffer notes the definitions that an arm was offered in a trial, and returns a number that stands for their list.
func (r *Run) noteOffer(a *arm, indexes []int) (list uint64) {
	a.offered = append(a.offered, make([]bool, len(r.tools)-len(a.offered))...)
	for _, index := range indexes {
		if index >= 0 && index < len(r.tools) {
			a.offered[index] = true
			list = list*31 + r.toolHashes[index]
		}
	}
	return list
}

// offers returns, for each name, a number that stands for the definitions that an arm had under it.
func (r *Run) offers(a *arm) map[string]uint64 {
	byName := map[string]uint64{}
	for index, offered := range a.offered {
		if offered {
			byName[r.toolName(index)] += r.toolHashes[index]
		}
	}
	return byName
}

// differences is what sets the requests of two arms apart, whatever the case.
type differences struct {
	// tools holds the names that only one side has, or that the two define otherwise. redefined is set for the latter.
	tools     map[string]bool
	redefined bool
	// model is set where the model or its settings differ.
	model bool
}

func (both sides) differences() differences {
	then := both.baseRun.offers(both.base)
	now := both.run.offers(both.new)
	found := differences{tools: map[string]bool{}}
	for name, definitions := range then {
		found.tools[name] = now[name] != definitions
		found.redefined = found.redefined || found.tools[name] && now[name] != 0
	}
	for name, definitions := range now {
		found.tools[name] = then[name] != definitions
	}
	found.model = both.baseRun.settingsOf(both.base.Model) != both.run.settingsOf(both.new.Model)
	return found
}

// sameRequest reports whether a run made the very requests of its baseline, as far as their files show.
func (c *contest) sameRequest(p pair) bool {
	twin := c.twin(p.c)
	sameText := func(a, b json.RawMessage) bool { return bytes.Equal(a, b) }
	switch {
	case c.differs.model, c.base.searches != c.new.searches, twin == nil:
		return false
	case systemOf(twin, c.base.Variant) != systemOf(p.c, c.new.Variant):
		return false
	case !slices.EqualFunc(twin.History, p.c.History, sameText), twin.SendsOtherSettings(p.c):
		return false
	case c.new.searches && !c.differs.redefined:
		return true // what a search shows depends on the model's own queries
	}
	lists := map[int32]uint64{}
	for _, d := range p.base.draws {
		lists[d.repeat] = d.list
	}
	return !slices.ContainsFunc(p.new.draws, func(d draw) bool {
		list, asked := lists[d.repeat]
		return asked && list != d.list
	})
}

func systemOf(c *runfile.Case, variant string) string {
	if system, changed := c.SystemByVariant[variant]; changed {
		return system
	}
	return c.System
}

// touches reports whether the sides differ in a tool that a case wanted or called in failing, or in the case itself.
func (c *contest) touches(p pair) bool {
	if twin := c.twin(p.c); twin != nil && (twin.Hash != p.c.Hash || twin.SendsOtherSettings(p.c)) {
		return true
	}
	return slices.ContainsFunc(c.run.toolsOf(p.c, p.new), func(name string) bool { return c.differs.tools[name] })
}

// toolsOf names the tools that a case needs, and those at fault in some of its strata.
func (r *Run) toolsOf(c *runfile.Case, strata ...*stratum) []string {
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
