package wording

import (
	"cmp"

	"github.com/tooltrial/tooltrial/internal/results/changes"
	"github.com/tooltrial/tooltrial/internal/results/gate"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Baseline is a comparison with the base side of a gate, in words.
type Baseline struct {
	// Ref and Commit are those of a revision.
	Ref         string       `json:"ref,omitempty"`
	Commit      string       `json:"commit,omitempty"`
	Regression  bool         `json:"regression"`
	Comparisons []Comparison `json:"comparisons"`
	gate.Coverage
	// Failures words what fails the gate without the test.
	Failures []string `json:"failures"`
	Changes  []Change `json:"changes"`
	// Reasons is what failed, or else what held.
	Reasons []string `json:"-"`
}

// Baseline returns nil where no base side was compared.
func (j *Judged) Baseline() *Baseline {
	found := j.Gate.Baseline
	if found == nil {
		return nil
	}
	b := &Baseline{Ref: found.Ref, Commit: found.Commit, Regression: found.Regression, Coverage: found.Coverage}
	b.Comparisons = OfComparisons(j.Tallies.Header, found.Comparisons)
	b.Failures = j.reasons(found.Failures)
	for _, change := range found.Changes {
		b.Changes = append(b.Changes, ofChange(change))
	}
	failed, held := found.Reasons()
	b.Reasons = j.reasons(held)
	if b.Regression {
		b.Reasons = j.reasons(failed)
	}
	return b
}

// Name is what a sentence calls the base side.
func (b *Baseline) Name() string { return baseName(b.Ref) }

func baseName(ref string) string { return cmp.Or(ref, "the baseline") }

// Title names the two sides of one of its comparisons.
func (b *Baseline) Title(c Comparison) string {
	title := c.New.String() + " against " + b.Name()
	if c.Base != c.New {
		title += "'s " + c.Base.String()
	}
	return title
}

// DifferingCases has a line for each way in which cases differ, naming the first few.
func (b *Baseline) DifferingCases(limit int) (title string, lines []string) {
	list := func(label string, cases []string) {
		if len(cases) > 0 {
			lines = append(lines, label+": "+phrase.Some(cases, limit))
		}
	}
	list("Added", b.Added)
	list("Edited", b.Edited)
	list("Renamed", b.Renamed)
	list("Only in "+b.Name(), b.Removed)
	list("Accepted", b.Accepted)
	return "Cases that differ from " + b.Name() + "'s", lines
}

// Change is something under test that differs from the base side's, in words.
type Change struct {
	What string `json:"what"`
	Tool string `json:"tool,omitempty"`
	Diff string `json:"diff,omitempty"`
	changes.Change
}

func ofChange(found changes.Change) Change {
	edit := found.Edit
	c := Change{Tool: cmp.Or(edit.Name, edit.OldName), Change: found}
	switch found.Kind {
	case changes.Model:
		c.What = "the model or its settings changed"
		c.Diff = phrase.Diff(edit.Before, edit.After)
	case changes.SystemPrompt:
		c.What = "the system prompt changed"
		c.Diff = phrase.Diff(edit.Before, edit.After)
	case changes.Request:
		c.What = "the program's messages or settings changed"
		c.Diff = phrase.Diff(edit.Before, edit.After)
	case changes.UntestedTool:
		c.What = "the tool " + edit.Name + ", which no case expects, is new"
	case changes.Tool:
		c.What = edit.String()
		if edit.OldName != "" && edit.Name != "" {
			c.Diff = phrase.Diff(indented(edit.Before), indented(edit.After))
		}
	}
	return c
}

func indented(definition string) string { return string(jsonx.Indent([]byte(definition))) }
