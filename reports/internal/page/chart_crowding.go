package page

import (
	"math"
	"slices"
)

// spread shifts the series apart where a point of one would cover a point of another.
func (c *chart) spread() {
	const near, gap, widest = 3.0, 9, 54
	var seen []point
	crowded := false
	for _, s := range c.Series {
		for _, p := range slices.Concat(s.Points, s.Refused) {
			covers := func(other point) bool { return math.Abs(other.X-p.X) < near && math.Abs(other.Y-p.Y) < near }
			crowded = crowded || slices.ContainsFunc(seen, covers)
		}
		seen = slices.Concat(seen, s.Points, s.Refused)
	}
	if !crowded {
		return
	}
	step := min(gap, widest/len(c.Series))
	for i := range c.Series {
		c.Series[i].Shift = step * (2*i + 1 - len(c.Series)) / 2
	}
}
