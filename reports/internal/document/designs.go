package document

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/gate"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/summary"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

// designAdvice says, for each model with designs, which to ship. It claims no more than the table of designs shows.
func (d *Document) designAdvice(s *summary.Summary) []string {
	var sentences []string
	for _, designs := range DesignsByModel(s) {
		chosen, sentence := choose(designs, func(design compare.Design) string { return d.objection(s, design.Arm) })
		if s.Header.Sweep {
			sentence += fmt.Sprintf(" This is at %d tools.", chosen.ToolCount)
		}
		if len(s.Header.Models) > 1 {
			sentence = chosen.Model + ": " + sentence
		}
		sentences = append(sentences, sentence)
	}
	return sentences
}

// objection says why a design should not be shipped, whatever its accuracy, or is "".
func (d *Document) objection(s *summary.Summary, arm tally.Arm) string {
	switch {
	case slices.ContainsFunc(d.harmful(), func(f *Finding) bool { return f.group.arm == arm }):
		return "makes harmful calls"
	case slices.ContainsFunc(missedFloors(s), func(f gate.Floor) bool { return f.Arm == arm }):
		return "misses a floor"
	case slices.ContainsFunc(worseArms(s), func(c wording.Comparison) bool { return c.New == arm }):
		return "is worse than in " + s.Baseline.Name()
	}
	return ""
}

// DesignsByModel returns each model's designs at the largest count that has an answer.
func DesignsByModel(s *summary.Summary) [][]compare.Design {
	var groups [][]compare.Design
	for _, d := range s.Designs {
		last := len(groups) - 1
		isAnswered := func(other compare.Design) bool {
			return other.Model == d.Model && other.ToolCount == d.ToolCount && other.Pass != nil
		}
		switch {
		case last < 0 || groups[last][0].Model != d.Model:
			groups = append(groups, []compare.Design{d})
		case d.ToolCount != groups[last][0].ToolCount && s.Header.Sweep && !slices.ContainsFunc(s.Designs, isAnswered):
		case d.Variant == d.Against:
			groups[last] = []compare.Design{d}
		default:
			groups[last] = append(groups[last], d)
		}
	}
	return groups
}

func choose(designs []compare.Design, objection func(compare.Design) string) (compare.Design, string) {
	base := designs[0]
	answered := having(designs, func(d compare.Design) bool { return d.Pass != nil })
	better := having(answered, func(d compare.Design) bool { return resultOf(d) == compare.Better })
	isSound := func(d compare.Design) bool { return objection(d) == "" }
	switch {
	case len(answered) == 0:
		return base, "No design has an answer, so none can be chosen."
	case base.Pass == nil:
		best := mostAccurate(answered)
		return best, fmt.Sprintf("%s has no answer to compare with. Of the others, %s passed most often (%s).",
			base.Variant, best.Variant, wording.Percent(best.Pass.Rate))
	case len(better) > 0 && !slices.ContainsFunc(better, isSound):
		best := mostAccurate(better)
		return base, fmt.Sprintf("%s is more accurate than %s (%s against %s), but it %s. Mend that first.",
			best.Variant, base.Variant, percent(best.Pass.Rate), percent(base.Pass.Rate), objection(best))
	case len(better) > 0:
		better = having(better, isSound)
		best := mostAccurate(better)
		sentence := fmt.Sprintf("Ship %s: accuracy rises from %s with %s to %s%s.",
			best.Variant, percent(base.Pass.Rate), base.Variant, percent(best.Pass.Rate), spending(best.Effect))
		if len(better) > 1 {
			sentence += fmt.Sprintf(" It has the highest rate of the %d designs that could be shipped.", len(better))
		}
		return best, sentence
	}
	if promising := having(answered, isPromising); len(promising) > 0 {
		best := mostAccurate(promising)
		return base, fmt.Sprintf("Keep %s for now. %s looks better (%s against %s%s), but that is not yet certain: "+
			"test it alone, on fresh cases.",
			base.Variant, best.Variant, percent(best.Pass.Rate), percent(base.Pass.Rate), spending(best.Effect))
	}
	return base, fmt.Sprintf("Keep %s: no design is shown to pass more often.", base.Variant) +
		cheaper(having(answered, isSound))
}

// isPromising reports whether a design's own interval is above 0, though the stricter test of its result is not met.
func isPromising(d compare.Design) bool {
	return d.Effect != nil && d.Effect.Result != compare.Worse && d.Effect.Pass.Low > 0
}

func resultOf(d compare.Design) string {
	if d.Effect == nil {
		return ""
	}
	return d.Effect.Result
}

