package reports

import (
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/internal/text/display"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/page"
)

func isEmpty(s page.Section) bool { return s.Table == nil && len(s.Lines) == 0 && s.Code == "" }

// filled drops the tables and the sections that have nothing to say.
func filled(groups ...[]page.Section) []page.Section {
	sections := slices.Concat(groups...)
	for i, s := range sections {
		if s.Table != nil && len(s.Table.Rows) == 0 {
			sections[i].Table = nil
		}
	}
	return slices.DeleteFunc(sections, isEmpty)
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

// The figures below are blank where they do not apply, so that a column of them can be dropped.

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

func firstOf[T any](list []T, most int) []T { return list[:min(len(list), most)] }
