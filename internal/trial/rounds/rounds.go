// Package rounds runs trials on workers, a round at a time, so that the next round may depend on the last.
// A plain run is one round, and an [Experiment] asks as many as it needs. It assumes that the jobs come from a plan.
package rounds

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/system/interrupt"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	"github.com/tooltrial/tooltrial/internal/trial/retrieval"
)

// DefaultConcurrency is the number of workers, where the user gives none.
const DefaultConcurrency = 8

// Config says how trials are run.
type Config struct {
	Asker       asker.Config
	Concurrency int
	Retrievers  retrieval.Config
	// Player's asker and retrievers are the runner's to set.
	Player conversation.Player
}

// Runner runs rounds. Several may run at once, and share its workers and limits. It must be closed.
type Runner struct {
	Asker  *asker.Asker
	player conversation.Player
	// asksServers is set where requests may reach a server, which may have a prompt cache.
	asksServers bool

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
	from := config.Asker
	r.asksServers = !from.Replay && from.Source == nil && from.BatchOut == "" && len(from.BatchIn) == 0
	r.running, r.stop = context.WithCancelCause(ctx)
	opened, err := asker.Open(r.running, config.Asker)
	if err != nil {
		r.stop(err)
		return nil, err
	}
	config.Retrievers.Pace = opened.Pace
	r.player.Retrievers, err = retrieval.Open(config.Retrievers)
	if err != nil {
		r.stop(err)
		return nil, errors.Join(err, opened.Close())
	}
	r.Asker = opened
	r.player.Asker = opened
	r.requests, r.release = interrupt.Requests(ctx)
	return r, nil
}

// Embedding returns what the embedder has been asked, or nil.
func (r *Runner) Embedding() *runfile.Embedding { return r.player.Retrievers.Embedding() }

// Close ends the workers and closes the asker. No round may be under way.
func (r *Runner) Close() error {
	r.release()
	r.stop(nil)
	close(r.tasks)
	return errors.Join(r.Asker.Close(), r.player.Retrievers.Close())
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
