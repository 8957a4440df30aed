package gate

import (
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/changes"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/results/tally"
)

// Coverage is how a run's cases, arms and counts differ from the base side's.
type Coverage struct {
	// Added cases have no twin in the baseline, and Removed ones none in the run.
	// Edited ones have other expectations than their twins, and Renamed ones other ids.
	Added   []string `json:"added"`
	Edited  []string `json:"edited"`
	Renamed []string `json:"renamed"`
	Removed []string `json:"removed"`
	// Accepted cases are held to nothing, as the suite has come to accept their loss.
	Accepted []string `json:"accepted,omitempty"`
	// Untested names the new tools that no case expects.
	Untested []string `json:"untested_tools,omitempty"`
	// Lacking counts the baseline's trials whose case, count, model or variant the run does not have.
	Lacking int    `json:"lacking"`
	Lacks   []Lack `json:"-"`
	// AddedFailing names the added and edited cases that fail, and would have on the base side too.
	AddedFailing []string `json:"-"`
	// NewArms are not in the baseline, and Errors counts its trials that have no verdict.
	NewArms []tally.Arm `json:"-"`
	Errors  int         `json:"-"`
}

// Lack is a whole arm of the baseline that the run does not have or, where Arm is zero, a count.
type Lack struct {
	Arm       tally.Arm
	ToolCount int
}

func (b *Baseline) listCases(run, base *tally.Run) {
	kept := map[*runfile.Case]bool{}
	for _, c := range run.Cases {
		if b.Twins.Accepts(c) {
			b.Accepted = append(b.Accepted, run.Label(c))
		}
		twin := b.Twins[c]
		if twin == nil {
			b.Added = append(b.Added, run.Label(c))
			continue
		}
		kept[twin] = true
		editedIn := func(variant string) bool {
			return slices.Contains(base.Header.Variants, variant) && compare.IsEdited(twin, c, variant)
		}
		if twin.Hash != c.Hash || slices.ContainsFunc(run.Header.Variants, editedIn) {
			b.Edited = append(b.Edited, run.Label(c))
		}
		if twin.ID != c.ID {
			b.Renamed = append(b.Renamed, twin.ID+" → "+run.Label(c))
		}
	}
	for _, c := range base.Cases {
		if !kept[c] {
			b.Removed = append(b.Removed, c.Suite+"/"+c.ID)
		}
	}
}

// takeRevision goes by the revision's own account of the cases, since its side is asked today's.
func (b *Baseline) takeRevision(run *tally.Run) {
	revision := run.Revision
	b.Ref = revision.Ref
	b.Commit = revision.Commit
	b.Removed = revision.Removed
	b.Added = labelsOf(run, revision.Added)
	b.Edited = labelsOf(run, revision.Edited)
}

// labelsOf does as Label for names that are written suite/case.
func labelsOf(run *tally.Run, names []string) []string {
	var labels []string
	for _, name := range names {
		if suites := run.Header.Suites; len(suites) == 1 {
			name = strings.TrimPrefix(name, suites[0].Name+"/")
		}
		labels = append(labels, name)
	}
	return labels
}

// countLacking finds what the baseline has and the run does not, which no rule can hold.
func (b *Baseline) countLacking(base *tally.Run) {
	for _, a := range base.Arms() {
		var counts []Lack
		for _, c := range a.Cells() {
			lacking := b.lackingIn(c)
			b.Lacking += lacking
			if lacking == c.AllTrials() {
				counts = append(counts, Lack{ToolCount: c.ToolCount})
			}
		}
		if len(counts) == len(a.ByLevel) {
			counts = []Lack{{Arm: a.Arm}}
		}
		for _, lack := range counts {
			if !slices.Contains(b.Lacks, lack) {
				b.Lacks = append(b.Lacks, lack)
			}
		}
	}
}

func (b *Baseline) lackingIn(c *tally.Cell) int {
	trials := 0
	for _, in := range c.Strata {
		if !b.met[in] {
			trials += in.Trials()
		}
	}
	return trials
}

func untestedTools(all []changes.Change) []string {
	var names []string
	for _, change := range all {
		if change.Kind == changes.UntestedTool {
			names = append(names, change.Edit.Name)
		}
	}
	slices.Sort(names)
	return names
}
