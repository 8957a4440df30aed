package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

// Change is something under test that differs from the base side's.
type Change struct {
	What string `json:"what"`
	Tool string `json:"tool,omitempty"`
	Diff string `json:"diff,omitempty"`
	// Cases names the cases that got worse and that need the tool, or called it.
	Cases []string `json:"cases,omitempty"`
	// Touches names the base side's cases that speak of a tool or a parameter that is renamed or gone.
	Touches []string `json:"touches,omitempty"`
}

// explain lists what may explain a regression, with whatever touches the most broken cases first.
func (b *Baseline) explain(s *Summary, base *Run) {
	b.Changes = slices.Concat(
		s.modelChanges(base, b.Comparisons),
		s.promptChanges(b.twins),
		b.toolChanges(s, base),
	)
	slices.SortStableFunc(b.Changes, func(x, y Change) int { return len(y.Cases) - len(x.Cases) })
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

// brokenByTool gives, for each tool, the broken cases that need it or called it. Lost cases stand in for those only
// where a comparison is worse as a whole.
func brokenByTool(comparisons []Comparison) map[string][]string {
	broken := map[string][]string{}
	for _, c := range comparisons {
		worse := Certain(c.Broke)
		if c.Outcome == Worse && (c.Decision == "" || len(worse) == 0) {
			worse = c.Broke
		}
		for _, change := range worse {
			for _, name := range change.Tools {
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

func (b *Baseline) toolChanges(s *Summary, base *Run) []Change {
	// A sweep offers only a part of its pool, so a name that an earlier one lacks proves little.
	offersAll := !s.Header.Sweep || b.Ref != ""
	broken := brokenByTool(b.Comparisons)
	var changes []Change
	for _, edit := range tool.Edits(base.definitions(), s.run.definitions()) {
		change := Change{What: edit.String(), Tool: cmp.Or(edit.Name, edit.OldName), Touches: base.touchedBy(edit)}
		change.Cases = broken[change.Tool]
		switch isNew := edit.OldName == ""; {
		case isNew && !offersAll && len(change.Cases) == 0, edit.Name == "" && !offersAll:
			continue
		case isNew && s.isUntested(edit.Name):
			change.What = "the tool " + edit.Name + ", which no case expects, is new"
			b.Untested = append(b.Untested, edit.Name)
		case !isNew && edit.Name != "":
			change.Diff = phrase.Diff(indented(edit.Before), indented(edit.After))
		}
		changes = append(changes, change)
	}
	return changes
}

// touchedBy names the cases that speak of what an edit renames or removes.
func (r *Run) touchedBy(edit tool.Edit) []string {
	var ids []string
	for _, c := range r.orderedCases() {
		if r.speaksOf(c, edit) {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

func (r *Run) speaksOf(c *runfile.Case, edit tool.Edit) bool {
	if !slices.Contains(r.toolsOf(c), edit.OldName) {
		return false
	}
	wantsOldParameter := func(step runfile.Step) bool {
		isWanted := func(p tool.Renaming) bool { return strings.Contains(step.Want, strconv.Quote(p.From)+":") }
		return slices.ContainsFunc(edit.Parameters, isWanted)
	}
	return edit.Name != edit.OldName || slices.ContainsFunc(c.Steps, wantsOldParameter)
}

// Misfits words, for a run's suites that no longer load, each rename and removal among today's tools,
// with the cases that it touches and the edit that they need.
func (r *Run) Misfits(today []*runfile.Tool) []string {
	now := &Run{tools: today}
	var texts []string
	for _, edit := range tool.Edits(r.definitions(), now.definitions()) {
		if cases := r.touchedBy(edit); len(cases) > 0 {
			texts = append(texts, fmt.Sprintf("%s. In %s (%s), %s",
				edit, phrase.Count(len(cases), "case"), phrase.Some(cases, 20), edit.Advice()))
		}
	}
	return texts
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
