package suites

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

var sheetColumns = []string{"prompt", "tool", "id", "arguments", "tags"}

// readSheet reads cases from a spreadsheet. The header is the first row that
// has prompt and tool, and the separator is the one that makes it so.
func (p *parser) readSheet() error {
	if !document.HasExtension(p.file, ".csv", ".tsv", ".tab", ".txt") {
		return fmt.Errorf("cases must be a list or a CSV or TSV file, not %s", p.file)
	}
	text, err := document.ReadText(p.file, document.MaxBytes)
	if err != nil {
		return err
	}
	text = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)))
	line, offset := 0, 0
	for row := range bytes.Lines(text) {
		offset += len(row)
		line++
		for _, separator := range ",;\t|" {
			header, _ := sheetReader(row, separator).Read()
			for i := range header {
				header[i] = strings.ToLower(strings.TrimSpace(header[i]))
			}
			if slices.Contains(header, "prompt") && slices.Contains(header, "tool") {
				p.checkHeader(header, line)
				p.readRows(sheetReader(text[offset:], separator), header, line)
				return nil
			}
		}
	}
	return document.Problem{File: p.file, Position: jsonx.Position{Line: 1}, Message: "no header row has columns named exactly prompt and tool"}
}

func sheetReader(text []byte, separator rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	// Tab-separated text is often saved with its quotes bare.
	reader.LazyQuotes = separator == '\t'
	return reader
}

var meansArguments = regexp.MustCompile(`(?:^|[^a-z])(?:arg|argument|param|parameter)s?(?:[^a-z]|$)`)

// checkHeader lets notes stand in other columns, but not a misspelt or repeated one, whose checks would be lost.
func (p *parser) checkHeader(header []string, line int) {
	for i, name := range header {
		at := jsonx.Position{Line: int32(line), Column: int32(i + 1)}
		nearest, distance := phrase.Nearest(name, sheetColumns)
		if meansArguments.MatchString(name) && name != "arguments" {
			nearest, distance = "arguments", 1
		}
		switch {
		case distance == 0 && slices.Index(header, name) != i:
			p.report(at, "the column %q is given twice", name)
		case distance > 0 && (slices.Contains(checkKeys, name) || slices.Contains(sharedStepKeys, name) || name == "needs" || name == "system"):
			p.report(at, "a spreadsheet cannot set %s; write the case in the suite, or rename the column if it holds notes", name)
		case distance > 0 && distance <= len(nearest)/4 && !slices.Contains(header, nearest):
			p.report(at, "unknown column %q; did you mean %q?", name, nearest)
		case distance > 0 && name != "":
			p.warn(p.file, at, "the column %q is not read; those that are: %s", name, strings.Join(sheetColumns, ", "))
		}
	}
}

func (p *parser) readRows(reader *csv.Reader, header []string, above int) {
	for {
		row, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			p.report(jsonx.Position{Line: int32(above + bad.Line), Column: int32(bad.Column)},
				`%v; put the whole cell in quotes and double each " inside it`, bad.Err)
			continue
		}
		start, _ := reader.FieldPos(0)
		cells := &jsonx.Value{Kind: jsonx.Object, Position: jsonx.Position{Line: int32(above + start), Column: 1}}
		for i, text := range row {
			line, column := reader.FieldPos(i)
			cell := &jsonx.Value{Kind: jsonx.String, Text: strings.TrimSpace(text), Position: jsonx.Position{Line: int32(above + line), Column: int32(column)}}
			switch {
			case cell.Text == "":
			case i >= len(header):
				p.report(cell.Position, "the row has more cells than the header; put a cell that holds %q in quotes", reader.Comma)
			case reader.LazyQuotes && strings.Contains(text, "\n") && strings.Contains(text, "\t"):
				p.report(cell.Position, `this cell's opening quote takes in the next rows; put the whole cell in quotes and double each " inside it`)
			case slices.Contains(sheetColumns, header[i]):
				cells.Add(header[i], cell)
			case cell.Text[0] == '{' && !slices.Contains(header, "arguments"):
				p.report(cell.Position, "this looks like arguments, which are checked only in a column named arguments, not %q", header[i])
			}
		}
		repeatsHeader := strings.EqualFold(cells.Get("prompt").Str(), "prompt") && strings.EqualFold(cells.Get("tool").Str(), "tool")
		if len(cells.Members) > 0 && !repeatsHeader {
			p.readRow(cells)
		}
	}
}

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
		alternatives.Items = append(alternatives.Items, p.rowCalls(strings.Split(alternative, "+"), arguments, tools.Position))
	}
	if arguments != nil && !slices.ContainsFunc(alternatives.Items, func(calls *jsonx.Value) bool { return len(calls.Items) > 0 }) &&
		len(arguments.Members)+len(arguments.Items) > 0 {
		p.report(arguments.Position, "arguments are given, but no call is expected")
	}
	c := cells.Without("tool", "arguments", "tags").Add("expect_any", alternatives)
	if tags := cells.Get("tags"); tags != nil {
		list := jsonx.NewArray()
		for _, tag := range strings.FieldsFunc(tags.Text, func(r rune) bool { return strings.ContainsRune(",;|，、", r) }) {
			if tag = strings.TrimSpace(tag); tag != "" {
				list.Items = append(list.Items, jsonx.NewString(tag))
			}
		}
		c.Add("tags", list)
	}
	p.readCase(c)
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
	if only := strings.TrimSpace(names[0]); len(names) == 1 && strings.EqualFold(only, "none") && p.toolbox.byName[only] == nil {
		return calls
	}
	if each != nil && len(each) != len(names) {
		p.report(arguments.Position, "%s are expected, so the arguments must be a list of %d mappings", phrase.Count(len(names), "call"), len(names))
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
	if p.toolbox.byName[name] != nil {
		return name
	}
	fitting := slices.DeleteFunc(tool.Names(p.toolbox.list), func(other string) bool { return !strings.EqualFold(other, name) })
	if len(fitting) == 1 {
		return fitting[0]
	}
	return name
}
