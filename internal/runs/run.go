package runs

import (
	"context"
	"errors"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/referee"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/trial/engine"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/workspace"
)

// Outcome is what a run did to files.
type Outcome struct {
	// Pruned is the number of exchanges dropped from the recording.
	Pruned int
	// Batches holds the number of requests in each batch file, by its path.
	Batches map[string]int
	// PruningPutOff is set where nothing was pruned because some trial got no answer.
	PruningPutOff bool
	// Stopped says why the run ended before its plan did. Its lines were closed properly, and marked as partial.
	Stopped error
}

// Run gives the sink each line as it is made, and holds no trial in memory.
func (p *Plan) Run(ctx context.Context, sink runfile.Sink) (outcome Outcome, err error) {
	if err := p.extendRecording(); err != nil {
		return outcome, err
	}
	var seen tally.Run
	if p.Header.Auto != nil {
		sink = both(seen.Add, sink)
	}
	lines := &trialLines{trials: p.trials, sink: sink, described: make([]bool, p.trials.ToolTotal())}
	var end *runfile.End
	err = p.workspace.Run(ctx, p.asking(), func(e *engine.Engine) error {
		if err := p.describeAll(lines); err != nil {
			return err
		}
		end, outcome.Stopped = p.ask(e, lines, &seen)
		outcome.Batches = e.Asker.Batched()
		return nil
	})
	if end == nil {
		return outcome, err
	}
	prune := p.request.Prunes() && outcome.Stopped == nil && lines.unsettled == 0 && !p.asksNothing()
	outcome.PruningPutOff = p.request.Prunes() && !prune
	if outcome.Stopped == nil {
		var finishing error
		outcome.Pruned, finishing = p.finishRecording(context.WithoutCancel(ctx), prune)
		err = errors.Join(err, finishing)
	}
	return outcome, errors.Join(err, sink(end))
}

// ask is the policy of a run: the plan as one round, and then the rounds that its comparisons need.
func (p *Plan) ask(e *engine.Engine, lines *trialLines, seen *tally.Run) (end *runfile.End, stopped error) {
	end = new(runfile.End)
	cause := e.Round(p.jobs(), lines.add)
	if lines.ended < p.Header.Planned {
		stopped = cause
	} else if p.Header.Auto != nil {
		end.Rounds, stopped = p.decide(e, lines, seen)
	}
	end.Trials = lines.ended
	end.Embedding = e.Retrievers.Embedding()
	end.Judged = p.workspace.JudgeRequests()
	end.Side = p.workspace.SideRequests()
	if p.answers == nil {
		end.Answers, end.StoredAnswers = e.Asker.Counts()
	}
	if end.Rounds != nil {
		end.Answers -= end.Rounds.BaseAnswers
		end.StoredAnswers -= end.Rounds.BaseStored
	}
	if stopped != nil {
		end.Stopped = stopped.Error()
	}
	return end, stopped
}

func both(first, second runfile.Sink) runfile.Sink {
	return func(line runfile.Line) error { return errors.Join(first(line), second(line)) }
}

func (p *Plan) asking() workspace.Asking {
	asking := workspace.Asking{Leaderboard: p.Header.Scoring == leaderboard}
	if p.earlier != nil {
		asking.Alias = p.earlier.alias()
	}
	if p.answers != nil {
		asking.Source = p.answers
	}
	return asking
}

// recordingPath returns the recording that the run changes, if it changes one.
func (p *Plan) recordingPath() string {
	if p.workspace.Record == "" && p.request.Prunes() {
		return p.workspace.Replay[0]
	}
	return p.workspace.Record
}

func (p *Plan) extendRecording() (err error) {
	if p.recordingPath() == "" {
		return nil
	}
	p.recall = nil
	p.recording, err = p.workspace.Extend(p.recordingPath())
	if err != nil {
		return err
	}
	return p.storeSetups()
}

func (p *Plan) finishRecording(ctx context.Context, prune bool) (pruned int, err error) {
	if prune {
		if err := p.spare(ctx); err != nil {
			return 0, err
		}
	}
	return p.workspace.Finish(prune)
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
