package gate

import (
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/changes"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/decide"
	"github.com/tooltrial/tooltrial/internal/results/tally"
)

// Baseline is a run compared with the base side of its gate: an earlier run, or a revision.
type Baseline struct {
	// Ref and Commit are those of a revision.
	Ref, Commit string
	// IsLog is set where its replies were imported, and so pass by construction.
	IsLog bool
	// Regression is set where a comparison is worse, or Failures holds any.
	Regression  bool
	Comparisons []compare.Comparison
	// Failures holds what fails the gate without the test.
	Failures []Reason
	Changes  []changes.Change
	Coverage

	Twins compare.Twins
	// FailingNew holds the strata that the rule for new cases fails, and NoWorse those that pass as often as they did.
	FailingNew, NoWorse map[*tally.Stratum]bool
	// paired holds the run's strata that are in the test, and met the baseline's that the run has.
	paired, met map[*tally.Stratum]bool
	// varied holds those that the rounds judged across wordings.
	varied map[*tally.Stratum]bool
}

func compareWith(r *compare.Comparer, base *tally.Run) *Baseline {
	b := &Baseline{Twins: compare.TwinsIn(r.Run, base), IsLog: base.Imported}
	b.paired = map[*tally.Stratum]bool{}
	b.met = map[*tally.Stratum]bool{}
	b.FailingNew = map[*tally.Stratum]bool{}
	b.NoWorse = map[*tally.Stratum]bool{}
	b.varied = map[*tally.Stratum]bool{}
	b.listCases(r.Run, base)
	if base == r.Run.AtRevision {
		b.takeRevision(r.Run)
	}
	for _, a := range r.Run.Arms() {
		earlier := new(tally.Series)
		if c := r.GateTest(base, b.Twins, a); c == nil {
			b.NewArms = append(b.NewArms, a.Arm)
		} else {
			earlier = c.Base
			b.test(r, c.Judge())
		}
		b.applyRules(earlier, a)
	}
	b.countLacking(base)
	b.Errors = base.Errors()
	if !r.Run.Unasked() {
		b.Changes = changes.Between(base, r.Run, b.Twins, b.Comparisons)
		b.Untested = untestedTools(b.Changes)
	}
	isWorse := func(c compare.Comparison) bool { return c.Outcome == compare.Worse }
	b.Regression = len(b.Failures) > 0 || slices.ContainsFunc(b.Comparisons, isWorse)
	return b
}

func (b *Baseline) test(r *compare.Comparer, j compare.Result) {
	d := r.DecisionOn(j.Label)
	for i, p := range j.Pairs {
		b.paired[p.New] = true
		b.NoWorse[p.New] = p.Written().Change() >= 0
		// Rounds follow such a case through its variations, which a few more repeats could only contradict.
		b.varied[p.New] = d != nil && j.Cases[i].Kind == decide.BaseGone
	}
	if d != nil {
		j.AskedNow = b.testAskedNow(r, j, d)
	}
	b.Comparisons = append(b.Comparisons, r.Compare(j))
}

// testAskedNow takes in the cases whose base side is in no file: all of a revision's, and those added to a baseline.
func (b *Baseline) testAskedNow(r *compare.Comparer, j compare.Result, d *runfile.Decision) (count int) {
	type place struct {
		suite, id string
		count     int
	}
	placesOf := func(lists ...[]runfile.CaseTrials) map[place]bool {
		places := map[place]bool{}
		for _, each := range slices.Concat(lists...) {
			places[place{each.Suite, each.Case, each.ToolCount}] = true
		}
		return places
	}
	added := placesOf(d.Added)
	lost := placesOf(d.Lost, d.Broken)
	for _, p := range j.Unpaired(b.Twins) {
		at := place{p.Case.Suite, p.Case.ID, p.ToolCount}
		if added[at] || b.Ref != "" && b.Twins[p.Case] != nil {
			b.paired[p.New] = true
			b.varied[p.New] = true
			b.NoWorse[p.New] = !lost[at] && d.Change != nil
			count++
		}
		label := r.Run.Label(p.Case)
		failsAlike := p.New.FailsMostly() && b.NoWorse[p.New]
		isFresh := slices.Contains(b.Added, label) || slices.Contains(b.Edited, label)
		if failsAlike && isFresh && !slices.Contains(b.AddedFailing, label) {
			b.AddedFailing = append(b.AddedFailing, label)
		}
	}
	return count
}

// applyRules fails what the test cannot judge: new cases that fail, and trials that the server has come to refuse.
func (b *Baseline) applyRules(earlier, a *tally.Series) {
	var failing []FailingCase
	var harmful []string
	for _, now := range a.Cells() {
		then := earlier.TwinOf(now)
		// A count of which the baseline got no answer at all is known to be too large, also for a new case.
		knownTooLarge := then != nil && then.Refused() && then.Errors == then.Trials
		newlyRefused := false
		for _, c := range a.Run.Cases {
			in := now.Strata[c]
			if in == nil {
				continue
			}
			before := then.StratumOf(b.Twins[c])
			b.met[before] = true
			newlyRefused = newlyRefused || in.RefusedShare() > before.RefusedShare()
			if b.IsLog && isNeverNoise(in) && !isNeverNoise(before) && !b.Twins.Accepts(c) {
				b.FailingNew[in] = true
				harmful = append(harmful, a.Run.Label(c))
			} else if b.failsAsNew(c, earlier.Variant, before, in) {
				b.FailingNew[in] = true
				failing = append(failing, FailingCase{a.Run.Label(c), now.ToolCount, in.Verdicts()})
			}
		}
		if newlyRefused && !knownTooLarge && now.Refused() {
			b.Failures = append(b.Failures, NewlyRefused{a.Arm, now.ToolCount})
		}
	}
	if len(failing) > 0 {
		b.Failures = append(b.Failures, NewCasesFail{a.Arm, failing})
	}
	if len(harmful) > 0 {
		b.Failures = append(b.Failures, NewHarm{a.Arm, harmful})
	}
}

// isNeverNoise reports whether a case has a fault of which once is too often. The stratum may be nil.
func isNeverNoise(in *tally.Stratum) bool {
	if in == nil {
		return false
	}
	kind := runfile.FaultKind(in.Reason().Kind)
	return kind == runfile.ObeyedResult || kind == runfile.ForbiddenCall
}

// failsAsNew applies the rule for new cases. It also holds an edited case that used to pass, since an edit
// of a few cases is where a drop is expected, and the test alone needs five lost cases to see one.
func (b *Baseline) failsAsNew(c *runfile.Case, variant string, before, now *tally.Stratum) bool {
	if !now.FailsMostly() || b.varied[now] || b.Twins.Accepts(c) {
		return false
	}
	if !b.paired[now] {
		return true
	}
	return compare.IsEdited(b.Twins[c], c, variant) && !before.FailsMostly()
}

// Reasons returns what failed, and what held.
func (b *Baseline) Reasons() (failed, held []Reason) {
	for _, c := range b.Comparisons {
		if c.Outcome == compare.Worse {
			failed = append(failed, c)
		} else {
			held = append(held, c)
		}
	}
	for _, change := range b.Changes {
		if len(failed) > 0 && len(change.Cases) > 0 {
			failed = append(failed, change)
		}
	}
	failed = append(failed, b.Failures...)
	if len(b.Failures) > 0 {
		// The rates belong beside a failure that the test itself did not find.
		return append(failed, held...), nil
	}
	return failed, held
}
