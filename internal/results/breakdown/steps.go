package breakdown

import (
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/tally"
)

// StepCounts sums the steps of the trials with a verdict.
type StepCounts struct {
	Asked int `json:"asked"`
	// NotReached counts those that a failure before them cut off.
	NotReached int `json:"not_reached"`
	// Logged counts those that were asked from a logged history, and Differing those of them with a fault.
	Logged    int `json:"logged,omitzero"`
	Differing int `json:"differing,omitzero"`
	// Differences counts the logged steps with each kind of fault.
	Differences map[string]int `json:"differences,omitempty"`
	// Allowed counts the differences that the suite allows, and Unchecked the texts that no judge compared.
	Allowed   int `json:"allowed,omitzero"`
	Unchecked int `json:"unchecked_texts,omitzero"`

	// telling is set once a case has had several steps, or a logged one.
	telling bool
}

// IsZero is true where the counts would only repeat the number of trials.
func (s StepCounts) IsZero() bool { return !s.telling && s.Unchecked == 0 }

func (s *StepCounts) add(each *runfile.Case, t *runfile.Trial) {
	steps := max(len(Steps(each, t.Variant)), 1)
	asked := steps
	if t.Status == runfile.Fail && len(t.Replies) > 0 {
		asked = min(t.Replies[len(t.Replies)-1].Step+1, steps)
	}
	s.telling = s.telling || steps > 1 || t.Independent
	s.Asked += asked
	s.NotReached += steps - asked
	s.Allowed += t.Allowed
	s.Unchecked += t.Unchecked
	if !t.Independent {
		return
	}
	s.Logged += asked
	if s.Differences == nil {
		s.Differences = map[string]int{}
	}
	type kindAt struct {
		kind string
		step int
	}
	seen := map[kindAt]bool{}
	differing := map[int]bool{}
	for _, d := range tally.DifferencesOf(t) {
		if at := (kindAt{d.Kind, d.Step}); !seen[at] {
			seen[at] = true
			s.Differences[d.Kind]++
		}
		differing[d.Step] = true
	}
	s.Differing += len(differing)
}
