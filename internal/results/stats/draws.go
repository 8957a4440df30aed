package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Observation is a case's result, or its change, with one draw of tools. Draws are numbered from 0, without gaps.
type Observation struct {
	Draw  int
	Value float64
}

// DrawSpread is what it adds to the doubt about a mean that all cases shared a few draws of tools.
// Its zero value adds nothing.
type DrawSpread struct {
	// Draws counts those that have an observation.
	Draws int
	// Variance is the part of the mean's variance that comes from the draws.
	Variance float64
}

// drawSums gathers the cases of one draw.
type drawSums struct {
	// weight is the draw's share of the mean.
	weight float64
	// The rest sum how far each case lay from its own mean, over the cases that have another draw.
	cases, sum, squares float64
}

// SpreadOf estimates how much the draws differ, by how far the cases of one draw stray from their means together.
// With every case in every draw, this is the variance component of a crossed analysis of variance.
func SpreadOf(cases [][]Observation, draws int) DrawSpread {
	sums := make([]drawSums, draws)
	for _, observed := range cases {
		addCase(sums, observed, len(cases))
	}
	var spread DrawSpread
	var products, pairs, concentration float64
	for _, d := range sums {
		if d.weight > 0 {
			spread.Draws++
		}
		products += d.sum*d.sum - d.squares
		pairs += d.cases * (d.cases - 1)
		concentration += d.weight * d.weight
	}
	if pairs > 0 {
		spread.Variance = max(0, products/pairs) * concentration
	}
	return spread
}

func addCase(sums []drawSums, observed []Observation, cases int) {
	repeats := float64(len(observed))
	var mean float64
	for _, o := range observed {
		mean += o.Value / repeats
		sums[o.Draw].weight += 1 / repeats / float64(cases)
	}
	if len(observed) < 2 {
		return
	}
	for _, o := range observed {
		// A value lies nearer to a mean that it is part of than to the true one.
		stray := (o.Value - mean) * math.Sqrt(repeats/(repeats-1))
		sums[o.Draw].cases++
		sums[o.Draw].sum += stray
		sums[o.Draw].squares += stray * stray
	}
}

// reach is the draws' part of an interval. It has its own t quantile, as a few draws tell their spread poorly.
func (s DrawSpread) reach(quantile float64) float64 {
	if s.Draws < 2 || s.Variance == 0 {
		return 0
	}
	return distuv.StudentsT{Sigma: 1, Nu: float64(s.Draws - 1)}.Quantile(quantile) * math.Sqrt(s.Variance)
}

// PassRateOver is PassRate for cases that shared their draws.
func PassRateOver(cases []Tally, spread DrawSpread) Interval {
	rate, effective := PassRate(cases)
	ofOneTrial := rate.Value * (1 - rate.Value)
	ofDraws := spread.reach(0.975) / z
	if ofDraws == 0 || ofOneTrial <= 0 {
		return rate
	}
	return wilson(rate.Value, ofOneTrial/(ofOneTrial/effective+ofDraws*ofDraws))
}
