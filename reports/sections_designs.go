package reports

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/text/display"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/page"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

// effectHead names the columns that designs and baselines share.
var effectHead = []string{"pass", "change, points", "result", "prompt tokens", "requests", "latency", "cost/1k"}

// isDesign reports whether an arm is compared with another variant of its model.
func (r *Report) isDesign(arm tally.Arm) bool {
	return slices.ContainsFunc(r.summary.Designs, func(d compare.Design) bool {
		return d.Arm == arm && d.Variant != d.Against
	})
}

// designs is the table from which to choose a variant.
func (r *Report) designs() []page.Section {
	designs := r.summary.Designs
	if len(designs) == 0 {
		return nil
	}
	table := newTable(2, slices.Concat([]string{"model", "design", "tools"}, effectHead, []string{"beaten by"})...)
	for _, d := range designs {
		model := ""
		if len(r.summary.Header.Models) > 1 {
			model = d.Model
		}
		count := ""
		if r.summary.Header.Sweep {
			count = strconv.Itoa(d.ToolCount)
		}
		beatenBy := strings.Join(d.BeatenBy, ", ")
		table.Add(slices.Concat([]string{model, d.Variant, count}, designFigures(d), []string{beatenBy})...)
	}
	table.WithoutEmptyColumns()
	return []page.Section{{Title: "Which design to ship", Table: table, Lines: r.designLegend(table)}}
}

func designFigures(d compare.Design) []string {
	switch {
	case d.Refused:
		return slices.Concat([]string{"refused", "", ""}, spendFigures(compare.Spend{}))
	case d.Pass == nil:
		return slices.Concat([]string{"no answer", "", ""}, spendFigures(compare.Spend{}))
	case d.Effect != nil:
		figures := effectFigures(d.Pass.Rate, d.Effect)
		if seemsShown(d) {
			figures[slices.Index(effectHead, "result")] = "borderline"
		}
		return figures
	}
	result := ""
	if d.Variant != d.Against {
		result = "no pair"
	}
	return slices.Concat([]string{wording.Percent(d.Pass.Rate), "", result}, spendFigures(*d.Spend))
}

// unitsOf mentions cost only where a table has that column.
func unitsOf(table *display.Table) string {
	if slices.Contains(table.Head, "cost/1k") {
		return "Figures are for one case, and cost for 1,000."
	}
	return "Figures are for one case."
}

func (r *Report) designLegend(table *display.Table) []string {
	designs := r.summary.Designs
	against := designs[0].Against
	lines := []string{fmt.Sprintf("%s A sign marks a change from %s.", unitsOf(table), against)}
	if anyResult(designs, compare.NotShown) {
		lines[0] += ` "Not shown": the cases cannot tell.`
	}
	if anyResult(designs, compare.Holds) {
		lines[0] += fmt.Sprintf(` "Holds": a loss of %.3g points is ruled out.`, 100*r.summary.Header.Auto.Margin)
	}
	lines = append(lines, r.wordingsLegend()...)
	if slices.ContainsFunc(designs, seemsShown) {
		lines = append(lines, `"Borderline": the change looks real, but is too small, or among too many designs, `+
			`to be sure of. Test that design alone, with --repeat auto.`)
	}
	if slices.ContainsFunc(designs, func(d compare.Design) bool { return d.ToolCount != designs[0].ToolCount }) {
		lines = append(lines, "These are the sweep's largest count, and the largest where "+against+" answered.")
	}
	if slices.ContainsFunc(designs, func(d compare.Design) bool { return len(d.BeatenBy) > 0 }) {
		saving := "use fewer tokens"
		if slices.Contains(table.Head, "cost/1k") {
			saving = "cost less"
		}
		lines = append(lines, "A design is beaten by one that is shown to pass more often and to "+saving+".")
	}
	for _, d := range designs {
		if d.Effect != nil && d.Unpaired > 0 {
			lines = append(lines, fmt.Sprintf("%s: the changes leave out %s with a verdict on one side alone.",
				d.Arm, phrase.Count(d.Unpaired, "case")))
		}
	}
	return lines
}

