package rounds

import (
	"context"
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

// Experiment asks rounds of fresh trials, which no run has asked. Once it is started it is safe for concurrent use,
// and must be closed.
type Experiment struct {
	// Subject is the model under test, and Writer the one that words things.
	Subject, Writer *runfile.Model
	// Jobs are those of a plain run of the subject, from which the rounds are made, and Seed is their seed.
	Jobs []plan.Job
	Seed int64
	// Connect opens the recording, if there is one, and says how trials are run.
	Connect func() (Config, error)
	// Under returns the jobs as a variant has them, and the warnings of its design. It is nil without suites.
	Under func(plan.Variant) (jobs []plan.Job, warnings []string, err error)
	// Warnings says what the subject's API lacks, and what a design leaves as it is.
	Warnings []string
	// Method holds the words after the command's name under which a replayed experiment was recorded.
	Method []string

	runner    *Runner
	recording *recording.File
	mock      atomic.Bool
	mutex     sync.Mutex
	draws     map[series]int
}

// series is what draws are counted for: a case under a variant, or a question to the writer.
// Each counts on from the same number, so a recorded experiment resumes.
type series struct {
	suite, id, variant string
	label              string
}

// Start makes the experiment ready to ask, until ctx ends.
func (e *Experiment) Start(ctx context.Context) error {
	config, err := e.Connect()
	if err != nil {
		return err
	}
	e.recording = config.Asker.Recording
	e.draws = map[series]int{}
	e.runner, err = Start(ctx, config)
	if err != nil {
		return errors.Join(err, e.closeRecording())
	}
	return nil
}

// Close ends the experiment and its recording.
func (e *Experiment) Close() error { return errors.Join(e.runner.Close(), e.closeRecording()) }

func (e *Experiment) closeRecording() error {
	if e.recording == nil {
		return nil
	}
	return e.recording.Close()
}

// Mock reports whether the built-in mock has answered a trial.
func (e *Experiment) Mock() bool { return e.mock.Load() }

// Workers returns how many trials run at once. The experiment must have been started.
func (e *Experiment) Workers() int { return cap(e.runner.workers) }

// Try runs a round, and returns a fresh trial for each job. A trial without a verdict is an error.
func (e *Experiment) Try(jobs ...plan.Job) ([]*runfile.Trial, error) {
	fresh := slices.Clone(jobs)
	for i, job := range fresh {
		fresh[i].Repeat = e.draw(series{suite: job.Suite.Name, id: job.ID, variant: job.Variant})
	}
	trials := make([]*runfile.Trial, len(jobs))
	err := e.runner.Round(slices.Values(fresh), func(place int, _ plan.Job, t *runfile.Trial) error {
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
	e.draws[s]++
	return recording.FirstFreshDraw + e.draws[s]
}
