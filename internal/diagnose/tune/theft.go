package tune

import (
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/diagnose"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
)

const (
	// harmLevel is for each tool's cases on their own, since a gain elsewhere must not hide their loss.
	harmLevel = 0.05
	// theftTrials on each side are the fewest by which a single case can show harm at that level.
	theftTrials = 3
)

// theftIn says whose calls the edited tools take more often than they did, or returns "".
// It first asks again the cases that look robbed.
func (t *Tuning) theftIn(cases []plan.Job, before, after *side) (string, error) {
	if !t.steady() {
		suspects := slices.DeleteFunc(slices.Clone(cases), func(c plan.Job) bool {
			return unstolen(c, before, after).Change() >= 0
		})
		if err := t.askUpTo(theftTrials, suspects, after, before); err != nil {
			return "", err
		}
	}
	return t.theftShown(cases, before, after), nil
}

func (t *Tuning) theftShown(cases []plan.Job, before, after *side) string {
	bySubject := map[string][]stats.Pair{}
	for _, c := range cases {
		bySubject[subjectOf(c)] = append(bySubject[subjectOf(c)], unstolen(c, before, after))
	}
	for _, subject := range slices.Sorted(maps.Keys(bySubject)) {
		if t.showsLoss(bySubject[subject]) {
			return "a rewritten tool steals calls from the cases that expect " + subject
		}
	}
	return ""
}

func (t *Tuning) showsLoss(pairs []stats.Pair) bool {
	if !t.steady() {
		return stats.AtMost(stats.Gate(pairs, harmLevel).Suite, harmLevel)
	}
	gained, lost := moved(pairs)
	return lost > gained
}

// unstolen tallies the trials of a case in which no edited tool took a call that was not its own.
func unstolen(c plan.Job, before, after *side) stats.Pair {
	edited := map[string]bool{}
	for _, e := range after.draft.changes() {
		edited[e.original.Name] = true
	}
	on := func(s *side) stats.Tally {
		return tally(s.trials[c.ID], func(t *runfile.Trial) bool {
			steals := func(name string) bool {
				return edited[s.draft.suiteName(name)] && !slices.Contains(t.Expected, name)
			}
			return passed(t) || !slices.ContainsFunc(diagnose.CalledIn(t), steals)
		})
	}
	return stats.Pair{Base: on(before), New: on(after)}
}
