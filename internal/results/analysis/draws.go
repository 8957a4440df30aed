package analysis

import (
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
)

// enoughDraws is the number of shared draws from which their spread no longer swamps an interval.
const enoughDraws = 5

// repeatScores is one trial with a verdict. applies and earned have a bit for each of ScoreNames.
type repeatScores struct {
	c               *runfile.Case
	repeat          int32
	applies, earned uint8
}

func (c *cell) addToRepeats(each *runfile.Case, t *runfile.Trial) {
	if t.Status == runfile.Error {
		return
	}
	passed := t.Status == runfile.Pass
	scores := [len(ScoreNames)]*bool{
		passScore:      &passed,
		selectionScore: t.Selection,
		validScore:     t.Valid,
		argumentsScore: t.Arguments,
		parallelScore:  t.Parallel,
		retrievedScore: t.Retrieved,
	}
	kept := repeatScores{c: each, repeat: int32(t.Repeat)}
	for score, earned := range scores {
		if earned == nil {
			continue
		}
		kept.applies |= 1 << score
		if *earned {
			kept.earned |= 1 << score
		}
	}
	c.byRepeat = append(c.byRepeat, kept)
}

// drawsOf returns, in order, the repeats with a verdict in a cell, if each is a draw that all cases shared.
func (s *Summary) drawsOf(c *cell) []int32 {
	if s.Header.Draw != runfile.SharedDraw {
		return nil
	}
	repeats := map[int32]bool{}
	for _, each := range c.byRepeat {
		repeats[each.repeat] = true
	}
	return slices.Sorted(maps.Keys(repeats))
}

// caseRepeat is one repeat of one case.
type caseRepeat struct {
	c      *runfile.Case
	repeat int32
}

// valuesOf returns a score as 0 or 1 for each trial to which it applies.
func (c *cell) valuesOf(score int) map[caseRepeat]float64 {
	values := make(map[caseRepeat]float64, len(c.byRepeat))
	for _, each := range c.byRepeat {
		if each.applies>>score&1 == 1 {
			values[caseRepeat{each.c, each.repeat}] = float64(each.earned >> score & 1)
		}
	}
	return values
}

// A measure makes one figure of a case's rates in some cells, such as the change from the first to the last.
type measure func(rates []float64) float64

// spreadOf says how a measure of a score differs between shared draws. It is zero where each case had its own.
func (s *Summary) spreadOf(cases []*runfile.Case, cells []*cell, score int, of measure) stats.DrawSpread {
	draws := s.drawsOf(cells[0])
	if len(draws) == 0 {
		return stats.DrawSpread{}
	}
	var byCell []map[caseRepeat]float64
	for _, c := range cells {
		byCell = append(byCell, c.valuesOf(score))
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

// rate is a cell's score over the wanted cases, with an interval that allows for shared draws.
func (s *Summary) rate(c *cell, score int, wanted func(*runfile.Case) bool) *Rate {
	tallies := s.tallies(c, score, wanted)
	rate := rateOf(tallies)
	if rate == nil || s.Header.Draw != runfile.SharedDraw {
		return rate
	}
	cases := slices.DeleteFunc(slices.Clone(s.Cases), func(each *runfile.Case) bool { return !wanted(each) })
	itself := func(rates []float64) float64 { return rates[0] }
	interval := stats.PassRateOver(tallies, s.spreadOf(cases, []*cell{c}, score, itself))
	rate.Low = interval.Low
	rate.High = interval.High
	return rate
}
