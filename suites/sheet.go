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
)

var sheetColumns = []string{"prompt", "tool", "id", "arguments", "tags"}

// suiteOnlyColumns are keys of a case that would change its verdict, and that a spreadsheet cannot set.
var suiteOnlyColumns = slices.Concat(checkKeys, sharedStepKeys, []string{"needs", "system"})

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
	const message = "no header row has columns named exactly prompt and tool"
	return document.Problem{File: p.file, Position: jsonx.Position{Line: 1}, Message: message}
}

func sheetReader(text []byte, separator rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = separator != '\t'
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
		case distance > 0 && slices.Contains(suiteOnlyColumns, name):
			const advice = "write the case in the suite, or rename the column if it holds notes"
			p.report(at, "a spreadsheet cannot set %s; %s", name, advice)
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
				"%v; %s", bad.Err, quoteAdvice)
			continue
		}
		cells := p.readCells(reader, row, header, above)
		if len(cells.Members) > 0 && !repeatsHeader(cells) {
			p.readRow(cells)
		}
	}
}

const quoteAdvice = `put the whole cell in quotes and double each " inside it`

// readCells returns the row that was just read as a mapping of its filled cells, by column.
func (p *parser) readCells(reader *csv.Reader, row, header []string, above int) *jsonx.Value {
	start, _ := reader.FieldPos(0)
	cells := &jsonx.Value{Kind: jsonx.Object, Position: jsonx.Position{Line: int32(above + start), Column: 1}}
	for i, text := range row {
		line, column := reader.FieldPos(i)
		at := jsonx.Position{Line: int32(above + line), Column: int32(column)}
		cell := &jsonx.Value{Kind: jsonx.String, Text: strings.TrimSpace(text), Position: at}
		switch {
		case cell.Text == "":
		case i >= len(header):
			p.report(at, "the row has more cells than the header; put a cell that holds %q in quotes", reader.Comma)
		case reader.LazyQuotes && strings.Contains(text, "\n") && strings.Contains(text, "\t"):
			p.report(at, "this cell's opening quote takes in the next rows; %s", quoteAdvice)
		case slices.Contains(sheetColumns, header[i]):
			cells.Add(header[i], cell)
		case cell.Text[0] == '{' && !slices.Contains(header, "arguments"):
			p.report(at, "this looks like arguments, which are checked only in a column named arguments, not %q",
				header[i])
		}
	}
	return cells
}

// repeatsHeader finds the header of a second sheet that was pasted below the first.
func repeatsHeader(cells *jsonx.Value) bool {
	return strings.EqualFold(cells.Get("prompt").Str(), "prompt") && strings.EqualFold(cells.Get("tool").Str(), "tool")
}
