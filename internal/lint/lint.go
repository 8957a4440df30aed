// Package lint finds, with no model, what an API would refuse in definitions and what makes models err.
//
// It may assume that its input has loaded, but not that a schema in it is valid. An error rests on a rule in apirules
// or on JSON Schema itself. A warning is a disputed rule or a guess from words, so each can be turned off.
package lint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/tokens"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire/rules"
)

// Options choose the rules.
type Options struct {
	// Targets names the providers whose rules add to OpenAI's.
	Targets []string
	// Disabled holds RULE, or RULE:GLOB to turn a rule off for some tools.
	Disabled []string
}

type exemption struct {
	rule  string
	tools *glob.Pattern
}

type linter struct {
	Result
	targets    map[string]rules.Target
	exemptions []exemption
	tokens     map[*tool.Definition]int
	// tools holds each distinct definition once.
	tools []*tool.Definition
}

// Check lints definitions, and whatever suites and runs came with them.
func Check(in *Input, options Options) (*Result, error) {
	l := &linter{targets: map[string]rules.Target{}, tokens: map[*tool.Definition]int{}}
	if err := l.configure(options); err != nil {
		return nil, err
	}
	l.collect(in.Sets)
	for _, d := range l.tools {
		if err := checkExemptions(d); err != nil {
			return nil, err
		}
		l.refusals(d)
		l.wording(d)
		l.risks(d)
	}
	for _, set := range in.Sets {
		l.together(set)
	}
	l.lookAlikes()
	l.responseSchemas(in.Suites)
	l.coverage(in.Suites)
	for _, run := range in.Runs {
		if err := l.sequences(run); err != nil {
			return nil, err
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

func (l *linter) configure(options Options) error {
	for _, name := range options.Targets {
		target, known := rules.Targets[strings.ToLower(name)]
		if !known {
			names := slices.Sorted(maps.Keys(rules.Targets))
			return fmt.Errorf("unknown target %q; there are %s", name, strings.Join(names, ", "))
		}
		l.targets[strings.ToLower(name)] = target
	}
	for _, text := range options.Disabled {
		rule, tools, _ := strings.Cut(text, ":")
		pattern, err := glob.Compile(cmp.Or(tools, "*"))
		if err := cmp.Or(checkRule(rule), err); err != nil {
			return fmt.Errorf("--disable: %w", err)
		}
		l.exemptions = append(l.exemptions, exemption{rule, pattern})
	}
	return nil
}

func checkRule(name string) error {
	if _, known := Rules[name]; !known {
		return fmt.Errorf("no rule is named %q%s", name, phrase.Suggest(name, slices.Sorted(maps.Keys(Rules))))
	}
	return nil
}

func switchedOff(d *tool.Definition) []*jsonx.Value {
	return document.OneOrMany(tool.OriginOf(d).Source.Get("x-lint-off"))
}

func checkExemptions(d *tool.Definition) error {
	for _, rule := range switchedOff(d) {
		if err := checkRule(rule.Str()); err != nil {
			return document.Problem{File: tool.OriginOf(d).File, Position: rule.Position, Message: err.Error()}
		}
	}
	return nil
}

// collect gathers the distinct functions, and reports names that are defined twice.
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
				l.add(d, "duplicate-name", "/name", "rename one, or remove it", "the name is defined twice")
			} else if first != nil && !here[d.Name] && isNew {
				l.add(d, "name-clash", "/name", "rename one if they are ever offered together",
					"%s defines another tool of this name", tool.OriginOf(first).File)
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
