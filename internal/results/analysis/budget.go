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

// budget returns nil where there are not two counts and two cases to compare.
func (s *Summary) budget(a *arm, margin float64) *Budget {
	cells := s.curveOf(a)
	if len(cells) < 2 || cells[0].toolCount == 0 {
		return nil
	}
	rates := s.ratesAtEvery(cells)
	if len(rates) < 2 {
		return nil
	}
	b := &Budget{Arm: a.Arm, Tools: cells[0].toolCount, Margin: margin, Cases: len(rates)}
	toolCounts := []int{cells[0].toolCount}
	// A count holds only if all below it do. Testing in that fixed order needs no correction for their number.
	holding := true
	for column := 1; column < len(cells); column++ {
		general := stats.Generalize(changesFromSmallest(rates, column))
		count := CountChange{
			ToolCount:       cells[column].toolCount,
			Outcome:         Undecided,
			Difference:      differenceOf(general.Interval()),
			SupportedMargin: general.SupportedMargin(),
		}
		holding = holding && count.SupportedMargin < margin
		if holding {
			count.Outcome = Holds
			b.Tools = count.ToolCount
		} else if general.Drops(margin, len(cells)-1) {
			count.Outcome = Drops
		}
		b.Counts = append(b.Counts, count)
		toolCounts = append(toolCounts, count.ToolCount)
	}
	b.PerDoubling = differenceOf(stats.PerDoubling(toolCounts, rates))
	b.Sentence = b.sentence()
	return b
}

// curveOf returns one cell for each count at which the arm answered, the smallest first.
func (s *Summary) curveOf(a *arm) []*cell {
	unanswered := func(c *cell) bool { return s.run.refused(a, c) || c.errors == c.trials }
	cells := slices.DeleteFunc(a.orderedCells(), unanswered)
	return slices.CompactFunc(cells, func(x, y *cell) bool { return x.toolCount == y.toolCount })
}

// ratesAtEvery returns, for each case that has a verdict in all the cells, its pass rate in each.
func (s *Summary) ratesAtEvery(cells []*cell) [][]float64 {
	var rates [][]float64
	for _, each := range s.Cases {
		var row []float64
		for _, c := range cells {
			if in := c.strata[each]; in.hasVerdict() && !each.OffCurve {
				row = append(row, in.scores[passScore].wide().Rate())
			}
		}
		if len(row) == len(cells) {
			rates = append(rates, row)
		}
	}
	return rates
}

func changesFromSmallest(rates [][]float64, column int) []float64 {
	changes := make([]float64, len(rates))
	for i, row := range rates {
		changes[i] = row[column] - row[0]
	}
	return changes
}

// sentence reads "holds to 20 tools, not enough data at 40, drops at 80 and 128".
func (b *Budget) sentence() string {
	parts := []string{fmt.Sprintf("holds to %d tools", b.Tools)}
	previous := Holds
	for _, count := range b.Counts {
		if count.Outcome == Holds {
			continue
		}
		if count.Outcome == previous {
			last := len(parts) - 1
			parts[last] = strings.Replace(parts[last], " and ", ", ", 1) + " and " + strconv.Itoa(count.ToolCount)
		} else {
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
	text := fmt.Sprintf("this sweep is too small to show that a count holds within %.3g points: "+
		"it has %d cases, and even identical results need %d", 100*margin, cases, needed)
	if cases < 2 {
		return text
	}
	const roundUp = 0.005
	unchanged := stats.Generalize(make([]float64, cases))
	best := unchanged.SupportedMargin() + roundUp
	return fmt.Sprintf("%s. It can show a large drop, or at best a --margin of %.2f", text, best)
}
