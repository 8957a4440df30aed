package analysis

import (
	"fmt"
	"math"

	"github.com/tooltrial/tooltrial/harness/runfile"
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

// outlook is what the forecasts of one budget have in common.
type outlook struct {
	margin float64
	// comparisons is the number of counts above the smallest.
	comparisons int
	// cases and repeats are the sweep's size. complete counts the cases that have a verdict at every count.
	cases, complete, repeats int
	// requests, tokens and cost are those of one repeat of one case at all counts.
	requests, tokens float64
	cost             *float64
}

func outlookOf(c *curve, prices *runfile.Prices, margin float64) outlook {
	o := outlook{margin: margin, comparisons: len(c.cells) - 1, cases: len(c.cases), complete: len(c.complete)}
	var cost float64
	trials := 0
	for _, at := range c.cells {
		answered := float64(max(1, at.trials-at.errors))
		requests := 0
		for _, each := range c.judgedIn(at) {
			requests += at.strata[each].spent.requests
		}
		o.requests += max(1, float64(requests)/answered)
		o.tokens += float64(at.usage.Prompt+at.usage.Completion) / answered
		if prices != nil {
			cost += prices.Cost(at.usage) / answered
			o.cost = &cost
		}
		trials += at.trials
	}
	o.repeats = max(1, int(math.Round(float64(trials)/float64(max(1, len(c.cells)*o.cases)))))
	return o
}

func (o outlook) alpha() float64 { return Alpha / float64(o.comparisons) }

// moreCases returns nil where fewer than two cases tell what is typical.
func (o outlook) moreCases(general stats.General) *Shortfall {
	if o.complete < 2 {
		return nil
	}
	growth, exists := general.ToDecide(o.margin, o.comparisons)
	if !exists {
		return &Shortfall{OutOfReach: true}
	}
	return o.priced(Shortfall{Cases: growth.Cases, Repeats: growth.Draws})
}

// moreRepeats aims at the change that was seen or, where that is less, at a drop of the margin.
func (o outlook) moreRepeats(tested []stats.Pair, change float64) *Shortfall {
	sees := max(math.Abs(change), o.margin)
	if change > o.margin {
		tested = stats.Reversed(tested)
	}
	sensitivity := stats.SensitivityOf(tested)
	if sees > sensitivity.Rate {
		return nil // there is not that much to lose
	}
	enough := o.repeats
	if sees > o.margin {
		enough++ // the repeats so far did not show it
	}
	repeats, exists := sensitivity.RepeatsToSee(sees, enough, o.alpha())
	switch {
	case !exists:
		return &Shortfall{OutOfReach: true, Sees: sees}
	case repeats == o.repeats:
		return nil
	}
	return o.priced(Shortfall{Repeats: repeats - o.repeats, Sees: sees})
}

func (o outlook) priced(more Shortfall) *Shortfall {
	added := float64((o.cases+more.Cases)*(o.repeats+more.Repeats) - o.cases*o.repeats)
	more.Requests = int(math.Round(added * o.requests))
	more.Tokens = int(math.Round(added * o.tokens))
	if o.cost != nil {
		more.Cost = new(added * *o.cost)
	}
	return &more
}

// TooSmall says why a sweep of this many cases cannot show that any count is safe, or returns "".
func TooSmall(cases int, margin float64) string {
	needed := stats.CasesToHold(margin)
	if cases >= needed {
		return ""
	}
	text := fmt.Sprintf("this sweep is too small to show that a count is safe within %.3g points "+
		"for prompts like these: it has %d cases, and even identical results need %d",
		100*margin, cases, needed)
	if cases < 2 {
		return text
	}
	const roundUp = 0.005
	unchanged := stats.Generalize(make([]float64, cases))
	best := unchanged.SupportedMargin() + roundUp
	return fmt.Sprintf("%s. It can show a drop on these cases, or at best a --margin of %.2f", text, best)
}
