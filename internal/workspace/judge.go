package workspace

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/value/match"
)

// JudgeModel describes the judge, or returns nil. A replay has the one that was recorded last, unless told otherwise.
func (w *Workspace) JudgeModel() (*runfile.Model, error) {
	runs, experiments, err := w.Replayed()
	if err != nil {
		return nil, err
	}
	for _, setup := range slices.Backward(slices.Concat(experiments, runs)) {
		if setup.Judge != nil && (w.Judge == nil || w.Judge.Name == setup.Judge.Name) {
			return setup.Judge, nil
		}
	}
	if w.Judge == nil {
		return nil, nil
	}
	given := *w.Judge
	if len(runs) > 0 {
		// A later run with no judge has replaced the note of it. It was most likely reached as the model was.
		given.API = cmp.Or(given.API, runs[len(runs)-1].Model.API)
	}
	return given.Describe()
}

// JudgeRequests returns what the judge has been asked, or nil.
func (w *Workspace) JudgeRequests() *runfile.SideRequests { return w.judge.Used() }

// CheckJudged refuses, before any request, a case that cannot do without a judge where there is none.
func CheckJudged(p *plan.Plan) error {
	if p.Judge != nil {
		return nil
	}
	for _, c := range p.Selected {
		for _, step := range c.Steps {
			if _, needed := step.Claims(); needed > 0 {
				return fmt.Errorf("%s:%d: in the case %s, %w", c.File, c.Line, c.ID, match.ErrNoJudge)
			}
		}
	}
	return nil
}
