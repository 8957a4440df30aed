package importer

import (
	"bytes"
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// home is the tools of the suite that cases go into. They are under test, and not the logged ones of the same names.
type home struct {
	tools  []*tool.Definition
	byName map[string]*tool.Definition
}

func newHome(tools []*tool.Definition) home {
	h := home{tools: tools, byName: map[string]*tool.Definition{}}
	for _, d := range tools {
		h.byName[d.Name] = d
	}
	return h
}

func (h home) has(d *tool.Definition) bool { return h.byName[d.Name] == d }

// isAll reports whether a list is the suite's, in whatever order.
func (h home) isAll(tools []*tool.Definition) bool {
	return len(tools) == len(h.tools) && !slices.ContainsFunc(tools, func(d *tool.Definition) bool { return !h.has(d) })
}

// adopt gives a conversation the suite's definitions, and returns how its requests then differ from the logged ones.
func (h home) adopt(exchanges []*exchange) (changes []string) {
	tools := slices.Clone(exchanges[0].set.tools)
	for i, logged := range tools {
		switch own := h.byName[logged.Name]; {
		case own == nil:
		case own == logged || bytes.Equal(tool.Bare(own), tool.Bare(logged)):
			tools[i] = own
		case slices.ContainsFunc(exchanges, func(x *exchange) bool { return x.misfits(own) }):
			changes = append(changes, "the logged calls do not fit the suite's "+own.Name+", so the case has its own")
		default:
			tools[i] = own
			changes = append(changes, "the suite's definition of a tool takes the place of the logged one")
		}
	}
	if h.isAll(tools) && !slices.Equal(tools, h.tools) {
		changes = append(changes, "the tools are offered in the suite's order")
	}
	set := &toolset{tools: tools}
	for _, x := range exchanges {
		x.set = set
	}
	slices.Sort(changes)
	return slices.Compact(changes)
}

// misfits reports whether the reply would fail under another definition of one of its tools, and only then.
func (x *exchange) misfits(other *tool.Definition) bool {
	tools := slices.Clone(x.set.tools)
	tools[slices.IndexFunc(tools, func(d *tool.Definition) bool { return d.Name == other.Name })] = other
	changed := *x
	changed.set = &toolset{tools: tools}
	return changed.fault() != x.fault()
}

// commonestTools returns the list that most conversations offer.
func commonestTools(chains []chain) []*tool.Definition {
	return commonest(chains, func(c chain) *toolset { return c[0].set }).tools
}

func commonest[T any, K comparable](items []T, of func(T) K) (best K) {
	counts := map[K]int{}
	for _, item := range items {
		counts[of(item)]++
		if counts[of(item)] > counts[best] {
			best = of(item)
		}
	}
	return best
}
