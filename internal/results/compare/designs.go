package compare

import (
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/rates"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/results/tally"
)

// Design is one of a model's variants at one count, beside the one that it is compared with.
type Design struct {
	tally.Arm
	ToolCount int `json:"tool_count"`
	// Against is base, or the first variant of a run without it. That variant has a Design too.
	Against string `json:"against"`
	Refused bool   `json:"refused,omitzero"`
	// Pass and Spend cover all of its own cases, and are nil where it has no answer.
	Pass  *rates.Rate `json:"pass"`
	Spend *Spend      `json:"spend"`
	// Effect is nil where no case pairs. Unpaired counts the cases that have a verdict on one side alone.
	Effect   *Effect `json:"effect"`
	Unpaired int     `json:"unpaired"`
	// Decision is that on all counts together, where the run asked in rounds.
	Decision string `json:"decision,omitempty"`
	// BeatenBy names the variants that are shown both to pass more often and to cost less.
	BeatenBy []string `json:"beaten_by"`
}

// Designs sets the variants of each model that has several side by side.
func (r *Comparer) Designs() []Design {
	var designs []Design
	for _, arms := range r.Run.ArmsByModel() {
		if len(arms) < 2 {
			continue
		}
		for _, level := range r.decidingLevels(arms) {
			for _, a := range arms {
				if a.ByLevel[level] != nil {
					designs = append(designs, r.weigh(a, arms, level))
				}
			}
		}
	}
	return designs
}

// decidingLevels returns the largest count. Where the first arm has no answer there,
// the largest at which it has comes before it.
func (r *Comparer) decidingLevels(arms []*tally.Series) []int {
	var largest, answered *tally.Cell
	for _, a := range arms {
		cells := a.Cells()
		if last := cells[len(cells)-1]; largest == nil || last.ToolCount > largest.ToolCount {
			largest = last
		}
	}
	for _, c := range arms[0].Cells() {
		if len(r.judgedAt(arms[0], c.Level)) > 0 {
			answered = c
		}
	}
	if answered == nil || answered.Level == largest.Level {
		return []int{largest.Level}
	}
	return []int{answered.Level, largest.Level}
}

// judgedAt returns the strata behind an arm's point on its curve. A refused count has none.
func (r *Comparer) judgedAt(a *tally.Series, level int) []*tally.Stratum {
	c := a.ByLevel[level]
	if c == nil || c.Refused() {
		return nil
	}
	var strata []*tally.Stratum
	for _, each := range r.Run.Cases {
		if in := c.Strata[each]; in.HasVerdict() && !each.OffCurve {
			strata = append(strata, in)
		}
	}
	return strata
}

// pairsAt returns the cases that are on both arms' curves at one count.
func (r *Comparer) pairsAt(both sides, level int) []Pair {
	if len(r.judgedAt(both.Base, level)) == 0 || len(r.judgedAt(both.New, level)) == 0 {
		return nil
	}
	elsewhere := func(p Pair) bool { return p.Case.OffCurve || p.New != both.New.ByLevel[level].Strata[p.Case] }
	return slices.DeleteFunc(both.pairs(), elsewhere)
}

func (r *Comparer) weigh(a *tally.Series, arms []*tally.Series, level int) Design {
	c := a.ByLevel[level]
	d := Design{Arm: a.Arm, ToolCount: c.ToolCount, Against: arms[0].Variant, Refused: c.Refused()}
	own := r.judgedAt(a, level)
	if len(own) == 0 {
		return d
	}
	d.Pass = rates.Pass(c)
	d.Spend = new(meanSpend(own, a.Prices))
	if a != arms[0] {
		both := within(arms[0], a)
		pairs := r.pairsAt(both, level)
		d.Effect = r.newTest(runfile.AgainstArm, both, pairs, r.armAlpha()).Judge().effect()
		r.adoptForDesign(&d)
		d.Unpaired = len(own) + len(r.judgedAt(arms[0], level)) - 2*len(pairs)
	}
	// Any two variants are a chance of a false mark, in the one direction that their costs allow.
	meetings := len(arms) * (len(arms) - 1) / 2
	alpha := min(r.armAlpha(), Alpha/float64(meetings))
	for _, rival := range arms {
		if rival != a && r.beats(within(a, rival), level, alpha) {
			d.BeatenBy = append(d.BeatenBy, rival.Variant)
		}
	}
	return d
}

// adoptForDesign takes the decision of the rounds. In a sweep the decision is on all counts, so it can only overrule.
func (r *Comparer) adoptForDesign(design *Design) {
	d := r.DecisionOn(runfile.Decision{Against: runfile.AgainstArm, Model: design.Model, Variant: design.Variant})
	if d == nil || design.Effect == nil {
		return
	}
	design.Decision = d.Decision
	if !r.Run.Header.Sweep {
		design.Effect.adopt(d)
	} else if design.Effect.Result != d.Decision {
		design.Effect.Result = NotShown
	}
}

// beats reports whether the new side is shown to be both cheaper and better.
func (r *Comparer) beats(both sides, level int, alpha float64) bool {
	pairs := r.pairsAt(both, level)
	var savings []float64
	for _, p := range pairs {
		before := expense(p.Base, both.Base.Prices)
		after := expense(p.New, both.New.Prices)
		// A server that gave no usage has not shown that anything was free.
		if before > 0 && after > 0 {
			savings = append(savings, before-after)
		}
	}
	return stats.AboveZero(savings) && r.newTest(runfile.AgainstArm, both, pairs, alpha).Judge().Outcome() == Better
}
