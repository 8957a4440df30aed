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
			d.qualify("The curve of %s leaves out %s.", b.Model, wording.And(omitted))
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
	safe := fmt.Sprintf("Up to %d tools, a loss of %.3g points or more is ruled out.", b.Tools, 100*b.Margin)
	isSmallDrop := func(c sweep.CountChange) bool { return c.ToolCount <= b.Tools && c.OnTheseCases == compare.Worse }
	if small := slices.IndexFunc(b.Counts, isSmallDrop); small >= 0 {
		safe += fmt.Sprintf(" A smaller loss is shown with %d.", b.Counts[small].ToolCount)
	}
	switch {
	case !slices.ContainsFunc(s.Cells, func(c rates.Cell) bool { return c.Arm == b.Arm && passesAny(c) }):
		return "No case passes with any number of tools. Mend the cases or the definitions first.",
			"With nothing to lose, the sweep could not see a drop."
	case dropped >= 0:
		c := b.Counts[dropped]
		answer = fmt.Sprintf("Accuracy falls from %s with %s to %s with %d. Offer fewer than %[4]d.",
			at(b.Reference), phrase.Count(b.Reference, "tool"), at(c.ToolCount), c.ToolCount)
		if c.Change >= 0 {
			answer = fmt.Sprintf("Some cases break with %d tools, though others gain. Offer fewer than %[1]d.",
				c.ToolCount)
		}
		sureness = fmt.Sprintf("The fall is more than chance: with %d tools, %d of %s got worse and %d got better.",
			c.ToolCount, c.Paired.Lost, phrase.Count(b.Cases, "case"), c.Paired.Won)
	case b.Tools == last:
		answer = fmt.Sprintf("Accuracy is %s with %s and %s with %d.",
			at(b.Reference), phrase.Count(b.Reference, "tool"), at(last), last)
		if s.Verdict.Status != gate.Failed {
			answer += fmt.Sprintf(" You can offer %d.", last)
		}
		return answer, safe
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

func passesAny(c rates.Cell) bool { return c.Pass != nil && c.Pass.Rate > 0 }
