// Package rounds runs trials on workers, a round at a time, so that the next round may depend on the last.
// A plain run is one round, and an [Experiment] asks as many as it needs. It assumes that the jobs come from a plan.
package rounds

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"sync"
	"sync/atomic"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/system/interrupt"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
)

// DefaultConcurrency is the number of workers, where the user gives none.
const DefaultConcurrency = 8

// Config says how trials are run.
type Config struct {
	Asker       asker.Config
	Concurrency int
	// Player's asker is the runner's to set, and its retrievers are the runner's to close.
	Player conversation.Player
}

// Runner runs rounds. Several may run at once, and share its workers and limits. It must be closed.
type Runner struct {
	Asker  *asker.Asker
	player conversation.Player

	// running ends when no further trial may start.
	running context.Context
	stop    context.CancelCauseFunc
	// requests outlasts it, for the replies that are paid for.
	requests context.Context
	release  func()

	// tasks reaches an idle worker, and workers holds a token for each that has been started.
	tasks   chan func()
	workers chan struct{}
	// ending is held while a trial is handed over.
	ending sync.Mutex
}

// Start opens the asker. No trial starts once ctx has ended.
func Start(ctx context.Context, config Config) (*Runner, error) {
	r := &Runner{
		player:  config.Player,
		tasks:   make(chan func()),
		workers: make(chan struct{}, cmp.Or(config.Concurrency, DefaultConcurrency)),
	}
	r.running, r.stop = context.WithCancelCause(ctx)
	opened, err := asker.Open(r.running, config.Asker)
	if err != nil {
		r.stop(err)
		return nil, err
	}
	r.Asker = opened
	r.player.Asker = opened
	r.requests, r.release = interrupt.Requests(ctx)
	return r, nil
}

// Close ends the workers and closes the asker. No round may be under way.
func (r *Runner) Close() error {
	r.release()
	r.stop(nil)
	close(r.tasks)
	return errors.Join(r.Asker.Close(), r.player.Retrievers.Close())
}

// Receiver is given each trial as it ends, one at a time, with its job's place in the round. An error stops the runner.
type Receiver func(place int, job plan.Job, t *runfile.Trial) error

// Round runs the jobs, and keeps no trial. It returns why the runner stopped, if that touched this round.
func (r *Runner) Round(jobs iter.Seq[plan.Job], receive Receiver) error {
	var underWay sync.WaitGroup
	var cutShort atomic.Bool
	started := 0
	for job := range jobs {
		place := started
		started++
		underWay.Add(1)
		r.assign(func() {
			defer underWay.Done()
			if err := r.run(place, job, receive); err != nil {
				r.stop(err)
				cutShort.Store(true)
			}
		})
		if cutShort.Load() {
			break
		}
	}
	underWay.Wait()
	if cutShort.Load() {
		return context.Cause(r.running)
	}
	return nil
}

// assign waits until an idle worker takes the task, or there is room for a new one.
func (r *Runner) assign(task func()) {
	select {
	case r.tasks <- task:
	case r.workers <- struct{}{}:
		go func() {
			task()
			for next := range r.tasks {
				next()
			}
		}()
	}
}

func (r *Runner) run(place int, job plan.Job, receive Receiver) error {
	if err := context.Cause(r.running); err != nil {
		return err
	}
	t, err := r.player.Play(r.requests, job)
	if err != nil {
		return err
	}
	t.Suite = job.Suite.Name
	t.Case = job.ID
	t.Model = job.Model.Name
	t.Variant = job.Variant
	t.Repeat = job.Repeat
	t.ToolCount = job.ToolCount
	t.AllTools = job.Count == plan.All

	r.ending.Lock()
	defer r.ending.Unlock()
	if err := receive(place, job, t); err != nil {
		return err
	}
	return r.Asker.Observe(t)
}
