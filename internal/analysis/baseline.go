package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/jsonx"
	"github.com/tooltrial/tooltrial/internal/lexical"
)

// Baseline is a run compared with an earlier one.
type Baseline struct {
	// Regression is set where a comparison is worse, or Failures holds any.
	Regression  bool         `json:"regression"`
	Comparisons []Comparison `json:"comparisons"`
	// Added and Edited cases stay out of the test. Removed ones are only in the baseline.
	Added   []string `json:"added"`
	Edited  []string `json:"edited"`
	Removed []string `json:"removed"`
	// Failures words what fails the gate without the test.
	Failures []string `json:"failures"`
	Changes  []Change `json:"changes"`
}

// Change is something under test that differs from the baseline's.
type Change struct {
	What string `json:"what"`
	Tool string `json:"tool,omitempty"`
	Diff string `json:"diff,omitempty"`
	// Cases names the cases that got worse and that need the tool, or called it.
	Cases []string `json:"cases,omitempty"`
}

// Comparable says why a run cannot be compared with a baseline. It needs only the run's header and cases.
func (r *Run) Comparable(base *Run, oneShard bool) error {
	now, then := r.Header, base.Header
	kind := map[bool]string{true: "a sweep", false: "a plain run"}
	var reason string
	switch {
	case base.imported || r.imported:
		reason = "imported replies pass by construction; ask the model afresh on both sides"
	case now.Sweep != then.Sweep:
		reason = fmt.Sprintf("the baseline is %s, and this is %s", kind[then.Sweep], kind[now.Sweep])
	case now.Seed != then.Seed:
		reason = fmt.Sprintf("the baseline has the seed %d, and this run %d", then.Seed, now.Seed)
	case now.Pick != then.Pick:
		reason = fmt.Sprintf("the baseline picks %s distractors, and this run %s ones", then.Pick, now.Pick)
	case now.Scoring != then.Scoring:
		reason = "the two are scored by different rules"
	case len(now.Counts) > 0 && (now.All == 0 || then.All == 0) && !slices.ContainsFunc(now.Counts, func(count int) bool { return slices.Contains(then.Counts, count) }):
		reason = fmt.Sprintf("they share no tool count: the baseline has %v", then.Counts)
	case len(now.Models) > 0 && !slices.ContainsFunc(now.Models, func(m runfile.Model) bool { return r.counterpart(base, Arm{m.Name, runfile.BaseVariant}) != nil }):
		reason = "they share no model, and one of them has several"
	case !oneShard && !slices.ContainsFunc(slices.Collect(maps.Keys(r.cases)), func(key caseKey) bool { return base.cases[key] != nil }):
		reason = "they share no case; a case is known by its suite's name and its id"
	}
	for _, suite := range now.Suites {
		if slices.ContainsFunc(then.Suites, func(earlier runfile.Suite) bool {
			return earlier.Name == suite.Name && earlier.Distractors != suite.Distractors
		}) {
			reason = cmp.Or(reason, "the suite "+suite.Name+" has other distractors than in the baseline")
		}
	}
	if reason != "" {
		return errors.New("the runs cannot be compared: " + reason)
	}
	return nil
}

