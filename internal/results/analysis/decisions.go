package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/stable"
)

// A run that asked in rounds stopped because of its results, so the test for fixed repeats does not hold for it.
// The decisions that its closing line holds take that test's place.

var worstFirst = []string{Worse, LeftOpen, Holds, Better}

// digest stands for a run's results, and tells whether it is the baseline that another was decided against.
func (r *Run) digest() string {
	var sum uint64
	for _, a := range r.arms {
		for _, each := range a.cells {
			for _, in := range each.strata {
				sum += uint64(in.scores[passScore].passes)
				for _, d := range in.draws {
					sum += d.all
				}
			}
		}
	}
	return stable.Hash(r.Header.Fingerprint, strconv.FormatUint(sum, 16))
}

// takeDecisions keeps those of the run's decisions that are about this report's comparisons. base may be nil.
func (s *Summary) takeDecisions(base *Run) {
	rounds := s.run.rounds()
	if rounds == nil {
		return
	}
	s.Decisions = slices.Clone(rounds.Decisions)
	if base != nil && base.digest() != rounds.Baseline {
		s.otherBaseline = true
		s.Decisions = slices.DeleteFunc(s.Decisions, isOfGate)
		s.note("This run asked in rounds, and not against this baseline, so the test for fixed repeats was used.")
	}
	var fragile []runfile.CaseTrials
	for _, d := range s.Decisions {
		fragile = append(fragile, d.Fragile...)
	}
	s.Fragile = s.caseChanges(nil, fragile)
}

func isOfGate(d runfile.Decision) bool { return d.Against == runfile.AgainstBaseline }

// decisionOn returns what the rounds made of a comparison, or nil where they did not make it.
func (s *Summary) decisionOn(label runfile.Decision) *runfile.Decision {
	if s.Header.Auto == nil || isOfGate(label) && s.otherBaseline {
		return nil
	}
	for i, d := range s.Decisions {
		sameArm := d.Model == label.Model && d.Variant == label.Variant
		if d.Against == label.Against && sameArm && d.ToolCount == label.ToolCount {
			return &s.Decisions[i]
		}
	}
	return &runfile.Decision{Decision: LeftOpen, Why: "the run ended too early", P: 1, LargestLoss: 1}
}

// decideAll sets the worst of the decisions. What fails the gate without a test is worse too.
func (s *Summary) decideAll() {
	if s.Header.Auto == nil {
		return
	}
	var all []string
	for _, d := range s.Decisions {
		all = append(all, d.Decision)
	}
	if s.regressed() {
		all = append(all, Worse)
	}
	if s.run.unasked() {
		all = append(all, Holds)
	}
	if len(all) == 0 || len(s.unfinishedRounds()) > 0 || s.run.errors() > 0 || len(s.run.Gaps(false)) > 0 {
		all = append(all, LeftOpen)
	}
	rank := func(decision string) int { return slices.Index(worstFirst, decision) }
	s.Decision = slices.MinFunc(all, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
}

// regressed reports whether the gate against the baseline failed, now or when the run was made.
func (s *Summary) regressed() bool {
	if s.Baseline != nil {
		return s.Baseline.Regression
	}
	noted := s.run.baselineOutcome()
	return noted != nil && noted.Regression
}

// adoptForDesign does as adopt for a design. In a sweep the decision is on all counts, so it can only overrule.
func (s *Summary) adoptForDesign(design *Design) {
	d := s.decisionOn(runfile.Decision{Against: runfile.AgainstArm, Model: design.Model, Variant: design.Variant})
	if d == nil || design.Effect == nil {
		return
	}
	design.Decision = d.Decision
	if !s.Header.Sweep {
		design.Effect.adopt(d)
	} else if design.Effect.Result != d.Decision {
		design.Effect.Result = NotShown
	}
}

// adoptForCount does as adopt for a count of a sweep.
func (s *Summary) adoptForCount(a Arm, count *CountChange) {
	label := runfile.Decision{Against: runfile.AgainstCount, Model: a.Model, Variant: a.Variant}
	label.ToolCount = count.ToolCount
	d := s.decisionOn(label)
	if d == nil {
		return
	}
	count.OnTheseCases = d.Decision
	count.Paired.Broke = len(d.Broken)
	count.Paired.P = d.P
	if d.Change != nil {
		count.Paired.Difference = Difference(*d.Change)
		count.Paired.Wordings = d.Repeats
	}
	count.MoreRepeats = nil
	if d.Decision == LeftOpen {
		s.note("%s is undecided at %s, as %s.", a, phrase.Count(count.ToolCount, "tool"), d.Why)
	}
}

// adopt puts a decision in the place of a comparison's own test.
func (c *Comparison) adopt(s *Summary, j judged, d *runfile.Decision) {
	c.Decision = d.Decision
	c.Sentence = d.Decision + ": " + c.decisionGrounds(s, d, j.rescored()) + "."
	asked := "after " + phrase.Count(max(d.Repeats, 1), "round")
	if d.Confirmations > 0 {
		asked += " and " + phrase.Count(d.Confirmations, "further trial")
	}
	switch {
	case c.Effect != nil:
		c.Effect.adopt(d)
		if j.byCases() && d.Repeats > 1 && d.Change != nil {
			asked = "over all wordings, " + asked
		}
		if j.askedNow > 0 {
			asked += "; " + phrase.Count(j.askedNow, "added case") + " went to both sides"
		}
		c.Sentence += " " + c.rateWords(asked) + c.sameReplies()
	case d.Change != nil:
		c.Sentence += fmt.Sprintf(" The pass rate changes by %s points (%s).", Difference(*d.Change), asked)
	}
}

func (c *Comparison) decisionGrounds(s *Summary, d *runfile.Decision, rescored int) string {
	margin := 100 * s.Header.Auto.Margin
	scope := "these cases"
	if s.Header.Draw != "" {
		scope += " and their lists of tools"
	}
	broken := Certain(c.Broke)
	healed := Certain(c.Healed)
	switch {
	case d.Decision == LeftOpen && len(broken) > 0 && len(healed) > 0:
		return fmt.Sprintf("%s broke, and %s healed", s.changeWords(broken), s.changeWords(healed))
	case d.Decision == LeftOpen:
		return fmt.Sprintf("a loss of %.3g points is neither shown nor ruled out, as %s", margin, d.Why)
	case d.Decision == Holds && d.Repeats == 0:
		return "the loss of every case is accepted"
	case d.Decision == Holds:
		return fmt.Sprintf("a loss of %.3g points on %s is ruled out", margin, scope)
	case d.Decision == Worse && rescored > 0:
		return lostWords(rescored)
	case d.Decision == Worse && len(broken) > 0:
		return s.changeWords(broken) + " broke beyond doubt"
	case d.Decision == Better && len(healed) > 0:
		return s.changeWords(healed) + " healed beyond doubt"
	}
	return pWords(d.P)
}

// changeWords names the first few cases, each with its passes on the two sides.
func (s *Summary) changeWords(changes []CaseChange) string {
	var texts []string
	for _, change := range changes {
		label := change.Case
		if s.Header.Sweep {
			label += " at " + phrase.Count(change.ToolCount, "tool")
		}
		texts = append(texts, fmt.Sprintf("%s (%s → %s)", label, change.Before, change.After))
	}
	return phrase.Some(texts, 5)
}
