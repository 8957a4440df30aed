package harness

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"sync"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/model/source"
	"github.com/tooltrial/tooltrial/internal/system/interrupt"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/suites"
)

// Run runs suites and returns their trials. Trials that fail, or that get no
// answer, are results and not errors. If the run stops early, as when ctx ends,
// the error is a *[StoppedError] and the trials that ended are returned with it.
func Run(ctx context.Context, options *Options, all ...*suites.Suite) (*runfile.Run, error) {
	p, err := NewPlan(options, all...)
	if err != nil {
		return nil, err
	}
	run := new(runfile.Run)
	_, err = p.Run(ctx, run.Add)
	if _, stopped := errors.AsType[*StoppedError](err); err != nil && !stopped && len(run.Trials) == 0 {
		run = nil
	}
	return run, errors.Join(err, p.Close())
}

// StoppedError says why a run ended before its plan did. Its lines were closed properly, and marked as partial.
type StoppedError struct{ Cause error }

func (e *StoppedError) Error() string { return "the run stopped early: " + e.Cause.Error() }

// Unwrap returns the cause.
func (e *StoppedError) Unwrap() error { return e.Cause }

// Outcome is what a run did to files.
type Outcome struct {
	// Pruned is the number of exchanges dropped from the recording.
	Pruned int
	// Batches holds the number of requests in each batch file, by its path.
	Batches map[string]int
	// PruningPutOff is set where nothing was pruned because some trial got no answer.
	PruningPutOff bool
}

type runner struct {
	*Plan
	player *conversation.Player
	sink   runfile.Sink
	stop   context.CancelCauseFunc

	mutex     sync.Mutex
	next      func() (plan.Job, bool)
	described []bool
	breaker   source.Breaker
	ended     int
	// unsettled counts the trials whose later requests are unknown, which makes pruning unsafe.
	unsettled int
}

// Run gives the sink each line as it is made, and holds no trial in memory. Errors are as for [Run].
func (p *Plan) Run(ctx context.Context, sink runfile.Sink) (Outcome, error) {
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	src, err := p.open(running)
	if err != nil {
		return Outcome{}, err
	}
	if err := p.Describe(sink); err != nil {
		return Outcome{}, errors.Join(err, src.Close())
	}
	r := &runner{Plan: p, player: p.newPlayer(src), sink: sink, stop: stop, described: make([]bool, p.trials.ToolTotal())}
	requests, release := interrupt.Requests(ctx)
	r.work(running, requests)
	release()

	outcome := Outcome{Batches: src.Batched(), PruningPutOff: p.options.prunes()}
	end := &runfile.End{Trials: r.ended}
	end.Answers, end.StoredAnswers = src.Counts()
	err = src.Close()
	if r.ended < p.Header.Planned {
		stopped := &StoppedError{context.Cause(running)}
		end.Stopped = stopped.Cause.Error()
		err = errors.Join(stopped, err)
	} else if p.options.recordingPath() != "" {
		err = errors.Join(err, r.finishRecording(context.WithoutCancel(ctx), &outcome))
	}
	return outcome, errors.Join(err, sink(end))
}

func (r *runner) finishRecording(ctx context.Context, outcome *Outcome) (err error) {
	prune := r.options.prunes() && r.unsettled == 0
	if prune {
		if err := r.spare(ctx); err != nil {
			return err
		}
		outcome.PruningPutOff = false
	}
	outcome.Pruned, err = r.recording.Finish(prune)
	return err
}

func (p *Plan) open(running context.Context) (src *source.Source, err error) {
	o := &p.options
	if path := o.recordingPath(); path != "" {
		if err := p.Close(); err != nil {
			return nil, err
		}
		p.recording, err = recording.Extend(path)
		if err != nil {
			return nil, err
		}
		if err := p.storeSetups(); err != nil {
			return nil, err
		}
	}
	config := o.connection()
	config.Recording = p.recording
	return source.Open(running, config)
}

func (p *Plan) newPlayer(src *source.Source) *conversation.Player {
	player := conversation.Asking(src)
	player.Leaderboard = p.Header.Scoring == leaderboard
	if p.answers != nil {
		player.Ask = func(_ context.Context, q source.Question, first bool) (*client.Answer, error) {
			return p.answers.Ask(q, first), nil
		}
	} else if registry := p.options.Registry; registry != nil {
		player.Live = func(ctx context.Context, call wire.Call) string { return registry.Call(ctx, call.Name, call.Arguments) }
	}
	return player
}

// work starts trials until running ends. Their requests are paid for, and go on until requests does.
func (r *runner) work(running, requests context.Context) {
	next, release := iter.Pull(r.jobs())
	defer release()
	r.next = next
	var workers sync.WaitGroup
	for range min(cmp.Or(r.options.Concurrency, source.DefaultConcurrency), r.Header.Planned) {
		workers.Go(func() {
			for job, more := r.take(running); more; job, more = r.take(running) {
				if err := r.play(requests, job); err != nil {
					r.stop(err)
				}
			}
		})
	}
	workers.Wait()
}

func (r *runner) take(running context.Context) (plan.Job, bool) {
	if running.Err() != nil {
		return plan.Job{}, false
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.next()
}

func setting(job plan.Job) conversation.Setting {
	return conversation.Setting{Model: job.Model, Offered: job.Offered, Draw: job.Repeat}
}

func (r *runner) play(ctx context.Context, job plan.Job) error {
	t, err := r.player.Play(ctx, job.Case.Case, setting(job))
	if err != nil {
		return err
	}
	t.Suite, t.Case, t.Model, t.Variant, t.Repeat = job.Suite.Name, job.ID, job.Model.Name, job.Variant, job.Repeat
	t.Tools, t.ToolCount, t.AllTools = job.Indexes, len(job.Indexes), job.Count == plan.All

	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, index := range t.Tools {
		if !r.described[index] {
			r.described[index] = true
			if err := r.sink(r.trials.ToolLine(index)); err != nil {
				return err
			}
		}
	}
	if err := r.sink(t); err != nil {
		return err
	}
	r.ended++
	if t.Error != nil && !wire.Class(t.Error.Kind).RefusesRequest() {
		r.unsettled++
	}
	if r.answers != nil || len(r.options.Replay) > 0 || r.options.batched() {
		return nil
	}
	return r.breaker.Observe(t)
}
