package reports

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/results/analysis"
)

// chart is the pass rate against the tool count. Positions are percentages of the plot, from its top left.
type chart struct {
	Series []series
	X, Y   []tick
	// Distractors is where they begin, or 0.
	Distractors float64
}

type tick struct {
	At    float64
	Label string
}

type series struct {
	Name string
	// Color picks one of the page's colours.
	Color      int
	Line, Band string
	Points     []point
}

type point struct {
	X, Y, Top, Bottom float64
	Label             string
}

const seriesColors = 6

// chart returns nil where no cell has a pass rate.
func (r *Report) chart() *chart {
	offCurve := func(c analysis.Cell) bool { return c.Refused || c.Pass == nil }
	cells := slices.DeleteFunc(slices.Clone(r.summary.Cells), offCurve)
	if len(cells) == 0 {
		return nil
	}
	scale := scaleOf(cells)
	result := &chart{X: scale.countTicks(), Y: scale.rateTicks()}
	if i := slices.IndexFunc(cells, func(c analysis.Cell) bool { return c.Distractors }); i >= 0 {
		result.Distractors = scale.edgeBefore(cells[i].ToolCount)
	}
	for i, c := range cells {
		if i == 0 || c.Arm != cells[i-1].Arm {
			color := len(result.Series) % seriesColors
			result.Series = append(result.Series, series{Name: c.Arm.String(), Color: color})
		}
		p := scale.pointOf(c)
		if len(scale.counts) == 1 {
			// Side by side, or they would hide each other.
			p.X = hundredths(100 * (float64(i) + 0.5) / float64(len(cells)))
		}
		current := &result.Series[len(result.Series)-1]
		current.Points = append(current.Points, p)
	}
	for i := range result.Series {
		result.Series[i].draw()
	}
	return result
}

// draw joins the points in a line, and their intervals in a band around it.
func (s *series) draw() {
	var line, top, bottom []string
	for _, p := range s.Points {
		line = append(line, fmt.Sprint(p.X, p.Y))
		top = append(top, fmt.Sprint(p.X, p.Top))
		bottom = append(bottom, fmt.Sprint(p.X, p.Bottom))
	}
	slices.Reverse(bottom)
	s.Line = strings.Join(line, " ")
	s.Band = strings.Join(slices.Concat(top, bottom), " ")
}

// plotMargin is the room at each side of the plot.
const plotMargin = 4

// plotScale places counts, by their logarithm, and rates in the plot.
type plotScale struct {
	counts []int
	// lowest is the rate at the bottom, a whole number of fifths.
	lowest float64
}

func scaleOf(cells []analysis.Cell) plotScale {
	s := plotScale{lowest: 0.8}
	for _, c := range cells {
		s.counts = append(s.counts, c.ToolCount)
		s.lowest = min(s.lowest, math.Floor(c.Pass.Low*5)/5)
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

func (s plotScale) pointOf(c analysis.Cell) point {
	return point{
		X:      s.x(c.ToolCount),
		Y:      s.y(c.Pass.Rate),
		Top:    s.y(c.Pass.High),
		Bottom: s.y(c.Pass.Low),
		Label:  fmt.Sprintf("%s, %d tools: %s", c.Arm, c.ToolCount, withInterval(c.Pass)),
	}
}

func (s plotScale) countTicks() []tick {
	var ticks []tick
	for _, count := range s.counts {
		ticks = append(ticks, tick{s.x(count), strconv.Itoa(count)})
	}
	return ticks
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
