package plan

import (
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
		c.byContent[content] = len(c.entries)
		c.entries = append(c.entries, entry{d, variant})
	}
	index := c.byContent[content]
	c.byPointer[d] = index
	return c.entries[index].Definition
}
