package wording

import (
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/results/sweep"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// advice words the forecasts, for the first count that each question leaves open.
func (b *Budget) advice() []string {
	var lines []string
	if i := slices.IndexFunc(b.Counts, wantsRepeats); i >= 0 {
		lines = append(lines, adviseRepeats(b.Counts[i]))
	}
	if i := slices.IndexFunc(b.Counts, func(c sweep.CountChange) bool { return c.MoreCases != nil }); i >= 0 {
		lines = append(lines, adviseCases(b.Counts[i]))
	}
	return lines
}

func (b *Budget) trend() string {
	if len(b.Counts) == 0 {
		return ""
	}
	const text = "For prompts like these, each doubling of the tools changes the pass rate by %s points."
	return fmt.Sprintf(text, Points(b.PerDoubling)) + b.ruledOut()
}

func wantsRepeats(c sweep.CountChange) bool {
	return c.MoreRepeats != nil && (c.OnTheseCases == compare.NotShown || c.OnTheseCases == compare.Undecided)
}

func adviseRepeats(c sweep.CountChange) string {
	more := c.MoreRepeats
	aim := fmt.Sprintf("a change of %.1f points on these cases at %d tools", 100*more.Sees, c.ToolCount)
	if more.OutOfReach {
		return fmt.Sprintf("No reasonable number of repeats would show %s: it takes over %d.", aim, stats.MostRepeats)
	}
	return fmt.Sprintf("To see %s, add %s (%s).", aim, amount(more), price(more))
}

func adviseCases(c sweep.CountChange) string {
	more := c.MoreCases
	aim := fmt.Sprintf("decide %d tools for prompts like these", c.ToolCount)
	if more.OutOfReach {
		return fmt.Sprintf("No reasonable number of cases would %s: its change of %+.1f points is too near the margin.",
			aim, 100*c.Change)
	}
	return fmt.Sprintf("To %s, add about %s (%s), if the results so far are typical.", aim, amount(more), price(more))
}

// ruledOut says what the data does show at the first count that it cannot decide.
func (b *Budget) ruledOut() string {
	i := slices.IndexFunc(b.Counts, func(c sweep.CountChange) bool { return c.Outcome == sweep.NotEnoughData })
	if i < 0 || b.Counts[i].SupportedMargin < b.Margin || b.Counts[i].SupportedMargin >= 1 {
		return ""
	}
	c := b.Counts[i]
	return fmt.Sprintf(" At %d tools the data rules out a loss above %.1f points.", c.ToolCount, 100*c.SupportedMargin)
}

func amount(s *sweep.Shortfall) string {
	var parts []string
	if s.Cases > 0 {
		parts = append(parts, phrase.Count(s.Cases, "more case"))
	}
	if s.Repeats > 0 {
		parts = append(parts, phrase.Count(s.Repeats, "more repeat"))
	}
	return And(parts)
}

func price(s *sweep.Shortfall) string {
	text := phrase.Count(s.Requests, "request")
	// Some servers count no tokens, and then the cost is unknown too.
	if s.Tokens == 0 {
		return text
	}
	const million = 1e6
	if s.Tokens < million {
		text += ", " + phrase.Count(s.Tokens, "token")
	} else {
		text += fmt.Sprintf(", %.1f million tokens", float64(s.Tokens)/million)
	}
	if s.Cost != nil {
		text += fmt.Sprintf(", a cost of %.4f", *s.Cost)
	}
	return text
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
