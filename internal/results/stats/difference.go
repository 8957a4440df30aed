package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// changeInterval keeps an interval within what a change of a rate can be.
func changeInterval(value, centre, half float64) Interval {
	return Interval{Value: value, Low: max(-1, centre-half), High: min(1, centre+half)}
}

// Difference returns the mean change with its interval for this very suite. There must be a pair.
func Difference(pairs []Pair) Interval {
	var sum, variance float64
	fewest := math.MaxInt
	for _, p := range pairs {
		sum += p.Change()
		variance += p.variance()
		fewest = min(fewest, p.Base.Repeats, p.New.Repeats)
	}
	// Two made-up flips of one repeat keep the interval open where nothing varied.
	variance += 2 / float64(fewest*fewest)
	n := float64(len(pairs))
	return changeInterval(sum/n, sum/n, z*math.Sqrt(variance)/n)
}

// variance estimates that of the pair's change. One repeat shows no spread, so the change itself stands in.
func (p Pair) variance() float64 {
	if p.Base.Repeats < 2 || p.New.Repeats < 2 {
		return p.Change() * p.Change()
	}
	return p.Base.variance() + p.New.variance()
}

func (t Tally) variance() float64 { return t.Rate() * (1 - t.Rate()) / float64(t.Repeats-1) }

// General is a mean change as an estimate for prompts like these. Two made-up
// cases, one won and one lost, keep it honest where few cases differ.
type General struct {
	mean, centre, standardError float64
	cases                       int
}

// Generalize summarises the changes of at least two cases.
func Generalize(changes []float64) General {
	var sum, squares float64
	for _, change := range changes {
		sum += change
		squares += change * change
	}
	n := float64(len(changes))
	// The made-up changes of +1 and -1 add two cases, nothing to the sum, and 2 to the squares.
	centre := sum / (n + 2)
	variance := (squares+2)/(n+2) - centre*centre
	return General{mean: sum / n, centre: centre, standardError: math.Sqrt(variance / (n + 2)), cases: len(changes)}
}

func (g General) reach(quantile float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: float64(g.cases - 1)}.Quantile(quantile) * g.standardError
}

// Interval returns the mean change with its 95% interval.
func (g General) Interval() Interval { return changeInterval(g.mean, g.centre, g.reach(0.975)) }

// SupportedMargin is the smallest loss that the data can rule out.
func (g General) SupportedMargin() float64 { return g.reach(0.95) - g.centre }

// Drops reports whether the loss is shown to pass a margin, as one of several comparisons.
func (g General) Drops(margin float64, comparisons int) bool {
	return g.centre+g.reach(1-0.05/float64(comparisons)) < -margin
}

// CasesToHold is the fewest cases on which even identical results can show that a margin holds.
func CasesToHold(margin float64) int {
	n := 2
	for unchanged(n).SupportedMargin() >= margin {
		n += 1 + n/1000 // past a thousand, a near answer will do
	}
	return n
}

// unchanged is what Generalize makes of cases of which none changed.
func unchanged(cases int) General {
	return General{cases: cases, standardError: math.Sqrt2 / float64(cases+2)}
}

// PerDoubling returns the change in pass rate for each doubling of the tool
// count. rates holds a row for each of at least two cases, with a rate for each count.
func PerDoubling(counts []int, rates [][]float64) Interval {
	levels := make([]float64, len(counts))
	var mean float64
	for i, count := range counts {
		levels[i] = math.Log2(float64(count))
		mean += levels[i] / float64(len(counts))
	}
	// Each case's slope is stretched over the whole sweep, the scale on which the made-up cases win and lose.
	width := levels[len(levels)-1] - levels[0]
	changes := make([]float64, len(rates))
	for i, row := range rates {
		var covariance, variance float64
		for j, level := range levels {
			covariance += (level - mean) * (row[j] - row[0])
			variance += (level - mean) * (level - mean)
		}
		changes[i] = width * covariance / variance
	}
	whole := Generalize(changes).Interval()
	return Interval{whole.Value / width, whole.Low / width, whole.High / width}
}
