package analysis

import (
	"cmp"
	"fmt"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// cell gathers the trials of one arm at one tool count.
type cell struct {
	// level is the count that was asked for, or 0 for each case's own. toolCount is the most that were offered.
	level, toolCount int
	// tooLarge counts the trials that the server refused for their size.
	tooLarge int
	strata   map[*runfile.Case]*stratum

	// The totals below leave out the cases that are off the curve.
	trials, errors        int
	expected, made        int
	usage                 runfile.Usage
	latencies, firstCalls []float32
	// shown sums the definitions that the model had, and shownDiffers is set where they were ever not the count.
	shown        int
	shownDiffers bool
	// whenFound holds the verdicts of the trials whose tools a search found, and missed counts the others.
	whenFound tally
	missed    int
	// byRepeat keeps which repeat earned which score.
	byRepeat []repeatScores
}

func (c *cell) add(each *runfile.Case, t *runfile.Trial, list uint64) {
	if c.strata[each] == nil {
		c.strata[each] = new(stratum)
	}
	c.strata[each].add(t, list)
	c.toolCount = max(c.toolCount, t.ToolCount)
	if isTooLarge(t) {
		c.tooLarge++
	}
	if !each.OffCurve {
		c.addToTotals(t)
		c.addToRepeats(each, t)
	}
}

func (c *cell) addToTotals(t *runfile.Trial) {
	c.trials++
	if t.Status == runfile.Error {
		c.errors++
		return
	}
	c.usage = c.usage.Plus(t.Usage)
	c.latencies = append(c.latencies, float32(t.LatencyMS))
	if t.FirstCallMS > 0 {
		c.firstCalls = append(c.firstCalls, float32(t.FirstCallMS))
	}
	c.shown += Shown(t)
	c.shownDiffers = c.shownDiffers || Shown(t) != t.ToolCount
	c.addRetrieval(t)
	c.expected += len(t.Expected)
	for _, use := range toolUses(t) {
		c.made += min(use.expected, use.called)
	}
}

// stratumOf returns a case's part of the cell, or nil. The cell and the case may be nil.
func (c *cell) stratumOf(each *runfile.Case) *stratum {
	if c == nil {
		return nil
	}
	return c.strata[each]
}

// allTrials counts the cell's trials with those that are off the curve.
func (c *cell) allTrials() int {
	trials := 0
	for _, in := range c.strata {
		trials += in.trials()
	}
	return trials
}

// Shown is the most definitions that the model had at once. Older files tell it by the tools that were offered.
func Shown(t *runfile.Trial) int {
	if t.Shown == 0 && !usesSearch(t) {
		return cmp.Or(len(t.Tools), t.ToolCount)
	}
	return t.Shown
}

func isTooLarge(t *runfile.Trial) bool {
	return t.Status == runfile.Error && t.Error != nil && t.Error.Kind == string(wire.TooLarge)
}

// tally is a stats.Tally in half the memory.
type tally struct{ passes, repeats int32 }

func (t *tally) add(passed bool) {
	t.repeats++
	if passed {
		t.passes++
	}
}

func (t tally) plus(other tally) tally {
	return tally{t.passes + other.passes, t.repeats + other.repeats}
}

func (t tally) wide() stats.Tally { return stats.Tally{Passes: int(t.passes), Repeats: int(t.repeats)} }

func fraction(t tally) string { return fmt.Sprintf("%d/%d", t.passes, t.repeats) }
