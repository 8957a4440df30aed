package reports

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/page"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

// briefComparisons words the tests that no table and no reason of the verdict has.
func (r *Report) briefComparisons() page.Section {
	s := page.Section{Title: "Comparisons"}
	for _, c := range r.summary.Comparisons {
		switch {
		case c.New.Model != c.Base.Model, c.Decision == compare.Undecided:
			s.Lines = append(s.Lines, fmt.Sprintf("%s against %s: %s", c.New, c.Base, c.Sentence))
		case c.Outcome != compare.NoneDetected && len(r.summary.CountNames()) > 1:
			// The table of designs is for one count, and may show less than all of them together do.
			s.Lines = append(s.Lines, fmt.Sprintf("%s, over all counts: %s", r.armName(c.New), c.Sentence))
		}
	}
	for _, c := range r.summary.BaselineComparisons() {
		isSaid := func(reason string) bool { return strings.Contains(reason, c.Sentence) }
		if !slices.ContainsFunc(r.Verdict.Reasons, isSaid) {
			s.Lines = append(s.Lines, fmt.Sprintf("%s against %s: %s", c.New, r.summary.Baseline.Name(), c.Sentence))
		}
	}
	return s
}

// briefBaseline says what is not as it was in the baseline, besides the cases that broke.
func (r *Report) briefBaseline() []page.Section {
	const listed, changes = 6, 3
	b := r.summary.Baseline
	if b == nil {
		return nil
	}
	differing := differingCases(b, listed)
	for _, c := range b.Comparisons {
		if healed := compare.Labels(c.Healed); len(healed) > 0 {
			line := fmt.Sprintf("Passed more often under %s: %s", c.New, phrase.Some(healed, listed))
			differing.Lines = append(differing.Lines, line)
		}
	}
	sections := []page.Section{differing}
	for _, change := range firstOf(b.Changes, changes) {
		s := changeSection(change, b.Regression, listed)
		s.Code = changedLines(s.Code, 10)
		if s.Code == r.edits().Code {
			s.Code = "" // the head has it
		}
		sections = append(sections, s)
	}
	var further []string
	for _, change := range b.Changes[len(sections)-1:] {
		further = append(further, change.What)
	}
	if len(further) > 0 {
		sections = append(sections, page.Section{Title: "Further changes", Lines: []string{phrase.Some(further, 3)}})
	}
	return append(sections, r.acceptance()...)
}

// changedLines cuts a diff down to the first lines that differ.
func changedLines(diff string, most int) string {
	lines := slices.DeleteFunc(strings.Split(diff, "\n"), func(line string) bool {
		return !strings.HasPrefix(line, "+") && !strings.HasPrefix(line, "-")
	})
	if more := len(lines) - most; more > 0 {
		lines = append(lines[:most], "… and "+phrase.Count(more, "more line"))
	}
	return strings.Join(lines, "\n")
}

// briefServers scores the MCP servers of each model, where some trial failed.
func (r *Report) briefServers() []page.Section {
	const rows = 6
	var sections []page.Section
	for _, b := range r.summary.Breakdowns {
		isVariant := func(c wording.Comparison) bool { return c.New == b.Arm && c.Base.Model == b.Model }
		if slices.ContainsFunc(r.summary.Comparisons, isVariant) || len(b.Faults) == 0 {
			continue
		}
		s := page.Section{Title: "By server", Table: serverTable(b.Servers).WithoutEmptyColumns().Limit(rows)}
		if len(r.summary.Breakdowns) > 1 {
			s.Title += ": " + r.armName(b.Arm)
		}
		sections = append(sections, s)
	}
	return sections
}

// fragileCases lists those that flip with the wording, with the tools that the model cannot tell apart in them.
func (r *Report) fragileCases(rows int) page.Section {
	table := newTable(3, "case", "its tools", "a fault", "tools", "base side", "new side")
	for _, c := range r.summary.Fragile {
		count := ""
		if r.summary.Header.Sweep {
			count = strconv.Itoa(c.ToolCount)
		}
		table.Add(c.Case, phrase.Some(c.Tools, 3), phrase.Clip(c.Reason, 50), count, c.Before, c.After)
	}
	if len(table.Rows) == 0 {
		return page.Section{}
	}
	return page.Section{
		Title: "Fragile cases",
		Table: table.WithoutEmptyColumns().Limit(rows),
		Lines: []string{"These flip with the wording, so any edit may tip them. " +
			"Their tools may be hard to tell apart."},
	}
}
