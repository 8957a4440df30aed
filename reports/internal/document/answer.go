package document

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/gate"
	"github.com/tooltrial/tooltrial/internal/results/rates"
	"github.com/tooltrial/tooltrial/internal/results/sweep"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/summary"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

// answer says what each kind of question that the run asked came to.
func (d *Document) answer(s *summary.Summary) {
	if s.Verdict.Status == gate.Incomplete {
		d.answerIncomplete(s)
		return
	}
	d.answerGate(s)
	d.answerFloors(s)
	if len(s.Designs) > 0 {
		d.Answer = append(d.Answer, designAdvice(s)...)
		d.Sureness = append(d.Sureness, designSureness(s)...)
	} else {
		d.answerSweep(s)
		d.answerModels(s)
	}
	if len(d.Answer) == 0 {
		d.answerPlain(s)
	}
	harmful := slices.DeleteFunc(slices.Clone(d.Findings), func(f *Finding) bool { return !f.Harmful })
	if len(harmful) > 0 {
		d.say("In %s, the model made a call that is forbidden or that changes things.",
			phrase.Count(len(CasesIn(harmful)), "case"))
	}
}

func (d *Document) say(format string, args ...any) {
	d.Answer = append(d.Answer, fmt.Sprintf(format, args...))
}

func (d *Document) qualify(format string, args ...any) {
	d.Sureness = append(d.Sureness, fmt.Sprintf(format, args...))
}

// percent has no decimals, but never rounds to all or to nothing.
func percent(rate float64) string {
	if rate > 0 && rate < 0.005 || rate < 1 && rate >= 0.995 {
		return fmt.Sprintf("%.2f%%", min(max(100*rate, 0.01), 99.99))
	}
	return fmt.Sprintf("%.0f%%", 100*rate)
}

func (d *Document) answerIncomplete(s *summary.Summary) {
	switch errors := s.Verdict.Account.Count(gate.NoAnswer); {
	case errors > 0:
		d.say("There is no answer yet, as %s ended in an error. Mend that, and run again.",
			phrase.Count(errors, "trial"))
	case s.Verdict.Partial:
		d.say("There is no answer yet, as a part of the run is missing.")
	default:
		d.say("There is no answer yet: the gate could neither pass nor fail. Its reason says what it needs.")
	}
	if len(s.Verdict.Failures) > 0 {
		d.say("What did run has failures already.")
	}
}

func (d *Document) answerGate(s *summary.Summary) {
	b := s.Baseline
	if b == nil {
		return
	}
	var broken []string
	for _, c := range b.Comparisons {
		broken = append(broken, compare.Labels(compare.Certain(c.Broke))...)
	}
	broken = slices.Compact(slices.Sorted(slices.Values(broken)))
	switch {
	case b.Regression && len(broken) > 0:
		d.say("This change is worse than %s: %s broke (%s).", b.Name(), phrase.Count(len(broken), "case"),
			phrase.Some(broken, 3))
		d.qualify("A case counts as broken only once it has failed so often that chance is ruled out.")
	case b.Regression:
		d.say("This change is worse than %s.", b.Name())
	case s.Run.Unasked():
		d.say("Nothing that the model gets has changed since %s, so there was nothing to test.", b.Name())
	case s.Decision == compare.Holds || s.Decision == compare.Better:
		d.say("This change passes the comparison with %s.", b.Name())
		if s.Verdict.Status == gate.Passed {
			d.say("You can merge it.")
		}
		d.qualify("On these %s, a loss of %.3g points of accuracy or more is ruled out. A smaller one may go unseen.",
			phrase.Count(len(s.Cases), "case"), 100*s.Header.Auto.Margin)
	default:
		d.say("No drop since %s was detected.", b.Name())
		d.qualify("That does not rule one out. With --repeat auto, it asks until it can.")
	}
	if b.Regression && len(d.Edits) > 0 {
		d.say("Mend or undo the edit.")
	}
}

func (d *Document) answerFloors(s *summary.Summary) {
	var below []gate.Floor
	for _, reason := range s.Verdict.Failures {
		if floor, isFloor := reason.(gate.Floor); isFloor && floor.Rate != nil {
			below = append(below, floor)
		}
	}
	if len(below) > 0 {
		f := below[0]
		d.say("The rate for %s is %s, below its floor of %s.", wording.Scope(f), wording.Percent(*f.Rate),
			wording.Percent(f.Floor))
	}
}

