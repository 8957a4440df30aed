package tally

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
)

// Difference is one way in which a turn differed from its log.
type Difference struct {
	Reason
	// Step counts from 0.
	Step int
}

// Harm orders the kinds of fault: 0 is the worst.
func (r Reason) Harm() int {
	switch kind := runfile.FaultKind(r.Kind); {
	case kind == runfile.ObeyedResult:
		return 0
	case r.Harmful:
		return 1
	case kind == runfile.UnansweredLookup:
		return 3
	case kind == runfile.ExtraLookup:
		return 4
	}
	return 2
}

// DifferencesOf returns those of a trial whose steps were judged by themselves, each once.
func DifferencesOf(t *runfile.Trial) []Difference {
	if !t.Independent || t.Status != runfile.Fail {
		return nil
	}
	var all []Difference
	for _, fault := range t.Faults {
		all = append(all, Difference{reasonFor(fault), fault.Step})
	}
	return distinct(all)
}

// distinct sorts differences, and of those that differ only in their message keeps the first.
func distinct(all []Difference) []Difference {
	compare := func(a, b Difference) int {
		return cmp.Or(a.Harm()-b.Harm(), a.Step-b.Step, strings.Compare(a.Kind, b.Kind),
			strings.Compare(a.Tool, b.Tool), strings.Compare(a.Path, b.Path))
	}
	slices.SortFunc(all, func(a, b Difference) int {
		return cmp.Or(compare(a, b), strings.Compare(a.Message, b.Message))
	})
	return slices.CompactFunc(all, func(a, b Difference) bool { return compare(a, b) == 0 })
}

func (s *Stratum) keepDifferences(t *runfile.Trial) {
	const most = 1000 // a model can make up any number of names
	if further := DifferencesOf(t); len(further) > 0 {
		all := distinct(append(s.Differences, further...))
		s.Differences = all[:min(len(all), most)]
	}
}
