package stats

import "math"

// zPower is the normal quantile of four in five, the chance of success that every forecast aims at.
const zPower = 0.842

// The most that a forecast asks for. Beyond these, nobody would run it.
const (
	MostMoreCases = 2000
	MostRepeats   = 100
	mostMoreDraws = 20
)

// Growth is what to add to a sweep.
type Growth struct{ Cases, Draws int }

// ToDecide returns the cheapest growth that, four times in five, shows on which side of the margin the change lies,
// if new cases and draws are like those so far. None exists where the change is too near the margin.
func (g General) ToDecide(margin float64, comparisons int) (cheapest Growth, exists bool) {
	moreDraws := 0
	if g.spread.Variance > 0 {
		moreDraws = mostMoreDraws
	}
	fewestTrials := math.MaxInt
	for draws := 0; draws <= moreDraws; draws++ {
		growth, found := g.casesToDecide(draws, margin, comparisons)
		trials := (g.cases + growth.Cases) * (g.spread.Draws + draws)
		if found && trials < fewestTrials {
			cheapest = growth
			fewestTrials = trials
		}
	}
	return cheapest, fewestTrials < math.MaxInt
}

func (g General) casesToDecide(draws int, margin float64, comparisons int) (Growth, bool) {
	// A forecast is rough, so large numbers go in steps.
	for cases := 0; cases <= MostMoreCases; cases += 1 + cases/30 {
		growth := Growth{Cases: cases, Draws: draws}
		grown, luck := g.grownBy(growth)
		slack := zPower * luck
		if grown.SupportedMargin() < margin-slack || grown.Drops(margin+slack, comparisons) {
			return growth, true
		}
	}
	return Growth{}, false
}

// grownBy returns the estimate that more results of the same kind would give,
// and the standard deviation of its centre, which only the new results can move.
func (g General) grownBy(growth Growth) (grown General, luck float64) {
	cases := g.cases + growth.Cases
	scale := float64(cases) / float64(g.cases)
	grown = generalOf(cases, g.sum*scale, g.squares*scale).Over(g.spread)
	ofOneCase := max(0, g.squares/float64(g.cases)-g.mean()*g.mean())
	variance := ofOneCase * float64(growth.Cases) / float64(cases) / float64(cases)
	if growth.Draws > 0 {
		grown.spread.Draws += growth.Draws
		grown.spread.Variance *= float64(g.spread.Draws) / float64(grown.spread.Draws)
		variance += grown.spread.Variance * float64(growth.Draws) / float64(grown.spread.Draws)
	}
	return grown, math.Sqrt(variance)
}

// RepeatsToSee returns the fewest repeats, from a given number on, at which the gate catches a drop four times in five.
func (s Sensitivity) RepeatsToSee(drop float64, from int, alpha float64) (repeats int, exists bool) {
	if drop > s.Rate {
		return 0, false
	}
	for repeats := from; repeats <= MostRepeats; repeats++ {
		if s.catches(drop, repeats, suiteQuantile(repeats, alpha)) {
			return repeats, true
		}
	}
	return 0, false
}
