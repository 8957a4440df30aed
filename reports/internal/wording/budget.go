package wording

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/results/sweep"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// Budget is a tool budget with its sentences.
type Budget struct {
	tally.Arm
	Reference int `json:"reference"`
	Tools     int `json:"tools"`
	// Sentence is the answer for prompts like these, and TheseCases that for these very cases.
	Sentence   string `json:"sentence"`
	TheseCases string `json:"these_cases_sentence"`
	// Advice says what it would take to settle the first count that each question leaves open.
	Advice []string `json:"advice,omitempty"`
	// Trend words PerDoubling, and the loss that is ruled out where the margin is not.
	Trend string `json:"trend_sentence,omitempty"`
	sweep.Budget
}

// OfBudget words a budget.
func OfBudget(found sweep.Budget) Budget {
	b := Budget{Arm: found.Arm, Reference: found.Reference, Tools: found.Tools, Budget: found}
	b.TheseCases = b.qualified(b.answerOnTheseCases())
	b.Sentence = b.qualified(b.answerForLikePrompts())
	b.Advice = b.advice()
	b.Trend = b.trend()
	return b
}

// Answers returns the two sentences, each with the arm and the question that it answers.
func (b *Budget) Answers() []string {
	if len(b.Counts) == 0 {
		return []string{fmt.Sprintf("%s: %s.", b.Arm, b.Sentence)}
	}
	cases := "these " + phrase.Count(b.Cases+b.Omitted.Unjudged, "case")
	if b.Cases+b.Omitted.Unjudged == 1 {
		cases = "this case"
	}
	return []string{
		fmt.Sprintf("%s, on %s, against %s: %s.", b.Arm, cases, phrase.Count(b.Reference, "tool"), b.TheseCases),
		fmt.Sprintf("%s, for prompts like these, within %.3g points: %s.", b.Arm, 100*b.Margin, b.Sentence),
	}
}

const safe = "safe"

// ForLikePrompts words a count's Outcome, or is "better" where a gain is shown.
// Holding is "safe" here, since a decision that holds is about these very cases.
func ForLikePrompts(c sweep.CountChange) string {
	switch {
	case c.Better:
		return compare.Better
	case c.Outcome == sweep.Holds:
		return safe
	}
	return c.Outcome
}

// answerForLikePrompts reads "safe up to 20 tools, not enough data at 40, drops at 80 and 128".
func (b *Budget) answerForLikePrompts() string {
	var parts []string
	if b.Tools > b.Reference {
		parts = append(parts, fmt.Sprintf("safe up to %d tools", b.Tools))
	}
	for _, run := range runsOf(b.Counts, ForLikePrompts) {
		if outcome := ForLikePrompts(run[0]); outcome != safe {
			parts = append(parts, outcome+" "+atCounts(run, len(parts) == 0))
		}
	}
	return strings.Join(parts, ", ")
}

var theseCasesWords = map[string]string{
	compare.Worse:     "dropped",
	compare.Better:    "better",
	compare.NotShown:  "no change shown",
	compare.Holds:     "holds",
	compare.Undecided: "undecided",
}

// answerOnTheseCases reads "no change shown at 10 tools (…), dropped at 20 (12 cases lost, 4 won, p = 0.011)".
func (b *Budget) answerOnTheseCases() string {
	var parts []string
	for _, run := range runsOf(b.Counts, func(c sweep.CountChange) string { return c.OnTheseCases }) {
		outcome := theseCasesWords[run[0].OnTheseCases]
		parts = append(parts, fmt.Sprintf("%s %s (%s)", outcome, atCounts(run, len(parts) == 0), b.grounds(run)))
	}
	return strings.Join(parts, ", ")
}

// grounds words what the one outcome of some counts rests on.
func (b *Budget) grounds(run []sweep.CountChange) string {
	first := run[0]
	switch first.OnTheseCases {
	case compare.Holds:
		return fmt.Sprintf("a loss of %.3g points is ruled out", 100*b.RoundsMargin)
	case compare.NotShown:
		return couldHaveSeen(run) + b.slightChange(run) + brokenCases(run)
	}
	text := fmt.Sprintf("%s lost, %d won", phrase.Count(first.Paired.Lost, "case"), first.Paired.Won)
	if first.Paired.Wordings > 1 {
		text = fmt.Sprintf("%+.1f points over %d wordings", 100*first.Paired.Change, first.Paired.Wordings)
	}
	if len(run) > 1 {
		text = fmt.Sprintf("at %d, %s", first.ToolCount, text)
	}
	// Single cases or further rounds can decide where the test over all cases does not, and its p would mislead.
	if first.OnTheseCases != compare.Undecided && stats.AtMost(first.Paired.P, first.Paired.Alpha) {
		text += ", " + chance(first.Paired.P)
	}
	return text + brokenCases(run)
}

