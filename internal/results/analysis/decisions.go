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
	if base == nil || base.digest() == rounds.Baseline {
		return
	}
	s.otherBaseline = true
	s.Decisions = slices.DeleteFunc(s.Decisions, func(d runfile.Decision) bool {
		return d.Against == runfile.AgainstBaseline
	})
	s.note("This run asked in rounds, and not against this baseline, so the test for fixed repeats was used.")
}

// decisionOn returns what the rounds made of a comparison, or nil where they did not make it.
func (s *Summary) decisionOn(against string, a Arm, toolCount int) *runfile.Decision {
	if s.Header.Auto == nil || against == runfile.AgainstBaseline && s.otherBaseline {
		return nil
	}
	for i, d := range s.Decisions {
		if d.Against == against && (Arm{d.Model, d.Variant}) == a && d.ToolCount == toolCount {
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
	d := s.decisionOn(runfile.AgainstArm, design.Arm, 0)
	if d == nil || design.Effect == nil {
		return
	}
	design.Decision = d.Decision
	if !s.Header.Sweep {
		design.Effect.Result = d.Decision
	} else if design.Effect.Result != d.Decision {
		design.Effect.Result = NotShown
	}
}

// adoptForCount does as adopt for a count of a sweep.
func (s *Summary) adoptForCount(a Arm, count *CountChange) {
	d := s.decisionOn(runfile.AgainstCount, a, count.ToolCount)
	if d == nil {
		return
	}
	count.OnTheseCases = d.Decision
	count.Paired.Broke = max(count.Paired.Broke, len(d.Broken))
	count.MoreRepeats = nil
	if d.Decision == LeftOpen {
		s.note("%s is undecided at %s, as %s.", a, phrase.Count(count.ToolCount, "tool"), d.Why)
	}
}

// adopt puts a decision in the place of a comparison's own test.
func (c *Comparison) adopt(s *Summary, d *runfile.Decision, lost int) {
	c.Decision = d.Decision
	c.Outcome = NoneDetected
	if d.Decision == Worse || d.Decision == Better {
		c.Outcome = d.Decision
	}
	c.P = d.P
	if c.Effect != nil {
		c.Effect.Result = d.Decision
	}
	var broken []string
	for _, each := range d.Broken {
		label := s.Label(&runfile.Case{Suite: each.Suite, ID: each.Case})
		for i, change := range c.Broke {
			c.Broke[i].Certain = change.Certain || change.Case == label && change.ToolCount == each.ToolCount
		}
		broken = append(broken, s.brokenWords(label, each))
	}
	slices.SortStableFunc(c.Broke, certainFirst)
	c.Sentence = c.decisionWords(d, s.Header, broken, lost) + c.sameReplies()
}

func certainFirst(a, b CaseChange) int {
	switch {
	case a.Certain == b.Certain:
		return 0
	case a.Certain:
		return -1
	}
	return 1
}

func (s *Summary) brokenWords(label string, broken runfile.BrokenCase) string {
	if s.Header.Sweep {
		label += " at " + phrase.Count(broken.ToolCount, "tool")
	}
	return fmt.Sprintf("%s (%d/%d → 0/%d)", label, broken.BasePasses, broken.BaseTrials, broken.Failures)
}

func (c *Comparison) decisionWords(d *runfile.Decision, h *runfile.Header, broken []string, lost int) string {
	margin := h.Auto.Margin
	scope := "these cases"
	if h.Draw != "" {
		scope += " and " + phrase.Count(d.Repeats, "list") + " of tools"
	}
	grounds := pWords(d.P)
	switch {
	case d.Decision == LeftOpen:
		grounds = fmt.Sprintf("a loss of %.3g points is neither shown nor ruled out, as %s", 100*margin, d.Why)
	case d.Decision == Holds:
		grounds = fmt.Sprintf("a loss of %.3g points on %s is ruled out", 100*margin, scope)
	case len(broken) > 0:
		grounds = phrase.Some(broken, 5) + " broke beyond doubt"
	case d.Decision == Worse && lost > 0:
		grounds = lostWords(lost)
	}
	if c.Pairs == 0 {
		return fmt.Sprintf("%s: %s.", d.Decision, grounds)
	}
	asked := phrase.Count(max(d.Repeats, 1), "repeat")
	if d.Confirmations > 0 {
		asked += " and " + phrase.Count(d.Confirmations, "fresh trial") + " of suspect cases"
	}
	words := fmt.Sprintf("%s: %s. %s", d.Decision, grounds, c.rateWords("after "+asked))
	if d.Decision == Holds && c.Scores[passScore].Low <= -margin {
		words += " That interval is two-sided, and more cautious than the test."
	}
	return words
}
