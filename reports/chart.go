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

func (r *Report) chart() *chart {
	cells := slices.DeleteFunc(slices.Clone(r.Cells), func(c Cell) bool { return c.Refused || c.Pass == nil })
	if len(cells) == 0 {
		return nil
	}
	var counts []int
	floor := 0.8
	for _, c := range cells {
		counts, floor = append(counts, c.ToolCount), min(floor, math.Floor(c.Pass.Low*5)/5)
	}
	counts = slices.Compact(slices.Sorted(slices.Values(counts)))
	round := func(v float64) float64 { return math.Round(v*100) / 100 }
	x := func(count int) float64 {
		if len(counts) == 1 {
			return 50
		}
		scale := func(n int) float64 { return math.Log2(max(float64(n), 0.5)) }
		return round(4 + 92*(scale(count)-scale(counts[0]))/(scale(counts[len(counts)-1])-scale(counts[0])))
	}
	y := func(rate float64) float64 { return round(100 * (1 - rate) / (1 - floor)) }
	result := new(chart)
	for _, count := range counts {
		result.X = append(result.X, tick{x(count), strconv.Itoa(count)})
	}
	for fifth := int(math.Round(floor * 5)); fifth <= 5; fifth++ {
		result.Y = append(result.Y, tick{y(float64(fifth) / 5), strconv.Itoa(20*fifth) + "%"})
	}
	var arm analysis.Arm
	for i, c := range cells {
		if i == 0 || c.Arm != arm {
			arm, result.Series = c.Arm, append(result.Series, series{Name: c.Arm.String(), Color: len(result.Series) % seriesColors})
		}
		if at := slices.Index(counts, c.ToolCount); c.Distractors && result.Distractors == 0 {
			result.Distractors = max(0.01, round((x(c.ToolCount)+x(counts[max(at-1, 0)]))/2-4*float64(1-min(at, 1))))
		}
		s, at := &result.Series[len(result.Series)-1], x(c.ToolCount)
		if len(counts) == 1 {
			at = round(100 * (float64(i) + 0.5) / float64(len(cells))) // side by side, or they would hide each other
		}
		s.Points = append(s.Points, point{at, y(c.Pass.Rate), y(c.Pass.High), y(c.Pass.Low), fmt.Sprintf("%s, %d tools: %s", c.Arm, c.ToolCount, withInterval(c.Pass))})
	}
	for i := range result.Series {
		result.Series[i].draw()
	}
	return result
}

func (s *series) draw() {
	var line, top, bottom []string
	for _, p := range s.Points {
		line, top, bottom = append(line, fmt.Sprint(p.X, p.Y)), append(top, fmt.Sprint(p.X, p.Top)), append(bottom, fmt.Sprint(p.X, p.Bottom))
	}
	slices.Reverse(bottom)
	s.Line, s.Band = strings.Join(line, " "), strings.Join(append(top, bottom...), " ")
}
