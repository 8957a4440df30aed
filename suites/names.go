package suites

import (
	"errors"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/toolname"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// index makes a tool known by its name and, if that is server__tool, by the bare one.
func (box *toolbox) index(t *Tool) {
	if server, bare := toolname.Split(t.Name); server != "" && box.byName[t.Name] == nil {
		box.byBareName[bare] = append(box.byBareName[bare], t)
	}
	box.byName[t.Name] = t
}

// meant returns the tools that a name may stand for. A whole name comes before a bare one.
func (box *toolbox) meant(name string) []*Tool {
	if t := box.byName[name]; t != nil {
		return []*Tool{t}
	}
	if fitted := tool.Fitted(name); fitted != name && len(box.byBareName[name]) == 0 {
		return box.meant(fitted)
	}
	return box.byBareName[name]
}

// wholeName returns the name by which the model knows a tool, or the written one where no tool was found.
func wholeName(t *Tool, written string) string {
	if t == nil {
		return written
	}
	return t.Name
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

// lookUp returns a tool by name, and reports a name that no definition has, or that several have.
func (p *parser) lookUp(box *toolbox, name string, at jsonx.Position) *Tool {
	choices := box.meant(name)
	switch {
	case len(choices) > 0 || box.incomplete || p.reportUnlisted(name):
	case len(box.list) == 0 && p.root != nil && p.root.Get("tools") == nil:
		p.report(at, "no tool is named %q; the suite has no `tools`, so name a tool file there, "+
			"or give --mcp or --app", name)
	default:
		p.report(at, "no tool is named %q%s", name, phrase.Suggest(name, box.names()))
	}
	if len(choices) == 1 && !tool.IsServed(choices[0]) && len(p.Tools) > 0 {
		p.used = append(p.used, choices[0])
	}
	return p.only(choices, name, at)
}

// names returns every name that a suite may use.
func (box *toolbox) names() []string {
	names := tool.Names(box.list)
	for _, t := range box.list {
		if bare := toolname.Bare(t.Name); box.byName[bare] == nil && len(box.byBareName[bare]) == 1 {
			names = append(names, bare)
		}
	}
	return names
}

// only returns the one tool that a name stands for, if there is just one. It reports a name that stands for several.
func (p *parser) only(choices []*Tool, name string, at jsonx.Position) *Tool {
	if len(choices) > 1 {
		p.report(at, "several servers have a tool %q; write %s", name, strings.Join(tool.Names(choices), " or "))
	}
	if len(choices) != 1 {
		return nil
	}
	return choices[0]
}

// findAnywhere is lookUp for the keys that may also name a distractor. The suite's own tools come first, even by
// their bare names: to forbid a distractor in the place of one would let the call pass.
func (p *parser) findAnywhere(box *toolbox, name *jsonx.Value) *Tool {
	text := p.report.Text(name, "a tool's name")
	if len(box.meant(text)) > 0 {
		return p.lookUp(box, text, name.Position)
	}
	if strings.HasPrefix(text, toolname.OfClient) {
		return nil // only the client knows its tools
	}
	if p.App {
		p.warnOfUnoffered(box, text, name.Position)
		return nil
	}
	if p.reportUnlisted(text) {
		return nil
	}
	if t := tool.Find(p.suite.Distractors(), text); t != nil {
		return t
	}
	isOther := func(t *Tool) bool { return toolname.Bare(t.Name) != text }
	if choices := slices.DeleteFunc(slices.Clone(p.suite.Distractors()), isOther); len(choices) > 0 {
		return p.only(choices, text, name.Position)
	}
	return p.lookUp(box, text, name.Position)
}

// qualify writes the whole name over a bare one in a message. A history may also name tools that are long gone.
func (p caseParser) qualify(name *jsonx.Value) {
	if name.Is(jsonx.String) {
		name.Text = wholeName(p.only(p.box.meant(name.Text), name.Text, name.Position), name.Text)
	}
}
