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

// overview is the rates and the costs of each cell.
func (r *Report) overview() []section {
	legend := "Rates are means over cases, with 95% intervals for prompts like these."
	if slices.ContainsFunc(r.summary.Cells, func(c analysis.Cell) bool { return c.Distractors }) {
		legend += " * marks counts filled with distractors."
	}
	return []section{
		{Title: "Scores", Table: r.scoreTable(), Lines: []string{legend}},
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
		"prompt tokens", "cached", "cache-written", "reasoning", "latency", "p95", "first call", "cost/1k")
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
			positive(c.PromptTokens, "%.0f"), positive(c.CachedTokens, "%.0f"),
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

func (r *Report) budgets() []section {
	var lines []string
	for _, b := range r.summary.Budgets {
		cases := phrase.Count(b.Cases, "case")
		budget := fmt.Sprintf("%s %s (margin %.3g points, %s).", b.Arm, b.Sentence, 100*b.Margin, cases)
		slope := fmt.Sprintf("Each doubling of the tools changes its pass rate by %s points.", b.PerDoubling)
		lines = append(lines, budget, slope+ruledOut(b))
	}
	return []section{{Title: "Tool budget", Lines: lines}}
}

// ruledOut says what the data does show at the first count that it cannot decide.
func ruledOut(b analysis.Budget) string {
	i := slices.IndexFunc(b.Counts, func(c analysis.CountChange) bool { return c.Outcome == analysis.Undecided })
	if i < 0 || b.Counts[i].SupportedMargin < b.Margin {
		return ""
	}
	c := b.Counts[i]
	return fmt.Sprintf(" At %d tools the data rules out a loss above %.1f points.", c.ToolCount, 100*c.SupportedMargin)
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
