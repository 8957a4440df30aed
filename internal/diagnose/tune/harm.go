package tune

import (
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/internal/results/sequential"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
)

// harmIn says whose cases pass less often than they did, in whatever way they fail, or returns "".
// It first asks again the cases that went from always passing to never.
func (t *Tuning) harmIn(cases []plan.Job, before, after *side) (string, error) {
	passes := func(c plan.Job) stats.Pair {
		return stats.Pair{Base: tally(before.trials[c.ID], passed), New: tally(after.trials[c.ID], passed)}
	}
	if !t.steady() {
		suspects := slices.DeleteFunc(slices.Clone(cases), func(c plan.Job) bool { return passes(c).Change() > -1 })
		if err := t.askUpTo(theftTrials, suspects, after, before); err != nil {
			return "", err
		}
	}
	bySubject := map[string][]stats.Pair{}
	for _, c := range cases {
		bySubject[subjectOf(c)] = append(bySubject[subjectOf(c)], passes(c))
	}
	for _, subject := range slices.Sorted(maps.Keys(bySubject)) {
		if t.showsHarm(bySubject[subject]) {
			return "it breaks the cases that expect " + subject, nil
		}
	}
	return "", nil
}

// showsHarm forgives a steady model the case or two that any change of words may tip.
func (t *Tuning) showsHarm(pairs []stats.Pair) bool {
	if t.steady() {
		return decideOnce(pairs) == sequential.Worse
	}
	return t.showsLoss(pairs)
}
