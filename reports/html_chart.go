package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/results/analysis"
)

// chart is the pass rate against the tool count. Positions are percentages of the plot, from its top left.
type chart struct {
	Series []series
	X, Y   []tick
	// Distractors is where they begin, or 0.
	Distractors float64
	// Legend explains the marks that only some charts have.
	Legend []string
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
	// Searches is set for a curve behind a search, and Refused holds the counts that have no point.
	Searches bool
	Refused  []tick
}

type point struct {
	X, Y, Top, Bottom float64
	Label             string
}

const seriesColors = 6

// chart returns nil where no cell has a pass rate.
func (r *Report) chart() *chart {
	unknown := func(c analysis.Cell) bool { return c.Pass == nil && !c.Refused }
	cells := slices.DeleteFunc(slices.Clone(r.summary.Cells), unknown)
	if !slices.ContainsFunc(cells, func(c analysis.Cell) bool { return !c.Refused }) {
		return nil
	}
	scale := scaleOf(cells)
	result := &chart{X: scale.countTicks(), Y: scale.rateTicks(), Legend: legendOf(cells)}
	if i := slices.IndexFunc(cells, func(c analysis.Cell) bool { return c.Distractors }); i >= 0 {
		result.Distractors = scale.edgeBefore(cells[i].ToolCount)
	}
	for i, c := range cells {
		if i == 0 || c.Arm != cells[i-1].Arm {
			color := len(result.Series) % seriesColors
			result.Series = append(result.Series, series{Name: c.Arm.String(), Color: color, Searches: c.Searches})
		}
		x := scale.x(c.ToolCount)
		if len(scale.counts) == 1 {
			// Side by side, or they would hide each other.
			x = hundredths(100 * (float64(i) + 0.5) / float64(len(cells)))
		}
		current := &result.Series[len(result.Series)-1]
		if c.Refused {
			current.Refused = append(current.Refused, tick{x, fmt.Sprintf("%s, %d tools: refused", c.Arm, c.ToolCount)})
		} else {
			current.Points = append(current.Points, scale.pointOf(c, x))
		}
	}
	for i := range result.Series {
		result.Series[i].draw()
	}
	return result
}

func legendOf(cells []analysis.Cell) []string {
	var sentences []string
	if slices.ContainsFunc(cells, func(c analysis.Cell) bool { return c.Searches }) {
		sentences = append(sentences, "A dashed curve is behind a search, where the count is the catalog's size.")
	}
	if slices.ContainsFunc(cells, func(c analysis.Cell) bool { return c.Refused }) {
		sentences = append(sentences, "× marks a count that the server refused.")
	}
	return sentences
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
