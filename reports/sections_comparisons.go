package reports

import (
	"fmt"
	"strconv"

	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/text/display"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/page"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

// comparisons sets the run's arms against each other, and then against the baseline.
// brief leaves a design's figures to the table of designs.
func (r *Report) comparisons(rows int, brief bool) []page.Section {
	var sections []page.Section
	for _, c := range r.summary.Comparisons {
		title := fmt.Sprintf("%s against %s", c.New, c.Base)
		if brief && c.New.Model == c.Base.Model {
			sections = append(sections, briefComparison(title, c, rows))
		} else {
			sections = append(sections, comparison(title, c, rows)...)
		}
	}
	b := r.summary.Baseline
	if b == nil {
		return sections
	}
	for _, c := range b.Comparisons {
		sections = append(sections, comparison(b.Title(c), c, rows)...)
	}
	sections = append(sections, differingCases(b, rows))
	for _, change := range firstOf(b.Changes, rows) {
		sections = append(sections, changeSection(change, b.Regression, rows))
	}
	if more := len(b.Changes) - rows; more > 0 {
		line := fmt.Sprintf("%d more are in the JSON report.", more)
		sections = append(sections, page.Section{Title: "Further changes", Lines: []string{line}})
	}
	return sections
}

func comparison(title string, c wording.Comparison, rows int) []page.Section {
	change := "change, points"
	if c.Unpaired > 0 {
		change = "change over the pairs, points"
	}
	scores := newTable(1, "score", "before", "after", change)
	for _, score := range c.Scores {
		scores.Add(score.Score, wording.Percent(score.Base), wording.Percent(score.New),
			wording.Points(score.Difference))
	}
	return []page.Section{
		{Title: title, Table: scores, Lines: []string{wording.Capital(c.Sentence)}},
		{Title: "Cases that were lost", Table: changedCases(c.Broke).Limit(rows)},
		{Title: "Cases that were won", Table: changedCases(c.Healed).Limit(rows)},
	}
}

func briefComparison(title string, c wording.Comparison, rows int) page.Section {
	s := page.Section{Title: title, Table: changedCases(c.Broke).Limit(rows)}
	if len(c.Broke) > 0 {
		s.Title += ": cases that were lost"
	}
	if c.Outcome != compare.NoneDetected {
		s.Lines = []string{wording.Capital(c.Sentence)}
	}
	return s
}

func changedCases(changes []compare.CaseChange) *display.Table {
	table := newTable(2, "case", "fault", "tools", "before", "after", "beyond doubt")
	for _, c := range changes {
		certain := ""
		if c.Certain {
			certain = "yes"
		}
		table.Add(c.Case, phrase.Clip(c.Reason, 70), strconv.Itoa(c.ToolCount), c.Before, c.After, certain)
	}
	return table.WithoutEmptyColumns()
}

func differingCases(b *wording.Baseline, rows int) page.Section {
	title, lines := b.DifferingCases(rows)
	return page.Section{Title: title, Lines: lines}
}

func changeSection(change wording.Change, failed bool, rows int) page.Section {
	s := page.Section{Title: wording.Capital(change.What), Code: phrase.Clip(change.Diff, 4000)}
	switch {
	case len(change.Cases) > 0:
		s.Lines = []string{"Its cases that got worse: " + phrase.Some(change.Cases, rows)}
	case change.Tool != "" && failed:
		s.Lines = []string{"No case that got worse needs or called it."}
	}
	if len(change.Touches) > 0 {
		s.Lines = append(s.Lines, "Cases that it touches: "+phrase.Some(change.Touches, rows))
	}
	return s
}
