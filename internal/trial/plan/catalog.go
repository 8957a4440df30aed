package plan

import (
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// entry is a distinct definition, with its number in the run file.
type entry struct {
	*tool.Definition
	index    int
	nameHash uint64
	variant  string
}

// catalog numbers a plan's definitions. It does not change once the plan is made.
type catalog struct {
	entries   []*entry
	byContent map[string]*entry
	byPointer map[*tool.Definition]*entry
	// lists holds the entries of each list of tools, which most cases share.
	lists    map[listID][]*entry
	variants []map[string]*entry
}

type listID struct {
	first  **tool.Definition
	length int
}

func (c *catalog) include(tools []*tool.Definition) []*entry {
	if len(tools) == 0 {
		return nil
	}
	if c.lists == nil {
		c.byContent, c.byPointer, c.lists = map[string]*entry{}, map[*tool.Definition]*entry{}, map[listID][]*entry{}
	}
	id := listID{&tools[0], len(tools)}
	if c.lists[id] == nil {
		entries := make([]*entry, len(tools))
		for i, d := range tools {
			entries[i] = c.entry(d, "")
		}
		c.lists[id] = entries
	}
	return c.lists[id]
}

func (c *catalog) entry(d *tool.Definition, variant string) *entry {
	if known := c.byPointer[d]; known != nil {
		return known
	}
	content := stable.Hash(string(tool.Bare(d)))
	if c.byContent[content] == nil {
		c.byContent[content] = &entry{d, len(c.entries), xxhash.Sum64String(d.Name), variant}
		c.entries = append(c.entries, c.byContent[content])
	}
	c.byPointer[d] = c.byContent[content]
	return c.byPointer[d]
}

func (c *catalog) includeVariants(variants []Variant, all []*suites.Suite) error {
	if len(variants) == 0 {
		return nil
	}
	known := map[string]bool{}
	var names []string
	for _, suite := range all {
		for _, each := range suite.Cases {
			for _, d := range each.Tools {
				if !known[d.Name] {
					known[d.Name], names = true, append(names, d.Name)
				}
			}
		}
	}
	for _, e := range c.entries {
		known[e.Name] = true
	}
	for _, variant := range variants {
		byName := map[string]*entry{}
		for _, d := range variant.Tools {
			if !known[d.Name] && !slices.ContainsFunc(all, func(s *suites.Suite) bool { return tool.Find(s.Distractors(), d.Name) != nil }) {
				return fmt.Errorf("the variant %s defines %q, which replaces no tool%s", variant.Name, d.Name, phrase.Suggest(d.Name, names))
			}
			if err := tool.SchemaOf(d).Check(); err != nil {
				return fmt.Errorf("the variant %s: the schema of %s is invalid: %w", variant.Name, d.Name, err)
			}
			if len(c.entries) > 0 {
				byName[d.Name] = c.entry(d, variant.Name)
			}
		}
		c.variants = append(c.variants, byName)
	}
	return nil
}

// resolve returns the definitions that a variant offers for these entries. Variant 0 is the base.
func (c *catalog) resolve(entries []*entry, variant int) ([]*tool.Definition, []int) {
	tools, indexes := make([]*tool.Definition, len(entries)), make([]int, len(entries))
	for i, e := range entries {
		if variant > 0 && c.variants[variant-1][e.Name] != nil {
			e = c.variants[variant-1][e.Name]
		}
		tools[i], indexes[i] = e.Definition, e.index
	}
	return tools, indexes
}
