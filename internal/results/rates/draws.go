package rates

import (
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/results/tally"
)

// Draws returns, in order, the repeats with a verdict in a cell, if each is a draw that all cases shared.
func Draws(c *tally.Cell) []int32 {
	if c.Series.Run.Header.Draw != runfile.SharedDraw {
		return nil
	}
	repeats := map[int32]bool{}
	for each := range valuesOf(c, tally.Pass) {
		repeats[each.repeat] = true
	}
	return slices.Sorted(maps.Keys(repeats))
}

// caseRepeat is one repeat of one case.
type caseRepeat struct {
	c      *runfile.Case
	repeat int32
}

// valuesOf returns a score as 0 or 1 for each trial on the curve to which it applies.
func valuesOf(c *tally.Cell, score int) map[caseRepeat]float64 {
	values := make(map[caseRepeat]float64, c.Trials)
	for each, in := range c.Strata {
		for repeat, value := range in.ByRepeat(score) {
			if !each.OffCurve {
				values[caseRepeat{each, repeat}] = value
			}
		}
	}
	return values
}

// A Measure makes one figure of a case's rates in some cells, such as the change from the first to the last.
type Measure func(rates []float64) float64

// Spread says how a measure of a score differs between shared draws. It is zero where each case had its own.
func Spread(cases []*runfile.Case, cells []*tally.Cell, score int, of Measure) stats.DrawSpread {
	draws := Draws(cells[0])
	if len(draws) == 0 {
		return stats.DrawSpread{}
	}
	var byCell []map[caseRepeat]float64
	for _, c := range cells {
		byCell = append(byCell, valuesOf(c, score))
	}
	var observations [][]stats.Observation
	for _, each := range cases {
		var observed []stats.Observation
		for draw, repeat := range draws {
			if values := valuesAt(byCell, caseRepeat{each, repeat}); values != nil {
				observed = append(observed, stats.Observation{Draw: draw, Value: of(values)})
			}
		}
		if len(observed) > 0 {
			observations = append(observations, observed)
		}
	}
	return stats.SpreadOf(observations, len(draws))
}

// valuesAt returns nil unless every cell has a value.
func valuesAt(byCell []map[caseRepeat]float64, at caseRepeat) []float64 {
	var values []float64
	for _, inCell := range byCell {
		value, found := inCell[at]
		if !found {
			return nil
		}
		values = append(values, value)
	}
	return values
}
