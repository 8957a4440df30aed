// Package changes lists what differs between a run and the base side of its gate, in the model, the system prompt
// and the tools, and ties that to the cases that got worse.
package changes

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Kind is what a change is to.
type Kind int

// The kinds. A Request is the rest of what a program sent, and an UntestedTool is a new one that no case expects.
const (
	Model Kind = iota
	SystemPrompt
	Request
	Tool
	UntestedTool
)

// Change is something under test that differs from the base side's.
type Change struct {
	Kind Kind `json:"-"`
	// Edit is that of a tool. Of a model's settings or a system prompt, it has only Before and After.
	Edit tool.Edit `json:"-"`
	// Cases names the cases that got worse and that need the tool, or called it.
	Cases []string `json:"cases,omitempty"`
	// Touches names the base side's cases that speak of a tool or a parameter that is renamed or gone.
	Touches []string `json:"touches,omitempty"`
}

// Between lists what may explain a regression, with whatever touches the most broken cases first.
func Between(base, run *tally.Run, twins compare.Twins, comparisons []compare.Comparison) []Change {
	changes := slices.Concat(
		modelChanges(base, run, comparisons),
		promptChanges(run, twins),
		requestChanges(run, twins),
		toolChanges(base, run, comparisons),
	)
	slices.SortStableFunc(changes, func(x, y Change) int { return len(y.Cases) - len(x.Cases) })
	return changes
}

func modelChanges(base, run *tally.Run, comparisons []compare.Comparison) []Change {
	var changes []Change
	noted := map[string]bool{}
	for _, c := range comparisons {
		edit := tool.Edit{Before: base.SettingsOf(c.Base.Model), After: run.SettingsOf(c.New.Model)}
		if edit.Before != edit.After && !noted[c.New.Model] {
			noted[c.New.Model] = true
			changes = append(changes, Change{Kind: Model, Edit: edit})
		}
	}
	return changes
}

// promptChanges shows only the first changed system prompt, as the cases mostly share one.
func promptChanges(run *tally.Run, twins compare.Twins) []Change {
	for _, c := range run.Cases {
		if twin := twins[c]; twin != nil && twin.System != c.System {
			return []Change{{Kind: SystemPrompt, Edit: tool.Edit{Before: twin.System, After: c.System}}}
		}
	}
	return nil
}

// requestChanges shows the first case for which a program sent other messages, settings or headers.
func requestChanges(run *tally.Run, twins compare.Twins) []Change {
	shown := func(sent runfile.Sent) string {
		sent.Dates = nil
		text, _ := jsonx.Marshal(sent) // it was read from JSON
		return string(jsonx.Indent(text))
	}
	for _, c := range run.Cases {
		if twin := twins[c]; twin != nil && twin.Sent != nil && c.Sent != nil && !twin.Sent.Same(c.Sent) {
			return []Change{{Kind: Request, Edit: tool.Edit{Before: shown(*twin.Sent), After: shown(*c.Sent)}}}
		}
	}
	return nil
}

func toolChanges(base, run *tally.Run, comparisons []compare.Comparison) []Change {
	// A sweep offers only a part of its pool, so a name that an earlier one lacks proves little.
	offersAll := !run.Header.Sweep || base == run.AtRevision
	broken := brokenByTool(comparisons)
	var changes []Change
	for _, change := range Edits(base, run.Tools()) {
		edit := change.Edit
		change.Cases = broken[cmp.Or(edit.Name, edit.OldName)]
		switch isNew := edit.OldName == ""; {
		case isNew && !offersAll && len(change.Cases) == 0, edit.Name == "" && !offersAll:
			continue
		case isNew && isUntested(run, edit.Name):
			change.Kind = UntestedTool
		}
		changes = append(changes, change)
	}
	return changes
}

// Edits returns each edit that leads from a run's tools to today's, with the cases that it touches.
func Edits(base *tally.Run, today []*runfile.Tool) []Change {
	var changes []Change
	for _, edit := range tool.Edits(definitions(base.Tools()), definitions(today)) {
		change := Change{Kind: Tool, Edit: edit}
		for _, c := range base.Cases {
			if speaksOf(base, c, edit) {
				change.Touches = append(change.Touches, c.ID)
			}
		}
		changes = append(changes, change)
	}
	return changes
}

func definitions(tools []*runfile.Tool) map[string][]string {
	byName := map[string][]string{}
	for _, t := range tools {
		byName[t.Name] = append(byName[t.Name], string(t.Definition))
	}
	return byName
}

// speaksOf reports whether a case needs what an edit renames or removes.
func speaksOf(r *tally.Run, c *runfile.Case, edit tool.Edit) bool {
	if !slices.Contains(r.ToolsOf(c), edit.OldName) {
		return false
	}
	wantsOldParameter := func(step runfile.Step) bool {
		isWanted := func(p tool.Renaming) bool { return strings.Contains(step.Want, strconv.Quote(p.From)+":") }
		return slices.ContainsFunc(edit.Parameters, isWanted)
	}
	return edit.Name != edit.OldName || slices.ContainsFunc(c.Steps, wantsOldParameter)
}

// brokenByTool gives, for each tool, the broken cases that need it or called it. Lost cases stand in for those only
// where a comparison is worse as a whole.
func brokenByTool(comparisons []compare.Comparison) map[string][]string {
	broken := map[string][]string{}
	for _, c := range comparisons {
		worse := compare.Certain(c.Broke)
		if c.Outcome == compare.Worse && (c.Decision == "" || len(worse) == 0) {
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

// isUntested is false for a variant's own tool, as the cases do not list what a design makes them need.
func isUntested(run *tally.Run, name string) bool {
	for _, t := range run.Tools() {
		if t.Name != name {
			continue
		}
		needsIt := func(c *runfile.Case) bool { return slices.Contains(c.Needs, t.Index) }
		if t.Variant != "" || slices.ContainsFunc(run.Cases, needsIt) {
			return false
		}
	}
	return true
}