func (d *Document) answerSweep(s *summary.Summary) {
	for _, b := range s.Budgets {
		if len(b.Counts) == 0 {
			continue
		}
		answer, sureness := budgetWords(s, b)
		if len(s.Budgets) > 1 {
			answer = b.Model + ": " + answer
			sureness = b.Model + ": " + sureness
		}
		d.Answer = append(d.Answer, answer)
		d.Sureness = append(d.Sureness, sureness)
	}
	for _, b := range s.Budgets {
		if omitted := b.Omissions(); len(omitted) > 0 {
			d.qualify("%s left out %s.", wording.Capital(b.Model), wording.And(omitted))
		}
	}
}

func budgetWords(s *summary.Summary, b wording.Budget) (answer, sureness string) {
	at := func(count int) string {
		i := slices.IndexFunc(s.Cells, func(c rates.Cell) bool { return c.Arm == b.Arm && c.ToolCount == count })
		return percent(s.Cells[i].Pass.Rate)
	}
	dropped := slices.IndexFunc(b.Counts, func(c sweep.CountChange) bool {
		return c.ToolCount > b.Tools && (c.OnTheseCases == compare.Worse || c.Outcome == sweep.Drops)
	})
	last := b.Counts[len(b.Counts)-1].ToolCount
	safe := fmt.Sprintf("It is safe up to %d tools: a loss of %.3g points or more is ruled out there.", b.Tools,
		100*b.Margin)
	isSmallDrop := func(c sweep.CountChange) bool { return c.ToolCount <= b.Tools && c.OnTheseCases == compare.Worse }
	if small := slices.IndexFunc(b.Counts, isSmallDrop); small >= 0 {
		safe += fmt.Sprintf(" A smaller loss is shown with %d.", b.Counts[small].ToolCount)
	}
	switch {
	case dropped >= 0:
		c := b.Counts[dropped]
		answer = fmt.Sprintf("Accuracy falls from %s with %s to %s with %d. Offer fewer than %[4]d.",
			at(b.Reference), phrase.Count(b.Reference, "tool"), at(c.ToolCount), c.ToolCount)
		if c.Change >= 0 {
			answer = fmt.Sprintf("Some cases break with %d tools, though others gain. Offer fewer than %[1]d.",
				c.ToolCount)
		}
		sureness = fmt.Sprintf("That is more than chance: with %d tools, %d of %s got worse and %d got better.",
			c.ToolCount, c.Paired.Lost, phrase.Count(b.Cases, "case"), c.Paired.Won)
	case b.Tools == last:
		return fmt.Sprintf("Accuracy is %s with %s and %s with %d. You can offer %[4]d.",
			at(b.Reference), phrase.Count(b.Reference, "tool"), at(last), last), safe
	default:
		answer = fmt.Sprintf("Accuracy is %s with %s and %s with %d. No drop is shown, and none is ruled out.",
			at(b.Reference), phrase.Count(b.Reference, "tool"), at(last), last)
		sureness = cmp.Or(strings.Join(b.Advice, " "), "More cases would settle it.")
	}
	if b.Tools > b.Reference {
		sureness += " " + safe
	}
	return answer, sureness
}

func (d *Document) answerModels(s *summary.Summary) {
	for _, c := range s.Comparisons {
		switch {
		case c.New.Model == c.Base.Model:
		case c.Outcome == compare.Better:
			d.say("%s passes more cases than %s.", c.New, c.Base)
		case c.Outcome == compare.Worse:
			d.say("%s does worse than %s.", c.New, c.Base)
		default:
			d.say("No difference between %s and %s is shown.", c.New, c.Base)
		}
	}
}

func (d *Document) answerPlain(s *summary.Summary) {
	a := s.Verdict.Account
	if a.Verdicts == 0 {
		d.say("No trial was judged.")
		return
	}
	d.say("The model got %d of %s right (%s).", a.Passes, phrase.Count(a.Verdicts, "trial"),
		percent(float64(a.Passes)/float64(a.Verdicts)))
	if len(s.Cells) == 1 && s.Cells[0].Pass != nil {
		d.qualify("For prompts like these, its accuracy is likely to be between %s and %s.",
			percent(s.Cells[0].Pass.Low), percent(s.Cells[0].Pass.High))
	}
}
