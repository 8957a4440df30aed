package page

import (
	"math"
	"slices"
	"strconv"

	"github.com/tooltrial/tooltrial/internal/results/rates"
)

// plotMargin is the room at each side of the plot.
const plotMargin = 4

// plotScale places counts, by their logarithm, and rates in the plot.
type plotScale struct {
	counts []int
	// lowest is the rate at the bottom, a whole number of fifths.
	lowest float64
}

func newScale() plotScale { return plotScale{lowest: 0.8} }

// reach lowers the bottom of the plot until a rate's interval fits.
func (s *plotScale) reach(pass *rates.Rate) { s.lowest = min(s.lowest, math.Floor(pass.Low*5)/5) }

func scaleOf(columns []column) plotScale {
	s := newScale()
	for _, c := range columns {
		s.counts = append(s.counts, c.ToolCount)
		if !c.Refused {
			s.reach(c.Pass)
		}
	}
	slices.Sort(s.counts)
	s.counts = slices.Compact(s.counts)
	return s
}

func (s plotScale) x(count int) float64 {
	if len(s.counts) == 1 {
		return 50
	}
	first := doublings(s.counts[0])
	last := doublings(s.counts[len(s.counts)-1])
	return hundredths(plotMargin + (100-2*plotMargin)*(doublings(count)-first)/(last-first))
}

func (s plotScale) y(rate float64) float64 { return hundredths(100 * (1 - rate) / (1 - s.lowest)) }

// edgeBefore is halfway to the count before. It is never 0, which stands for no edge.
func (s plotScale) edgeBefore(count int) float64 {
	edge := s.x(count) - plotMargin
	if at := slices.Index(s.counts, count); at > 0 {
		edge = (s.x(count) + s.x(s.counts[at-1])) / 2
	}
	return max(0.01, hundredths(edge))
}

func (s plotScale) pointOf(x float64, pass *rates.Rate) point {
	return point{X: x, Y: s.y(pass.Rate), Top: s.y(pass.High), Bottom: s.y(pass.Low)}
}

// countTicks labels the first count, the last, and those between that have room.
func (s plotScale) countTicks() []tick {
	tickOf := func(count int) tick { return tick{s.x(count), strconv.Itoa(count)} }
	ticks := []tick{tickOf(s.counts[0])}
	last := tickOf(s.counts[len(s.counts)-1])
	for _, count := range s.counts[1:] {
		next := tickOf(count)
		if next == last || ticks[len(ticks)-1].clears(next) && next.clears(last) {
			ticks = append(ticks, next)
		}
	}
	return ticks
}

// clears reports whether a label leaves a digit's width before one to its right, on a phone's screen.
func (t tick) clears(next tick) bool {
	const digitWidth = 2.6
	halves := float64(len(t.Label)+len(next.Label)) / 2
	return next.At-t.At >= (halves+1)*digitWidth
}

func (s plotScale) rateTicks() []tick {
	var ticks []tick
	for fifth := int(math.Round(s.lowest * 5)); fifth <= 5; fifth++ {
		ticks = append(ticks, tick{s.y(float64(fifth) / 5), strconv.Itoa(20*fifth) + "%"})
	}
	return ticks
}

// doublings puts a count of 0 one step below 1.
func doublings(count int) float64 { return math.Log2(max(float64(count), 0.5)) }

func hundredths(v float64) float64 { return math.Round(v*100) / 100 }
