package recall

import (
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// catalog is the tools of a case: those behind the search, and the names of those that need none.
type catalog struct {
	searched []*tool.Definition
	always   map[string]bool
}

// catalogs shares a catalog among the cases that have the same tools.
type catalogs map[catalogID]*catalog

type catalogID struct {
	suite    *suites.Suite
	first    **tool.Definition
	length   int
	excluded string
}

func (known catalogs) of(c *plan.Case, distractors bool) *catalog {
	id := catalogID{suite: c.Suite, length: len(c.Tools), excluded: strings.Join(c.Exclude, "\x00")}
	if len(c.Tools) > 0 {
		id.first = &c.Tools[0]
	}
	if known[id] == nil {
		known[id] = newCatalog(c, distractors)
	}
	return known[id]
}

func newCatalog(c *plan.Case, distractors bool) *catalog {
	tools := slices.Clone(c.Tools)
	if distractors {
		taken := map[string]bool{}
		for _, name := range slices.Concat(tool.Names(tools), c.Exclude) {
			taken[name] = true
		}
		for _, d := range c.Suite.Distractors() {
			if !taken[d.Name] {
				tools = append(tools, d)
			}
		}
	}
	always := map[string]bool{}
	if how := c.Suite.Retrieve; how != nil {
		for _, name := range how.Always {
			always[name] = true
		}
	}
	searched := slices.DeleteFunc(tools, func(d *tool.Definition) bool { return always[d.Name] })
	return &catalog{searched, always}
}

// subject is what a case asks of a search.
type subject struct {
	name    CaseName
	catalog *catalog
	// queries holds the user's messages, up to the last turn that needs a find.
	queries []string
	turns   []turn
}

// turn is a step that cannot pass without a find.
type turn struct {
	// queries counts those that have been searched with by then.
	queries int
	// choices holds the sets of tools, of which any one will do.
	choices [][]string
}

func newSubject(c *plan.Case, tools *catalog) *subject {
	s := &subject{name: CaseName{c.ID, c.Suite.Name}, catalog: tools}
	queries := []string{c.Prompt()}
	for _, step := range c.Steps {
		if step.User != "" {
			queries = append(queries, step.User)
		}
		choices := tools.choicesOf(step)
		needsNothing := func(names []string) bool { return len(names) == 0 }
		if len(choices) > 0 && !slices.ContainsFunc(choices, needsNothing) {
			s.turns = append(s.turns, turn{len(queries), choices})
			s.queries = queries
		}
	}
	return s
}

func (c *catalog) choicesOf(step *suites.Step) [][]string {
	choices := make([][]string, len(step.Expect))
	for i, calls := range step.Expect {
		for _, call := range calls {
			if !c.always[call.Tool] && !slices.Contains(choices[i], call.Tool) {
				choices[i] = append(choices[i], call.Tool)
			}
		}
	}
	return choices
}

func queriesOf(subjects []*subject) []string {
	var queries []string
	for _, s := range subjects {
		queries = append(queries, s.queries...)
	}
	return queries
}
