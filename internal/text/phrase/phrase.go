// Package phrase words things for people: counts, lists, suggestions and diffs. It assumes that any text may be
// a stranger's or a model's.
package phrase

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Clip shortens text to at most limit characters and an ellipsis.
func Clip(text string, limit int) string {
	for i := range text {
		if limit == 0 {
			return text[:i] + "…"
		}
		limit--
	}
	return text
}

// Count writes a number with its noun, in the plural where needed.
func Count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "ss"):
		return fmt.Sprintf("%d %ses", n, noun)
	case strings.HasSuffix(noun, "ly"):
		return fmt.Sprintf("%d %sies", n, strings.TrimSuffix(noun, "y"))
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Some lists the first few items and counts the rest.
func Some(items []string, limit int) string {
	if len(items) <= limit {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:limit], ", "), len(items)-limit)
}

// Diff returns the lines that differ between two texts, marked - and +, with a little around them.
func Diff(before, after string) string {
	ended := func(text string) string { return strings.TrimSuffix(text, "\n") + "\n" }
	unified := udiff.Unified("", "", ended(before), ended(after))
	if unified == "" {
		return ""
	}
	const headerLines = 3 // the two file names, and the first hunk's range
	lines := strings.Split(strings.TrimSuffix(unified, "\n"), "\n")
	return strings.Join(lines[headerLines:], "\n")
}
