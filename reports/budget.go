package reports

import (
	"cmp"

	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

// Budget is how many tools an arm can take, by a sweep. Its rates and changes are from 0 to 1.
type Budget struct {
	Arm
	// Reference is the smallest count that was answered, with which the others are compared.
	Reference int
	// Tools is the largest count that is safe for prompts like these, or else Reference.
	Tools int
	// Margin is the loss in pass rate that a safe count rules out.
	Margin float64
	// Counts holds those above Reference that could be compared, the smallest first.
	Counts []BudgetCount
	// Sentence is the answer for prompts like these, and TheseCases that for these very cases.
	// Both name the counts and the cases that were left out.
	Sentence, TheseCases string
}

// BudgetCount is the pass rate at one count against that at the Reference.
type BudgetCount struct {
	ToolCount int
	// Outcome is "holds", "drops" or "not enough data", for prompts like these.
	Outcome string
	// Low and High bound the 95% interval of the Change, also for prompts like these.
	Change, Low, High float64
	// OnTheseCases is "worse", "better" or "not shown". Asking in rounds gives "holds" or "undecided" for the last.
	OnTheseCases string
}

// Budgets returns one for each arm that was swept over several counts and answered at one, in the order of Cells.
func (r *Report) Budgets() []Budget {
	var budgets []Budget
	for _, b := range r.summary.Budgets {
		budget := Budget{
			Arm: Arm(b.Arm), Reference: b.Reference, Tools: b.Tools, Margin: b.Margin,
			Sentence: b.Sentence, TheseCases: b.TheseCases,
		}
		for _, c := range b.Counts {
			count := BudgetCount{c.ToolCount, c.Outcome, c.Change, c.Low, c.High, c.OnTheseCases}
			budget.Counts = append(budget.Counts, count)
		}
		budgets = append(budgets, budget)
	}
	return budgets
}

// SweepWarning says why a sweep of so many cases could not show that any count is safe, or returns "".
// A margin of 0 is the default.
func SweepWarning(cases int, margin float64) string {
	return wording.TooSmall(cases, cmp.Or(margin, compare.DefaultMargin))
}
