package suites

import (
	"os"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/toolname"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// This file decides which definition is under test: a server's or a caller's, else the suite's, else a case's own.

// readSuiteTools returns the suite's tools, with those that it is given.
func (p *parser) readSuiteTools(v *jsonx.Value) *toolbox {
	before := len(*p.problems)
	var written []*Tool
	for _, item := range document.OneOrMany(v) {
		written = append(written, p.readToolItem(item)...)
	}
	incomplete := len(*p.problems) > before
	tools := p.withoutCopies(written)
	for _, t := range p.Tools {
		if i := slices.IndexFunc(tools, func(own *Tool) bool { return own.Name == t.Name }); i >= 0 {
			tools[i] = t
		} else {
			tools = append(tools, t)
		}
	}
	box := p.checked(tools)
	box.incomplete = incomplete
	return box
}

// withoutCopies leaves out the suite's copies of what servers list. A file that has one of their names or
// descriptions is taken for such a copy as a whole, so that what a server has dropped is not offered from there.
func (p *parser) withoutCopies(written []*Tool) []*Tool {
	served := map[string]bool{}
	described := map[string]bool{}
	for _, t := range tool.Served(p.Tools) {
		served[toolname.Bare(t.Name)] = true
		described[t.Description] = t.Description != ""
	}
	copies := map[string]bool{}
	for _, t := range written {
		if served[toolname.Bare(t.Name)] || described[t.Description] {
			copies[tool.OriginOf(t).File] = true
		}
	}
	p.holdsCopies = len(copies) > 0
	own := p.root.Get("own_tools")
	var kept []*Tool
	for _, t := range written {
		switch {
		case !copies[tool.OriginOf(t).File], isAmong(own, t) && !served[toolname.Bare(t.Name)]:
			kept = append(kept, t)
		case !served[toolname.Bare(t.Name)]:
			p.unlisted = append(p.unlisted, t)
		}
	}
	return kept
}

// reportUnlisted reports a name that only the suite's copy of a server's list has, and whether it is one.
func (p *parser) reportUnlisted(name string) bool {
	choices := newToolbox(p.unlisted).meant(name)
	if len(choices) == 0 {
		return false
	}
	file, at := p.placeOf(choices[0], "")
	p.problems.In(file)(at, unlistedAdvice, choices[0].Name, phrase.Suggest(name, p.toolbox.names()))
	return true
}

const unlistedAdvice = "cases use %s, which no MCP server lists, so this copy is not tested%s; " +
	"if it is your application's own, name it under own_tools in the suite"

// reportDoubtful reports the tools that cases use and no server lists, in a suite that copies servers' tools.
// Each may be the application's own, or all that is left of a server that has dropped it.
func (p *parser) reportDoubtful(own *jsonx.Value) {
	for _, name := range document.OneOrMany(own) {
		p.report.Text(name, "a name under own_tools")
	}
	for _, t := range p.used {
		if p.holdsCopies && !isAmong(own, t) && !slices.Contains(p.Tools, t) {
			file, at := p.placeOf(t, "")
			p.problems.In(file)(at, unlistedAdvice, t.Name, "")
		}
	}
}

func isAmong(names *jsonx.Value, t *Tool) bool {
	return slices.ContainsFunc(document.OneOrMany(names), func(name *jsonx.Value) bool { return name.Str() == t.Name })
}

// warnOfUnserved says what becomes of the suite's tools that no server lists.
func (p *parser) warnOfUnserved() {
	if !slices.ContainsFunc(p.Tools, tool.IsServed) {
		return
	}
	if len(p.unlisted) > 0 {
		file, at := p.placeOf(p.unlisted[0], "")
		p.warn(file, at, "not offered, as no MCP server lists it: %s", phrase.Some(tool.Names(p.unlisted), 5))
	}
	own := slices.DeleteFunc(p.suite.AllTools(), tool.IsServed)
	if len(own) == 0 {
		return
	}
	file, at := p.placeOf(own[0], "")
	p.warn(file, at, "offered as the suite has it, since no MCP server lists it: %s", phrase.Some(tool.Names(own), 5))
}

// readCaseTools returns a case's own list: names of the suite's tools, definitions and tool files.
func (p *parser) readCaseTools(v *jsonx.Value) *toolbox {
	if box := p.toolboxes[v]; box != nil {
		return box
	}
	before := len(*p.problems)
	var tools []*Tool
	for _, item := range document.OneOrMany(v) {
		if !p.namesTool(item) {
			for _, t := range p.readToolItem(item) {
				tools = append(tools, p.underTest(t))
			}
		} else if t := p.lookUp(p.toolbox, item.Text, item.Position); t != nil {
			tools = append(tools, t)
		}
	}
	incomplete := len(*p.problems) > before
	box := p.checked(tools)
	box.incomplete = incomplete
	p.toolboxes[v] = box
	return box
}

// namesTool tells a tool's name from a definition and from a file's name.
func (p *parser) namesTool(item *jsonx.Value) bool {
	if !item.Is(jsonx.String) || len(p.toolbox.meant(item.Text)) > 0 {
		return item.Is(jsonx.String)
	}
	_, err := os.Stat(p.locate(item.Text))
	isPath := strings.ContainsAny(item.Text, `/\*?`) || document.HasExtension(item.Text, ".json", ".yaml", ".yml")
	return err != nil && !isPath
}

// underTest returns what is offered for a definition that a case holds itself.
func (p *parser) underTest(own *Tool) *Tool {
	namesakes := p.toolbox.meant(own.Name)
	if len(namesakes) == 0 {
		p.reportUnlisted(own.Name)
		return own
	}
	file, at := p.placeOf(own, "")
	switch {
	case len(namesakes) == 1 && slices.Contains(p.Tools, namesakes[0]):
		p.holdsCopies = p.holdsCopies || tool.IsServed(namesakes[0])
		return namesakes[0]
	case !tool.Same(own, namesakes[0]):
		p.warnOnce(file, at, "a case has another definition of "+own.Name+" than the suite, and does not test "+
			"the suite's; to test that, write only its name under the case's tools")
	}
	return own
}
