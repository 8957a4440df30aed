package suites

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

var (
	designKeys  = []string{"add", "remove", "rename", "map", "system", "retrieve", "cases"}
	rewriteKeys = slices.Concat([]string{"steps", "needs"}, checkKeys, sharedStepKeys)
)

// ParseDesign reads a design from YAML or JSON. file gives the format, and paths in the design are relative to it.
// The error lists every mistake that shows without a suite, a line each, as file:line:column: message.
func ParseDesign(file string, text []byte) (*Design, error) {
	root, err := document.Parse(file, text)
	if err != nil && root == nil {
		return nil, err
	}
	p := newParser(file, nil)
	p.problems.Include(err, file, jsonx.Position{})
	return p.parseDesign(root)
}

func (p *parser) parseDesign(root *jsonx.Value) (*Design, error) {
	if root.Get("design") == nil {
		return nil, document.Problem{File: p.file, Message: "this is not a design: it has no `design:` at its top"}
	}
	root = root.Keep(func(key string) bool { return !strings.HasPrefix(key, "x-") })
	p.report.Mapping(root, "a design's file", "design", "description", "$schema")
	v := root.Get("design")
	if v.Given() && !p.report.Mapping(v, "a design", designKeys...) {
		return nil, p.problems.Err()
	}
	p.suite = &Suite{File: p.file} // it gathers the files and warnings
	d := &Design{
		file:     p.file,
		source:   v,
		added:    p.readAdded(v.Get("add")),
		removed:  p.readRemoved(v.Get("remove")),
		renamed:  p.readRenamed(v.Get("rename")),
		mapped:   p.readMapped(v.Get("map")),
		rewrites: p.readRewrites(v.Get("cases")),
		retrieve: readRetrieval(v.First("retrieve"), p.report),
	}
	if off := v.Get("retrieve"); off != nil && v.First("retrieve") == nil {
		p.report(off.Position, "a design cannot turn a search off; move retrieve from the suite into the design")
	}
	if system := v.First("system"); system != nil {
		d.system = new(p.systemText(system))
	}
	for _, name := range d.always() {
		p.requireName(name, "each name in always")
	}
	d.files = p.suite.files
	d.warnings = p.suite.warnings
	if err := p.problems.Err(); err != nil {
		return nil, err
	}
	return d, nil
}

func (p *parser) readAdded(v *jsonx.Value) []*Tool {
	var added []*Tool
	seen := map[string]bool{}
	for _, item := range document.OneOrMany(v) {
		for _, t := range p.readAddedItem(item) {
			p.caution(t)
			if seen[t.Name] {
				p.report(item.Position, "the tool %q is added twice", t.Name)
			}
			if invalid, ok := errors.AsType[*schema.InvalidError](tool.SchemaOf(t).Check()); ok {
				file, at := p.placeOf(t, invalid.Path)
				p.problems.In(file)(at, "the schema of %s is invalid: %v", t.Name, invalid)
			}
			seen[t.Name] = true
			added = append(added, t)
		}
	}
	return added
}

func (p *parser) readAddedItem(item *jsonx.Value) []*Tool {
	// A tool file may have this key of Anthropic's, so a design with its files written in may too.
	if item.Get("eager_input_streaming") != nil {
		return tool.Extract(item, p.file, p.report)
	}
	return p.readToolItem(item)
}

func (p *parser) readRemoved(v *jsonx.Value) []*jsonx.Value {
	patterns := document.OneOrMany(v)
	for _, pattern := range patterns {
		p.requireName(pattern, "each name in remove")
		if _, err := path.Match(pattern.Text, ""); err != nil {
			p.report(pattern.Position, "%q is not a name or a pattern such as legacy_*", pattern.Text)
		}
	}
	return patterns
}

func (p *parser) readRenamed(v *jsonx.Value) []jsonx.Member {
	members := p.membersOf(v, "rename")
	for _, member := range members {
		p.requireName(member.Value, "the new name of "+member.Key)
	}
	return members
}

func (p *parser) readMapped(v *jsonx.Value) []mapping {
	var all []mapping
	for _, member := range p.membersOf(v, "map") {
		m := mapping{from: keyOf(member), to: member.Value, constants: jsonx.NewObject()}
		if len(member.Value.Members) == 1 {
			call := member.Value.Members[0]
			m.to = keyOf(call)
			m.constants.Members = p.membersOf(call.Value, "the arguments of "+call.Key)
		}
		if m.to.Str() == "" {
			p.report(member.Value.Position, "%s must be mapped to a tool's name, or to one name with the arguments "+
				"to add below it, as in {order: {action: cancel}}", member.Key)
		}
		for _, constant := range m.constants.Members {
			if isMatcher(constant) || slices.ContainsFunc(constant.Value.Members, isMatcher) {
				p.report(constant.Position, "map takes plain values; a matcher goes under cases")
			}
		}
		all = append(all, m)
	}
	return all
}

func (p *parser) readRewrites(v *jsonx.Value) []jsonx.Member {
	members := p.membersOf(v, "cases")
	for _, member := range members {
		rewrite := member.Value
		if opening := rewrite.First("prompt", "messages"); opening != nil {
			p.report(opening.Position, "a design is tried on the suite's prompts, and cannot change them")
			rewrite = rewrite.Without("prompt", "messages")
		}
		p.report.Mapping(rewrite, "a design's case", rewriteKeys...)
		steps := rewrite.Get("steps")
		if steps == nil {
			continue
		}
		if len(steps.Items) == 0 {
			p.report(steps.Position, "steps must be a list with at least one step")
		}
		if misplaced := rewrite.First("expect", "expect_any"); misplaced != nil {
			p.report(misplaced.Position, "with steps, each step has its own expect")
		}
		for i, step := range steps.Items {
			p.report.Mapping(step, "a step", stepKeys...)
			if user := step.Get("user"); user != nil && i == 0 {
				p.report(user.Position, "the first step answers the suite's prompt, which a design cannot change")
			}
		}
	}
	return members
}

// membersOf returns those of a mapping whose keys are the author's, and which may be left empty.
func (p *parser) membersOf(v *jsonx.Value, what string) []jsonx.Member {
	if v.Given() {
		p.report.Mapping(v, what, v.Keys()...)
	}
	return v.Fields()
}

func (p *parser) requireName(v *jsonx.Value, what string) {
	if strings.TrimSpace(v.Str()) == "" {
		p.report(v.Position, "%s must be a name, not %s", what, schema.Show(v))
	}
}

func keyOf(member jsonx.Member) *jsonx.Value {
	return &jsonx.Value{Kind: jsonx.String, Text: member.Key, Position: member.Position}
}

func isMatcher(member jsonx.Member) bool { return strings.HasPrefix(member.Key, "$") }
