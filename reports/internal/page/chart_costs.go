package page

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/tooltrial/tooltrial/internal/results/breakdown"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/reports/internal/document"
)

// costChart sets each design's pass rate against what it takes. It is nil without designs whose usage is known.
func (in *Input) costChart() *chart {
	designs := slices.DeleteFunc(slices.Concat(document.DesignsByModel(in.Summary)...), func(d compare.Design) bool {
		return d.Pass == nil || d.Spend.PromptTokens <= 0
	})
	if len(designs) == 0 {
		return nil
	}
	// One axis has one unit, so a model without prices makes it tokens for all.
	unit := "cost of 1,000 cases"
	measure := document.Expense
	if slices.ContainsFunc(designs, func(d compare.Design) bool { return d.Spend.Cost == nil || *d.Spend.Cost <= 0 }) {
		unit = "prompt tokens for one case"
		measure = func(s compare.Spend) float64 { return s.PromptTokens }
	}
	scale := newScale()
	most := 0.0
	for _, d := range designs {
		scale.reach(d.Pass)
		most = max(most, measure(*d.Spend))
	}
	axis := linearAxisTo(most)
	result := &chart{
		ID: "costs", Title: "Accuracy against cost", X: axis.ticks(), Y: scale.rateTicks(),
		Across:  unit,
		Caption: []string{"Up and to the left is better. Ranges are 95% intervals for prompts like these."},
	}
	for _, d := range designs {
		p := scale.pointOf(axis.x(measure(*d.Spend)), d.Pass)
		p.Label = fmt.Sprintf("%s: %.1f%% pass, %.5g %s", d.Arm, 100*d.Pass.Rate, measure(*d.Spend), unit)
		p.Tag = in.designName(d)
		p.Link = in.ofDesign(d).link()
		result.Series = append(result.Series, chartSeries{Name: p.Tag, Color: in.colorOf(d.Arm), Points: []point{p}})
	}
	result.placeTags()
	return result
}

func (in *Input) designName(d compare.Design) string {
	if len(in.Summary.Header.Models) > 1 {
		return d.Model + " / " + d.Variant
	}
	return d.Variant
}

// colorOf gives an arm the same colour in every chart.
func (in *Input) colorOf(arm tally.Arm) int {
	at := slices.IndexFunc(in.Summary.Breakdowns, func(b breakdown.Breakdown) bool { return b.Arm == arm })
	return max(at, 0) % seriesColors
}

// linearAxis runs from 0 in round steps.
type linearAxis struct {
	step  float64
	steps int
}

func linearAxisTo(most float64) linearAxis {
	const mostSteps = 4
	power := math.Pow(10, math.Floor(math.Log10(most/mostSteps)))
	step := 10 * power
	for _, factor := range []float64{5, 2, 1} {
		if factor*power*mostSteps >= most {
			step = factor * power
		}
	}
	return linearAxis{step: step, steps: int(math.Ceil(most / step))}
}

func (a linearAxis) x(value float64) float64 {
	return hundredths(plotMargin + (100-2*plotMargin)*value/(a.step*float64(a.steps)))
}

func (a linearAxis) ticks() []tick {
	var ticks []tick
	for i := range a.steps + 1 {
		value := float64(i) * a.step
		// The precision of a float32 hides the error of the product.
		ticks = append(ticks, tick{a.x(value), strconv.FormatFloat(value, 'f', -1, 32)})
	}
	return ticks
}
