package plan

import (
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// entry is a distinct definition. Its place in the catalog is its number in the run file.
type entry struct {
	*tool.Definition
	variant string
}

// catalog numbers a plan's definitions, and has one stand for all that are the same.
// It does not change once the plan is made.
type catalog struct {
	entries   []entry
	byContent map[string]int
	byPointer map[*tool.Definition]int
	// lists holds what include made of each list of tools, which most cases share.
	lists map[listID][]*tool.Definition
	// shard, if set, has only every so many of the numbers from shared on.
	shard  runfile.Shard
	shared int
}

type listID struct {
	first  **tool.Definition
	length int
}

func newCatalog() catalog {
	return catalog{
		byContent: map[string]int{},
		byPointer: map[*tool.Definition]int{},
		lists:     map[listID][]*tool.Definition{},
	}
}

// include adds the tools, and returns the definitions that stand for them.
func (c *catalog) include(tools []*tool.Definition) []*tool.Definition {
	if len(tools) == 0 {
		return nil
	}
	id := listID{&tools[0], len(tools)}
	if c.lists[id] == nil {
		list := make([]*tool.Definition, len(tools))
		for i, d := range tools {
			list[i] = c.add(d, "")
		}
		c.lists[id] = list
	}
	return c.lists[id]
}

func (c *catalog) add(d *tool.Definition, variant string) *tool.Definition {
	if index, known := c.byPointer[d]; known {
		return c.entries[index].Definition
	}
	content := stable.Hash(string(tool.Bare(d)))
	if _, known := c.byContent[content]; !known {
		for c.shard.Of > 1 && len(c.entries)%c.shard.Of != c.shard.Index-1 {
			c.entries = append(c.entries, entry{d, variant}) // no trial refers to this number
		}
		c.byContent[content] = len(c.entries)
		c.entries = append(c.entries, entry{d, variant})
	}
	index := c.byContent[content]
	c.byPointer[d] = index
	return c.entries[index].Definition
}

// numberApart is for a shard of a program's run, which has seen the program's tools only for the first case and for
// its own. Those that all shards know are numbered first, and each shard then takes numbers that no other does.
func (p *Plan) numberApart() {
	p.catalog.include(p.Selected[0].Tools)
	for _, suite := range p.suites {
		if p.Sweep {
			p.catalog.include(suite.Distractors())
		}
	}
	p.catalog.shared = len(p.catalog.entries)
	p.catalog.shard = p.Shard
}
