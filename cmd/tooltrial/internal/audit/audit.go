// Package audit ranks what lint, a run, a sweep and explain have found as one list of edits, and lays that out.
// It asks nothing itself.
package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/lint"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// What a finding rests on: something that a model or a client was seen to do, or the definitions alone.
const (
	measured = "measured"
	guessed  = "guessed"
)

// Finding is one edit, and the reason for it.
type Finding struct {
	// Tool is empty for an edit of the whole list.
	Tool     string `json:"tool"`
	Problem  string `json:"problem"`
	Evidence string `json:"evidence"`
	Edit     string `json:"edit"`
	Basis    string `json:"basis"`
	// Mock is set where it was measured on the mock, and so says nothing about a real model.
	Mock bool `json:"mock,omitzero"`
	// Kind is a rule of lint, or a kind of fault.
	Kind string `json:"kind"`
	// Error is set for what an API would refuse.
	Error  bool    `json:"error,omitzero"`
	Places []Place `json:"places"`
	// Cases names those that showed it.
	Cases []string `json:"cases,omitempty"`

	weight int
}

// Place is a part of a definition.
type Place struct {
	Tool string `json:"tool,omitempty"`
	Path string `json:"path,omitempty"`
	File string `json:"file,omitempty"`
	Line int32  `json:"line,omitzero"`
}

func (p Place) String() string {
	if p.Line > 0 {
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	if parameter, found := strings.CutPrefix(p.Path, "/parameters/properties/"); found {
		return "its parameter " + strings.ReplaceAll(parameter, "/properties/", ".")
	}
	if p.Path != "" {
		return "its " + p.Path[1:]
	}
	return p.File
}

// Score is how a run of the cases went.
type Score struct {
	Passes int `json:"passes"`
	Trials int `json:"trials"`
}

// Result is an audit.
type Result struct {
	// Findings holds the weightiest first, and More counts those that were left out of it.
	Findings []Finding `json:"findings"`
	More     int       `json:"more"`
	Tools    int       `json:"tools"`
	Tokens   int       `json:"tokens"`
	// Model is empty where none was asked. Mock is set where it was no real one.
	Model string `json:"model,omitempty"`
	Mock  bool   `json:"mock,omitzero"`
	// Score is that of a whole run, and Before that of the last audit, if it had the same cases and model.
	Score  *Score `json:"score,omitzero"`
	Before *Score `json:"before,omitzero"`
	// Notes says what was not judged, and what limits the rest.
	Notes []string `json:"notes"`
	// Incomplete is why some of the work was not done, or "".
	Incomplete string   `json:"incomplete,omitempty"`
	Files      []string `json:"files"`
	// Gate is the command that holds a later change to this audit.
	Gate string `json:"gate"`

	// BadInput is set where it is incomplete for a mistake in the definitions or the suite.
	BadInput bool `json:"-"`
	// Deprecated names the tools that say so of themselves.
	Deprecated []string `json:"-"`
}

// The weights of findings. A measured one gains by each case that shows it. One case alone may be a bad draft, so it
// weighs less than the surest guesses.
const (
	refusedWeight  = 1000
	measuredWeight = 50
	caseWeight     = 25
	// confirmedWeight is added where a second source agrees: explain, or the tool's own word that it is deprecated.
	confirmedWeight = 40
	// From ownEntryWeight, a rule has an entry for each tool, and below it one for all.
	ownEntryWeight = 60
	usualWeight    = 30
)

// ruleWeights holds the rules of lint that weigh more or less than usual. One of 0 is left out.
var ruleWeights = map[string]int{
	"gives-orders": 500, "annotation": 400, "client-hidden": 300,
	"unknown-tool": 90, "unknown-parameter": 85, "deprecated": 80, "tool-description": 70, "look-alike": 60,
	"enum-in-prose": 55, "enum-in-tool-description": 55, "client-description": 50, "client-dropped": 45,
	"parameter-description": 40, "naming-style": 15, "destructive": 10, "known-parameter": 5, "strict-unused": 0,
}

// New starts an audit with what lint found.
func New(linted *lint.Result) *Result {
	r := &Result{Findings: []Finding{}, Notes: []string{}, Files: []string{}, Tools: len(linted.Tools)}
	for _, size := range linted.Tools {
		r.Tokens += size.Tokens
	}
	entries := map[[3]string]int{}
	for _, f := range linted.Findings {
		weight := weightOf(f)
		if weight == 0 {
			continue
		}
		if f.Rule == "deprecated" {
			r.Deprecated = append(r.Deprecated, f.Tool)
		}
		key := [3]string{f.Rule, f.Client}
		if weight >= ownEntryWeight && weight != refusedWeight {
			key[2] = f.Tool
		}
		if _, known := entries[key]; !known {
			entries[key] = len(r.Findings)
			r.Findings = append(r.Findings, fromLint(f, weight))
		}
		entry := &r.Findings[entries[key]]
		entry.Places = append(entry.Places, Place{Tool: f.Tool, Path: f.Path, File: f.File, Line: f.Line})
	}
	r.rank()
	return r
}

func weightOf(f lint.Finding) int {
	if f.Severity == lint.Error {
		return refusedWeight
	}
	if weight, listed := ruleWeights[f.Rule]; listed {
		return weight
	}
	return usualWeight
}

func fromLint(f lint.Finding, weight int) Finding {
	entry := Finding{
		Tool: f.Tool, Problem: lint.Rules[f.Rule].Summary, Evidence: f.Message, Edit: f.Fix,
		Basis: guessed, Kind: f.Rule, Error: f.Severity == lint.Error, weight: weight,
	}
	if f.Client != "" {
		entry.Basis = measured
	}
	return entry
}

func (r *Result) rank() {
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(b.weight-a.weight, len(b.Places)-len(a.Places))
	})
}

// Note adds to what a reader must know.
func (r *Result) Note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// HasErrors reports whether an API would refuse a definition.
func (r *Result) HasErrors() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Error })
}

// Shortened returns the audit with as many findings as fit one screen.
func (r *Result) Shortened() *Result {
	const most = 10
	short := *r
	short.Findings = r.Findings[:min(len(r.Findings), most)]
	short.More = len(r.Findings) - len(short.Findings)
	return &short
}

// Summary says what was audited, and how the model did.
func (r *Result) Summary() string {
	text := fmt.Sprintf("%s, about %d tokens in every request.", phrase.Count(r.Tools, "tool"), r.Tokens)
	if r.Score == nil {
		return text
	}
	who := r.Model
	if r.Mock {
		who += " (the mock, which is no language model)"
	}
	text += fmt.Sprintf(" %s passed %d of %s", who, r.Score.Passes, phrase.Count(r.Score.Trials, "trial"))
	if r.Before != nil {
		text += fmt.Sprintf(", and %d in the last audit", r.Before.Passes)
	}
	return text + "."
}
