package harness

import (
	"context"
	"errors"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/results/referee"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/trial/rounds"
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

// Run gives the sink each line as it is made, and holds no trial in memory. Errors are as for [Run].
func (p *Plan) Run(ctx context.Context, sink runfile.Sink) (Outcome, error) {
	runner, err := p.start(ctx)
	if err != nil {
		return Outcome{}, err
	}
	var seen tally.Run
	if p.options.Auto {
		sink = both(seen.Add, sink)
	}
	lines := &trialLines{trials: p.trials, sink: sink, described: make([]bool, p.trials.ToolTotal())}
	err = p.Describe(sink)
	if err == nil {
		err = p.describeRevision(lines)
	}
	if err != nil {
		return Outcome{}, errors.Join(err, runner.Close())
	}
	cause := runner.Round(p.jobs(), lines.add)
	end := new(runfile.End)
	stopped := lines.ended < p.Header.Planned
	if p.options.Auto && !stopped {
		end.Rounds, cause = p.decide(runner, lines, &seen)
		stopped = cause != nil
	}
	end.Trials = lines.ended
	end.Embedding = runner.Embedding()

	outcome := Outcome{Batches: runner.Asker.Batched(), PruningPutOff: p.options.prunes()}
	if p.answers == nil {
		end.Answers, end.StoredAnswers = runner.Asker.Counts()
	}
	if end.Rounds != nil {
		end.Answers -= end.Rounds.BaseAnswers
		end.StoredAnswers -= end.Rounds.BaseStored
	}
	err = runner.Close()
	if stopped {
		end.Stopped = cause.Error()
		err = errors.Join(&StoppedError{cause}, err)
	} else if p.options.recordingPath() != "" {
		prune := p.options.prunes() && lines.unsettled == 0 && !p.asksNothing()
		err = errors.Join(err, p.finishRecording(context.WithoutCancel(ctx), prune, &outcome))
	}
	return outcome, errors.Join(err, sink(end))
}

func both(first, second runfile.Sink) runfile.Sink {
	return func(line runfile.Line) error { return errors.Join(first(line), second(line)) }
}

func (p *Plan) start(ctx context.Context) (*rounds.Runner, error) {
	if err := p.extendRecording(); err != nil {
		return nil, err
	}
	config, err := p.options.running(p.recording)
	if err != nil {
		return nil, err
	}
	if p.earlier != nil {
		p.earlier.connect(config.Asker.Clients)
	}
	config.Player.Leaderboard = p.Header.Scoring == leaderboard
	if p.answers != nil {
		config.Asker.Source = p.answers
	} else if registry := p.options.Registry; registry != nil {
		config.Player.Live = func(ctx context.Context, call wire.Call) string {
			return registry.Call(ctx, call.Name, call.Arguments)
		}
	}
	return rounds.Start(ctx, config)
}

// extendRecording opens for writing the recording that the run changes, if it changes one.
func (p *Plan) extendRecording() (err error) {
	path := p.options.recordingPath()
	if path == "" {
		return nil
	}
	if err := p.Close(); err != nil {
		return err
	}
	p.recording, err = recording.Extend(path)
	if err != nil {
		return err
	}
	return p.storeSetups()
}

func (p *Plan) finishRecording(ctx context.Context, prune bool, outcome *Outcome) (err error) {
	if prune {
		if err := p.spare(ctx); err != nil {
			return err
		}
		outcome.PruningPutOff = false
	}
	outcome.Pruned, err = p.recording.Finish(prune)
	return err
}

// trialLines gives a sink each trial, after those of its definitions that the sink has not had.
type trialLines struct {
	trials    *plan.Plan
	sink      runfile.Sink
	described []bool
	ended     int
	// unsettled counts the trials whose later requests are unknown, which makes pruning unsafe.
	unsettled int
}

func (l *trialLines) add(_ int, job plan.Job, t *runfile.Trial) error {
	if err := l.describe(slices.Concat(t.Tools, job.Missed(t))); err != nil {
		return err
	}
	if err := l.send(t, t.Error); err != nil {
		return err
	}
	l.ended++
	return nil
}

func (l *trialLines) confirm(t *runfile.Trial, ask referee.Ask) error {
	line := &runfile.Confirmation{Trial: *t, Variation: ask.Variation, OfBaseline: ask.Base != nil}
	if line.OfBaseline {
		line.Tools = []int{} // this run has no numbers for the base side's definitions
	}
	if err := l.describe(line.Tools); err != nil {
		return err
	}
	return l.send(line, t.Error)
}

func (l *trialLines) describe(tools []int) error {
	for _, index := range tools {
		if l.described[index] {
			continue
		}
		l.described[index] = true
		if err := l.sink(l.trials.ToolLine(index)); err != nil {
			return err
		}
	}
	return nil
}

func (l *trialLines) send(line runfile.Line, problem *runfile.Problem) error {
	if problem != nil && !wire.Class(problem.Kind).RefusesRequest() {
		l.unsettled++
	}
	return l.sink(line)
}
