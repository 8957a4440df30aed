package decide

import "github.com/tooltrial/tooltrial/internal/results/stats"

// Judge decides on the trials as written alone, where nothing more can be asked. Both sides must have some.
// It is Undecided unless a drop or a gain is shown.
func (r Rule) Judge(cases []Case) Verdict {
	v := Verdict{Decision: Undecided, Findings: make([]Finding, len(cases))}
	v.Overall = r.overall(cases, 0, r.Alpha)
	// With no variations to be had, the repeats of a gate's case count if the edit touched its tools.
	var repeated []stats.Pair
	var places []int
	for i, c := range cases {
		switch {
		case c.Rescored > 0 || c.Withheld:
			v.Findings[i] = Broke
		case c.Kind == Identical && c.Change() > 0:
			v.Findings[i] = Healed
		case c.Kind != Identical && c.Kind != Unchanged && c.lostUnder(New, 0):
			v.Findings[i] = Unconfirmed
		}
		if c.Kind == Unchanged || c.Kind != Identical && c.Touched && r.Gate {
			repeated = append(repeated, c.Pair)
			places = append(places, i)
		}
	}
	test := stats.Gate(repeated, r.Alpha)
	for i, place := range places {
		if test.Regression && stats.AtMost(test.Adjusted[i], r.Alpha) {
			v.Findings[place] = Broke
		}
	}
	if allUnchanged(cases) {
		v.drops = false // the test of the repeats has had all of alpha
	}
	broke := v.Count(Broke) > 0 && (r.Gate || v.Change <= 0)
	switch {
	case v.drops, broke, test.Regression && v.Change < 0:
		return v.decided(Worse)
	// A gate looks one way, so a gain gets half of its level.
	case v.gains && (!r.Gate || stats.AtMost(v.P, r.Alpha/2)), v.Count(Healed) > 0 && v.Change > 0:
		return v.decided(Better)
	}
	return v
}
