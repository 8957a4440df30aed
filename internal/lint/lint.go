// Package lint finds, with no model, what an API would refuse in definitions and what makes models err.
//
// It may assume that its input has loaded, but not that a schema in it is valid. An error rests on a rule in
// wire/rules or on JSON Schema itself. A warning is a disputed rule or a guess from words, so each can be turned off.
//
// Every rule is a row of the table in rules.go.
package lint

import (
	"cmp"
	"slices"

	"github.com/tooltrial/tooltrial/internal/text/tokens"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire/rules"
)

// linter holds what the rules look at, and what they have found.
type linter struct {
	Result
	*Input
	targets    map[string]rules.Target
	exemptions []exemption
	// tools holds each distinct definition once.
	tools     []*tool.Definition
	tokens    map[*tool.Definition]int
	objects   map[*tool.Definition][][]parameter
	twice     []*tool.Definition
	clashes   []clash
	sequences []*sequences
}

// Check lints definitions, and whatever suites and runs came with them.
func Check(in *Input, options Options) (*Result, error) {
	l := &linter{
		Input:   in,
		targets: map[string]rules.Target{},
		tokens:  map[*tool.Definition]int{},
		objects: map[*tool.Definition][][]parameter{},
	}
	if err := l.configure(options); err != nil {
		return nil, err
	}
	l.collect(in.Sets)
	for _, d := range l.tools {
		if err := checkExemptions(d); err != nil {
			return nil, err
		}
		l.refusals(d)
	}
	l.responseSchemas(in.Suites)
	for _, sight := range in.Sights {
		l.throughClient(sight)
	}
	for _, path := range in.Runs {
		read, err := readSequences(path)
		if err != nil {
			return nil, err
		}
		l.sequences = append(l.sequences, read)
	}
	for name, rule := range Rules {
		if rule.find != nil {
			rule.find(&check{linter: l, rule: name, severity: rule.Severity})
		}
	}
	slices.SortStableFunc(l.Findings, byPlace)
	l.Findings = slices.Compact(l.Findings)
	return &l.Result, nil
}

func byPlace(a, b Finding) int {
	return cmp.Or(
		cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column),
		cmp.Compare(a.Tool, b.Tool), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Path, b.Path),
		cmp.Compare(a.Message, b.Message),
	)
}

// collect gathers the distinct functions, and notes names that are defined twice.
func (l *linter) collect(sets []Set) {
	anywhere := map[string]*tool.Definition{}
	for _, set := range sets {
		here := map[string]bool{}
		for _, d := range slices.Concat(set.Tools, set.Others) {
			if !tool.IsFunction(d) {
				continue
			}
			first := anywhere[d.Name]
			isNew := first == nil || !tool.Same(first, d)
			if here[d.Name] && slices.Contains(set.Tools, d) {
				l.twice = append(l.twice, d)
			} else if first != nil && !here[d.Name] && isNew {
				l.clashes = append(l.clashes, clash{first: first, later: d})
			}
			here[d.Name] = true
			if !isNew {
				l.tokens[d] = l.tokens[first]
				continue
			}
			anywhere[d.Name] = cmp.Or(first, d)
			l.tokens[d] = tokens.Count(string(tool.Bare(d)))
			l.tools = append(l.tools, d)
			l.Tools = append(l.Tools, Size{d.Name, l.tokens[d]})
		}
	}
}
