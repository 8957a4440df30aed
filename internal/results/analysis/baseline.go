package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/decide"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// Baseline is a run compared with the base side of its gate: an earlier run, or a revision.
type Baseline struct {
	// Ref and Commit are those of a revision.
	Ref    string `json:"ref,omitempty"`
	Commit string `json:"commit,omitempty"`
	// Regression is set where a comparison is worse, or Failures holds any.
	Regression  bool         `json:"regression"`
	Comparisons []Comparison `json:"comparisons"`
	// Added cases have no twin in the baseline, and Removed ones none in the run.
	// Edited ones have other expectations than their twins, and Renamed ones other ids.
	Added   []string `json:"added"`
	Edited  []string `json:"edited"`
	Renamed []string `json:"renamed"`
	Removed []string `json:"removed"`
	// Accepted cases are held to nothing, as the suite has come to accept their loss.
	Accepted []string `json:"accepted,omitempty"`
	// Untested names the new tools that no case expects.
	Untested []string `json:"untested_tools,omitempty"`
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
	// varied holds those that the rounds judged across wordings.
	varied map[*stratum]bool
	// lacks words the counts, models and variants behind Lacking.
	lacks []string
	// addedFailing names the added and edited cases that fail, and would have on the base side too.
	addedFailing []string
	unasked      bool
}

func (s *Summary) compareWith(base *Run) *Baseline {
	b := &Baseline{twins: s.run.twinsIn(base), paired: map[*stratum]bool{}, met: map[*stratum]bool{}}
	b.failingNew = map[*stratum]bool{}
	b.noWorse = map[*stratum]bool{}
	b.varied = map[*stratum]bool{}
	b.listCases(s, base)
	if base == s.run.baseAtRevision {
		b.takeRevision(s)
	}
	for _, a := range s.run.orderedArms() {
		earlier := new(arm)
		if c := s.gateContest(base, b.twins, a); c == nil {
			s.note("%s is not in the baseline, so its cases count as new.", a.Arm)
		} else {
			earlier = c.base
			b.test(s, c.judge())
		}
		b.applyRules(s, base, earlier, a)
	}
	b.countLacking(base)
	if errors := base.errors(); errors > 0 {
		s.note("The baseline has %s with an error. A case with no verdict there counts as new.",
			phrase.Count(errors, "trial"))
	}
	if !s.run.unasked() {
		b.explain(s, base)
	}
	isWorse := func(c Comparison) bool { return c.Outcome == Worse }
	b.Regression = len(b.Failures) > 0 || slices.ContainsFunc(b.Comparisons, isWorse)
	return b
}

// Name is what a sentence calls the base side.
func (b *Baseline) Name() string { return cmp.Or(b.Ref, "the baseline") }

func (b *Baseline) sentence(c Comparison) string {
	return fmt.Sprintf("%s against %s: %s", c.New, b.Name(), c.Sentence)
}

// takeRevision goes by the revision's own account of the cases, since its side is asked today's.
func (b *Baseline) takeRevision(s *Summary) {
	revision := s.run.revision
	b.Ref = revision.Ref
	b.Commit = revision.Commit
	b.Removed = revision.Removed
	b.unasked = revision.Unchanged
	b.Added = s.labelsOf(revision.Added)
	b.Edited = s.labelsOf(revision.Edited)
}

// labelsOf does as Label for names that are written suite/case.
func (s *Summary) labelsOf(names []string) []string {
	var labels []string
	for _, name := range names {
		if suites := s.Header.Suites; len(suites) == 1 {
			name = strings.TrimPrefix(name, suites[0].Name+"/")
		}
		labels = append(labels, name)
	}
	return labels
}