// seemsShown reports whether a change that is not shown has an interval that excludes zero.
func seemsShown(d compare.Design) bool {
	e := d.Effect
	return e != nil && e.Result == compare.NotShown && (e.Pass.Low > 0 || e.Pass.High < 0)
}

func anyResult(designs []compare.Design, result string) bool {
	has := func(d compare.Design) bool { return d.Effect != nil && d.Effect.Result == result }
	return slices.ContainsFunc(designs, has)
}

// baselineEffects gives the comparisons with a baseline the columns that designs have.
func (r *Report) baselineEffects() []page.Section {
	if r.summary.Baseline == nil {
		return nil
	}
	table := newTable(1, slices.Concat([]string{"model"}, effectHead)...)
	var lastBefore []string
	for _, c := range r.summary.Baseline.Comparisons {
		if c.Effect == nil {
			continue
		}
		pass := c.Scores[0]
		before := []string{c.Base.String() + " (baseline)", wording.Percent(pass.Base), "", ""}
		before = append(before, spendFigures(c.Effect.Base)...)
		if !slices.Equal(before, lastBefore) {
			table.Add(slices.Clone(before)...)
		}
		lastBefore = before
		table.Add(slices.Concat([]string{c.New.String()}, effectFigures(pass.New, c.Effect))...)
	}
	if len(table.Rows) == 0 {
		return nil
	}
	table.WithoutEmptyColumns()
	legend := unitsOf(table) + " A sign marks a change, over the cases that pair."
	return []page.Section{{Title: "Changes from the baseline", Table: table,
		Lines: append([]string{legend}, r.wordingsLegend()...)}}
}

// wordingsLegend is for where a change is not the difference of the two rates beside it.
func (r *Report) wordingsLegend() []string {
	varied := func(d runfile.Decision) bool { return d.Repeats > 1 && d.Confirmations > 0 && d.Change != nil }
	if !slices.ContainsFunc(r.summary.Decisions, varied) {
		return nil
	}
	return []string{"A pass rate is that of the prompts as written. " +
		"Its change is over all the wordings that were asked."}
}

func spendFigures(s compare.Spend) []string {
	cost := ""
	if s.Cost != nil {
		cost = costPerThousand(*s.Cost)
	}
	return []string{positive(s.PromptTokens, "%.0f"), positive(s.Requests, "%.2f"), duration(s.LatencyMS), cost}
}

func effectFigures(passRate float64, e *compare.Effect) []string {
	tokens := func(n float64) string { return fmt.Sprintf("%.0f", n) }
	requests := func(n float64) string { return fmt.Sprintf("%.2f", n) }
	cost := ""
	if e.Change.Cost != nil {
		cost = shift(*e.Base.Cost, *e.New.Cost, costPerThousand)
	}
	return []string{
		wording.Percent(passRate), wording.Points(e.Pass), wording.Result(e),
		shift(e.Base.PromptTokens, e.New.PromptTokens, tokens),
		shift(e.Base.Requests, e.New.Requests, requests),
		shift(e.Base.LatencyMS, e.New.LatencyMS, duration),
		cost,
	}
}

// shift reads "-450 (-87%)". It is blank where a side was not measured.
func shift(before, after float64, format func(float64) string) string {
	if before <= 0 || after <= 0 {
		return ""
	}
	change := after - before
	// Less than this is the rounding of a sum.
	if math.Abs(change) < before*1e-9 {
		return "+0"
	}
	sign := "+"
	if change < 0 {
		sign = "-"
	}
	percent := 100 * change / before
	// Something is left, so a saving is never rounded to all.
	if percent < -99 {
		return fmt.Sprintf("-%s (%.1f%%)", format(-change), max(percent, -99.9))
	}
	return fmt.Sprintf("%s%s (%+.0f%%)", sign, format(math.Abs(change)), percent)
}

// costPerThousand is the cost of a thousand trials, as that of one has too many zeros to read.
func costPerThousand(cost float64) string { return fmt.Sprintf("%.4g", cost*1000) }