func having(designs []compare.Design, wanted func(compare.Design) bool) []compare.Design {
	return slices.DeleteFunc(slices.Clone(designs), func(d compare.Design) bool { return !wanted(d) })
}

// mostAccurate lets the cost settle a tie.
func mostAccurate(designs []compare.Design) compare.Design {
	best := designs[0]
	for _, d := range designs {
		tied := d.Pass.Rate == best.Pass.Rate
		if d.Pass.Rate > best.Pass.Rate || tied && Expense(*d.Spend) < Expense(*best.Spend) {
			best = d
		}
	}
	return best
}

// Expense is the cost of a thousand cases or, without prices, the prompt tokens of one.
func Expense(s compare.Spend) float64 {
	if s.Cost != nil {
		return 1000 * *s.Cost
	}
	return s.PromptTokens
}

// saving is the share of the expense that a change saves, or 0 where a side was not measured.
func saving(e *compare.Effect) float64 {
	if Expense(e.Base) <= 0 || Expense(e.New) <= 0 {
		return 0
	}
	return 1 - Expense(e.New)/Expense(e.Base)
}

// spending words what a design costs, in money or tokens and in time.
func spending(e *compare.Effect) string { return expenseWords(e) + timeWords(e) }

// timeWords is silent on a change that is small, or too short to feel.
func timeWords(e *compare.Effect) string {
	const share, milliseconds = 0.2, 100
	change := e.New.LatencyMS - e.Base.LatencyMS
	switch {
	case e.Base.LatencyMS <= 0 || math.Abs(change) < max(milliseconds, share*e.Base.LatencyMS):
		return ""
	case change > 0:
		return fmt.Sprintf(", taking %.0f%% longer", 100*change/e.Base.LatencyMS)
	}
	return fmt.Sprintf(", taking %.0f%% less time", min(-100*change/e.Base.LatencyMS, 99))
}

// expenseWords is silent on a change of less than a hundredth.
func expenseWords(e *compare.Effect) string {
	less, more := "fewer prompt tokens", "more prompt tokens"
	if e.New.Cost != nil {
		less, more = "less cost", "more cost"
	}
	saved := 100 * saving(e)
	switch {
	case saved >= 1:
		// Something is left, so a saving is never rounded to all.
		return fmt.Sprintf(", with %.0f%% %s", min(saved, 99), less)
	case saved <= -1:
		return fmt.Sprintf(", with %.0f%% %s", -saved, more)
	}
	return ""
}

// cheaper names the design that risks least, among those that save and are not shown to be worse.
func cheaper(designs []compare.Design) string {
	const worthSaying = 0.1
	savers := having(designs, func(d compare.Design) bool {
		return d.Effect != nil && d.Effect.Result != compare.Worse && saving(d.Effect) >= worthSaying
	})
	if len(savers) == 0 {
		return ""
	}
	best := slices.MaxFunc(savers, func(a, b compare.Design) int {
		byRisk := cmp.Compare(a.Effect.Pass.Low, b.Effect.Pass.Low)
		return cmp.Or(byRisk, cmp.Compare(saving(a.Effect), saving(b.Effect)))
	})
	advice := "ship it only if you can afford the low end of that"
	if best.Effect.Result == compare.Holds {
		advice = "it holds, so ship it if you can afford a loss below the margin"
	}
	return fmt.Sprintf(" %s changes the pass rate by %s points%s: %s.",
		best.Variant, wording.Points(best.Effect.Pass), spending(best.Effect), advice)
}

// designSureness says which designs are shown to differ from their reference.
func designSureness(s *summary.Summary) []string {
	const promising = "promising"
	var sentences []string
	for _, designs := range DesignsByModel(s) {
		byResult := map[string][]string{}
		for _, d := range designs[1:] {
			result := resultOf(d)
			switch {
			case result == compare.Better || result == compare.Worse:
			case isPromising(d):
				result = promising
			default:
				result = ""
			}
			byResult[result] = append(byResult[result], ArmName(s, d.Arm))
		}
		for _, outcome := range [][2]string{
			{compare.Better, "Better than %s, beyond chance: %s."},
			{promising, "Ahead of %s, but not yet beyond chance: %s."},
			{compare.Worse, "Worse than %s, beyond chance: %s."},
			{"", "Not shown to differ from %s: %s."},
		} {
			if names := byResult[outcome[0]]; len(names) > 0 {
				sentences = append(sentences, fmt.Sprintf(outcome[1], designs[0].Variant, phrase.Some(names, 6)))
			}
		}
	}
	return sentences
}
