package plan

import (
	"fmt"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/trial/offer"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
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

// includeVariants checks the variants, and returns the replacements of each.
func (c *catalog) includeVariants(variants []Variant, all []*suites.Suite) ([]offer.Replacements, error) {
	if len(variants) == 0 {
		return nil, nil
	}
	own, known := toolNames(all)
	var replacements []offer.Replacements
	for _, variant := range variants {
		byName := offer.Replacements{}
		for _, d := range variant.Tools {
			if !known[d.Name] {
				const format = "the variant %s defines %q, which replaces no tool%s"
				return nil, fmt.Errorf(format, variant.Name, d.Name, phrase.Suggest(d.Name, own))
			}
			if err := tool.SchemaOf(d).Check(); err != nil {
				return nil, fmt.Errorf("the variant %s: the schema of %s is invalid: %w", variant.Name, d.Name, err)
			}
			if len(c.entries) > 0 {
				byName[d.Name] = c.add(d, variant.Name)
			}
		}
		replacements = append(replacements, byName)
	}
	return replacements, nil
}

// toolNames returns the names of the cases' own tools, in order, and the set of those and the distractors'.
func toolNames(all []*suites.Suite) (own []string, known map[string]bool) {
	known = map[string]bool{}
	for _, suite := range all {
		for _, c := range suite.Cases {
			for _, d := range c.Tools {
				if !known[d.Name] {
					known[d.Name] = true
					own = append(own, d.Name)
				}
			}
		}
	}
	for _, suite := range all {
		for _, d := range suite.Distractors() {
			known[d.Name] = true
		}
	}
	return own, known
}
