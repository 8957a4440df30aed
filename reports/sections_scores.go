package reports

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/results/analysis"
	"github.com/tooltrial/tooltrial/internal/text/display"
)

// overview is the rates and the costs of each cell.
func (r *Report) overview() []section {
	return []section{
		{Title: "Scores", Table: r.scoreTable(), Lines: []string{r.legend()}},
		{Title: "Kinds of case, tokens and time", Table: r.detailTable()},
		{Title: "Behind a search", Table: r.retrievalTable()},
	}
}

func (r *Report) scoreTable() *display.Table {
	table := newTable(1, "model", "tools", "shown", "trials", "errors",
		"pass", "selection", "valid", "arguments", "parallel", "retrieved")
	for _, c := range r.summary.Cells {
		pass := withInterval(c.Pass)
		if c.Refused {
			pass = strings.TrimSpace("refused " + pass)
		}
		shown := ""
		if c.ShownDiffers() {
			shown = strings.TrimSuffix(fmt.Sprintf("%.1f", c.Shown), ".0")
		}
		table.Add(c.Arm.String(), r.countLabel(&c), shown, strconv.Itoa(c.Trials), positive(float64(c.Errors), "%.0f"),
			pass, withInterval(c.Selection), withInterval(c.Valid), withInterval(c.Arguments),
			withInterval(c.Parallel), withInterval(c.Retrieved))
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
			withCalls = withInterval(c.WithCalls)
		}
		cost := ""
		if c.Cost != nil {
			cost = costPerThousand(*c.Cost)
		}
		took := r.summary.Timings[i]
		table.Add(c.Arm.String(), r.countLabel(&c),
			withCalls, withInterval(c.NoCall), withInterval(c.PassK), share(c.CallsMade),
			positive(c.PromptTokens, "%.0f"), positive(c.CachedTokens, "%.0f"), share(c.CachedShare),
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
			part := analysis.Percent(float64(trials) / float64(each.Trials))
			table.Add(each.Arm.String(), outcome, strconv.Itoa(each.ToolCount), strconv.Itoa(trials), part)
		}
		add("offered, and passed", each.Passed)
		add("offered, but failed", each.Found-each.Passed)
		add("never offered", each.NotRetrieved)
	}
	return table
}

// budgets gives a sweep's two answers for each model, and what it would take to settle those that are open.
func (r *Report) budgets() []section {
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
	return []section{{Title: "Tool budget", Table: table, Lines: lines}}
}

func (r *Report) budgetTable() *display.Table {
	table := newTable(1, "model", "tools", "lost", "won", "change", "these cases", "prompts like these")
	for _, b := range r.summary.Budgets {
		for _, c := range b.Counts {
			table.Add(b.Arm.String(), strconv.Itoa(c.ToolCount),
				strconv.Itoa(c.Paired.Lost), strconv.Itoa(c.Paired.Won), c.Paired.Difference.String(),
				c.OnTheseCases, c.ForLikePrompts())
		}
	}
	return table
}

func (r *Report) floors() []section {
	table := newTable(2, "model", "floor on", "tools", "floor", "reached", "result")
	for _, f := range r.summary.Floors {
		result := "FAILS"
		if f.Held {
			result = "holds"
		}
		wanted := analysis.Percent(f.Floor)
		table.Add(f.Arm.String(), f.Scope(), strconv.Itoa(f.ToolCount), wanted, share(f.Rate), result)
	}
	return []section{{Title: "Floors", Table: table}}
}
