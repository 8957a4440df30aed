// Package display lays text and tables out for a terminal, and escapes text for Markdown.
// It assumes that every row is as long as the head.
package display

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwarp"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// Table is rows of plain text.
type Table struct {
	Head []string
	Rows [][]string
	// Labels is the number of leading columns that hold words. The rest hold figures.
	Labels int
	// More is the number of rows left out.
	More int
}

// Add appends a row.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, cells) }

// Limit keeps the first rows, and returns t.
func (t *Table) Limit(rows int) *Table {
	if len(t.Rows) > rows {
		t.More = len(t.Rows) - rows
		t.Rows = t.Rows[:rows]
	}
	return t
}

// Transposed returns a table whose head is the first column of t, which must be its only one of labels.
func (t *Table) Transposed() *Table {
	lines := make([][]string, len(t.Head))
	for _, row := range slices.Concat([][]string{t.Head}, t.Rows) {
		for column, cell := range row {
			lines[column] = append(lines[column], cell)
		}
	}
	return &Table{Head: lines[0], Rows: lines[1:], Labels: 1}
}

// WithoutEmptyColumns drops the columns that no row fills, puts a dash in other empty cells, and returns t.
func (t *Table) WithoutEmptyColumns() *Table {
	for column := range slices.Backward(t.Head) {
		used := slices.ContainsFunc(t.Rows, func(row []string) bool { return row[column] != "" })
		if !used {
			t.dropColumn(column)
			continue
		}
		for _, row := range t.Rows {
			row[column] = cmp.Or(row[column], "–")
		}
	}
	return t
}

func (t *Table) dropColumn(column int) {
	t.Head = slices.Delete(t.Head, column, column+1)
	for i, row := range t.Rows {
		t.Rows[i] = slices.Delete(row, column, column+1)
	}
	if column < t.Labels {
		t.Labels--
	}
}

// Wrap breaks a text into lines no wider than width, between words where it has any.
func Wrap(text string, width int) (lines []string) {
	byWords, _ := twwarp.WrapString(text, width)
	for _, line := range byWords {
		for part := range strings.SplitSeq(runewidth.Wrap(line, width), "\n") {
			lines = append(lines, phrase.Printable(part))
		}
	}
	return lines
}

const widestCell = 120

func printable(cells []string) []string {
	shown := make([]string, len(cells))
	for i, cell := range cells {
		shown[i] = phrase.Printable(phrase.Clip(cell, widestCell))
	}
	return shown
}

// Write prints the table, with whatever could steer a terminal spelled out.
func (t *Table) Write(w io.Writer) error {
	alignment := slices.Repeat(tw.Alignment{tw.AlignRight}, len(t.Head))
	copy(alignment, slices.Repeat(tw.Alignment{tw.AlignLeft}, t.Labels))
	unruled := tw.Rendition{
		Borders:  tw.BorderNone,
		Settings: tw.Settings{Separators: tw.Separators{BetweenColumns: tw.Off}},
	}
	table := tablewriter.NewTable(w,
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithAlignment(alignment),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithTrimSpace(tw.Off),
		tablewriter.WithRenderer(renderer.NewBlueprint(unruled)),
	)
	table.Header(printable(t.Head))
	for _, row := range t.Rows {
		if err := table.Append(printable(row)); err != nil {
			return err
		}
	}
	if err := table.Render(); err != nil || t.More == 0 {
		return err
	}
	_, err := fmt.Fprintf(w, " … and %d more\n", t.More)
	return err
}