func chance(p float64) string {
	if p < 0.001 {
		return "p < 0.001"
	}
	return fmt.Sprintf("p = %.2g", p)
}

// couldHaveSeen speaks for the count whose test is the weakest.
func couldHaveSeen(run []sweep.CountChange) string {
	exact := func(c sweep.CountChange) bool { return c.Paired.Pairs > 0 && c.Paired.SameReplies == c.Paired.Pairs }
	run = slices.DeleteFunc(slices.Clone(run), exact)
	if len(run) == 0 {
		return "the replies are the very same"
	}
	drop := 0.0
	for _, c := range run {
		if c.Paired.Detectable == nil {
			return "no drop could reliably be seen"
		}
		drop = max(drop, *c.Paired.Detectable)
	}
	return fmt.Sprintf("it could have seen a drop of %.1f points", 100*drop)
}

// slightChange names the first count whose change is more than chance, and too small to count.
func (b *Budget) slightChange(run []sweep.CountChange) string {
	for _, c := range run {
		if compare.IsSlight(c.Paired.Change, b.Margin, c.Paired.P, c.Paired.Alpha) {
			return fmt.Sprintf("; at %d, %+.1f points is under half of the margin", c.ToolCount, 100*c.Paired.Change)
		}
	}
	return ""
}

// brokenCases names the first count at which a case broke, which the gains of others could hide.
func brokenCases(run []sweep.CountChange) string {
	i := slices.IndexFunc(run, func(c sweep.CountChange) bool { return c.Paired.Broke > 0 })
	if i < 0 {
		return ""
	}
	return fmt.Sprintf("; at %d, %s broke beyond doubt", run[i].ToolCount, phrase.Count(run[i].Paired.Broke, "case"))
}

// runsOf parts the counts into runs of neighbours with the same outcome.
func runsOf(counts []sweep.CountChange, outcome func(sweep.CountChange) string) [][]sweep.CountChange {
	var runs [][]sweep.CountChange
	start := 0
	for i := range counts {
		if i == len(counts)-1 || outcome(counts[i+1]) != outcome(counts[i]) {
			runs = append(runs, counts[start:i+1])
			start = i + 1
		}
	}
	return runs
}

// atCounts reads "at 10, 20 and 40", followed by "tools" in a sentence's first part.
func atCounts(run []sweep.CountChange, first bool) string {
	var counts []string
	for _, c := range run {
		counts = append(counts, strconv.Itoa(c.ToolCount))
	}
	if first {
		return "at " + And(counts) + " tools"
	}
	return "at " + And(counts)
}

// qualified adds what an answer rests on and what it leaves out, so that it cannot be quoted without them.
func (b *Budget) qualified(answer string) string {
	switch {
	case len(b.Counts) == 0:
		answer = "no count can be compared with " + phrase.Count(b.Reference, "tool")
	case b.Draws == 1:
		answer += "; with this one list of tools"
	case b.Draws > 1:
		answer += fmt.Sprintf("; over %d draws of tools", b.Draws)
	}
	if omitted := b.Omissions(); len(omitted) > 0 {
		answer += "; left out: " + And(omitted)
	}
	return answer
}

// Omissions words the counts and the cases that the budget leaves out.
func (b *Budget) Omissions() []string {
	o := b.Omitted
	var phrases []string
	for _, c := range o.Counts {
		reason := c.Reason
		if reason == sweep.HadErrors {
			reason = "no verdict for " + phrase.Count(c.Unjudged, "case")
		}
		phrases = append(phrases, fmt.Sprintf("%s (%s)", phrase.Count(c.ToolCount, "tool"), reason))
	}
	if o.Unjudged > 0 {
		phrases = append(phrases, phrase.Count(o.Unjudged, "case")+" with no verdict at some count")
	}
	if o.OffCurve > 0 {
		phrases = append(phrases, phrase.Count(o.OffCurve, "case")+" needing more tools than the smallest count")
	}
	return phrases
}
