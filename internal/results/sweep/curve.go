package sweep

import (
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/rates"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/results/tally"
)

// Why a count is no part of a budget.
const (
	Refused   = "refused"
	HadErrors = "errors"
	NotRun    = "not run"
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

// Curve is the part of an arm's sweep that can be compared.
type Curve struct {
	// Cells has one for each count, the smallest first.
	Cells []*tally.Cell
	// cases are those on the curve, and complete those of them with a verdict in every cell.
	cases, complete []*runfile.Case
	omitted         Omissions
}

// CurveOf leaves out the counts and the cases that have too few verdicts.
func CurveOf(a *tally.Series) Curve {
	var c Curve
	c.cases = slices.DeleteFunc(slices.Clone(a.Run.Cases), func(each *runfile.Case) bool { return each.OffCurve })
	c.omitted.OffCurve = max(len(a.Run.Header.LeftOut), len(a.Run.Cases)-len(c.cases))
	asked := a.Cells()
	for _, at := range asked {
		c.add(at, at.Refused())
	}
	c.Cells = slices.CompactFunc(c.Cells, func(x, y *tally.Cell) bool { return x.ToolCount == y.ToolCount })
	for _, count := range a.Run.Header.Counts {
		if count > 0 && !slices.ContainsFunc(asked, func(at *tally.Cell) bool { return at.ToolCount == count }) {
			c.omitted.Counts = append(c.omitted.Counts, OmittedCount{count, NotRun, len(c.cases)})
		}
	}
	slices.SortStableFunc(c.omitted.Counts, func(x, y OmittedCount) int { return x.ToolCount - y.ToolCount })
	c.complete = c.judgedIn(c.Cells...)
	c.omitted.Unjudged = len(c.cases) - len(c.complete)
	return c
}

func (c *Curve) add(at *tally.Cell, refused bool) {
	judged := len(c.judgedIn(at))
	omitted := OmittedCount{ToolCount: at.ToolCount, Reason: HadErrors, Unjudged: len(c.cases) - judged}
	switch {
	case refused:
		omitted.Reason = Refused
		c.omitted.Counts = append(c.omitted.Counts, omitted)
	case judged < 2 && omitted.Unjudged > 0:
		// Kept, it would leave no two cases to compare at the other counts either.
		c.omitted.Counts = append(c.omitted.Counts, omitted)
	default:
		c.Cells = append(c.Cells, at)
	}
}

// judgedIn returns the cases that have a verdict in all the cells.
func (c *Curve) judgedIn(cells ...*tally.Cell) []*runfile.Case {
	return slices.DeleteFunc(slices.Clone(c.cases), func(each *runfile.Case) bool {
		return slices.ContainsFunc(cells, func(at *tally.Cell) bool { return !at.Strata[each].HasVerdict() })
	})
}

// TestAt sets each case at a count against itself at the smallest.
func (c *Curve) TestAt(r *compare.Comparer, at *tally.Cell, alpha float64) *compare.Test {
	var pairs []compare.Pair
	smallest := c.Cells[0]
	for _, each := range c.judgedIn(smallest, at) {
		pair := compare.Pair{Case: each, ToolCount: at.ToolCount, Base: smallest.Strata[each], New: at.Strata[each]}
		pairs = append(pairs, pair)
	}
	return r.CountTest(at, pairs, alpha)
}

// generalize estimates a measure of the pass rates in some cells, for prompts like these.
func (c *Curve) generalize(cells []*tally.Cell, of rates.Measure) stats.General {
	var changes []float64
	passRates := make([]float64, len(cells))
	for _, each := range c.complete {
		for i, at := range cells {
			passRates[i] = at.Strata[each].Verdicts().Rate()
		}
		changes = append(changes, of(passRates))
	}
	return stats.Generalize(changes).Over(rates.Spread(c.complete, cells, tally.Pass, of))
}

func (c *Curve) perDoubling() compare.Difference {
	var trend stats.Trend
	for _, at := range c.Cells {
		trend = append(trend, at.ToolCount)
	}
	return compare.DifferenceOf(trend.PerDoubling(c.generalize(c.Cells, trend.Change)))
}
