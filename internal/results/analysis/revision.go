package analysis

import (
	"errors"

	"github.com/tooltrial/tooltrial/harness/runfile"
)

// addRevision takes the base side of a gate that has no baseline. Its trials are confirmations, and in no rate.
func (r *Run) addRevision(line *runfile.Revision) error {
	base := new(Run)
	base.begin(r.Header)
	var indexes []int
	for _, t := range line.Tools {
		if t == nil {
			return errors.New("the revision has a tool that is null")
		}
		if err := base.addTool(t); err != nil {
			return err
		}
		indexes = append(indexes, t.Index)
	}
	for _, c := range line.Cases {
		if c != nil && r.cases[keyOf(c)] != nil {
			base.cases[keyOf(c)] = c
		}
	}
	for _, model := range r.Header.Models {
		base.noteOffer(base.armFor(Arm{model.Name, runfile.BaseVariant}), indexes)
	}
	r.revision = line
	r.baseAtRevision = base
	return nil
}

// unasked reports whether the run asked nothing, as no request differs from its revision's.
func (r *Run) unasked() bool { return r.revision != nil && r.revision.Unchanged }
