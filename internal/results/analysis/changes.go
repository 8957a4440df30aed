package analysis

import (
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

// Change is something under test that differs from the baseline's.
type Change struct {
	What string `json:"what"`
	Tool string `json:"tool,omitempty"`
	Diff string `json:"diff,omitempty"`
	// Cases names the cases that got worse and that need the tool, or called it.
	Cases []string `json:"cases,omitempty"`
}

// changes lists what may explain a regression, with whatever touches the most broken cases first.
func (s *Summary) changes(base *Run, comparisons []Comparison, twins twins) []Change {
	changes := slices.Concat(
		s.modelChanges(base, comparisons),
		s.promptChanges(twins),
		s.toolChanges(base, brokenByTool(comparisons)),
	)
	slices.SortStableFunc(changes, func(a, b Change) int { return len(b.Cases) - len(a.Cases) })
	return changes
}

func (s *Summary) modelChanges(base *Run, comparisons []Comparison) []Change {
	var changes []Change
	noted := map[string]bool{}
	for _, c := range comparisons {
		diff := phrase.Diff(base.settingsOf(c.Base.Model), s.run.settingsOf(c.New.Model))
		if diff != "" && !noted[c.New.Model] {
			noted[c.New.Model] = true
			changes = append(changes, Change{What: "the model or its settings changed", Diff: diff})
		}
	}
	return changes
}

// settingsOf writes what bears on a model's answers, with no secret in it.
func (r *Run) settingsOf(name string) string {
	model := r.model(name)
	model.Prices = nil
	model.Params = withhold.Params(model.Params)
	text, _ := jsonx.Marshal(model)
	return string(jsonx.Indent(text))
}

// promptChanges shows only the first changed system prompt, as the cases mostly share one.
func (s *Summary) promptChanges(twins twins) []Change {
	for _, c := range s.Cases {
		if twin := twins[c]; twin != nil && twin.System != c.System {
			return []Change{{What: "the system prompt changed", Diff: phrase.Diff(twin.System, c.System)}}
		}
	}
	return nil
}

// brokenByTool gives, for each tool, the broken cases that need it or called it.
func brokenByTool(comparisons []Comparison) map[string][]string {
	broken := map[string][]string{}
	for _, c := range comparisons {
		for _, change := range c.Broke {
			for _, name := range change.tools {
				broken[name] = append(broken[name], change.Case)
			}
		}
	}
	for name, cases := range broken {
		slices.Sort(cases)
		broken[name] = slices.Compact(cases)
	}
	return broken
}

func (s *Summary) toolChanges(base *Run, broken map[string][]string) []Change {
	// A sweep offers only a part of its pool, so a name that one side lacks proves little.
	offersAll := !s.Header.Sweep
	then := base.definitions()
	now := s.run.definitions()
	var changes []Change
	for _, name := range slices.Sorted(maps.Keys(now)) {
		isNew := func(definition string) bool { return !slices.Contains(then[name], definition) }
		i := slices.IndexFunc(now[name], isNew)
		if i < 0 {
			continue
		}
		change := Change{Tool: name, Cases: broken[name]}
		if len(then[name]) > 0 {
			change.What = "the definition of " + name + " changed"
			change.Diff = phrase.Diff(indented(then[name][0]), indented(now[name][i]))
			changes = append(changes, change)
		} else if offersAll || len(change.Cases) > 0 {
			change.What = "the tool " + name + " is new"
			if s.isUntested(name) {
				change.What = "the tool " + name + ", which no case expects, is new"
			}
			changes = append(changes, change)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(then)) {
		if now[name] == nil && offersAll {
			what := "the tool " + name + " is no longer offered"
			changes = append(changes, Change{What: what, Tool: name, Cases: broken[name]})
		}
	}
	return changes
}

// isUntested is false for a variant's own tool, as the cases do not list what a design makes them need.
func (s *Summary) isUntested(name string) bool {
	for _, t := range s.run.tools {
		if t == nil || t.Name != name {
			continue
		}
		needsIt := func(c *runfile.Case) bool { return slices.Contains(c.Needs, t.Index) }
		if t.Variant != "" || slices.ContainsFunc(s.Cases, needsIt) {
			return false
		}
	}
	return true
}

func indented(definition string) string { return string(jsonx.Indent([]byte(definition))) }

// definitions returns the distinct definitions that a run offered under each name.
func (r *Run) definitions() map[string][]string {
	byName := map[string][]string{}
	for _, t := range r.tools {
		if t != nil {
			byName[t.Name] = append(byName[t.Name], string(t.Definition))
		}
	}
	return byName
}
