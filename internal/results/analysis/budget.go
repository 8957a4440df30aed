package analysis

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/results/stats"
)

// What a tool count can be shown to do, against the smallest.
const (
	Holds     = "holds"
	Drops     = "drops"
	Undecided = "not enough data"
)

// Budget is how many tools an arm can take.
type Budget struct {
	Arm
	// Tools is the largest count that holds, or else the smallest count.
	Tools    int     `json:"tools"`
	Sentence string  `json:"sentence"`
	Margin   float64 `json:"margin"`
	// Cases is the number of cases that have a verdict at every count.
	Cases       int           `json:"cases"`
	Counts      []CountChange `json:"counts"`
	PerDoubling Difference    `json:"per_doubling"`
}

// Difference is a change in a rate, with its 95% interval.
type Difference struct {
	Change float64 `json:"change"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
}

func differenceOf(i stats.Interval) Difference { return Difference{i.Value, i.Low, i.High} }

// String writes the change in points.
func (d Difference) String() string {
	points := func(x float64) string { return strings.Replace(fmt.Sprintf("%+.1f", 100*x), "-0.0", "+0.0", 1) }
	return fmt.Sprintf("%s [%s, %s]", points(d.Change), points(d.Low), points(d.High))
}

// CountChange is the pass rate at one count against that at the smallest.
type CountChange struct {
	ToolCount int    `json:"tool_count"`
	Outcome   string `json:"outcome"`
	Difference
	// SupportedMargin is the smallest loss that the data rules out.
	SupportedMargin float64 `json:"supported_margin"`
}

func (s *Summary) budget(a *arm, margin float64) *Budget {
	cells := slices.DeleteFunc(a.orderedCells(), func(c *cell) bool { return s.run.refused(a, c) || c.errors == c.trials })
	cells = slices.CompactFunc(cells, func(x, y *cell) bool { return x.toolCount == y.toolCount })
	if len(cells) < 2 || cells[0].toolCount == 0 {
		return nil
	}
	rates := s.ratesAtEvery(cells)
	if len(rates) < 2 {
		return nil
	}
	b := &Budget{Arm: a.Arm, Tools: cells[0].toolCount, Margin: margin, Cases: len(rates)}
	levels, holding := []int{b.Tools}, true
	for j := 1; j < len(cells); j++ {
		changes := make([]float64, len(rates))
		for i, row := range rates {
			changes[i] = row[j] - row[0]
		}
		general := stats.Generalize(changes)
		count := CountChange{cells[j].toolCount, Undecided, differenceOf(general.Interval()), general.SupportedMargin()}
		if holding = holding && count.SupportedMargin < margin; holding {
			count.Outcome, b.Tools = Holds, count.ToolCount
		} else if general.Drops(margin, len(cells)-1) {
			count.Outcome = Drops
		}
		b.Counts, levels = append(b.Counts, count), append(levels, count.ToolCount)
	}
	b.PerDoubling, b.Sentence = differenceOf(stats.PerDoubling(levels, rates)), b.sentence()
	return b
}

// ratesAtEvery returns, for each case that has a verdict in all the cells, its pass rate in each.
func (s *Summary) ratesAtEvery(cells []*cell) [][]float64 {
	var rates [][]float64
	for _, each := range s.Cases {
		var row []float64
		for _, c := range cells {
			if in := c.strata[each]; in != nil && !each.OffCurve && in.scores[0].repeats > 0 {
				row = append(row, in.scores[0].wide().Rate())
			}
		}
		if len(row) == len(cells) {
			rates = append(rates, row)
		}
	}
	return rates
}

func (b *Budget) sentence() string {
	parts := []string{fmt.Sprintf("holds to %d tools", b.Tools)}
	previous := Holds
	for _, count := range b.Counts {
		switch {
		case count.Outcome == Holds:
		case count.Outcome == previous:
			parts[len(parts)-1] = strings.Replace(parts[len(parts)-1], " and ", ", ", 1) + " and " + strconv.Itoa(count.ToolCount)
		default:
			parts = append(parts, fmt.Sprintf("%s at %d", count.Outcome, count.ToolCount))
		}
		previous = count.Outcome
	}
	return strings.Join(parts, ", ")
}

// TooSmall says why a sweep of this many cases cannot show that any count holds, or returns "".
func TooSmall(cases int, margin float64) string {
	needed := stats.CasesToHold(margin)
	if cases >= needed {
		return ""
	}
	text := fmt.Sprintf("this sweep is too small to show that a count holds within %.3g points: it has %d cases, and even identical results need %d", 100*margin, cases, needed)
	if cases < 2 {
		return text
	}
	return fmt.Sprintf("%s. It can show a large drop, or at best a --margin of %.2f", text, stats.Generalize(make([]float64, cases)).SupportedMargin()+0.005)
}
