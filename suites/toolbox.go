package suites

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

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
	// byBareName holds the tools named server__tool, by what follows the server.
	byBareName map[string][]*Tool
	// incomplete is set when a tool file could not be read, so that an unknown name proves nothing.
	incomplete bool
}

// newToolbox indexes tools that have been checked. Of two with one name, the first is found.
func newToolbox(tools []*Tool) *toolbox {
	box := &toolbox{list: tools, byName: make(map[string]*Tool, len(tools)), byBareName: map[string][]*Tool{}}
	for _, t := range tools {
		if box.byName[t.Name] == nil {
			box.index(t)
		}
	}
	return box
}

// checked indexes a list of tools, and reports what is wrong with them.
func (p *parser) checked(tools []*Tool) *toolbox {
	box := newToolbox(nil)
	box.list = tools
	for _, t := range tools {
		p.caution(t)
		if !p.SkipToolChecks {
			p.checkTool(t, box.byName[t.Name])
		}
		box.index(t)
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
		found, err := p.readToolFile(path)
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
