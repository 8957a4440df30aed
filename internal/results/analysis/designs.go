package analysis

import (
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
)

// Design is one of a model's variants at one count, beside the one that it is compared with.
type Design struct {
	Arm
	ToolCount int `json:"tool_count"`
	// Against is base, or the first variant of a run without it. That variant has a Design too.
	Against string `json:"against"`
	Refused bool   `json:"refused,omitzero"`
	// Pass and Spend cover all of its own cases, and are nil where it has no answer.
	Pass  *Rate  `json:"pass"`
	Spend *Spend `json:"spend"`
	// Effect is nil where no case pairs. Unpaired counts the cases that have a verdict on one side alone.
	Effect   *Effect `json:"effect"`
	Unpaired int     `json:"unpaired"`
	// Decision is that on all counts together, where the run asked in rounds.
	Decision string `json:"decision,omitempty"`
	// BeatenBy names the variants that are shown both to pass more often and to cost less.
	BeatenBy []string `json:"beaten_by"`
}

// weighDesigns sets the variants of each model that has several side by side.
func (s *Summary) weighDesigns() []Design {
	var designs []Design
	for _, arms := range s.run.armsByModel() {
		if len(arms) < 2 {
			continue
		}
		for _, level := range s.decidingLevels(arms) {
			for _, a := range arms {
				if a.cells[level] != nil {
					designs = append(designs, s.weigh(a, arms, level))
				}
			}
		}
	}
	return designs
}

// decidingLevels returns the largest count. Where the first arm has no answer there,
// the largest at which it has comes before it.
func (s *Summary) decidingLevels(arms []*arm) []int {
	var largest, answered *cell
	for _, a := range arms {
		cells := a.orderedCells()
		if last := cells[len(cells)-1]; largest == nil || last.toolCount > largest.toolCount {
			largest = last
		}
	}
	for _, c := range arms[0].orderedCells() {
		if len(s.judgedAt(arms[0], c.level)) > 0 {
			answered = c
		}
	}
	if answered == nil || answered.level == largest.level {
		return []int{largest.level}
	}
	return []int{answered.level, largest.level}
}

// judgedAt returns the strata behind an arm's point on its curve. A refused count has none.
func (s *Summary) judgedAt(a *arm, level int) []*stratum {
	c := a.cells[level]
	if c == nil || s.run.refused(a, c) {
		return nil
	}
	var strata []*stratum
	for _, each := range s.Cases {
		if in := c.strata[each]; in.hasVerdict() && !each.OffCurve {
			strata = append(strata, in)
		}
	}
	return strata
}

// pairsAt returns the cases that are on both arms' curves at one count.
func (s *Summary) pairsAt(both sides, level int) []pair {
	if len(s.judgedAt(both.base, level)) == 0 || len(s.judgedAt(both.new, level)) == 0 {
		return nil
	}
	elsewhere := func(p pair) bool { return p.c.OffCurve || p.new != both.new.cells[level].strata[p.c] }
	return slices.DeleteFunc(s.pairs(both), elsewhere)
}

func (s *Summary) weigh(a *arm, arms []*arm, level int) Design {
	c := a.cells[level]
	d := Design{Arm: a.Arm, ToolCount: c.toolCount, Against: arms[0].Variant, Refused: s.run.refused(a, c)}
	own := s.judgedAt(a, level)
	if len(own) == 0 {
		return d
	}
	d.Pass = s.rate(c, passScore, anyCase)
	d.Spend = new(meanSpend(own, a.prices))
	if a != arms[0] {
		both := s.run.within(arms[0], a)
		pairs := s.pairsAt(both, level)
		d.Effect = s.newContest(runfile.AgainstArm, both, pairs, s.armAlpha()).judge().effect()
		s.adoptForDesign(&d)
		d.Unpaired = len(own) + len(s.judgedAt(arms[0], level)) - 2*len(pairs)
	}
	// Any two variants are a chance of a false mark, in the one direction that their costs allow.
	meetings := len(arms) * (len(arms) - 1) / 2
	alpha := min(s.armAlpha(), Alpha/float64(meetings))
	for _, rival := range arms {
		if rival != a && s.beats(s.run.within(a, rival), level, alpha) {
			d.BeatenBy = append(d.BeatenBy, rival.Variant)
		}
	}
	return d
}

// beats reports whether the new side is shown to be both cheaper and better.
func (s *Summary) beats(both sides, level int, alpha float64) bool {
	pairs := s.pairsAt(both, level)
	var savings []float64
	for _, p := range pairs {
		before := p.base.expense(both.base.prices)
		after := p.new.expense(both.new.prices)
		// A server that gave no usage has not shown that anything was free.
		if before > 0 && after > 0 {
			savings = append(savings, before-after)
		}
	}
	return stats.AboveZero(savings) && s.newContest(runfile.AgainstArm, both, pairs, alpha).judge().result() == Better
}
