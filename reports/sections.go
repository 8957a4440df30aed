package reports

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/results/analysis"
	"github.com/tooltrial/tooltrial/internal/text/display"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// section is a part of a report in plain text, which each format escapes in its own way.
type section struct {
	Title string
	Table *display.Table
	Lines []string
	// Code is shown as it is, in a fixed-width font.
	Code string
}

func (s section) isEmpty() bool { return s.Table == nil && len(s.Lines) == 0 && s.Code == "" }

// filled drops the tables and the sections that have nothing to say.
func filled(groups ...[]section) []section {
	sections := slices.Concat(groups...)
	for i, s := range sections {
		if s.Table != nil && len(s.Table.Rows) == 0 {
			sections[i].Table = nil
		}
	}
	return slices.DeleteFunc(sections, section.isEmpty)
}

// newTable makes a table whose first columns are labels, and whose others are figures.
func newTable(labels int, head ...string) *display.Table {
	return &display.Table{Head: head, Labels: labels}
}

func (r *Report) title() string {
	h := r.summary.Header
	repeats := phrase.Count(max(h.Repeat, 1), "repeat")
	if h.Auto != nil && h.Repeat > 1 {
		repeats = "up to " + repeats
	}
	size := phrase.Count(len(r.summary.Cases), "case") + " × " + repeats
	var suites []string
	for _, suite := range h.Suites {
		suites = append(suites, suite.Name)
	}
	if names := phrase.Some(suites, 4); names != "" {
		return names + ": " + size
	}
	return size
}

// countName is a cell's tool count as --counts takes it.
func (r *Report) countName(c *analysis.Cell) string {
	if c.AllTools && r.summary.Header.Sweep {
		return "all"
	}
	return strconv.Itoa(c.ToolCount)
}

// countLabel also marks a count that is filled with distractors.
func (r *Report) countLabel(c *analysis.Cell) string {
	if c.Distractors {
		return r.countName(c) + "*"
	}
	return r.countName(c)
}

// The figures below are blank where they do not apply, so that a column of them can be dropped.

func withInterval(rate *analysis.Rate) string {
	if rate == nil {
		return ""
	}
	return fmt.Sprintf("%s [%.0f, %.0f]", analysis.Percent(rate.Rate), 100*rate.Low, 100*rate.High)
}

func share(rate *float64) string {
	if rate == nil {
		return ""
	}
	return analysis.Percent(*rate)
}

func positive(n float64, format string) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf(format, n)
}

func duration(ms float64) string {
	switch {
	case ms >= 1000:
		return positive(ms/1000, "%.1f s")
	case ms >= 10:
		return positive(ms, "%.0f ms")
	}
	return positive(ms, "%.1f ms")
}

func capital(sentence string) string { return strings.ToUpper(sentence[:1]) + sentence[1:] }

func firstOf[T any](list []T, most int) []T { return list[:min(len(list), most)] }
