package page

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

// comparisonCards is the cards of one. Among many it is folded, unless it found a difference.
type comparisonCards struct {
	Title, Outcome string
	Open           bool
	Cards          []card
}

// changeCards says how the definitions and the cases differ from the baseline's.
func (in *Input) changeCards() []card {
	b := in.Summary.Baseline
	if b == nil {
		return nil
	}
	title, lines := b.DifferingCases(maxRows)
	differing := &card{Title: title}
	for _, line := range lines {
		differing.Lines = append(differing.Lines, plain(line))
	}
	return filled(append(definitionCards(b.Changes), differing)...)
}

// comparisons sets the run against its baseline, and then its arms against each other.
func (in *Input) comparisons() []comparisonCards {
	const mostUnfolded = 2
	var all []comparisonCards
	if b := in.Summary.Baseline; b != nil {
		for _, c := range b.Comparisons {
			all = append(all, in.comparison(b.Title(c), c, ofBaseline(c.Base), in.againstBaseline()))
		}
	}
	for _, c := range in.Summary.Comparisons {
		title := fmt.Sprintf("%s against %s", c.New, c.Base)
		all = append(all, in.comparison(title, c, in.ofArm(c.Base), in.againstRun()))
	}
	for i := range all {
		all[i].Open = all[i].Open || len(all) <= mostUnfolded
	}
	return all
}

// againstBaseline chooses the comparison with the baseline. A revision's trials are not on the page.
func (in *Input) againstBaseline() string {
	if in.Baseline == nil {
		return ""
	}
	return "baseline"
}

// againstRun chooses the comparison within the run, which needs saying only where there is a baseline too.
func (in *Input) againstRun() string {
	if in.Baseline == nil {
		return ""
	}
	return "run"
}

func (in *Input) comparison(title string, c wording.Comparison, before filter, against string) comparisonCards {
	change := "change, points"
	if c.Unpaired > 0 {
		change = "change over the pairs, points"
	}
	after := in.ofArm(c.New).with("against", against)
	scores := newCard("Scores", 1, "score", "before", "after", change)
	scores.Lines = []field{plain(wording.Capital(c.Sentence)), plain(changeIntervals)}
	for i, score := range c.Scores {
		difference := plain(wording.Points(score.Difference))
		if i == 0 && len(c.Broke)+len(c.Healed) > 0 {
			difference.Link = after.with("change", "flipped").link()
		}
		earlier, later := before, after
		// A score, unlike the pass rate, is over the cases that have it on both sides.
		if i > 0 {
			earlier = before.with("against", against).with("score", score.Score).with("paired", c.New.String())
			later = after.with("score", score.Score).with("paired", c.New.String())
		}
		scores.add(plain(score.Score),
			earlier.field(wording.Percent(score.Base)), later.field(wording.Percent(score.New)), difference)
	}
	flips := func(title, how string, changes []compare.CaseChange) *card {
		cases := newCard(title, 2, "case", "fault", "tools", "before", "after", "beyond doubt")
		for _, each := range first(cases, changes, after.with("change", how).link()) {
			trials := in.ofCount(c.New, each.ToolCount).with("against", against).with("case", each.Case)
			cases.add(in.flipFields(each, trials)...)
		}
		return cases
	}
	lost := flips("Cases that were lost", "broke", c.Broke)
	won := flips("Cases that were won", "healed", c.Healed)
	return comparisonCards{
		Title:   title,
		Outcome: outcomeWords(c),
		Open:    c.Outcome != compare.NoneDetected,
		Cards:   filled(scores, lost, won),
	}
}

func outcomeWords(c wording.Comparison) string {
	outcome := c.Outcome
	if outcome == compare.NoneDetected {
		outcome = cmp.Or(c.Borderline(), "no difference shown")
	}
	return fmt.Sprintf("%s; %d lost, %d won", cmp.Or(c.Decision, outcome), len(c.Broke), len(c.Healed))
}

func (in *Input) flipFields(change compare.CaseChange, trials filter) []field {
	count := ""
	if in.Summary.Header.Sweep {
		count = strconv.Itoa(change.ToolCount)
	}
	certain := ""
	if change.Certain {
		certain = "yes"
	}
	return []field{
		trials.field(change.Case), plain(phrase.Clip(change.Reason, 120)), plain(count),
		plain(change.Before), plain(change.After), plain(certain),
	}
}

func definitionCards(changes []wording.Change) []*card {
	var cards []*card
	for _, change := range changes[:min(len(changes), maxRows)] {
		c := &card{Title: wording.Capital(change.What), Diff: phrase.Clip(change.Diff, 4000)}
		switch {
		case len(change.Cases) > 0:
			broke := filter{}.among(change.Cases)
			c.Lines = []field{broke.field("Its cases that got worse: " + phrase.Some(change.Cases, maxRows))}
		case change.Tool != "":
			c.Lines = []field{plain("No case that got worse needs or called it.")}
		}
		if len(change.Touches) > 0 {
			c.Lines = append(c.Lines, plain("Cases that it touches: "+phrase.Some(change.Touches, maxRows)))
		}
		if change.Tool != "" {
			c.Lines = append(c.Lines, field{"The page of " + change.Tool, toolField(change.Tool).Link})
		}
		cards = append(cards, c)
	}
	if more := len(changes) - maxRows; more > 0 {
		line := plain(fmt.Sprintf("%d more are in the JSON report.", more))
		cards = append(cards, &card{Title: "Further changes", Lines: []field{line}})
	}
	return cards
}
