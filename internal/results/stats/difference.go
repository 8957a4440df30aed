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
func Difference(pairs []Pair) Interval { return difference(pairs, Pair.variance) }

// DifferenceByCases is [Difference] for sides whose requests differ. Any difference may tip a doubtful case, and tips
// all of its repeats alike, so a case's change is never surer than its own size.
func DifferenceByCases(pairs []Pair) Interval {
	return difference(pairs, func(p Pair) float64 { return max(p.variance(), p.Change()*p.Change()) })
}

func difference(pairs []Pair, varianceOf func(Pair) float64) Interval {
	var sum, variance float64
	fewest := math.MaxInt
	for _, p := range pairs {
		sum += p.Change()
		variance += varianceOf(p)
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
	cases int
	// sum and squares add up the cases' changes.
	sum, squares          float64
	centre, standardError float64
	spread                DrawSpread
}

// Generalize summarises the changes of some cases. Fewer than two rule nothing out.
func Generalize(changes []float64) General {
	var sum, squares float64
	for _, change := range changes {
		sum += change
		squares += change * change
	}
	return generalOf(len(changes), sum, squares)
}

func generalOf(cases int, sum, squares float64) General {
	n := float64(cases)
	// The made-up changes of +1 and -1 add two cases, nothing to the sum, and 2 to the squares.
	centre := sum / (n + 2)
	variance := (squares+2)/(n+2) - centre*centre
	standardError := math.Sqrt(variance / (n + 2))
	return General{cases: cases, sum: sum, squares: squares, centre: centre, standardError: standardError}
}

// Over returns the estimate for cases that shared their draws.
func (g General) Over(spread DrawSpread) General {
	g.spread = spread
	return g
}

func (g General) mean() float64 { return g.sum / float64(max(g.cases, 1)) }

func (g General) reach(quantile float64) float64 {
	if g.cases < 2 {
		return 2 // the whole range of a change
	}
	ofCases := distuv.StudentsT{Sigma: 1, Nu: float64(g.cases - 1)}.Quantile(quantile) * g.standardError
	return math.Hypot(ofCases, g.spread.reach(quantile))
}

// Interval returns the mean change with its 95% interval.
func (g General) Interval() Interval { return changeInterval(g.mean(), g.centre, g.reach(0.975)) }

// SupportedMargin is the smallest loss that the data can rule out.
func (g General) SupportedMargin() float64 { return g.reach(0.95) - g.centre }

// Drops reports whether the loss is shown to pass a margin, as one of several comparisons.
func (g General) Drops(margin float64, comparisons int) bool {
	return g.centre+g.reach(1-0.05/float64(comparisons)) < -margin
}

// Gains reports whether a gain is shown, as one of several comparisons.
func (g General) Gains(comparisons int) bool { return g.centre > g.reach(1-0.05/float64(comparisons)) }

// CasesToHold is the fewest cases on which even identical results can show that a margin holds.
func CasesToHold(margin float64) int {
	n := 2
	for generalOf(n, 0, 0).SupportedMargin() >= margin {
		n += 1 + n/1000 // past a thousand, a near answer will do
	}
	return n
}

// Trend fits a line to rates against the logarithms of some tool counts, of which there are two or more, in order.
type Trend []int

// doublings is how often the smallest count must double to reach the largest.
func (t Trend) doublings() float64 { return math.Log2(float64(t[len(t)-1])) - math.Log2(float64(t[0])) }

// Change is what the line through a case's rates gains over the whole sweep.
// That is the scale on which the made-up cases win and lose.
func (t Trend) Change(rates []float64) float64 {
	var mean float64
	for _, count := range t {
		mean += math.Log2(float64(count)) / float64(len(t))
	}
	var covariance, variance float64
	for i, count := range t {
		level := math.Log2(float64(count)) - mean
		covariance += level * (rates[i] - rates[0])
		variance += level * level
	}
	return t.doublings() * covariance / variance
}

// PerDoubling turns an estimate made of the cases' Change into one for each doubling of the tool count.
func (t Trend) PerDoubling(changes General) Interval {
	whole := changes.Interval()
	return Interval{whole.Value / t.doublings(), whole.Low / t.doublings(), whole.High / t.doublings()}
}
