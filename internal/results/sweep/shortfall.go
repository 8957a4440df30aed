package sweep

import (
	"math"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/stats"
)

// Shortfall is what a sweep lacks to settle a count four times in five, if its results so far are typical.
type Shortfall struct {
	// OutOfReach is set, and no amount given, where no reasonable one would do.
	OutOfReach bool `json:"out_of_reach,omitzero"`
	// Cases and Repeats are how many to add.
	Cases   int `json:"cases,omitzero"`
	Repeats int `json:"repeats,omitzero"`
	// Sees is the size of the change that more repeats would show on these cases.
	Sees float64 `json:"sees,omitzero"`
	// Requests, Tokens and Cost are those of the added trials, for this arm at all counts. Cost is nil without prices.
	Requests int      `json:"requests,omitzero"`
	Tokens   int      `json:"tokens,omitzero"`
	Cost     *float64 `json:"cost,omitzero"`
}

// forecaster is what the forecasts of one budget have in common.
type forecaster struct {
	margin float64
	// comparisons is the number of counts above the smallest.
	comparisons int
	// cases and repeats are the sweep's size. complete counts the cases that have a verdict at every count.
	cases, complete, repeats int
	// requests, tokens and cost are those of one repeat of one case at all counts.
	requests, tokens float64
	cost             *float64
}

func forecasterOf(c *Curve, prices *runfile.Prices, margin float64) forecaster {
	f := forecaster{margin: margin, comparisons: len(c.Cells) - 1, cases: len(c.cases), complete: len(c.complete)}
	var cost float64
	trials := 0
	for _, at := range c.Cells {
		answered := float64(max(1, at.Trials-at.Errors))
		requests := 0
		for _, each := range c.judgedIn(at) {
			requests += at.Strata[each].Totals.Requests
		}
		f.requests += max(1, float64(requests)/answered)
		f.tokens += float64(at.Usage.Prompt+at.Usage.Completion) / answered
		if prices != nil {
			cost += prices.Cost(at.Usage) / answered
			f.cost = &cost
		}
		trials += at.Trials
	}
	f.repeats = max(1, int(math.Round(float64(trials)/float64(max(1, len(c.Cells)*f.cases)))))
	return f
}

func (f forecaster) alpha() float64 { return compare.Alpha / float64(f.comparisons) }

// moreCases returns nil where fewer than two cases tell what is typical.
func (f forecaster) moreCases(general stats.General) *Shortfall {
	if f.complete < 2 {
		return nil
	}
	growth, exists := general.ToDecide(f.margin, f.comparisons)
	if !exists {
		return &Shortfall{OutOfReach: true}
	}
	return f.priced(Shortfall{Cases: growth.Cases, Repeats: growth.Draws})
}

// moreRepeats aims at the change that was seen or, where that is less, at a drop of the margin.
func (f forecaster) moreRepeats(tested []stats.Pair, change float64) *Shortfall {
	sees := max(math.Abs(change), f.margin)
	if change > f.margin {
		tested = stats.Reversed(tested)
	}
	sensitivity := stats.SensitivityOf(tested)
	if sees > sensitivity.Rate {
		return nil // there is not that much to lose
	}
	enough := f.repeats
	if sees > f.margin {
		enough++ // the repeats so far did not show it
	}
	repeats, exists := sensitivity.RepeatsToSee(sees, enough, f.alpha())
	switch {
	case !exists:
		return &Shortfall{OutOfReach: true, Sees: sees}
	case repeats == f.repeats:
		return nil
	}
	return f.priced(Shortfall{Repeats: repeats - f.repeats, Sees: sees})
}

func (f forecaster) priced(more Shortfall) *Shortfall {
	added := float64((f.cases+more.Cases)*(f.repeats+more.Repeats) - f.cases*f.repeats)
	more.Requests = int(math.Round(added * f.requests))
	more.Tokens = int(math.Round(added * f.tokens))
	if f.cost != nil {
		more.Cost = new(added * *f.cost)
	}
	return &more
}