func (b *Baseline) listCases(s *Summary, base *Run) {
	kept := map[*runfile.Case]bool{}
	for _, c := range s.Cases {
		if b.twins.accepts(c) {
			b.Accepted = append(b.Accepted, s.Label(c))
		}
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

func (b *Baseline) test(s *Summary, j judged) {
	d := s.decisionOn(j.label)
	for i, p := range j.pairs {
		b.paired[p.new] = true
		b.noWorse[p.new] = p.written().Change() >= 0
		// Rounds follow such a case through its variations, which a few more repeats could only contradict.
		b.varied[p.new] = d != nil && j.cases[i].Kind == decide.BaseGone
	}
	if d != nil {
		j.askedNow = b.testAskedNow(s, j, d)
	}
	b.Comparisons = append(b.Comparisons, s.compare(j))
}

// testAskedNow takes in the cases whose base side is in no file: all of a revision's, and those added to a baseline.
func (b *Baseline) testAskedNow(s *Summary, j judged, d *runfile.Decision) (count int) {
	type place struct {
		caseKey
		count int
	}
	placesOf := func(lists ...[]runfile.CaseTrials) map[place]bool {
		places := map[place]bool{}
		for _, each := range slices.Concat(lists...) {
			places[place{caseKey{each.Suite, each.Case}, each.ToolCount}] = true
		}
		return places
	}
	added := placesOf(d.Added)
	lost := placesOf(d.Lost, d.Broken)
	for _, p := range s.unpaired(j.contest, b.twins) {
		at := place{keyOf(p.c), p.toolCount}
		if added[at] || b.Ref != "" && b.twins[p.c] != nil {
			b.paired[p.new] = true
			b.varied[p.new] = true
			b.noWorse[p.new] = !lost[at] && d.Change != nil
			count++
		}
		label := s.Label(p.c)
		failsAlike := p.new.failsMostly() && b.noWorse[p.new]
		isFresh := slices.Contains(b.Added, label) || slices.Contains(b.Edited, label)
		if failsAlike && isFresh && !slices.Contains(b.addedFailing, label) {
			b.addedFailing = append(b.addedFailing, label)
		}
	}
	return count
}

// unpaired returns the cases of a gate that have a verdict today, and none on the base side. That is left empty.
func (s *Summary) unpaired(c *contest, twins twins) []pair {
	var found []pair
	cells := c.new.orderedCells()
	for _, each := range s.Cases {
		for _, now := range cells {
			before := c.base.twinOf(c.new, now).stratumOf(twins[each])
			if after := now.strata[each]; after.hasVerdict() && before == nil && !twins.accepts(each) {
				found = append(found, pair{each, now.toolCount, new(stratum), after})
			}
		}
	}
	return found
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
			failure := fmt.Sprintf("%s: the server refuses %d tools", a.Arm, now.toolCount)
			if b.Ref == "" {
				failure += ", which it did not in the baseline"
			}
			b.Failures = append(b.Failures, failure)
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
	if !now.failsMostly() || b.varied[now] || b.twins.accepts(c) {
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

// caveats words how the run differs from the base side in what no rule holds.
func (b *Baseline) caveats() []string {
	var caveats []string
	list := func(words string, names []string) {
		if len(names) > 0 {
			caveats = append(caveats, words+" ("+phrase.Some(names, 5)+")")
		}
	}
	list(phrase.Count(len(b.Accepted), "accepted case"), b.Accepted)
	list(phrase.Count(len(b.Untested), "new tool")+" that no case expects", b.Untested)
	list(phrase.Count(len(b.addedFailing), "added or edited case")+" failing on both sides", b.addedFailing)
	switch lacking := "this run lacks " + phrase.Count(b.Lacking, "trial") + " of the baseline"; {
	case b.Ref != "":
		list(phrase.Count(len(b.Removed), "case")+" removed", b.Removed)
	case b.Lacking > 0 && len(b.lacks) == 0:
		caveats = append(caveats, lacking)
	case b.Lacking > 0:
		list(lacking, b.lacks)
	}
	if b.unasked {
		fresh := slices.Concat(b.Added, b.Edited)
		list(phrase.Count(len(fresh), "added or edited case")+" not tried", fresh)
	}
	return caveats
}

// Reasons words the comparison for a verdict: what failed, and what held.
func (b *Baseline) Reasons() (failed, held []string) {
	for _, c := range b.Comparisons {
		sentence := b.sentence(c)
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
