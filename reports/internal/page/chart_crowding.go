package page

import (
	"math"
	"slices"
	"unicode/utf8"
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

// placeTags keeps the points' tags only if all have room, as some without the rest would single those out.
func (c *chart) placeTags() {
	// In percent of the plot on a phone's screen.
	const letterWidth, lineHeight = 2.6, 7.0
	type box struct{ left, right, y float64 }
	var boxes []box
	var points []*point
	crowded := false
	for _, s := range c.Series {
		for i := range s.Points {
			p := &s.Points[i]
			width := letterWidth * float64(utf8.RuneCountInString(p.Tag)+1)
			own := box{p.X, p.X + width, p.Y}
			if own.right > 100 {
				p.Left = true
				own = box{p.X - width, p.X, p.Y}
			}
			// The curve comes down through the place above.
			if p.Left && i > 0 && s.Points[i-1].Y < p.Y && p.Y < 100-2*lineHeight {
				p.Below = true
				own.y += 2 * lineHeight
			}
			overlaps := func(b box) bool {
				return b.left < own.right && own.left < b.right && math.Abs(b.y-own.y) < lineHeight
			}
			crowded = crowded || own.left < 0 || slices.ContainsFunc(boxes, overlaps)
			boxes = append(boxes, own)
			points = append(points, p)
		}
	}
	if !crowded {
		return
	}
	for _, p := range points {
		p.Tag = ""
	}
}
