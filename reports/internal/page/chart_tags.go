package page

import (
	"math"
	"slices"
	"unicode/utf8"
)

// lettering is the size of a tag's letters, in percent of the plot.
type lettering struct{ width, height float64 }

var (
	onPhone = lettering{width: 2.6, height: 7}
	onDesk  = lettering{width: 1.5, height: 6}
)

// box is the room that a point or a tag takes.
type box struct{ left, right, y float64 }

// placeTags keeps the points' tags only where all have room, as some without the rest would single those out.
func (c *chart) placeTags() {
	if c.tagsFit(onPhone) {
		return
	}
	c.WideTags = c.tagsFit(onDesk)
	if c.WideTags {
		return
	}
	for _, s := range c.Series {
		for i := range s.Points {
			s.Points[i].Tag = ""
		}
	}
}

func (c *chart) tagsFit(letters lettering) bool {
	const mostTries = 2000
	search := tagSearch{lettering: letters, triesLeft: mostTries}
	var taken []box
	var points []*point
	for _, s := range c.Series {
		for i := range s.Points {
			p := &s.Points[i]
			// A curve that comes down to its last point runs through the place above.
			p.Below = i > 0 && i == len(s.Points)-1 && s.Points[i-1].Y < p.Y
			taken = append(taken, box{p.X - 1, p.X + 1, p.Y})
			points = append(points, p)
		}
	}
	return search.place(points, taken)
}

// tagSearch looks for a free corner of every point.
type tagSearch struct {
	lettering
	triesLeft int
}

func (s *tagSearch) place(points []*point, taken []box) bool {
	if len(points) == 0 {
		return true
	}
	p := points[0]
	for _, below := range []bool{p.Below, !p.Below} {
		for _, left := range []bool{false, true} {
			s.triesLeft--
			room := s.corner(p, left, below)
			if s.triesLeft > 0 && s.isFree(room, taken) && s.place(points[1:], append(taken, room)) {
				p.Left = left
				p.Below = below
				return true
			}
		}
	}
	return false
}

func (l lettering) corner(p *point, left, below bool) box {
	const gap = 2
	width := l.width * float64(utf8.RuneCountInString(p.Tag))
	room := box{p.X + gap, p.X + gap + width, p.Y - 0.8*l.height}
	if left {
		room.left = p.X - gap - width
		room.right = p.X - gap
	}
	if below {
		room.y = p.Y + 0.8*l.height
	}
	return room
}

// isFree lets a tag reach a little into the card's margin.
func (l lettering) isFree(room box, taken []box) bool {
	overlaps := func(other box) bool {
		return room.left < other.right && other.left < room.right && math.Abs(room.y-other.y) < l.height
	}
	return room.left >= 0 && room.right <= 104 && room.y < 100 && !slices.ContainsFunc(taken, overlaps)
}
