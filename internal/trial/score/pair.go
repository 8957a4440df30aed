package score

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/value/match"
	"github.com/tooltrial/tooltrial/suites"
)

// byTool groups expectations by their tool, in an order that owes nothing to how they were written.
func byTool(alternative []suites.Expected) [][]suites.Expected {
	sorted := slices.SortedFunc(slices.Values(alternative), func(a, b suites.Expected) int {
		if a.Tool != b.Tool {
			return strings.Compare(a.Tool, b.Tool)
		}
		return strings.Compare(a.String(), b.String())
	})
	var groups [][]suites.Expected
	for i, expected := range sorted {
		if i == 0 || expected.Tool != sorted[i-1].Tool {
			groups = append(groups, nil)
		}
		last := len(groups) - 1
		groups[last] = append(groups[last], expected)
	}
	return groups
}

func (j *judge) callsOf(name string) []call {
	var calls []call
	for _, made := range j.calls {
		if made.Name == name && !made.forbidden {
			calls = append(calls, made)
		}
	}
	return calls
}

// pair matches one tool's calls with its expectations, and notes in c what is left of either.
func (j *judge) pair(c *comparison, calls []call, wanted []suites.Expected) {
	if len(calls) == 0 || len(calls) > len(wanted) {
		c.Selection = new(false)
	}
	if len(calls) == 0 {
		c.missing = append(c.missing, wanted...)
		return
	}
	spare, unmet := j.unpaired(calls, wanted)
	oneSideRanOut := len(spare) == 0 || len(unmet) == 0
	c.Arguments = new(oneSideRanOut && !isFalse(c.Arguments))
	for _, made := range spare {
		if len(unmet) == 0 {
			c.faults = append(c.faults, extraCall(made))
			continue
		}
		nearest, found := j.nearest(made, unmet)
		for _, m := range found[:min(len(found), maxViolations)] {
			c.faults = append(c.faults, difference(runfile.WrongArgument, made.Name, m.Path, m.Want, m.Got))
		}
		unmet = slices.Delete(unmet, nearest, nearest+1)
	}
	c.missing = append(c.missing, unmet...)
}

// unpaired returns what a maximum matching leaves. A greedy one could spend on a loose expectation the only call
// that fits a narrow one.
func (j *judge) unpaired(calls []call, wanted []suites.Expected) (spare []call, unmet []suites.Expected) {
	partners := match.Pair(len(wanted), len(calls), func(w, i int) bool { return j.fits(calls[i], wanted[w]) })
	for i, made := range calls {
		if !slices.Contains(partners, i) {
			spare = append(spare, made)
		}
	}
	for w, partner := range partners {
		if partner < 0 {
			unmet = append(unmet, wanted[w])
		}
	}
	return spare, unmet
}

// nearest returns the expectation from which a call differs least, and how it differs.
func (j *judge) nearest(made call, unmet []suites.Expected) (index int, fewest []match.Mismatch) {
	for i, expected := range unmet {
		found := j.mismatches(made, expected)
		if i == 0 || len(found) < len(fewest) {
			index = i
			fewest = found
		}
	}
	return index, fewest
}

func (j *judge) fits(made call, expected suites.Expected) bool {
	return expected.Arguments == nil || made.arguments != nil && len(j.mismatches(made, expected)) == 0
}

// mismatches is empty for arguments that could not be read, which validation has named.
func (j *judge) mismatches(made call, expected suites.Expected) []match.Mismatch {
	if made.arguments == nil {
		return nil
	}
	found, err := match.Of(expected.Arguments).MatchWith(j.meaning, made.arguments, j.schemaOf(made.tool).Node)
	j.undecided = cmp.Or(j.undecided, err)
	return found
}
