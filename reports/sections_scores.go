package reports

import (
	"slices"
	"strconv"

	"github.com/tooltrial/tooltrial/internal/text/display"
	"github.com/tooltrial/tooltrial/reports/internal/page"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

// overview is the rates and the costs of each cell.
func (r *Report) overview() []page.Section {
	return []page.Section{
		{Title: "Scores", Table: r.scoreTable(), Lines: []string{r.legend()}},
		{Title: "Kinds of case, tokens and time", Table: r.detailTable()},
		{Title: "Behind a search", Table: r.retrievalTable()},
	}
}

func (r *Report) scoreTable() *display.Table {
	table := newTable(1, "model", "tools", "shown", "trials", "errors",
		"pass", "selection", "valid", "arguments", "parallel", "retrieved")
	for _, c := range r.summary.Cells {
		table.Add(c.Arm.String(), r.summary.CountLabel(&c), shownOf(c), strconv.Itoa(c.Trials),
			positive(float64(c.Errors), "%.0f"), passOf(c), wording.Rate(c.Selection), wording.Rate(c.Valid),
			wording.Rate(c.Arguments), wording.Rate(c.Parallel), wording.Rate(c.Retrieved))
	}
	return table.WithoutEmptyColumns()
}

func (r *Report) detailTable() *display.Table {
	table := newTable(1, "model", "tools",
		"with calls", "no-call", "pass^"+strconv.Itoa(r.summary.Header.Repeat), "calls made",
		"prompt tokens", "cached", "cached share", "cache-written", "reasoning",
		"latency", "p95", "first call", "cost/1k")
	for i, c := range r.summary.Cells {
		// Without cases of the other kind, this would only repeat the pass rate.
		withCalls := ""
		if c.NoCall != nil {
			withCalls = wording.Rate(c.WithCalls)
		}
		cost := ""
		if c.Cost != nil {
			cost = costPerThousand(*c.Cost)
		}
		took := r.summary.Timings[i]
		table.Add(c.Arm.String(), r.summary.CountLabel(&c),
			withCalls, wording.Rate(c.NoCall), wording.Rate(c.PassK), wording.Share(c.CallsMade),
			positive(c.PromptTokens, "%.0f"), positive(c.CachedTokens, "%.0f"), wording.Share(c.CachedShare),
			positive(c.CacheWrittenTokens, "%.0f"), positive(c.ReasoningTokens, "%.0f"),
			duration(took.Median), duration(took.P95), duration(took.FirstCall), cost)
	}
	return table.WithoutEmptyColumns()
}

// retrievalTable gives each outcome a line, as one is the search's to mend and another the definitions'.
func (r *Report) retrievalTable() *display.Table {
	table := newTable(2, "model", "needed tools", "tools", "trials", "share")
	for _, each := range r.summary.Retrieval {
		add := func(outcome string, trials int) {
			part := wording.Percent(float64(trials) / float64(each.Trials))
			table.Add(each.Arm.String(), outcome, strconv.Itoa(each.ToolCount), strconv.Itoa(trials), part)
		}
		add("offered, and passed", each.Passed)
		add("offered, but failed", each.Found-each.Passed)
		add("never offered", each.NotRetrieved)
	}
	return table
}

// budgets gives a sweep's two answers for each model, and what it would take to settle those that are open.
func (r *Report) budgets() []page.Section {
	var lines []string
	for _, b := range r.summary.Budgets {
		lines = slices.Concat(lines, b.Answers(), b.Advice)
		if b.Trend != "" {
			lines = append(lines, b.Trend)
		}
	}
	table := r.budgetTable()
	if len(table.Rows) > 0 {
		lines = append(lines, "The table's changes are in points against the smallest count.")
	}
	return []page.Section{{Title: "Tool budget", Table: table, Lines: lines}}
}

func (r *Report) budgetTable() *display.Table {
	table := newTable(1, "model", "tools", "lost", "won", "change", "these cases", "prompts like these")
	for _, b := range r.summary.Budgets {
		for _, c := range b.Counts {
			table.Add(b.Arm.String(), strconv.Itoa(c.ToolCount),
				strconv.Itoa(c.Paired.Lost), strconv.Itoa(c.Paired.Won), wording.Points(c.Paired.Difference),
				c.OnTheseCases, wording.ForLikePrompts(c))
		}
	}
	return table
}

func (r *Report) floors() []page.Section {
	table := newTable(2, "model", "floor on", "tools", "floor", "reached", "result")
	for _, f := range r.summary.Floors {
		result := "FAILS"
		if f.Held {
			result = "holds"
		}
		wanted := wording.Percent(f.Floor)
		table.Add(f.Arm.String(), wording.Scope(f), strconv.Itoa(f.ToolCount), wanted, wording.Share(f.Rate), result)
	}
	return []page.Section{{Title: "Floors", Table: table}}
}
