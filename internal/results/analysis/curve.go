package analysis

import (
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
)

// Why a count is no part of a budget.
const (
	refusedCount = "refused"
	erringCount  = "errors"
	unaskedCount = "not run"
)

// Omissions is what a budget does not rest on.
type Omissions struct {
	Counts []OmittedCount `json:"counts,omitempty"`
	// Unjudged counts the cases that lack a verdict at one of the counts that remain.
	Unjudged int `json:"unjudged_cases,omitzero"`
	// OffCurve counts the cases that need more tools than the smallest count.
	OffCurve int `json:"off_curve_cases,omitzero"`
}

// OmittedCount is a count that has too few verdicts to be compared.
type OmittedCount struct {
	ToolCount int `json:"tool_count"`
	// Reason is "refused", "errors" or "not run".
	Reason string `json:"reason"`
	// Unjudged counts the cases that have no verdict there.
	Unjudged int `json:"unjudged_cases"`
}

// curve is the part of an arm's sweep that can be compared.
type curve struct {
	// cells has one for each count, the smallest first.
	cells []*cell
	// cases are those on the curve, and complete those of them with a verdict in every cell.
	cases, complete []*runfile.Case
	omitted         Omissions
}

func (s *Summary) curveOf(a *arm) curve {
	var c curve
	c.cases = slices.DeleteFunc(slices.Clone(s.Cases), func(each *runfile.Case) bool { return each.OffCurve })
	c.omitted.OffCurve = max(len(s.Header.LeftOut), len(s.Cases)-len(c.cases))
	asked := a.orderedCells()
	for _, at := range asked {
		c.add(at, s.run.refused(a, at))
	}
	c.cells = slices.CompactFunc(c.cells, func(x, y *cell) bool { return x.toolCount == y.toolCount })
	for _, count := range s.Header.Counts {
		if count > 0 && !slices.ContainsFunc(asked, func(at *cell) bool { return at.toolCount == count }) {
			c.omitted.Counts = append(c.omitted.Counts, OmittedCount{count, unaskedCount, len(c.cases)})
		}
	}
	slices.SortStableFunc(c.omitted.Counts, func(x, y OmittedCount) int { return x.ToolCount - y.ToolCount })
	c.complete = c.judgedIn(c.cells...)
	c.omitted.Unjudged = len(c.cases) - len(c.complete)
	return c
}

func (c *curve) add(at *cell, refused bool) {
	judged := len(c.judgedIn(at))
	omitted := OmittedCount{ToolCount: at.toolCount, Reason: erringCount, Unjudged: len(c.cases) - judged}
	switch {
	case refused:
		omitted.Reason = refusedCount
		c.omitted.Counts = append(c.omitted.Counts, omitted)
	case judged < 2 && omitted.Unjudged > 0:
		// Kept, it would leave no two cases to compare at the other counts either.
		c.omitted.Counts = append(c.omitted.Counts, omitted)
	default:
		c.cells = append(c.cells, at)
	}
}

// judgedIn returns the cases that have a verdict in all the cells.
func (c *curve) judgedIn(cells ...*cell) []*runfile.Case {
	return slices.DeleteFunc(slices.Clone(c.cases), func(each *runfile.Case) bool {
		return slices.ContainsFunc(cells, func(at *cell) bool { return !at.strata[each].hasVerdict() })
	})
}

// pairsAt pairs each case at a count with itself at the smallest.
func (c *curve) pairsAt(at *cell) []pair {
	var pairs []pair
	smallest := c.cells[0]
	for _, each := range c.judgedIn(smallest, at) {
		pairs = append(pairs, pair{c: each, toolCount: at.toolCount, base: smallest.strata[each], new: at.strata[each]})
	}
	return pairs
}

// generalize estimates a measure of the pass rates in some cells, for prompts like these.
func (s *Summary) generalize(cases []*runfile.Case, cells []*cell, of measure) stats.General {
	var changes []float64
	rates := make([]float64, len(cells))
	for _, each := range cases {
		for i, at := range cells {
			rates[i] = at.strata[each].scores[passScore].wide().Rate()
		}
		changes = append(changes, of(rates))
	}
	return stats.Generalize(changes).Over(s.spreadOf(cases, cells, passScore, of))
}

func (s *Summary) perDoubling(c *curve) Difference {
	var trend stats.Trend
	for _, at := range c.cells {
		trend = append(trend, at.toolCount)
	}
	return differenceOf(trend.PerDoubling(s.generalize(c.complete, c.cells, trend.Change)))
}
