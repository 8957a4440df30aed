package page

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

// chart is the pass rate against something else. Positions are percentages of the plot, from its top left.
type chart struct {
	ID, Title string
	Series    []chartSeries
	X, Y      []tick
	// Across names the horizontal axis.
	Across string
	// WideTags is set where the tags have room only on a wide screen.
	WideTags bool
	// Distractors is where they begin, or 0.
	Distractors float64
	Caption     []string
}

type tick struct {
	At    float64
	Label string
}

type chartSeries struct {
	Name string
	// Color picks one of the page's colours.
	Color int
	// Kind is "searched" behind a search, "baseline" for the baseline's, or empty.
	Kind       string
	Line, Band string
	// Shift moves the points sideways, in pixels, so that one series does not cover the links of another.
	Shift  int
	Points []point
	// Refused holds the counts that have no rate.
	Refused []point
}

type point struct {
	X, Y, Top, Bottom float64
	Label, Link       string
	// Tag is written above the point and to its right, unless Left or Below is set.
	Tag         string
	Left, Below bool
}

const seriesColors = 6

// chart draws the pass rate by count. It is nil where no cell has a rate, or one number is all there is to show.
func (in *Input) chart() *chart {
	columns := slices.DeleteFunc(in.columns(), func(c column) bool { return c.Pass == nil && !c.Refused })
	sweep := in.hasCurve()
	answered := slices.ContainsFunc(columns, func(c column) bool { return !c.Refused })
	if !answered || !sweep && len(columns) < 2 {
		return nil
	}
	scale := scaleOf(columns)
	result := &chart{ID: "chart", Title: "Pass rate", Y: scale.rateTicks(), Caption: captionOf(columns, sweep)}
	if sweep {
		result.Title = "Pass rate by number of tools"
		result.X = scale.countTicks()
		result.Across = "tools"
	}
	if i := slices.IndexFunc(columns, func(c column) bool { return c.Distractors }); i >= 0 {
		result.Distractors = scale.edgeBefore(columns[i].ToolCount)
	}
	for i, c := range columns {
		if i == 0 || c.armName() != columns[i-1].armName() {
			result.Series = append(result.Series, in.seriesOf(c))
		}
		x := scale.x(c.ToolCount)
		if !sweep || len(scale.counts) == 1 {
			x = sideBySide(i, columns)
		}
		result.Series[len(result.Series)-1].add(c, scale, x, in.ofColumn(c).link())
	}
	for i := range result.Series {
		result.Series[i].draw()
	}
	result.spread()
	result.placeTags()
	return result
}

// hasCurve reports whether the run is a sweep with several counts, its baseline's among them.
func (in *Input) hasCurve() bool {
	columns := in.columns()
	isOtherCount := func(c column) bool { return c.ToolCount != columns[0].ToolCount }
	return in.Summary.Header.Sweep && slices.ContainsFunc(columns, isOtherCount)
}

// sideBySide gives each column room of its own, with the baseline's on the left, as they came first.
func sideBySide(i int, columns []column) float64 {
	place := i
	if own := slices.IndexFunc(columns, func(c column) bool { return c.baseline }); own >= 0 {
		place = (i + len(columns) - own) % len(columns)
	}
	return hundredths(100 * (float64(place) + 0.5) / float64(len(columns)))
}

func (in *Input) seriesOf(c column) chartSeries {
	s := chartSeries{Name: c.armName(), Color: in.colorOf(c.Arm)}
	switch {
	case c.baseline:
		s.Kind = "baseline"
	case c.Tallies.Series.Searches && in.hasCurve():
		s.Kind = "searched"
	}
	return s
}

func (s *chartSeries) add(c column, scale plotScale, x float64, link string) {
	label := s.Name + ", " + phrase.Count(c.ToolCount, "tool")
	if c.Refused {
		s.Refused = append(s.Refused, point{X: x, Label: label + ": refused", Link: link})
		return
	}
	p := scale.pointOf(x, c.Pass)
	p.Label = fmt.Sprintf("%s: %.1f%% pass", label, 100*c.Pass.Rate)
	p.Link = link
	p.Tag = wording.Percent(c.Pass.Rate)
	s.Points = append(s.Points, p)
}

func captionOf(columns []column, sweep bool) []string {
	sentences := []string{"Ranges are 95% intervals for prompts like these. A point leads to its trials."}
	if sweep && slices.ContainsFunc(columns, func(c column) bool { return c.Tallies.Series.Searches }) {
		sentences = append(sentences, "A dashed curve is behind a search, where the count is the catalog's size.")
	}
	if slices.ContainsFunc(columns, func(c column) bool { return c.Refused }) {
		sentences = append(sentences, "× marks a count that the server refused.")
	}
	return sentences
}

// draw joins the points in a line, and their intervals in a band around it.
func (s *chartSeries) draw() {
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
