// Package suites holds suites of prompts with expected tool calls, and parses
// them. A suite is data: it names no command, address or key.
//
// Package [github.com/tooltrial/tooltrial/suites/load] reads suites from files,
// and [Build] makes one in Go.
package suites

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/attach"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/match"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites/definition"
)

// Tool is a tool's definition, as a model is shown it.
type Tool = definition.Tool

// Suite is a checked set of cases and the tools that they are offered. Treat it as read-only.
type Suite struct {
	Name string
	// File is the path it was read from, if any.
	File  string
	Tools []*Tool
	// System is the system prompt of the cases that have none of their own.
	System string
	// Require holds the floors that a run must reach.
	Require []Floor
	Cases   []*Case
	// Retrieve hides the tools behind a search. It is nil where all are offered.
	Retrieve *Retrieval
	// SideEffects names tools that change things. Reports put unwanted calls of them first.
	SideEffects []string

	// distractors gives them as they were listed, and distinct each name once.
	distractors, distinct func() []*Tool
	files                 []string
	warnings              []string
	// today is nil where the suite sets no date.
	today *time.Time
	// uninstructed keeps the MCP servers' instructions from the model.
	uninstructed bool
	// source returns the document afresh. It is nil for a leaderboard's file.
	source func() *jsonx.Value
}

// Distractors returns what a sweep adds after the suite's own tools, each name once.
func (s *Suite) Distractors() []*Tool {
	if s.distractors == nil {
		return nil
	}
	return s.distinct()
}

// Shadowed names the distractors that a sweep never offers, because a tool of the suite
// or an earlier distractor has the same name and another definition.
func (s *Suite) Shadowed() []string {
	if s.distractors == nil {
		return nil
	}
	first := map[string]*Tool{}
	for _, t := range s.AllTools() {
		first[t.Name] = cmp.Or(first[t.Name], t)
	}
	var names []string
	for _, t := range s.distractors() {
		first[t.Name] = cmp.Or(first[t.Name], t)
		if first[t.Name] != t && !tool.Same(first[t.Name], t) {
			names = append(names, t.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// AllTools returns the suite's tools, followed by those that only some cases have.
func (s *Suite) AllTools() []*Tool {
	all := slices.Clone(s.Tools)
	seen := map[*Tool]bool{}
	for _, t := range all {
		seen[t] = true
	}
	for _, c := range s.Cases {
		for _, t := range c.Needs {
			if !seen[t] {
				seen[t] = true
				all = append(all, t)
			}
		}
	}
	return all
}

// WithDistractors returns a copy of the suite that draws its distractors from these tools.
func (s *Suite) WithDistractors(tools []*Tool) *Suite {
	copied := *s
	copied.drawFrom(func() []*Tool { return tools })
	return &copied
}

func (s *Suite) drawFrom(list func() []*Tool) {
	listed := sync.OnceValue(list)
	s.distractors = listed
	s.distinct = sync.OnceValue(func() []*Tool { return distinct(listed()) })
}

// Files returns the paths of the tool files, spreadsheets, prompts, images and documents that the suite refers to.
func (s *Suite) Files() []string { return s.files }

// Floor is the lowest acceptable rate of a score, over all cases or those with a tag.
// It is the same type as [runfile.Floor], which lists its fields.
type Floor = runfile.Floor

// Matcher is an expectation about a value. A nil *Matcher accepts anything.
type Matcher struct{ slot } //nolint:unused // see slot

// slot holds the compiled expectation, which [match.Of] returns.
type slot = attach.Slot //nolint:unused // package attach reaches it through an interface

var _ attach.Holder = (*Matcher)(nil)

// String returns the expectation as JSON.
func (m *Matcher) String() string { return match.Of(m).String() }

func distinct(tools []*Tool) []*Tool {
	seen := make(map[string]bool, len(tools))
	var kept []*Tool
	for _, t := range tools {
		if !seen[t.Name] {
			seen[t.Name] = true
			kept = append(kept, t)
		}
	}
	return kept
}
