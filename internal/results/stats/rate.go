// Package stats holds the statistics behind every figure and gate; docs/methods.md gives the methods.
// It knows only counts of passes. It assumes that repeats are independent calls and that each tally has
// at least one, and it never treats the repeats of a case as further cases.
package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"
)

// z is how many standard errors a 95% interval reaches each way.
var z = distuv.UnitNormal.Quantile(0.975)

// Tally is one case's passes among its repeats.
type Tally struct{ Passes, Repeats int }

// Add counts one more repeat.
func (t *Tally) Add(passed bool) {
	t.Repeats++
	if passed {
		t.Passes++
	}
}

// Plus returns the repeats of both.
func (t Tally) Plus(other Tally) Tally {
	return Tally{Passes: t.Passes + other.Passes, Repeats: t.Repeats + other.Repeats}
}

// Rate is the share of repeats that passed.
func (t Tally) Rate() float64 { return float64(t.Passes) / float64(t.Repeats) }

// Interval is an estimate with its 95% interval.
type Interval struct{ Value, Low, High float64 }

// PassRate returns the mean of the cases' rates with a Wilson interval, and the
// effective sample size behind it. There must be a case, and each must have a repeat.
func PassRate(cases []Tally) (rate Interval, effective float64) {
	n := float64(len(cases))
	var mean, squares, inverses float64
	for _, c := range cases {
		mean += c.Rate()
		inverses += 1 / float64(c.Repeats)
	}
	mean /= n
	for _, c := range cases {
		squares += (c.Rate() - mean) * (c.Rate() - mean)
	}
	// Repeats add information only as far as the cases are alike, and never more than independent trials would.
	ifIndependent := n * n / inverses
	bySpread := n * (n*mean*(1-mean) + 0.5) / (squares + 0.5)
	effective = min(ifIndependent, bySpread)
	return wilson(mean, effective), effective
}

// wilson is the interval for a rate p from m trials. Unlike the normal one, it keeps a width at 0 and 1.
func wilson(p, m float64) Interval {
	centre := p + z*z/(2*m)
	half := z * math.Sqrt(p*(1-p)/m+z*z/(4*m*m))
	scale := 1 + z*z/m
	low := max(0, (centre-half)/scale)
	high := min(1, (centre+half)/scale)
	// Rounding must not leave the rate outside its own interval.
	return Interval{Value: p, Low: min(p, low), High: max(p, high)}
}

// PassK returns the chance that all of k tries pass, and that at least one
// does. Both are undefined if a case has fewer than k repeats.
func PassK(cases []Tally, k int) (all Interval, atLeastOne float64, defined bool) {
	var sumAll, sumNone float64
	for _, c := range cases {
		if c.Repeats < k {
			return Interval{}, 0, false
		}
		sumAll += math.Exp(logChoose(c.Passes, k) - logChoose(c.Repeats, k))
		sumNone += math.Exp(logChoose(c.Repeats-c.Passes, k) - logChoose(c.Repeats, k))
	}
	n := float64(len(cases))
	return wilson(sumAll/n, n), 1 - sumNone/n, len(cases) > 0
}

func logChoose(n, k int) float64 {
	if k < 0 || k > n {
		return math.Inf(-1)
	}
	return combin.LogGeneralizedBinomial(float64(n), float64(k))
}
