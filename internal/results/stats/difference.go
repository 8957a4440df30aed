package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

func clipped(value, centre, half float64) Interval {
	return Interval{value, max(-1, centre-half), min(1, centre+half)}
}

// Difference returns the mean change with its interval for this very suite. There must be a pair.
func Difference(pairs []Pair) Interval {
	var mean, variance float64
	fewest := math.MaxInt
	for _, p := range pairs {
		mean += p.Change()
		fewest = min(fewest, p.Base.Repeats, p.New.Repeats)
		if x, y := p.Base.Rate(), p.New.Rate(); p.Base.Repeats > 1 && p.New.Repeats > 1 {
			variance += x*(1-x)/float64(p.Base.Repeats-1) + y*(1-y)/float64(p.New.Repeats-1)
		} else {
			variance += p.Change() * p.Change()
		}
	}
	n := float64(len(pairs))
	return clipped(mean/n, mean/n, z*math.Sqrt(variance+2/float64(fewest*fewest))/n)
}

// General is a mean change as an estimate for prompts like these. Two made-up
// cases, one won and one lost, keep it honest where few cases differ.
type General struct {
	mean, centre, standardError float64
	cases                       int
}

// Generalize summarises the changes of at least two cases.
func Generalize(changes []float64) General {
	var sum, squares float64
	for _, d := range changes {
		sum, squares = sum+d, squares+d*d
	}
	n := float64(len(changes))
	centre := sum / (n + 2)
	return General{sum / n, centre, math.Sqrt(((squares+2)/(n+2) - centre*centre) / (n + 2)), len(changes)}
}

func (g General) reach(quantile float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: float64(g.cases - 1)}.Quantile(quantile) * g.standardError
}

// Interval returns the mean change with its 95% interval.
func (g General) Interval() Interval { return clipped(g.mean, g.centre, g.reach(0.975)) }

// SupportedMargin is the smallest loss that the data can rule out.
func (g General) SupportedMargin() float64 { return g.reach(0.95) - g.centre }

// Drops reports whether the loss is shown to pass a margin, as one of several comparisons.
func (g General) Drops(margin float64, comparisons int) bool {
	return g.centre+g.reach(1-0.05/float64(comparisons)) < -margin
}

// CasesToHold is the fewest cases on which even identical results can show that a margin holds.
func CasesToHold(margin float64) int {
	n := 2
	for (General{cases: n, standardError: math.Sqrt2 / float64(n+2)}).SupportedMargin() >= margin {
		n += 1 + n/1000
	}
	return n
}

// PerDoubling returns the change in pass rate for each doubling of the tool
// count. rates holds a row for each of at least two cases, with a rate for each count.
func PerDoubling(counts []int, rates [][]float64) Interval {
	levels, mean := make([]float64, len(counts)), 0.0
	for i, count := range counts {
		levels[i] = math.Log2(float64(count))
		mean += levels[i] / float64(len(counts))
	}
	width, changes := levels[len(levels)-1]-levels[0], make([]float64, len(rates))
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

// Sensitivity is what the gate's power depends on, taken from a baseline.
type Sensitivity struct {
	Cases int
	// Rate is the pass rate, and Flakiness the mean variance of one repeat.
	Rate, Flakiness float64
}

// SensitivityOf measures a baseline. With one repeat, flakiness shows only in disagreement with the candidate.
func SensitivityOf(pairs []Pair) Sensitivity {
	var rate, within, disagree float64
	single := false
	for _, p := range pairs {
		rate += p.Base.Rate()
		disagree += math.Abs(p.Change())
		if c, r := float64(p.Base.Passes), float64(p.Base.Repeats); r > 1 {
			within += c * (r - c) / (r * (r - 1))
		} else {
			single = true
		}
	}
	n := float64(len(pairs))
	s := Sensitivity{len(pairs), rate / n, within / n}
	if single {
		s.Flakiness = min(s.Rate*(1-s.Rate), disagree/n/2)
	}
	return s
}

// Detectable returns the smallest drop, spread over all cases, that the gate
// catches four times in five at this number of repeats, if there is one.
func (s Sensitivity) Detectable(repeats int, alpha float64) (drop float64, exists bool) {
	n, r, p, w := float64(s.Cases), float64(repeats), s.Rate, s.Flakiness
	if repeats > 3 {
		alpha /= 2
	}
	zAlpha := distuv.UnitNormal.Quantile(1 - alpha)
	caught := func(drop float64) bool {
		share := drop / p
		changed := r * (w + (1-share)*p - (1-share)*(1-share)*(p-w))
		unchanged := changed + r*r*share*share*(p-w)/(2*r-1)
		return n*r*drop-1 >= zAlpha*math.Sqrt(n*unchanged)+0.842*math.Sqrt(n*changed)
	}
	if p == 0 || !caught(p) {
		return 0, false
	}
	low, high := 0.0, p
	for range 40 {
		if middle := (low + high) / 2; caught(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return high, true
}
