package tally

import (
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// Cell gathers the trials of one arm at one tool count.
type Cell struct {
	Series *Series
	// Level is the count that was asked for, or 0 for each case's own. ToolCount is the most that were offered.
	Level, ToolCount int
	// TooLarge counts the trials that the server refused for their size.
	TooLarge int
	Strata   map[*runfile.Case]*Stratum

	// The totals below leave out the cases that are off the curve.
	Trials, Errors        int
	Expected, Made        int
	Usage                 runfile.Usage
	Latencies, FirstCalls []float32
	// Shown sums the definitions that the model had, and ShownDiffers is set where they were ever not the count.
	Shown        int
	ShownDiffers bool
	// WhenFound holds the verdicts of the trials whose tools a search found, and Missed counts the others.
	WhenFound stats.Tally
	Missed    int
}

func (c *Cell) add(each *runfile.Case, t *runfile.Trial, list uint64) {
	if c.Strata[each] == nil {
		c.Strata[each] = new(Stratum)
	}
	c.Strata[each].Add(t, list)
	c.ToolCount = max(c.ToolCount, t.ToolCount)
	if isTooLarge(t) {
		c.TooLarge++
	}
	if !each.OffCurve {
		c.addToTotals(t)
	}
}

func (c *Cell) addToTotals(t *runfile.Trial) {
	c.Trials++
	if t.Status == runfile.Error {
		c.Errors++
		return
	}
	c.Usage = c.Usage.Plus(t.Usage)
	c.Latencies = append(c.Latencies, float32(t.LatencyMS))
	if t.FirstCallMS > 0 {
		c.FirstCalls = append(c.FirstCalls, float32(t.FirstCallMS))
	}
	c.Shown += Shown(t)
	c.ShownDiffers = c.ShownDiffers || Shown(t) != t.ToolCount
	c.addRetrieval(t)
	c.Expected += len(t.Expected)
	for _, use := range ToolUses(t) {
		c.Made += min(use.Expected, use.Called)
	}
}

func (c *Cell) addRetrieval(t *runfile.Trial) {
	if t.Retrieved == nil {
		return
	}
	if *t.Retrieved {
		c.WhenFound.Add(t.Status == runfile.Pass)
	} else {
		c.Missed++
	}
}

// StratumOf returns a case's part of the cell, or nil. The cell and the case may be nil.
func (c *Cell) StratumOf(each *runfile.Case) *Stratum {
	if c == nil {
		return nil
	}
	return c.Strata[each]
}

// AllTrials counts the cell's trials with those that are off the curve.
func (c *Cell) AllTrials() int {
	trials := 0
	for _, in := range c.Strata {
		trials += in.Trials()
	}
	return trials
}

// Unanswered counts the trials with no verdict, on the curve or off it, besides the refusals of a refused count.
func (c *Cell) Unanswered() int {
	errors := 0
	for _, in := range c.Strata {
		errors += in.Errors()
	}
	if c.Refused() {
		errors -= c.TooLarge
	}
	return errors
}

// Refused reports whether a count is too large for the server. If even the smallest is, the count is not the cause,
// unless the same model answers once the tools are behind a search.
func (c *Cell) Refused() bool {
	a := c.Series
	if !a.Run.Header.Sweep || c.TooLarge == 0 {
		return false
	}
	answersBehindSearch := func(other *Series) bool {
		return other.Model == a.Model && other.Searches && other.fitsAtSmallest()
	}
	return a.fitsAtSmallest() || !a.Searches && slices.ContainsFunc(a.Run.Arms(), answersBehindSearch)
}

func (a *Series) fitsAtSmallest() bool { return a.Cells()[0].TooLarge == 0 }

func isTooLarge(t *runfile.Trial) bool {
	return t.Status == runfile.Error && t.Error != nil && t.Error.Kind == string(wire.TooLarge)
}
