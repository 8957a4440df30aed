package workspace

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/value/match"
)

// JudgeModel describes the judge, or returns nil. A replay has the one that was recorded last, unless told otherwise.
func (w *Workspace) JudgeModel() (*runfile.Model, error) {
	if w.Replays() {
		file, err := w.Recording()
		if err != nil {
			return nil, err
		}
		runs, runsErr := file.Setups()
		experiments, err := file.Experiments()
		if err := errors.Join(runsErr, err); err != nil {
			return nil, err
		}
		for _, setup := range slices.Backward(slices.Concat(experiments, runs)) {
			if setup.Judge != nil && (w.Judge == nil || w.Judge.Name == setup.Judge.Name) {
				return setup.Judge, nil
			}
		}
		// A later run with no judge has replaced the note of it. It was most likely reached as the model was.
		if w.Judge != nil && w.Judge.API == "" && len(runs) > 0 {
			given := *w.Judge
			given.API = runs[len(runs)-1].Model.API
			return given.Describe()
		}
	}
	if w.Judge == nil {
		return nil, nil
	}
	return w.Judge.Describe()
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
