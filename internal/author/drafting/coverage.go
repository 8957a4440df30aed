package drafting

import (
	"slices"
	"strconv"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/match"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// subject is a tool to draft for, and how far the cases cover it.
type subject struct {
	*tool.Definition
	place int
	// lot breaks ties, so that a few cases are spread over all files and servers, and not over the first.
	lot string
	// cases counts those that expect a call of it, and noCalls those drafted near it that expect none.
	cases, noCalls int
	// unanswered counts the cases with calls whose requests got no answer.
	unanswered int
	prompts    []string
	gaps       []gap
	// wished and orders count what has been asked for. fruitless counts the rounds in a row that gave no case.
	wished, orders, fruitless int
	lastRound                 int
}

// gap is a parameter that no case expects, or one value of its enum.
type gap struct {
	parameter string
	// value is nil where any will do.
	value    *jsonx.Value
	required bool
}

func (g gap) String() string {
	if g.value == nil {
		return g.parameter
	}
	return g.parameter + "=" + g.value.Plain()
}

func gapsOf(d *tool.Definition) []gap {
	var gaps []gap
	root := tool.SchemaOf(d).Node
	for _, name := range root.Names() {
		node, _ := root.Property(name)
		choices := slices.Concat(node.Choices(), node.Item(0).Choices())
		choices = slices.DeleteFunc(choices, func(choice *jsonx.Value) bool { return !choice.Given() })
		if len(choices) == 0 {
			gaps = append(gaps, gap{parameter: name, required: slices.Contains(root.Required(), name)})
		}
		for _, choice := range choices {
			gaps = append(gaps, gap{parameter: name, value: choice})
		}
	}
	return gaps
}

// readSubjects notes what the suite's own cases cover and say.
func (w *work) readSubjects() {
	byName := map[string]*subject{}
	for place, d := range w.Subjects {
		if !tool.IsFunction(d) {
			continue
		}
		if reason := w.obstacle(d); reason != "" {
			w.Summary.Skipped = append(w.Summary.Skipped, d.Name+" ("+reason+")")
			continue
		}
		byName[d.Name] = &subject{Definition: d, place: place, lot: stable.Hash(d.Name), gaps: gapsOf(d), lastRound: -1}
		w.subjects = append(w.subjects, byName[d.Name])
	}
	for _, c := range w.Old {
		calls := expectedCalls(c)
		w.seen.Add(c.Prompt(), labelOf(calls))
		if c.ExpectsNoCall() {
			w.oldNoCalls++
		}
		if words.HasTag(c.Tags, runfile.PlaceholderTag) {
			continue
		}
		for _, name := range toolsOf(calls) {
			if s := byName[name]; s != nil {
				s.cover(c)
			}
		}
	}
	for _, s := range w.subjects {
		if s.cases == 0 {
			w.untouched++
		}
	}
}

// obstacle says why no case could expect a call of a tool, if that is so.
func (w *work) obstacle(d *tool.Definition) string {
	namesIt := func(name *jsonx.Value) bool { return name.Str() == d.Name }
	if slices.ContainsFunc(document.OneOrMany(w.Shared.Get("forbid")), namesIt) {
		return "the suite forbids it"
	}
	if tool.SchemaOf(d).Check() != nil {
		return "its schema is invalid"
	}
	return ""
}

// cover counts a case that expects a call of the subject, and closes the gaps that it checks.
func (s *subject) cover(c *suites.Case) {
	s.cases++
	s.prompts = append(s.prompts, c.Prompt())
	for _, call := range expectedCalls(c) {
		if call.Tool != s.Name || call.Arguments == nil {
			continue
		}
		arguments := match.Of(call.Arguments).Source()
		if exact := arguments.Get("$exact"); exact != nil {
			arguments = exact
		}
		s.gaps = slices.DeleteFunc(s.gaps, func(g gap) bool { return g.isClosedBy(arguments.Get(g.parameter)) })
	}
}

func (g gap) isClosedBy(expected *jsonx.Value) bool {
	switch {
	case expected == nil || expected.Get("$absent").True() || expected.Get("$not") != nil:
		return false
	case g.value == nil || jsonx.Equal(expected, g.value):
		return true
	}
	inMember := func(m jsonx.Member) bool { return g.isClosedBy(m.Value) }
	return slices.ContainsFunc(expected.Items, g.isClosedBy) || slices.ContainsFunc(expected.Members, inMember)
}

func expectedCalls(c *suites.Case) []suites.Expected {
	var calls []suites.Expected
	for _, step := range c.Steps {
		calls = append(calls, slices.Concat(step.Expect...)...)
	}
	return calls
}

// toolsOf names the tools of some calls, each once.
func toolsOf(calls []suites.Expected) []string {
	var names []string
	for _, call := range calls {
		names = append(names, call.Tool)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// labelOf is the same for cases that expect as many calls of the same tools.
func labelOf(calls []suites.Expected) string {
	return stable.Hash(append(toolsOf(calls), strconv.Itoa(len(calls)))...)
}

// Uncovered returns the functions among the tools that no case expects a call of.
func Uncovered(tools []*tool.Definition, cases []*suites.Case) []*tool.Definition {
	expected := map[string]bool{}
	for _, c := range cases {
		for _, call := range expectedCalls(c) {
			expected[call.Tool] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(tools), func(d *tool.Definition) bool {
		return expected[d.Name] || !tool.IsFunction(d)
	})
}
