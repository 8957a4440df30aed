package sequential

import (
	"math"
	"slices"
	"sort"

	"github.com/tooltrial/tooltrial/internal/results/stats"
)

// A suspect is a case that mostly passed on the base's side, and has never passed on the new one. It is asked until it
// passes. That is nearly free where nothing changed: a case that needs many tries seldom passed in the first place.
const (
	mostlyPassed = 0.6
	// shallow is how many failures all suspects are followed to together. Further on, a few at a time save calls.
	shallow = 3
	// askBaseAt is the number of failures at which the base's side is asked again, as many times.
	askBaseAt = 6
	// mostFailures is taken as proof even where the base is so thin that the bound would ask for more.
	mostFailures = 400
)

// examine returns the suspects that are shown to be broken or, while there is none, what to ask of the others.
func (r Rule) examine(cases []Case) (broken []int, checks []Check) {
	var deep []Check
	for place, c := range cases {
		base, suspect := r.suspect(c)
		if !suspect {
			continue
		}
		failures := c.New.Repeats + len(c.FreshNew)
		needed := failuresNeeded(base, cases, r.Alpha*caseShare)
		check := Check{Case: place}
		awaitsBase := !c.BaseGone && len(c.FreshBase) < askBaseAt
		switch {
		case awaitsBase && failures >= askBaseAt:
			check.Base = askBaseAt - len(c.FreshBase)
		case awaitsBase:
			check.New = min(max(failures/2, 1), askBaseAt-failures)
		case failures >= needed:
			broken = append(broken, place)
			continue
		default:
			check.New = min(max(failures/2, 1), needed-failures)
		}
		if failures < shallow {
			checks = append(checks, check)
		} else {
			deep = append(deep, check)
		}
	}
	switch {
	case len(broken) > 0:
		return broken, nil
	case len(checks) > 0:
		return nil, checks
	}
	return nil, deep[:min(len(deep), 1+len(cases)/100)]
}

// suspect reports whether a case is one, and returns the base's trials that speak against it.
func (r Rule) suspect(c Case) (base stats.Tally, is bool) {
	if c.Same || c.New.Passes > 0 || slices.Contains(c.FreshNew, true) || c.Base.Rate() < mostlyPassed {
		return base, false
	}
	if len(c.FreshBase) < askBaseAt {
		return c.Base, true
	}
	base = c.Base
	for _, passed := range c.FreshBase[:askBaseAt] {
		base.Add(passed)
	}
	if base.Rate() >= mostlyPassed {
		return base, true
	}
	// That the old requests fail today does not clear a case: the model itself may have changed since the baseline.
	return c.Base, r.Stored
}

// failuresNeeded returns how many failures in a row are beyond chance after the base's passes, in any of the cases.
func failuresNeeded(base stats.Tally, cases []Case, level float64) int {
	if base.Repeats == 1 {
		// One pass and then k failures has a chance of at most 1/ek, and only in a case that almost never passes.
		weak := 1 + count(cases, func(c Case) bool { return c.Base.Passes+c.New.Passes == 0 })
		return min(mostFailures, int(math.Ceil(float64(weak)/(math.E*level))))
	}
	chance := func(failures int) float64 {
		return stats.Fisher(stats.Pair{Base: base, New: stats.Tally{Repeats: failures}})
	}
	return sort.Search(mostFailures, func(failures int) bool { return chance(failures)*float64(len(cases)) <= level })
}

func count(cases []Case, qualifies func(Case) bool) int {
	total := 0
	for _, c := range cases {
		if qualifies(c) {
			total++
		}
	}
	return total
}
