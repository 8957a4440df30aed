package display

import (
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// Width is the number of a terminal's columns that a text takes.
func Width(text string) int { return runewidth.StringWidth(text) }

// Fit cuts a text to a width, with an ellipsis.
func Fit(text string, width int) string { return runewidth.Truncate(text, width, "…") }

// Fill breaks a text into printable lines, each as full as the width allows. Unlike [Wrap] it never breaks a word,
// which may be a path to click on.
func Fill(text string, width int) []string {
	var lines []string
	for word := range strings.SplitSeq(phrase.Printable(text), " ") {
		last := len(lines) - 1
		if last >= 0 && Width(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// Narrow drops the columns with these heads, one after another, until the table fits a width.
func (t *Table) Narrow(width int, heads ...string) {
	for _, head := range heads {
		if column := slices.Index(t.Head, head); column >= 0 && t.width() > width {
			t.dropColumn(column)
		}
	}
}

func (t *Table) width() int {
	const padding = 2
	total := 0
	for column, head := range t.Head {
		widest := Width(head)
		for _, row := range t.Rows {
			widest = max(widest, Width(row[column]))
		}
		total += widest + padding
	}
	return total
}
