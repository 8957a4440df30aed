package engine

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
)

// Experiment is what the policies of explain, tune and init work with: fresh trials, which no run has asked, and a
// model that words things. It is safe for concurrent use.
type Experiment struct {
	// Engine is nil until the experiment runs.
	*Engine
	// Model is under test, and Writer words things.
	Model, Writer *runfile.Model
	Spec          runfile.Spec
	// Jobs are those of a plain run of the model, from which the rounds are made.
	Jobs []plan.Job
	// Under returns the jobs as a variant has them, and the warnings of its design. It is nil without suites.
	Under func(plan.Variant) (jobs []plan.Job, warnings []string, err error)

	mock  atomic.Bool
	mutex sync.Mutex
	draws map[series]int
}

// series is what draws are counted for: a case under a variant, or a question to the writer.
// Each counts on from the same number, so a recorded experiment resumes.
type series struct {
	suite, id, variant string
	label              string
}

// Mock reports whether the built-in mock has answered a trial.
func (e *Experiment) Mock() bool { return e.mock.Load() }

// Try runs a round, and returns a fresh trial for each job. A trial without a verdict is an error.
func (e *Experiment) Try(jobs ...plan.Job) ([]*runfile.Trial, error) {
	fresh := slices.Clone(jobs)
	for i, job := range fresh {
		fresh[i].Repeat = e.draw(series{suite: job.Suite.Name, id: job.ID, variant: job.Variant})
	}
	trials := make([]*runfile.Trial, len(jobs))
	err := e.Round(slices.Values(fresh), func(place int, _ plan.Job, t *runfile.Trial) error {
		trials[place] = t
		if t.Mock {
			e.mock.Store(true)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for i, t := range trials {
		if t.Error != nil && t.Error.Kind == string(asker.NotRecorded) && jobs[i].Variation > 0 {
			return nil, errors.New("the recording lacks the variations that this needs; ask the model with --record")
		}
		if t.Error != nil {
			return nil, fmt.Errorf("%s got no answer: %s", t.Case, t.Error.Message)
		}
	}
	return trials, nil
}

func (e *Experiment) draw(s series) int {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.draws == nil {
		e.draws = map[series]int{}
	}
	e.draws[s]++
	return recording.FirstFreshDraw + e.draws[s]
}
