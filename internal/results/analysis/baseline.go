package analysis

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// Baseline is a run compared with an earlier one.
type Baseline struct {
	// Regression is set where a comparison is worse, or Failures holds any.
	Regression  bool         `json:"regression"`
	Comparisons []Comparison `json:"comparisons"`
	// Added cases have no twin in the baseline, and Removed ones none in the run.
	// Edited ones have other expectations than their twins, and Renamed ones other ids.
	Added   []string `json:"added"`
	Edited  []string `json:"edited"`
	Renamed []string `json:"renamed"`
	Removed []string `json:"removed"`
	// Lacking counts the baseline's trials whose case, count, model or variant the run does not have.
	Lacking int `json:"lacking"`
	// Failures words what fails the gate without the test.
	Failures []string `json:"failures"`
	Changes  []Change `json:"changes"`

	twins twins
	// paired holds the run's strata that are in the test, and met the baseline's that the run has.
	paired, met map[*stratum]bool
	// failingNew holds those that the rule for new cases fails, and noWorse those that pass as often as they did.
	failingNew, noWorse map[*stratum]bool
	// lacks words the counts, models and variants behind Lacking.
	lacks []string
}

func (s *Summary) compareWith(base *Run) *Baseline {
	b := &Baseline{twins: s.run.twinsIn(base), paired: map[*stratum]bool{}, met: map[*stratum]bool{}}
	b.failingNew = map[*stratum]bool{}
	b.noWorse = map[*stratum]bool{}
	b.listCases(s, base)
	arms := s.run.orderedArms()
	for _, a := range arms {
		earlier := s.run.counterpart(base, a.Arm)
		if earlier == nil {
			earlier = new(arm)
			s.note("%s is not in the baseline, so its cases count as new.", a.Arm)
		} else {
			b.test(s, sides{base: earlier, new: a, twin: b.twinOf}, Alpha/float64(len(arms)))
		}
		b.applyRules(s, base, earlier, a)
	}
	b.countLacking(base)
	if errors := base.errors(); errors > 0 {
		s.note("The baseline has %s with an error. A case with no verdict there counts as new.",
			phrase.Count(errors, "trial"))
	}
	b.Changes = s.changes(base, b.Comparisons, b.twins)
	isWorse := func(c Comparison) bool { return c.Outcome == Worse }
	b.Regression = len(b.Failures) > 0 || slices.ContainsFunc(b.Comparisons, isWorse)
	return b
}

func (b *Baseline) twinOf(c *runfile.Case) *runfile.Case { return b.twins[c] }

func (b *Baseline) listCases(s *Summary, base *Run) {
	kept := map[*runfile.Case]bool{}
	for _, c := range s.Cases {
		twin := b.twins[c]
		if twin == nil {
			b.Added = append(b.Added, s.Label(c))
			continue
		}
		kept[twin] = true
		editedIn := func(variant string) bool {
			return slices.Contains(base.Header.Variants, variant) && isEdited(twin, c, variant)
		}
		if twin.Hash != c.Hash || slices.ContainsFunc(s.Header.Variants, editedIn) {
			b.Edited = append(b.Edited, s.Label(c))
		}
		if twin.ID != c.ID {
			b.Renamed = append(b.Renamed, twin.ID+" → "+s.Label(c))
		}
	}
	for _, c := range base.orderedCases() {
		if !kept[c] {
			b.Removed = append(b.Removed, c.Suite+"/"+c.ID)
		}
	}
}

func (b *Baseline) test(s *Summary, both sides, alpha float64) {
	pairs := s.pairs(both)
	for _, p := range pairs {
		b.paired[p.new] = true
		b.noWorse[p.new] = p.new.scores[passScore].wide().Rate() >= p.base.scores[passScore].wide().Rate()
	}
	b.Comparisons = append(b.Comparisons, s.compare(both, pairs, alpha, anyDrop))
}

