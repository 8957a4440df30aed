package page

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

// advice says, for each model with designs, which to ship. It claims no more than the table of designs shows.
func (in *Input) advice() []string {
	var sentences []string
	for _, designs := range in.designsByModel() {
		chosen, sentence := choose(designs)
		if in.Summary.Header.Sweep {
			sentence += fmt.Sprintf(" This is at %d tools.", chosen.ToolCount)
		}
		if len(in.Summary.Header.Models) > 1 {
			sentence = chosen.Model + ": " + sentence
		}
		sentences = append(sentences, sentence)
	}
	return sentences
}

// designsByModel returns each model's designs at the largest count. They are listed last among that model's.
func (in *Input) designsByModel() [][]compare.Design {
	var groups [][]compare.Design
	for _, d := range in.Summary.Designs {
		last := len(groups) - 1
		switch {
		case last < 0 || groups[last][0].Model != d.Model:
			groups = append(groups, []compare.Design{d})
		case d.Variant == d.Against:
			groups[last] = []compare.Design{d}
		default:
			groups[last] = append(groups[last], d)
		}
	}
	return groups
}

func choose(designs []compare.Design) (compare.Design, string) {
	base := designs[0]
	answered := having(designs, func(d compare.Design) bool { return d.Pass != nil })
	better := having(answered, func(d compare.Design) bool { return resultOf(d) == compare.Better })
	switch {
	case len(answered) == 0:
		return base, "No design has an answer, so none can be chosen."
	case base.Pass == nil:
		best := mostAccurate(answered)
		return best, fmt.Sprintf("%s has no answer to compare with. Of the others, %s passed most often (%s).",
			base.Variant, best.Variant, wording.Percent(best.Pass.Rate))
	case len(better) > 0:
		best := mostAccurate(better)
		sentence := fmt.Sprintf("Ship %s: it passes more often than %s, by %s points%s.",
			best.Variant, base.Variant, wording.Points(best.Effect.Pass), spending(best.Effect))
		if len(better) > 1 {
			sentence += fmt.Sprintf(" Of the %d designs that do, it has the highest rate.", len(better))
		}
		return best, sentence
	}
	return base, fmt.Sprintf("Keep %s: no design is shown to pass more often.", base.Variant) + cheaper(answered)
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
		if d.Pass.Rate > best.Pass.Rate || tied && expense(*d.Spend) < expense(*best.Spend) {
			best = d
		}
	}
	return best
}

// expense is the cost of a thousand cases or, without prices, the prompt tokens of one.
func expense(s compare.Spend) float64 {
	if s.Cost != nil {
		return 1000 * *s.Cost
	}
	return s.PromptTokens
}

// saving is the share of the expense that a change saves, or 0 where a side was not measured.
func saving(e *compare.Effect) float64 {
	if expense(e.Base) <= 0 || expense(e.New) <= 0 {
		return 0
	}
	return 1 - expense(e.New)/expense(e.Base)
}

// spending words a change in expense of at least a hundredth.
func spending(e *compare.Effect) string {
	less, more := "fewer prompt tokens", "more prompt tokens"
	if e.New.Cost != nil {
		less, more = "less cost", "more cost"
	}
	percent := 100 * saving(e)
	switch {
	case percent >= 1:
		// Something is left, so a saving is never rounded to all.
		return fmt.Sprintf(", with %.0f%% %s", min(percent, 99), less)
	case percent <= -1:
		return fmt.Sprintf(", with %.0f%% %s", -percent, more)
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
	switch {
	case best.Effect.Result == compare.Holds:
		advice = "it holds, so ship it if you can afford a loss below the margin"
	case best.Effect.Pass.Low > 0:
		advice = "test it alone, on fresh cases"
	}
	return fmt.Sprintf(" %s changes the pass rate by %s points%s: %s.",
		best.Variant, wording.Points(best.Effect.Pass), spending(best.Effect), advice)
}
