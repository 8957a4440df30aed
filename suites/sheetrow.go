package suites

import (
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

func (p *parser) readRow(cells *jsonx.Value) {
	tools := cells.Get("tool")
	if tools == nil {
		p.report(cells.Position, "the tool is blank; write none if no call is wanted")
		return
	}
	arguments, ok := p.parseCell(cells.Get("arguments"))
	if !ok {
		return
	}
	alternatives := jsonx.NewArray()
	for alternative := range strings.SplitSeq(tools.Text, "|") {
		calls := p.rowCalls(strings.Split(alternative, "+"), arguments, tools.Position)
		alternatives.Items = append(alternatives.Items, calls)
	}
	if isFilled(arguments) && !slices.ContainsFunc(alternatives.Items, isFilled) {
		p.report(arguments.Position, "arguments are given, but no call is expected")
	}
	c := cells.Without("tool", "arguments", "tags").Add("expect_any", alternatives)
	if tags := cells.Get("tags"); tags != nil {
		c.Add("tags", splitTags(tags.Text))
	}
	p.readCase(c)
}

func isFilled(v *jsonx.Value) bool { return len(v.Fields()) > 0 || len(v.List()) > 0 }

func splitTags(cell string) *jsonx.Value {
	tags := jsonx.NewArray()
	for _, part := range strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune(",;|，、", r) }) {
		if tag := strings.TrimSpace(part); tag != "" {
			tags.Items = append(tags.Items, jsonx.NewString(tag))
		}
	}
	return tags
}

func (p *parser) parseCell(cell *jsonx.Value) (arguments *jsonx.Value, ok bool) {
	if cell == nil {
		return nil, true
	}
	v, err := jsonx.Parse([]byte(cell.Text))
	if err != nil && strings.Contains(cell.Text, "“") && !strings.Contains(cell.Text, `"`) {
		p.report(cell.Position, `the arguments use typographic quotes; write " in place of “ and ”`)
		return nil, false
	}
	if err != nil {
		v, err = document.Parse("arguments", []byte(cell.Text))
	}
	if err != nil {
		p.report(cell.Position, "the cell is neither JSON nor YAML: %v", err)
		return nil, false
	}
	return document.Place(v, cell.Position), true
}

// rowCalls pairs the tools of one alternative with their arguments: one mapping, or a list with one for each.
func (p *parser) rowCalls(names []string, arguments *jsonx.Value, at jsonx.Position) *jsonx.Value {
	calls, each := jsonx.NewArray(), document.OneOrMany(arguments)
	only := strings.TrimSpace(names[0])
	if len(names) == 1 && strings.EqualFold(only, "none") && p.toolbox.byName[only] == nil {
		return calls
	}
	if each != nil && len(each) != len(names) {
		p.report(arguments.Position, "%s are expected, so the arguments must be a list of %d mappings",
			phrase.Count(len(names), "call"), len(names))
		each = nil
	}
	for i, name := range names {
		call := jsonx.Member{Key: p.spelled(strings.TrimSpace(name)), Value: &jsonx.Value{}, Position: at}
		if each != nil {
			call.Value = each[i]
		}
		calls.Items = append(calls.Items, &jsonx.Value{Kind: jsonx.Object, Members: []jsonx.Member{call}, Position: at})
	}
	return calls
}

// spelled undoes a spreadsheet's capital letters, where only one tool can be meant.
func (p *parser) spelled(name string) string {
	if len(p.toolbox.meant(name)) > 0 {
		return name
	}
	differs := func(other string) bool { return !strings.EqualFold(other, name) }
	fitting := slices.DeleteFunc(p.toolbox.names(), differs)
	if len(fitting) == 1 {
		return fitting[0]
	}
	return name
}
