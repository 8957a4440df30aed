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

func (s *Summary) changes(base *Run, comparisons []Comparison, twins twins) []Change {
	var changes []Change
	for _, c := range comparisons {
		settings := func(r *Run, name string) string {
			model := r.model(name)
			model.Prices = nil
			model.Params = withhold.Params(model.Params)
			text, _ := jsonx.Marshal(model)
			return string(jsonx.Indent(text))
		}
		if diff := phrase.Diff(settings(base, c.Base.Model), settings(s.run, c.New.Model)); diff != "" && c.New.Variant == runfile.BaseVariant {
			changes = append(changes, Change{What: "the model or its settings changed", Diff: diff})
		}
	}
	if i := slices.IndexFunc(s.Cases, func(c *runfile.Case) bool { return twins[c] != nil && twins[c].System != c.System }); i >= 0 {
		changes = append(changes, Change{What: "the system prompt changed", Diff: phrase.Diff(twins[s.Cases[i]].System, s.Cases[i].System)})
	}
	blamed := map[string][]string{}
	for _, c := range comparisons {
		for _, broke := range c.Broke {
			for _, name := range broke.tools {
				blamed[name] = append(blamed[name], broke.Case)
			}
		}
	}
	then, now := base.definitions(), s.run.definitions()
	for _, name := range slices.Sorted(maps.Keys(now)) {
		change := Change{Tool: name, Cases: slices.Compact(slices.Sorted(slices.Values(blamed[name])))}
		switch i := slices.IndexFunc(now[name], func(d string) bool { return !slices.Contains(then[name], d) }); {
		case i >= 0 && len(then[name]) > 0:
			change.What = "the definition of " + name + " changed"
			change.Diff = phrase.Diff(string(jsonx.Indent([]byte(then[name][0]))), string(jsonx.Indent([]byte(now[name][i]))))
		// A sweep offers only a part of its pool, so a name that one side lacks proves little.
		case i >= 0 && (!s.Header.Sweep || len(change.Cases) > 0):
			change.What = "the tool " + name + " is new"
		default:
			continue
		}
		changes = append(changes, change)
	}
	for _, name := range slices.Sorted(maps.Keys(then)) {
		if now[name] == nil && !s.Header.Sweep {
			changes = append(changes, Change{What: "the tool " + name + " is no longer offered", Tool: name})
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return len(b.Cases) - len(a.Cases) })
	return changes
}
