// Package rates turns tallies into rates with their intervals, and into mean tokens, costs and times.
package rates

import (
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/results/tally"
)

// Rate is the mean of the cases' rates with its 95% interval, from N trials of some cases.
type Rate struct {
	Rate  float64 `json:"rate"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	N     int     `json:"n"`
	Cases int     `json:"cases"`
}

// Of returns the rate of some cases, or nil if there are none.
func Of(tallies []stats.Tally) *Rate {
	if len(tallies) == 0 {
		return nil
	}
	interval, _ := stats.PassRate(tallies)
	rate := &Rate{Rate: interval.Value, Low: interval.Low, High: interval.High, Cases: len(tallies)}
	for _, t := range tallies {
		rate.N += t.Repeats
	}
	return rate
}

// Share is nil where there is no whole to have a share of.
func Share(part, whole int) *float64 {
	if whole == 0 {
		return nil
	}
	return new(float64(part) / float64(whole))
}

// Pass returns a cell's pass rate, or nil if it has no verdict.
func Pass(c *tally.Cell) *Rate { return scoreOf(c, tally.Pass, anyCase) }

func anyCase(*runfile.Case) bool { return true }

// scoreOf is a cell's score over the wanted cases, with an interval that allows for shared draws.
func scoreOf(c *tally.Cell, score int, wanted func(*runfile.Case) bool) *Rate {
	run := c.Series.Run
	tallies := talliesOf(c, score, wanted)
	rate := Of(tallies)
	if rate == nil || run.Header.Draw != runfile.SharedDraw {
		return rate
	}
	cases := slices.DeleteFunc(slices.Clone(run.Cases), func(each *runfile.Case) bool { return !wanted(each) })
	itself := func(rates []float64) float64 { return rates[0] }
	interval := stats.PassRateOver(tallies, Spread(cases, []*tally.Cell{c}, score, itself))
	rate.Low = interval.Low
	rate.High = interval.High
	return rate
}

// talliesOf returns a score for each wanted case to which it applies. A case that is off the curve
// is left out, or the counts would be measured on different cases.
func talliesOf(c *tally.Cell, score int, wanted func(*runfile.Case) bool) []stats.Tally {
	var tallies []stats.Tally
	for _, each := range c.Series.Run.Cases {
		in := c.Strata[each]
		if in != nil && !each.OffCurve && in.Score(score).Repeats > 0 && wanted(each) {
			tallies = append(tallies, in.Score(score))
		}
	}
	return tallies
}
