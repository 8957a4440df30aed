package reports

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/rates"
	"github.com/tooltrial/tooltrial/internal/results/sweep"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/text/display"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/document"
	"github.com/tooltrial/tooltrial/reports/internal/page"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

func (r *Report) armName(arm tally.Arm) string { return document.ArmName(r.summary, arm) }

// briefScores is one table of the rates, with the only legend for intervals.
func (r *Report) briefScores() page.Section {
	s := page.Section{Title: r.title(), Table: r.briefScoreTable()}
	if models := r.summary.Header.Models; len(models) == 1 {
		s.Title += " · " + models[0].Name
	}
	if len(r.summary.Breakdowns) > 1 && len(r.summary.CountNames()) > 1 {
		s.Table = r.passTable()
	}
	s.Lines = []string{r.legend()}
	return s
}

// legend says what the intervals of the whole report are about.
func (r *Report) legend() string {
	legend := "95% intervals are for prompts like these."
	if len(r.summary.Budgets)+len(r.summary.Comparisons)+len(r.summary.BaselineComparisons()) > 0 {
		legend = "95% intervals: a rate's is for prompts like these, a change's for these cases."
	}
	if slices.ContainsFunc(r.summary.Cells, func(c rates.Cell) bool { return c.Distractors }) {
		legend += " * is filled with distractors."
	}
	return legend
}

// briefScoreTable has a row for each cell, and an interval for the pass rate alone.
func (r *Report) briefScoreTable() *display.Table {
	table := newTable(1, r.armHead(), "tools", "shown", "trials", "errors", "pass", "change, points",
		"selection", "valid", "arguments", "parallel", "retrieved", "tokens", "cost/1k", "cached")
	for _, c := range r.summary.Cells {
		arm := ""
		if len(r.summary.Breakdowns) > 1 || len(r.summary.Header.Models) != 1 || c.Variant != runfile.BaseVariant {
			arm = r.armName(c.Arm)
		}
		table.Add(slices.Concat(
			[]string{arm, r.summary.CountLabel(&c), shownOf(c), strconv.Itoa(c.Trials)},
			[]string{positive(float64(c.Errors), "%.0f"), passOf(c), r.changeAt(c)},
			percents(c.Selection, c.Valid, c.Arguments, c.Parallel, c.Retrieved),
			r.briefSpend(c),
			[]string{r.cachedShare(c)},
		)...)
	}
	return table.WithoutEmptyColumns()
}

func (r *Report) armHead() string {
	if len(r.summary.Header.Models) == 1 {
		return "variant"
	}
	return "model"
}

// shownOf is blank unless a design or a search gave the model another number of tools than the count.
func shownOf(c rates.Cell) string {
	if !c.Tallies.ShownDiffers {
		return ""
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", c.Shown), ".0")
}

func passOf(c rates.Cell) string {
	if c.Refused {
		return strings.TrimSpace("refused " + wording.Rate(c.Pass))
	}
	return wording.Rate(c.Pass)
}

func percents(all ...*rates.Rate) []string {
	texts := make([]string, len(all))
	for i, rate := range all {
		if rate != nil {
			texts[i] = wording.Percent(rate.Rate)
		}
	}
	return texts
}

// briefSpend is a trial's prompt tokens and the cost of a thousand, unless a table of changes has them.
func (r *Report) briefSpend(c rates.Cell) []string {
	switch {
	case len(r.summary.Designs) > 0, r.summary.Baseline != nil && !r.summary.Header.Sweep:
		return []string{"", ""}
	case c.Cost == nil:
		return []string{positive(c.PromptTokens, "%.0f"), ""}
	}
	return []string{positive(c.PromptTokens, "%.0f"), costPerThousand(*c.Cost)}
}

// cachedShare is for a shared draw, whose purpose it is.
func (r *Report) cachedShare(c rates.Cell) string {
	if r.summary.Header.Draw == "" {
		return ""
	}
	return wording.Share(c.CachedShare)
}

// changeAt is a cell's change against the smallest count of a sweep.
func (r *Report) changeAt(c rates.Cell) string {
	for _, b := range r.summary.Budgets {
		i := slices.IndexFunc(b.Counts, func(count sweep.CountChange) bool { return count.ToolCount == c.ToolCount })
		if b.Arm == c.Arm && i >= 0 {
			return wording.Points(b.Counts[i].Paired.Difference)
		}
	}
	return ""
}

// passTable sets the arms' curves side by side. Whichever are fewer, the counts or the arms, become its columns.
func (r *Report) passTable() *display.Table {
	counts := r.summary.CellsByCount()
	var arms []tally.Arm
	for _, b := range r.summary.Breakdowns {
		arms = append(arms, b.Arm)
	}
	table := newTable(1, "pass at")
	for _, arm := range arms {
		table.Head = append(table.Head, r.armName(arm))
	}
	for _, count := range counts {
		row := []string{r.summary.CountLabel(&count) + " tools"}
		for _, arm := range arms {
			row = append(row, r.passAt(arm, r.summary.CountName(&count)))
		}
		table.Add(row...)
	}
	if len(arms) > len(counts) {
		return table.Transposed()
	}
	return table
}

func (r *Report) passAt(arm tally.Arm, count string) string {
	isWanted := func(c rates.Cell) bool { return c.Arm == arm && r.summary.CountName(&c) == count }
	i := slices.IndexFunc(r.summary.Cells, isWanted)
	if i < 0 {
		return "–"
	}
	c := r.summary.Cells[i]
	if c.Errors == 0 || c.Refused {
		return passOf(c)
	}
	return strings.TrimPrefix(passOf(c)+", "+phrase.Count(c.Errors, "error"), ", ")
}
