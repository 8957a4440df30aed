package suites

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites/internal/distractors"
)

// toolbox is the tools that a case may refer to.
type toolbox struct {
	list   []*Tool
	byName map[string]*Tool
	// incomplete is set when a tool file could not be read, so that an unknown name proves nothing.
	incomplete bool
}

func (p *parser) readTools(v *jsonx.Value, overrides []*Tool) *toolbox {
	if box := p.toolboxes[v]; box != nil {
		return box
	}
	box := &toolbox{byName: map[string]*Tool{}}
	before := len(*p.problems)
	for _, item := range document.OneOrMany(v) {
		box.list = append(box.list, p.readToolItem(item)...)
	}
	box.incomplete = len(*p.problems) > before
	for _, t := range overrides {
		if i := slices.IndexFunc(box.list, func(own *Tool) bool { return own.Name == t.Name }); i >= 0 {
			box.list[i] = t
		} else {
			box.list = append(box.list, t)
		}
	}
	for _, t := range box.list {
		p.caution(t)
		if !p.SkipToolChecks {
			p.checkTool(t, box.byName[t.Name])
		}
		box.byName[t.Name] = t
	}
	if v != nil {
		p.toolboxes[v] = box
	}
	return box
}

func (p *parser) readToolItem(item *jsonx.Value) []*Tool {
	if !item.Is(jsonx.String) {
		if item.Get("name") != nil && item.Get("type") == nil {
			item = p.dropUnknown(item)
		}
		return tool.Extract(item, p.file, p.report)
	}
	pattern := p.resolve(item.Text)
	if tools, read := p.toolFiles[pattern]; read {
		return tools
	}
	paths := []string{pattern}
	if matches, _ := filepath.Glob(pattern); len(matches) > 0 && strings.ContainsAny(item.Text, "*?") {
		paths = matches
		p.suite.files = append(p.suite.files, matches...)
	}
	var tools []*Tool
	for _, path := range paths {
		found, err := tool.ReadFile(path)
		p.problems.Include(err, p.file, item.Position)
		tools = append(tools, found...)
	}
	p.toolFiles[pattern] = tools
	return tools
}

// dropUnknown reports the keys that no shape of definition has, which in a suite are mistakes.
func (p *parser) dropUnknown(definition *jsonx.Value) *jsonx.Value {
	p.report.Mapping(definition, "a tool", tool.Keys...)
	return definition.Keep(func(key string) bool { return slices.Contains(tool.Keys, key) })
}

func (p *parser) checkTool(t, namesake *Tool) {
	if namesake != nil {
		file, at := p.placeOf(t, "")
		p.problems.In(file)(at, "the tool %q is defined twice", t.Name)
	}
	if invalid, ok := errors.AsType[*schema.InvalidError](tool.SchemaOf(t).Check()); ok {
		file, at := p.placeOf(t, invalid.Path)
		p.warn(file, at, "the schema of %s is invalid, so no call of it can pass: %v", t.Name, invalid)
	}
}

// placeOf returns where a tool is written or, given a pointer, that part of its schema.
func (p *parser) placeOf(t *Tool, pointer string) (file string, at jsonx.Position) {
	origin := tool.OriginOf(t)
	if origin.Source == nil {
		return p.file, jsonx.Position{}
	}
	if place := origin.Parameters.At(pointer); place != nil && pointer != "" {
		return origin.File, place.Position
	}
	return origin.File, origin.Source.Position
}

// caution warns where a tool is not sent as its author's application would send it.
func (p *parser) caution(t *Tool) {
	for _, message := range tool.Cautions(t) {
		file, at := p.placeOf(t, "")
		p.warnOnce(file, at, message)
	}
}

func (p *parser) readDistractors(v *jsonx.Value) {
	if v == nil {
		v = jsonx.NewString(builtin)
	}
	var sources []func() []*Tool
	for _, item := range document.OneOrMany(v) {
		if item.Str() == builtin {
			sources = append(sources, distractors.Builtin)
			continue
		}
		tools := p.readToolItem(item)
		for _, t := range tools {
			p.caution(t)
		}
		sources = append(sources, func() []*Tool { return tools })
	}
	// Most runs offer no distractor, and need not pay for parsing the built-in ones.
	p.suite.drawFrom(func() []*Tool {
		var all []*Tool
		for _, source := range sources {
			all = append(all, source()...)
		}
		return all
	})
}

// find returns a tool that a case wants called, whose schema must therefore be readable.
func (p *parser) find(box *toolbox, name string, at jsonx.Position) *Tool {
	t := p.lookUp(box, name, at)
	if t == nil || p.SkipToolChecks {
		return t
	}
	if invalid, ok := errors.AsType[*schema.InvalidError](tool.SchemaOf(t).Check()); ok {
		file, place := p.placeOf(t, invalid.Path)
		p.problems.In(file)(place, "the schema of %s is invalid: %v", t.Name, invalid)
	}
	return t
}

// lookUp returns a tool by name, and reports a name that no definition has.
func (p *parser) lookUp(box *toolbox, name string, at jsonx.Position) *Tool {
	t := box.byName[name]
	if t == nil && !box.incomplete {
		p.report(at, "no tool is named %q%s", name, phrase.Suggest(name, tool.Names(box.list)))
	}
	return t
}

// findAnywhere is lookUp for the keys that may also name a distractor.
func (p *parser) findAnywhere(box *toolbox, name *jsonx.Value) *Tool {
	text := p.report.Text(name, "a tool's name")
	if box.byName[text] == nil {
		if t := tool.Find(p.suite.Distractors(), text); t != nil {
			return t
		}
	}
	return p.lookUp(box, text, name.Position)
}