// applyRules fails what the test cannot judge: new cases that fail, and trials that the server has come to refuse.
func (b *Baseline) applyRules(s *Summary, base *Run, earlier, a *arm) {
	var failing []string
	for _, now := range a.orderedCells() {
		then := earlier.twinOf(a, now)
		// A count of which the baseline got no answer at all is known to be too large, also for a new case.
		knownTooLarge := then != nil && base.refused(earlier, then) && then.errors == then.trials
		newlyRefused := false
		for _, c := range s.Cases {
			in := now.strata[c]
			if in == nil {
				continue
			}
			before := then.stratumOf(b.twins[c])
			b.met[before] = true
			newlyRefused = newlyRefused || in.refusedShare() > before.refusedShare()
			if b.failsAsNew(c, earlier.Variant, before, in) {
				b.failingNew[in] = true
				failing = append(failing, s.failingLabel(c, now, in))
			}
		}
		if newlyRefused && !knownTooLarge && s.run.refused(a, now) {
			b.Failures = append(b.Failures, fmt.Sprintf(
				"%s: the server refuses %d tools, which it did not in the baseline", a.Arm, now.toolCount))
		}
	}
	if len(failing) > 0 {
		b.Failures = append(b.Failures, fmt.Sprintf(
			"%s: new or edited cases fail most of their repeats: %s", a.Arm, phrase.Some(failing, 10)))
	}
}

// failsAsNew applies the rule for new cases. It also holds an edited case that used to pass, since an edit
// of a few cases is where a drop is expected, and the test alone needs five lost cases to see one.
func (b *Baseline) failsAsNew(c *runfile.Case, variant string, before, now *stratum) bool {
	if !now.failsMostly() {
		return false
	}
	if !b.paired[now] {
		return true
	}
	return isEdited(b.twins[c], c, variant) && !before.failsMostly()
}

// isEdited reports whether a case has changed from its twin, in the suite or in the design of a variant.
func isEdited(twin, c *runfile.Case, variant string) bool {
	return twin.Hash != c.Hash || twin.HashByVariant[variant] != c.HashByVariant[variant]
}

func (s *Summary) failingLabel(c *runfile.Case, at *cell, in *stratum) string {
	label := s.Label(c)
	if s.Header.Sweep {
		label += " at " + phrase.Count(at.toolCount, "tool")
	}
	return fmt.Sprintf("%s (%s passed)", label, fraction(in.scores[passScore]))
}

// countLacking finds what the baseline has and the run does not, which no rule can hold.
func (b *Baseline) countLacking(base *Run) {
	if len(b.Removed) > 0 {
		b.lacks = append(b.lacks, phrase.Count(len(b.Removed), "case"))
	}
	for _, a := range base.orderedArms() {
		var counts []string
		for _, c := range a.orderedCells() {
			lacking := b.lackingIn(c)
			b.Lacking += lacking
			if lacking == c.allTrials() {
				counts = append(counts, "the count "+strconv.Itoa(c.toolCount))
			}
		}
		if len(counts) == len(a.cells) {
			counts = []string{a.Arm.String()}
		}
		for _, lack := range counts {
			if !slices.Contains(b.lacks, lack) {
				b.lacks = append(b.lacks, lack)
			}
		}
	}
}

func (b *Baseline) lackingIn(c *cell) int {
	trials := 0
	for _, in := range c.strata {
		if !b.met[in] {
			trials += in.trials()
		}
	}
	return trials
}

func (b *Baseline) lackingSentence() string {
	sentence := "this run lacks " + phrase.Count(b.Lacking, "trial") + " of the baseline"
	if len(b.lacks) == 0 {
		return sentence
	}
	return sentence + " (" + phrase.Some(b.lacks, 5) + ")"
}

// Reasons words the comparison for a verdict: what failed, and what held.
func (b *Baseline) Reasons() (failed, held []string) {
	for _, c := range b.Comparisons {
		sentence := c.againstBaseline()
		if c.Outcome == Worse {
			failed = append(failed, sentence)
		} else {
			held = append(held, sentence)
		}
	}
	for _, change := range b.Changes {
		if len(failed) > 0 && len(change.Cases) > 0 {
			cases := phrase.Some(change.Cases, 8)
			failed = append(failed, fmt.Sprintf("%s, and these cases got worse: %s", change.What, cases))
		}
	}
	failed = append(failed, b.Failures...)
	if len(b.Failures) > 0 {
		// The rates belong beside a failure that the test itself did not find.
		return append(failed, held...), nil
	}
	return failed, held
}
