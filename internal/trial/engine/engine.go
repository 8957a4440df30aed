// Package engine runs trials on workers, under one set of limits. It has two seams. A [Subject] plays each trial, and
// a [Policy] chooses the trials: all at once, as a plain run does, or round by round from the results so far.
// It assumes that the jobs come from a plan.
package engine

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/system/crash"
	"github.com/tooltrial/tooltrial/internal/system/interrupt"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/trial/retrieval"
)

// DefaultConcurrency is the number of workers, where the user gives none.
const DefaultConcurrency = 8

// Subject is what is under test.
type Subject interface {
	// Play may be called concurrently. The trial holds what happened, and the engine names it. An error stops the
	// engine.
	Play(ctx context.Context, job plan.Job) (*runfile.Trial, error)
}

// Policy asks an engine for trials until it has its answer.
type Policy func(*Engine) error

// Config says how trials are run.
type Config struct {
	Asker       asker.Config
	Concurrency int
	Retrievers  retrieval.Config
	// Subject makes the subject, which reaches models only through the asker.
	Subject func(*asker.Asker, *retrieval.Set) Subject
}

// Engine runs rounds. Several may run at once, and share its workers and limits.
type Engine struct {
	Asker      *asker.Asker
	Retrievers *retrieval.Set
	subject    Subject
	// asksServers is set where requests may reach a server, which may have a prompt cache.
	asksServers bool

	// running ends when no further trial may start.
	running context.Context
	stop    context.CancelCauseFunc
	// requests outlasts it, for the replies that are paid for.
	requests context.Context

	// tasks reaches an idle worker, and workers holds a token for each that has been started.
	tasks   chan func()
	workers chan struct{}
	// ending is held while a trial is handed over.
	ending sync.Mutex
}

// Run gives a policy an engine. No trial starts once ctx has ended.
func Run(ctx context.Context, config Config, policy Policy) (err error) {
	e := &Engine{
		tasks:   make(chan func()),
		workers: make(chan struct{}, cmp.Or(config.Concurrency, DefaultConcurrency)),
	}
	defer close(e.tasks)
	from := config.Asker
	e.asksServers = !from.Replay && from.Source == nil && from.BatchOut == "" && len(from.BatchIn) == 0
	e.running, e.stop = context.WithCancelCause(ctx)
	defer e.stop(nil)
	e.Asker, err = asker.Open(e.running, config.Asker)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, e.Asker.Close()) }()
	config.Retrievers.Pace = e.Asker.Pace
	e.Retrievers, err = retrieval.Open(config.Retrievers)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, e.Retrievers.Close()) }()
	e.subject = config.Subject(e.Asker, e.Retrievers)
	requests, release := interrupt.Requests(ctx)
	defer release()
	e.requests = requests
	return policy(e)
}

// Workers returns how many trials run at once.
func (e *Engine) Workers() int { return cap(e.workers) }

// Each does work that is no trial on the workers, once for each index below count. An error stops the engine, and
// Each returns why that has stopped.
func (e *Engine) Each(count int, work func(ctx context.Context, index int) error) error {
	var underWay sync.WaitGroup
	for index := range count {
		underWay.Add(1)
		e.assign(func() {
			defer underWay.Done()
			if err := crash.Catch(func() error { return work(e.requests, index) }); err != nil {
				e.stop(err)
			}
		})
	}
	underWay.Wait()
	return context.Cause(e.running)
}

// assign waits until an idle worker takes the task, or there is room for a new one.
func (e *Engine) assign(task func()) {
	select {
	case e.tasks <- task:
	case e.workers <- struct{}{}:
		go func() {
			task()
			for next := range e.tasks {
				next()
			}
		}()
	}
}
