package runfile

import (
	"cmp"
	"fmt"
	"slices"
)

// Spec holds the settings that say which trials a run has. Run files and recordings store it whole.
// Before a run is planned, a zero field is one that was left unsaid.
type Spec struct {
	// Sweep is set where the tool count varies. Counts then lists the counts, with 0 for each case's own.
	Sweep  bool  `json:"sweep"`
	Counts []int `json:"counts,omitempty"`
	// Pick is how a sweep chooses further tools: "random" or "similar".
	Pick string `json:"pick,omitempty"`
	// Draw is [SharedDraw] in a sweep whose cases share a repeat's draw of tools, and else empty.
	Draw string `json:"draw,omitempty"`
	Seed int64  `json:"seed"`
	// SeedGiven tells a seed of 0 from none.
	SeedGiven bool `json:"-"`
	Repeat    int  `json:"repeat"`
	// Auto is set where the run asks in rounds, and so may hold more trials than it planned.
	Auto *Auto `json:"auto,omitzero"`
	// Margin is the loss in pass rate that must be ruled out, if one was given.
	Margin float64 `json:"margin,omitzero"`
	// Scoring is empty for our own rules, or "bfcl" for the leaderboard's.
	Scoring string `json:"scoring,omitempty"`
	// Cases holds globs over ids. Where Cases or Tags is set, a case must match one of its entries.
	Cases []string `json:"cases,omitempty"`
	Tags  []string `json:"tags,omitempty"`
	// Judge is the model that decided what texts mean, if one did.
	Judge *Model `json:"judge,omitzero"`
	// App is set where the user's program made the requests.
	App *App `json:"app,omitzero"`

	// Budget is the most trials that explain spends on a case. Rounds is the most rewrites that tune tries, and
	// Rename lets it try other names.
	Budget int  `json:"budget,omitzero"`
	Rounds int  `json:"rounds,omitzero"`
	Rename bool `json:"rename,omitzero"`
	// Drafts is how many cases init was asked to draft.
	Drafts int `json:"drafts,omitzero"`
}

// SharedDraw is the [Spec.Draw] of a sweep that draws its tools once for each repeat, not for each case.
const SharedDraw = "shared"

// Selects reports whether the run is of some cases only.
func (s Spec) Selects() bool { return len(s.Cases)+len(s.Tags) > 0 }

// RunsTools reports whether the user's program was given the calls.
func (s Spec) RunsTools() bool { return s.RunsProgram() && s.App.RunTools }

// RunsProgram reports whether the tools came from the requests of the user's program, and not from the suites.
func (s Spec) RunsProgram() bool { return s.App != nil && !s.App.ThroughClient }

// Inherit returns the spec with what it leaves unsaid taken from an earlier run's.
func (s Spec) Inherit(earlier Spec) Spec {
	if !s.SeedGiven {
		s.Seed = earlier.Seed
		s.SeedGiven = true
	}
	if s.Repeat == 0 {
		s.Auto = cmp.Or(s.Auto, earlier.Auto)
	}
	if s.Auto == nil {
		s.Repeat = cmp.Or(s.Repeat, earlier.Repeat)
	}
	if !s.Selects() {
		s.Cases = earlier.Cases
		s.Tags = earlier.Tags
	}
	if s.Sweep && len(s.Counts) == 0 {
		s.Counts = slices.Clone(earlier.Counts)
	}
	if s.Sweep {
		s.Pick = cmp.Or(s.Pick, earlier.Pick)
		s.Draw = cmp.Or(s.Draw, earlier.Draw)
	}
	s.Margin = cmp.Or(s.Margin, earlier.Margin)
	s.Scoring = cmp.Or(s.Scoring, earlier.Scoring)
	s.Budget = cmp.Or(s.Budget, earlier.Budget)
	s.Rounds = cmp.Or(s.Rounds, earlier.Rounds)
	s.Drafts = cmp.Or(s.Drafts, earlier.Drafts)
	s.Rename = s.Rename || earlier.Rename
	return s
}

// Differs says why the trials of a run cannot be paired with those of a baseline, or is "".
func (s Spec) Differs(baseline Spec) string {
	switch {
	case s.Sweep && !baseline.Sweep:
		return "the baseline is a plain run, and this is a sweep"
	case baseline.Sweep && !s.Sweep:
		return "the baseline is a sweep, and this is a plain run"
	case s.Seed != baseline.Seed:
		return fmt.Sprintf("the baseline has the seed %d, and this run %d", baseline.Seed, s.Seed)
	case s.Pick != baseline.Pick:
		return fmt.Sprintf("the baseline picks %s distractors, and this run %s ones", baseline.Pick, s.Pick)
	case s.Draw != baseline.Draw:
		const format = "the baseline was made with --draw %s, and this run with --draw %s"
		return fmt.Sprintf(format, cmp.Or(baseline.Draw, "own"), cmp.Or(s.Draw, "own"))
	case s.Scoring != baseline.Scoring:
		return "the two are scored by different rules"
	case s.RunsTools() != baseline.RunsTools():
		return "only one of the two was made with --run-tools"
	}
	return ""
}

// Flags returns, each with its value, the flags that one of the run's cases needs to get the same tools again.
// The count, the seed and the repeats depend on the case, and are left to the caller.
func (s Spec) Flags() [][]string {
	var flags [][]string
	if s.Pick != "" && s.Pick != "random" {
		flags = append(flags, []string{"--pick", s.Pick})
	}
	if s.Draw != "" {
		flags = append(flags, []string{"--draw", s.Draw})
	}
	return flags
}

// AsBaseline returns what a run inherits when it is gated against this one: all that keeps the two comparable, and
// nothing that would judge fewer cases or by other rules.
func (h *Header) AsBaseline() Spec {
	s := h.Spec
	s.Cases = nil
	s.Tags = nil
	s.Scoring = ""
	s.Judge = nil
	s.Margin = 0
	if s.Auto != nil {
		s.Margin = s.Auto.Margin
	}
	s.Counts = slices.Clone(s.Counts)
	if i := slices.Index(s.Counts, h.All); i >= 0 {
		s.Counts[i] = 0
	}
	return s
}
