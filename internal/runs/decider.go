package runs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/results/referee"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/trial/engine"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
)

// baseSide makes the requests of a gate's base side. today is the job that an ask's spot has in this run.
type baseSide interface {
	reach(today plan.Job, ask referee.Ask) referee.Reach
	// job must not be called for what is unreachable.
	job(today plan.Job, ask referee.Ask) plan.Job
}

// decider asks the rounds that follow the first.
type decider struct {
	*Plan
	engine  *engine.Engine
	lines   *trialLines
	referee *referee.Referee
	base    baseSide
	// baseAnswers and baseStored are the base side's part of the asker's counts.
	baseAnswers, baseStored int
}

// decide asks until each comparison is decided. run has had all lines so far, and gets the further ones.
// A limit only leaves comparisons undecided. Any other cause for stopping is returned.
func (p *Plan) decide(e *engine.Engine, lines *trialLines, run *tally.Run) (*runfile.Rounds, error) {
	d := &decider{Plan: p, engine: e, lines: lines}
	var baseline *tally.Run
	if p.earlier != nil {
		baseline = &p.earlier.run
		d.base = p.earlier
	} else if p.revision != nil {
		d.base = p.revision
	}
	reach := func(ask referee.Ask) referee.Reach { return d.base.reach(d.todaysJob(ask), ask) }
	d.referee = referee.New(run, baseline, reach)
	err := d.askAll()
	stopped := ""
	if _, limited := errors.AsType[client.LimitError](err); limited {
		lines.unsettled++ // a run that resumes may need any of the recorded answers
		stopped = err.Error()
		err = nil
	} else if err != nil {
		stopped = "the run stopped early"
	}
	outcome := d.referee.Outcome(stopped)
	outcome.BaseAnswers = d.baseAnswers
	outcome.BaseStored = d.baseStored
	return outcome, err
}

func (d *decider) askAll() error {
	for asks := d.referee.Next(); len(asks) > 0; asks = d.referee.Next() {
		if err := d.checkRoom(len(asks)); err != nil {
			return err
		}
		// The trials that share a list of tools go together, which suits a prompt cache.
		slices.SortStableFunc(asks, func(a, b referee.Ask) int {
			return cmp.Or(a.Repeat-b.Repeat, a.Level-b.Level, cmp.Compare(a.Variant, b.Variant))
		})
		ofBase := func(ask referee.Ask) bool { return ask.Base != nil }
		ofToday := func(ask referee.Ask) bool { return ask.Base == nil }
		if err := d.ask(slices.DeleteFunc(slices.Clone(asks), ofBase)); err != nil {
			return err
		}
		if err := d.askBase(slices.DeleteFunc(asks, ofToday)); err != nil {
			return err
		}
	}
	return nil
}

// checkRoom refuses to begin a round that cannot end. Part of one decides nothing, unless a later run resumes it.
func (d *decider) checkRoom(calls int) error {
	asked := d.workspace.Pace().Calls()
	limit := d.workspace.MaxCalls
	if limit > 0 && d.recording == nil && asked+calls > limit {
		const format = "the next round needs %s, and --max-calls leaves %d"
		return client.LimitError(fmt.Sprintf(format, phrase.Count(calls, "call"), max(limit-asked, 0)))
	}
	return nil
}

func (d *decider) askBase(asks []referee.Ask) error {
	answersBefore, storedBefore := d.engine.Asker.Counts()
	err := d.ask(asks)
	answers, stored := d.engine.Asker.Counts()
	d.baseAnswers += answers - answersBefore
	d.baseStored += stored - storedBefore
	return err
}

func (d *decider) ask(asks []referee.Ask) error {
	jobs := func(yield func(plan.Job) bool) {
		for _, ask := range asks {
			if !yield(d.jobOf(ask)) {
				return
			}
		}
	}
	confirmations := make([]*runfile.Trial, len(asks))
	err := d.engine.Round(jobs, func(place int, job plan.Job, t *runfile.Trial) error {
		if asks[place].InRates() {
			return d.lines.add(place, job, t)
		}
		confirmations[place] = t
		return d.lines.confirm(t, asks[place])
	})
	// The referee gets them in its own order, so that no result depends on timing.
	for i, t := range confirmations {
		if t != nil {
			d.referee.Confirm(asks[i], t)
		}
	}
	return err
}

func (d *decider) jobOf(ask referee.Ask) plan.Job {
	job := d.todaysJob(ask)
	if ask.Base != nil {
		job = d.base.job(job, ask)
	}
	job.Variation = ask.Variation
	// A base side as written keeps the repeat's own draw, so that a recording of an earlier run answers it.
	if further := ask.Variation + ask.Check; further > 0 {
		job.Repeat = recording.FirstConfirmingDraw + further
	}
	return job
}

// todaysJob returns this run's job at an ask's spot. The referee asks only for what the first round had.
func (d *decider) todaysJob(ask referee.Ask) (found plan.Job) {
	for job := range d.trials.JobsOfCase(ask.Case.Index, ask.Repeat) {
		if spotOfJob(job) == spotOf(ask.Spot) {
			found = job
		}
	}
	return found
}

// spot names a trial's case and cell.
type spot struct {
	suite, id string
	tally.Arm
	level int
}

func spotOf(s referee.Spot) spot { return spot{s.Case.Suite, s.Case.ID, s.Arm, s.Level} }

func spotOfJob(job plan.Job) spot {
	arm := tally.Arm{Model: job.Model.Name, Variant: job.Variant}
	if job.Count == plan.All {
		return spot{job.Suite.Name, job.ID, arm, 0}
	}
	return spot{job.Suite.Name, job.ID, arm, job.ToolCount}
}
