package display

import (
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
