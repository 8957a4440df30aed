// Package lint finds, with no model, what an API would refuse in definitions and what makes models err.
package lint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"github.com/tooltrial/tooltrial/internal/apirules"
	"github.com/tooltrial/tooltrial/internal/document"
	"github.com/tooltrial/tooltrial/internal/jsonx"
	"github.com/tooltrial/tooltrial/internal/lexical"
	"github.com/tooltrial/tooltrial/internal/tool"
)

// Severity is how much a finding matters.
type Severity string

// An Error would be refused by an API, and a Warning makes models err.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

var severities = []Severity{Error, Warning, Info}

// Finding is one thing to change.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	// Tool is empty for a finding about a whole file.
	Tool string `json:"tool"`
	// Path points into the definition, such as /parameters/properties/city.
	Path    string `json:"path"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
	File    string `json:"file"`
	Line    int32  `json:"line,omitzero"`
	Column  int32  `json:"column,omitzero"`
}

// Size is what a definition adds to every request.
type Size struct {
	Tool   string `json:"tool"`
	Tokens int    `json:"tokens"`
}

// Result is what lint found.
type Result struct {
	Findings []Finding `json:"findings"`
	Tools    []Size    `json:"tools"`
}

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
	targets    map[string]apirules.Target
	exemptions []exemption
	tokens     map[*tool.Definition]int
	// tools holds each distinct definition once.
	tools []*tool.Definition
}

// Check lints definitions, and whatever suites and runs came with them.
func Check(in *Input, options Options) (*Result, error) {
	l := &linter{targets: map[string]apirules.Target{}, tokens: map[*tool.Definition]int{}}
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
	l.coverage(in.Suites)
	for _, run := range in.Runs {
		if err := l.sequences(run); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(l.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column), cmp.Compare(a.Tool, b.Tool), cmp.Compare(a.Rule, b.Rule),
			cmp.Compare(a.Path, b.Path), cmp.Compare(a.Message, b.Message))
	})
	l.Findings = slices.Compact(l.Findings)
	return &l.Result, nil
}

func (l *linter) configure(options Options) error {
	for _, name := range options.Targets {
		target, known := apirules.Targets[strings.ToLower(name)]
		if !known {
			return fmt.Errorf("unknown target %q; there are %s", name, strings.Join(slices.Sorted(maps.Keys(apirules.Targets)), ", "))
		}
		l.targets[strings.ToLower(name)] = target
	}
	for _, text := range options.Disabled {
		rule, tools, _ := strings.Cut(text, ":")
		pattern, err := glob.Compile(cmp.Or(tools, "*"))
		if err = cmp.Or(checkRule(rule), err); err != nil {
			return fmt.Errorf("--disable: %w", err)
		}
		l.exemptions = append(l.exemptions, exemption{rule, pattern})
	}
	return nil
}

func checkRule(name string) error {
	if _, known := Rules[name]; !known {
		return fmt.Errorf("no rule is named %q%s", name, lexical.Suggest(name, slices.Sorted(maps.Keys(Rules))))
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
			if here[d.Name] && slices.Contains(set.Tools, d) {
				l.add(d, "duplicate-name", "/name", "rename one, or remove it", "the name is defined twice")
			} else if first != nil && !here[d.Name] && !tool.Same(first, d) {
				l.add(d, "name-clash", "/name", "rename one if they are ever offered together", "%s defines another tool of this name", tool.OriginOf(first).File)
			}
			if here[d.Name], l.tokens[d] = true, l.tokens[first]; first == nil || !tool.Same(first, d) {
				anywhere[d.Name], l.tokens[d] = cmp.Or(first, d), lexical.Tokens(string(tool.Bare(d)))
				l.tools, l.Tools = append(l.tools, d), append(l.Tools, Size{d.Name, l.tokens[d]})
			}
		}
	}
}

// add reports on a definition, at the nearest place to path that its file has.
func (l *linter) add(d *tool.Definition, rule, path, fix, format string, args ...any) {
	l.addAs(Rules[rule].Severity, d, rule, path, fix, fmt.Sprintf(format, args...))
}

func (l *linter) addAs(severity Severity, d *tool.Definition, rule, path, fix, message string) {
	if slices.ContainsFunc(switchedOff(d), func(v *jsonx.Value) bool { return v.Text == rule }) {
		return
	}
	at := placeOf(d, path)
	l.report(Finding{rule, severity, d.Name, path, message, fix, tool.OriginOf(d).File, at.Line, at.Column})
}

func (l *linter) addToFile(file, rule, fix, format string, args ...any) {
	l.report(Finding{Rule: rule, Severity: Rules[rule].Severity, Message: fmt.Sprintf(format, args...), Fix: fix, File: file, Line: 1, Column: 1})
}

func (l *linter) report(f Finding) {
	if !slices.ContainsFunc(l.exemptions, func(e exemption) bool { return e.rule == f.Rule && e.tools.Match(f.Tool) }) {
		l.Findings = append(l.Findings, f)
	}
}

func placeOf(d *tool.Definition, path string) jsonx.Position {
	origin := tool.OriginOf(d)
	root := origin.Source
	if inner, found := strings.CutPrefix(path, "/parameters"); found && origin.Parameters != nil {
		root, path = origin.Parameters, inner
	}
	for root != nil && path != "" {
		wanted := root.At(path)
		path = path[:max(strings.LastIndex(path, "/"), 0)]
		// A member stands where its key does, which in YAML is a line above its value.
		for _, member := range root.At(path).Fields() {
			if member.Value == wanted {
				return member.Position
			}
		}
	}
	return cmp.Or(root, new(jsonx.Value)).Position
}

// Fails reports whether a finding is at least as severe as a threshold, which is a severity or "never".
func (r *Result) Fails(threshold string) (bool, error) {
	rank := slices.Index(severities, Severity(strings.ToLower(threshold)))
	if rank < 0 && threshold != "never" {
		return false, fmt.Errorf("--fail-on takes error, warning, info or never, not %q", threshold)
	}
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return slices.Index(severities, f.Severity) <= rank }), nil
}