func (r *Run) modelNames() []string {
	var names []string
	for _, m := range r.Header.Models {
		names = append(names, m.Name)
	}
	for a := range r.arms {
		names = append(names, a.Model)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// counterpart returns the baseline's arm that one of this run's is paired with, or nil.
func (r *Run) counterpart(base *Run, a Arm) *arm {
	if theirs := base.modelNames(); len(theirs) == 1 && len(r.modelNames()) == 1 {
		a.Model = theirs[0]
	}
	return cmp.Or(base.arms[a], base.arms[Arm{a.Model, runfile.BaseVariant}])
}

func (s *Summary) compareWith(base *Run) *Baseline {
	b := new(Baseline)
	twins := map[*runfile.Case]*runfile.Case{}
	for _, each := range s.Cases {
		switch twin := base.cases[keyOf(each)]; {
		case twin == nil:
			b.Added = append(b.Added, s.Label(each))
		case twin.Hash != each.Hash:
			b.Edited = append(b.Edited, s.Label(each))
		default:
			twins[each] = twin
		}
	}
	for _, twin := range slices.SortedFunc(maps.Values(base.cases), byPlace) {
		if s.run.cases[keyOf(twin)] == nil {
			b.Removed = append(b.Removed, twin.Suite+"/"+twin.ID)
		}
	}
	arms := s.run.orderedArms()
	for _, a := range arms {
		earlier := s.run.counterpart(base, a.Arm)
		if earlier == nil {
			earlier = new(arm)
			s.note("%s is not in the baseline, so its cases count as added.", a.Arm)
		} else {
			pairs := s.pairs(earlier, a, func(c *runfile.Case) *runfile.Case { return twins[c] })
			b.Comparisons = append(b.Comparisons, s.compare(earlier.Arm, a.Arm, pairs, Alpha/float64(len(arms)), false))
		}
		b.Failures = append(b.Failures, s.untested(base, earlier, a, twins)...)
	}
	if errors := base.Errors(); errors > 0 {
		s.note("The baseline has %s with an error. A case with no verdict there counts as added.", lexical.Count(errors, "trial"))
	}
	b.Changes = s.changes(base, b.Comparisons, twins)
	b.Regression = len(b.Failures) > 0 || slices.ContainsFunc(b.Comparisons, func(c Comparison) bool { return c.Outcome == Worse })
	return b
}

// untested words the failures among what the baseline holds no verdict for.
func (s *Summary) untested(base *Run, earlier, a *arm, twins map[*runfile.Case]*runfile.Case) []string {
	var failures, failing []string
	cells := slices.DeleteFunc(a.orderedCells(), func(c *cell) bool {
		then := earlier.twinOf(a, c)
		switch {
		case then == nil && len(earlier.cells) > 0:
			s.note("%s: the baseline lacks the count %d, which is not compared.", a.Arm, c.toolCount)
			return true
		case then != nil && s.run.refused(a, c) && !base.refused(earlier, then):
			failures = append(failures, fmt.Sprintf("%s: the server now refuses %d tools, which it took in the baseline", a.Arm, c.toolCount))
		}
		return false
	})
	for _, each := range s.Cases {
		var total tally
		for _, c := range cells {
			var before *stratum
			if then := earlier.twinOf(a, c); then != nil {
				before = then.strata[twins[each]]
			}
			if in := c.strata[each]; in != nil && (before == nil || len(before.draws) == 0) {
				total = total.plus(in.scores[0])
			}
		}
		if 2*total.passes < total.repeats {
			failing = append(failing, fmt.Sprintf("%s (%s passed)", s.Label(each), fraction(total)))
		}
	}
	if len(failing) > 0 {
		failures = append(failures, fmt.Sprintf("%s: added or edited cases fail most of their repeats: %s", a.Arm, lexical.Some(failing, 10)))
	}
	return failures
}

func (b *Baseline) reasons() (failed, held []string) {
	for _, c := range b.Comparisons {
		if sentence := c.New.String() + " against the baseline: " + c.Sentence; c.Outcome == Worse {
			failed = append(failed, sentence)
		} else {
			held = append(held, sentence)
		}
	}
	for _, change := range b.Changes {
		if len(failed) > 0 && len(change.Cases) > 0 {
			failed = append(failed, fmt.Sprintf("%s, and these cases got worse: %s", change.What, lexical.Some(change.Cases, 8)))
		}
	}
	return append(failed, b.Failures...), held
}

// definitions returns the distinct definitions that a run offered under each name.
func (r *Run) definitions() map[string][]string {
	byName := map[string][]string{}
	for _, t := range r.tools {
		if t != nil {
			byName[t.Name] = append(byName[t.Name], string(t.Definition))
		}
	}
	return byName
}

func (s *Summary) changes(base *Run, comparisons []Comparison, twins map[*runfile.Case]*runfile.Case) []Change {
	var changes []Change
	for _, c := range comparisons {
		settings := func(r *Run, name string) string {
			model := r.model(name)
			model.Prices = nil
			text, _ := jsonx.Marshal(model)
			return string(jsonx.Indent(text))
		}
		if diff := lexical.Diff(settings(base, c.Base.Model), settings(s.run, c.New.Model)); diff != "" && c.New.Variant == runfile.BaseVariant {
			changes = append(changes, Change{What: "the model or its settings changed", Diff: diff})
		}
	}
	if i := slices.IndexFunc(s.Cases, func(c *runfile.Case) bool { return twins[c] != nil && twins[c].System != c.System }); i >= 0 {
		changes = append(changes, Change{What: "the system prompt changed", Diff: lexical.Diff(twins[s.Cases[i]].System, s.Cases[i].System)})
	}
	blamed := map[string][]string{}
	for _, c := range comparisons {
		for _, broke := range c.Broke {
			for _, name := range broke.tools {
				blamed[name] = append(blamed[name], broke.Case)
			}
		}
	}
	then, now := base.definitions(), s.run.definitions()
	for _, name := range slices.Sorted(maps.Keys(now)) {
		change := Change{Tool: name, Cases: slices.Compact(slices.Sorted(slices.Values(blamed[name])))}
		switch i := slices.IndexFunc(now[name], func(d string) bool { return !slices.Contains(then[name], d) }); {
		case i >= 0 && len(then[name]) > 0:
			change.What = "the definition of " + name + " changed"
			change.Diff = lexical.Diff(string(jsonx.Indent([]byte(then[name][0]))), string(jsonx.Indent([]byte(now[name][i]))))
		// A sweep offers only a part of its pool, so a name that one side lacks proves little.
		case i >= 0 && (!s.Header.Sweep || len(change.Cases) > 0):
			change.What = "the tool " + name + " is new"
		default:
			continue
		}
		changes = append(changes, change)
	}
	for _, name := range slices.Sorted(maps.Keys(then)) {
		if now[name] == nil && !s.Header.Sweep {
			changes = append(changes, Change{What: "the tool " + name + " is no longer offered", Tool: name})
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return len(b.Cases) - len(a.Cases) })
	return changes
}
