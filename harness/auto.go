package harness

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/results/analysis"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/trial/rounds"
)

// checkAuto refuses to ask in rounds where they could not follow one another.
func (o *Options) checkAuto() error {
	switch {
	case !o.Auto:
		return nil
	case o.Repeat > 0:
		return errors.New("give Auto or Repeat, not both")
	case o.Shard.Of > 1:
		return errors.New("--repeat auto decides on all the cases together, so it goes with no --shard; " +
			"raise --concurrency, or give the shards a number of repeats")
	case o.batched() || len(o.Answers) > 0:
		return errors.New("--repeat auto chooses each round by the last one's answers, " +
			"so it goes with no batch and no --answers")
	case !(o.Margin == 0 || o.Margin >= 0.001 && o.Margin < 1):
		return fmt.Errorf("the margin must be from 0.001 to below 1, not %v", o.Margin)
	}
	return nil
}

func (o *Options) takesRecordedRepeats() bool { return o.Repeat == 0 && !o.Auto }

// followRounds has a replay ask in rounds where the recorded run did, and has as much to compare.
func (p *Plan) followRounds(last recording.Setup) {
	o := &p.options
	if last.Auto == nil {
		return
	}
	o.Margin = cmp.Or(o.Margin, last.Auto.Margin)
	withinRun := len(o.Only) != 1 && len(last.Variants) > 0 || len(o.Counts) != 1 && len(last.Counts) > 1
	whole := o.Shard.Of <= 1 && len(o.Cases)+len(o.Tags) == 0
	// Against a baseline, the first round alone would be a far weaker gate, whichever cases are chosen.
	o.Auto = o.Auto || o.Repeat == 0 && (o.Baseline != nil || whole && withinRun && !last.AgainstBaseline)
}

// compares reports whether the run has anything to decide.
func (p *Plan) compares() bool {
	h := p.Header
	return p.options.Baseline != nil || len(h.Variants) > 1 || len(h.Models) > 1 || len(h.Counts) > 1
}

// prepareAuto notes in the header that the run asks in rounds, and reads its baseline.
func (p *Plan) prepareAuto() error {
	o := &p.options
	if !o.Auto {
		return nil
	}
	// A replay may have come to ask in rounds since the options were checked.
	if err := o.checkAuto(); err != nil {
		return err
	}
	if !p.compares() {
		return errors.New("--repeat auto needs something to compare: --baseline, a variant, a second model, " +
			"or a sweep's counts. To make a baseline, give a number of repeats")
	}
	p.Header.Auto = &runfile.Auto{Margin: cmp.Or(o.Margin, analysis.DefaultMargin)}
	if o.Baseline == nil {
		return nil
	}
	p.earlier = newEarlierRun(p)
	if err := o.Baseline(p.earlier.add); err != nil {
		return err
	}
	return p.earlier.check()
}

// decider asks the rounds that follow the first.
type decider struct {
	*Plan
	runner  *rounds.Runner
	lines   *trialLines
	referee *analysis.Referee
}

// decide asks until each comparison is decided. run has had all lines so far, and gets the further ones.
// A limit only leaves comparisons undecided. Any other cause for stopping is returned.
func (p *Plan) decide(runner *rounds.Runner, lines *trialLines, run *analysis.Run) (*runfile.Rounds, error) {
	d := &decider{Plan: p, runner: runner, lines: lines}
	var base *analysis.Run
	if p.earlier != nil {
		base = &p.earlier.run
	}
	d.referee = analysis.NewReferee(run, base, d.canRepeat)
	err := d.askAll()
	if err == nil {
		return d.referee.Outcome(""), nil
	}
	if _, limited := errors.AsType[client.LimitError](err); limited {
		lines.unsettled++ // a run that resumes may need any of the recorded answers
		return d.referee.Outcome(err.Error()), nil
	}
	return d.referee.Outcome("the run stopped early"), err
}

func (d *decider) askAll() error {
	for {
		asks := d.referee.Next()
		var err error
		switch {
		case len(asks) == 0:
			return nil
		case asks[0].Confirmation > 0:
			err = d.confirm(asks)
		default:
			err = d.round(asks)
		}
		if err != nil {
			return err
		}
	}
}

// spot names a trial's case and cell.
type spot struct {
	suite, id string
	analysis.Arm
	level int
}

func spotOf(s analysis.Spot) spot { return spot{s.Case.Suite, s.Case.ID, s.Arm, s.Level} }

func spotOfJob(job plan.Job) spot {
	arm := analysis.Arm{Model: job.Model.Name, Variant: job.Variant}
	if job.Count == plan.All {
		return spot{job.Suite.Name, job.ID, arm, 0}
	}
	return spot{job.Suite.Name, job.ID, arm, job.ToolCount}
}

func (d *decider) round(asks []analysis.Ask) error {
	// Part of a round decides nothing, and is of use only to a run that resumes.
	asked, _ := d.runner.Asker.Counts()
	o := &d.options
	if o.MaxCalls > 0 && d.recording == nil && asked+len(asks) > o.MaxCalls {
		return client.LimitError(fmt.Sprintf("the next round needs %d calls, and --max-calls leaves %d",
			len(asks), max(o.MaxCalls-asked, 0)))
	}
	return d.runner.Round(d.jobsOf(asks), d.lines.add)
}

// jobsOf yields a round's jobs in the plan's order, which suits a prompt cache.
func (d *decider) jobsOf(asks []analysis.Ask) iter.Seq[plan.Job] {
	wanted := map[int]map[spot]bool{}
	for _, ask := range asks {
		if wanted[ask.Repeat] == nil {
			wanted[ask.Repeat] = map[spot]bool{}
		}
		wanted[ask.Repeat][spotOf(ask.Spot)] = true
	}
	return func(yield func(plan.Job) bool) {
		for _, repeat := range slices.Sorted(maps.Keys(wanted)) {
			for job := range d.trials.JobsOfRepeat(repeat) {
				if wanted[repeat][spotOfJob(job)] && !yield(job) {
					return
				}
			}
		}
	}
}

func (d *decider) confirm(asks []analysis.Ask) error {
	jobs := make([]plan.Job, len(asks))
	for i, ask := range asks {
		jobs[i] = d.jobOf(ask)
		if ask.Earlier != nil {
			jobs[i] = d.earlier.job(jobs[i], ask)
		}
		jobs[i].Repeat = recording.FirstConfirmingDraw + ask.Confirmation
	}
	trials := make([]*runfile.Trial, len(asks))
	err := d.runner.Round(slices.Values(jobs), func(place int, _ plan.Job, t *runfile.Trial) error {
		trials[place] = t
		return d.lines.confirm(t, asks[place].Earlier != nil)
	})
	for i, t := range trials {
		if t != nil {
			d.referee.Confirm(asks[i], t)
		}
	}
	return err
}

// jobOf returns today's job for an ask. The referee asks only for what the first round had.
func (d *decider) jobOf(ask analysis.Ask) (found plan.Job) {
	for job := range d.trials.JobsOfCase(ask.Case.Index, ask.Repeat) {
		if spotOfJob(job) == spotOf(ask.Spot) {
			found = job
		}
	}
	return found
}

func (d *decider) canRepeat(ask analysis.Ask) bool { return d.earlier.differs(d.jobOf(ask), ask) }
