// Package sweep finds how many tools an arm can take, and what it would cost to settle the counts that are open.
package sweep

import (
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/rates"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/results/tally"
)

// What a tool count can be shown to do against the smallest, for prompts like these.
const (
	Holds         = "holds"
	Drops         = "drops"
	NotEnoughData = "not enough data"
)

// Budget is how many tools an arm can take. It answers two questions: whether accuracy dropped on these very cases,
// and how far it is safe for prompts like these.
type Budget struct {
	tally.Arm
	// Reference is the smallest count that was answered, with which the others are compared.
	Reference int `json:"reference"`
	// Tools is the largest count that is safe for prompts like these, or else Reference.
	Tools  int     `json:"tools"`
	Margin float64 `json:"margin"`
	// Cases is the number of cases that have a verdict at every count.
	Cases int `json:"cases"`
	// Draws counts the lists of tools, where all cases shared them. It is that of the count which has the fewest.
	Draws   int       `json:"draws,omitzero"`
	Omitted Omissions `json:"left_out,omitzero"`
	// Counts is empty, and PerDoubling zero, where no count but Reference was answered.
	Counts []CountChange `json:"counts"`
	// PerDoubling is for prompts like these.
	PerDoubling compare.Difference `json:"per_doubling,omitzero"`

	// RoundsMargin is that of a run which asked in rounds. Its report may be given another.
	RoundsMargin float64 `json:"-"`
}

// CountChange is the pass rate at one count against that at the smallest.
type CountChange struct {
	ToolCount int `json:"tool_count"`

	// Outcome is Holds, Drops or NotEnoughData. It and the fields down to MoreCases are for prompts like these.
	Outcome string `json:"outcome"`
	// Better is set where a gain is shown.
	Better bool `json:"better,omitzero"`
	compare.Difference
	// SupportedMargin is the smallest loss that the data rules out.
	SupportedMargin float64 `json:"supported_margin"`
	// MoreCases is nil where the count is decided, or waits only for a smaller one.
	MoreCases *Shortfall `json:"more_cases,omitzero"`

	// OnTheseCases is Worse, Better or NotShown. Rounds can also make it Holds, or Undecided for a reason Why.
	OnTheseCases string       `json:"on_these_cases"`
	Why          string       `json:"-"`
	Paired       PairedChange `json:"paired"`
	// MoreRepeats is nil where the count is decided, or a drop of the margin could have been seen.
	MoreRepeats *Shortfall `json:"more_repeats,omitzero"`
}

// PairedChange is the comparison of a count with the smallest. Its interval is for these very cases.
type PairedChange struct {
	compare.Difference
	// Pairs counts the cases with a verdict at both counts. Lost and Won count those whose pass rate fell and rose.
	Pairs int `json:"pairs"`
	Lost  int `json:"lost"`
	Won   int `json:"won"`
	// Broke counts the cases that did. Wordings counts those that the change is over, where there were several.
	Broke    int `json:"broke"`
	Wordings int `json:"wordings,omitzero"`
	// SameReplies counts the pairs for which the model was asked only once, as a search gave it the same tools.
	SameReplies int `json:"same_replies,omitzero"`
	// P is one-sided, in the direction of the change. Alpha is this count's share of false alarms.
	P     float64 `json:"p"`
	Alpha float64 `json:"alpha"`
	// Detectable is the smallest drop that the test finds four times in five, or nil if there is none.
	Detectable *float64 `json:"detectable_drop"`
}

// BudgetOf returns nil unless the arm was swept over several counts, and answered at one.
func BudgetOf(r *compare.Comparer, a *tally.Series) *Budget {
	c := CurveOf(a)
	if len(c.Cells) == 0 || c.Cells[0].ToolCount == 0 || len(c.Cells)+len(c.omitted.Counts) < 2 {
		return nil
	}
	b := &Budget{
		Arm:       a.Arm,
		Reference: c.Cells[0].ToolCount,
		Tools:     c.Cells[0].ToolCount,
		Margin:    r.Margin,
		Cases:     len(c.complete),
		Draws:     len(rates.Draws(c.Cells[0])),
		Omitted:   c.omitted,
		Counts:    []CountChange{},
	}
	plan := forecasterOf(&c, a.Prices, r.Margin)
	for _, at := range c.Cells[1:] {
		change := func(rates []float64) float64 { return rates[1] - rates[0] }
		count := CountChange{ToolCount: at.ToolCount}
		b.decide(&count, c.generalize([]*tally.Cell{c.Cells[0], at}, change), plan)
		result := c.TestAt(r, at, plan.alpha()).Judge()
		count.test(result, plan)
		if d := r.DecisionOn(result.Label); d != nil {
			count.adopt(d)
		}
		b.Counts = append(b.Counts, count)
		b.Draws = min(b.Draws, len(rates.Draws(at)))
	}
	if len(b.Counts) > 0 {
		b.PerDoubling = c.perDoubling()
	}
	if r.Run.Header.Auto != nil {
		b.RoundsMargin = r.Run.Header.Auto.Margin
	}
	return b
}

// decide answers for prompts like these, at the count that follows those in b.Counts.
func (b *Budget) decide(count *CountChange, general stats.General, plan forecaster) {
	count.Difference = compare.DifferenceOf(general.Interval())
	count.SupportedMargin = general.SupportedMargin()
	count.Better = general.Gains(plan.comparisons)
	withinMargin := count.SupportedMargin < b.Margin
	// A count holds only if all below it do. Testing in that fixed order needs no correction for their number.
	allBelowHold := len(b.Counts) == 0 || b.Counts[len(b.Counts)-1].Outcome == Holds
	switch {
	case withinMargin && allBelowHold:
		count.Outcome = Holds
		b.Tools = count.ToolCount
	case withinMargin:
		count.Outcome = NotEnoughData
	case general.Drops(b.Margin, plan.comparisons):
		count.Outcome = Drops
	default:
		count.Outcome = NotEnoughData
		count.MoreCases = plan.moreCases(general)
	}
}

// test answers for these very cases.
func (c *CountChange) test(j compare.Result, plan forecaster) {
	c.OnTheseCases = j.Outcome()
	c.Paired = PairedChange{
		Difference: compare.Difference{Low: -1, High: 1},
		Pairs:      len(j.Pairs),
		Broke:      len(j.Decision.Broken),
		P:          j.Decision.P,
		Alpha:      j.Rule.Alpha,
	}
	if len(j.Pairs) == 0 {
		return
	}
	c.Paired.measure(j)
	if tested := j.Tested(); c.OnTheseCases == compare.NotShown && len(tested) > 0 {
		c.MoreRepeats = plan.moreRepeats(tested, c.Paired.Change)
	}
}

func (p *PairedChange) measure(j compare.Result) {
	p.Difference = j.PassChange()
	for _, each := range j.Pairs {
		switch change := each.Written().Change(); {
		case change > 0:
			p.Won++
		case change < 0:
			p.Lost++
		}
	}
	p.SameReplies = len(j.Pairs) - len(j.Tested())
	if p.SameReplies < p.Pairs {
		p.Detectable = j.Detectable()
	}
}

// adopt puts a decision of the rounds in the place of the count's own test.
func (c *CountChange) adopt(d *runfile.Decision) {
	c.OnTheseCases = d.Decision
	c.Why = d.Why
	c.Paired.Broke = len(d.Broken)
	c.Paired.P = d.P
	if d.Change != nil {
		c.Paired.Difference = *d.Change
		c.Paired.Wordings = d.Repeats
	}
	c.MoreRepeats = nil
}
