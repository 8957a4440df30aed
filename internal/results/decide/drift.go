package decide

import (
	"slices"

	"github.com/tooltrial/tooltrial/internal/results/stats"
)

// driftLevel is lax, since a wrong suspicion of drift costs only some precision.
const driftLevel = 0.1

// allowForDrift finds out whether the model that answers the base side's requests is still the baseline's. If it is
// not, both sides would do alike under variations, and hide what was lost. The base side then counts as gone.
//
// It goes by the baseline's own requests of the cases that were lost, and returns those that are yet to be asked.
func (r Rule) allowForDrift(cases []Case) ([]Case, []Ask) {
	if !r.Stored {
		return cases, nil
	}
	var rechecked []stats.Pair
	var asks []Ask
	for i, c := range cases {
		switch {
		case c.Checks[Base].Repeats > 0:
			rechecked = append(rechecked, stats.Pair{Base: c.Base, New: c.Checks[Base]})
		case c.Kind == Edited && c.lostUnder(New, 0):
			asks = append(asks, Ask{Case: i, Side: Base, Check: true})
		}
	}
	if !stats.AtMost(stats.SuiteP(rechecked), driftLevel) {
		return cases, asks
	}
	cases = slices.Clone(cases)
	for i, c := range cases {
		if c.Kind == Edited && c.Base.Repeats > 0 {
			cases[i].Kind = BaseGone
		}
	}
	return cases, nil
}

// drifted reports whether the baseline's own request of the case has come to fail.
func (c Case) drifted() bool { return c.Checks[Base].Repeats > 0 && c.Checks[Base].Passes == 0 }
