package execute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/runs"
	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/workspace"
	"github.com/tooltrial/tooltrial/reports"
)

// Run is a run or a sweep, of the workspace's suites and variants.
type Run struct {
	// Request's Baseline and Gated are made from Reporting.
	runs.Request
	Reporting Reporting
	Out       string
	// Command is for the run file's header, and Line is the whole command, for the report's suggestions.
	Command []string
	Line    string
	// Watch, if set, is given the header, and returns a sink for the run's lines as they come.
	Watch func(*runfile.Header) runfile.Sink
}

// Ran is what a run came to.
type Ran struct {
	// Report is nil where only Batches were written, by their numbers of requests.
	Report  *reports.Report
	Batches map[string]int
	// HasGate is set where the run was given anything to hold that can fail.
	HasGate bool
	// Trouble is what went wrong besides the trials, if anything did.
	Trouble error
}

// Forecast returns what Do would ask.
func (r Run) Forecast(ctx context.Context, w *workspace.Workspace, say Say) ([]runfile.Forecast, error) {
	plan, err := r.plan(ctx, w, say)
	if err != nil {
		return nil, err
	}
	forecasts, err := plan.Forecast()
	if err != nil {
		return nil, err
	}
	if r.Prunes() {
		count, err := plan.Prunable(ctx)
		if err != nil {
			return nil, err
		}
		say("would prune %s from the recording", phrase.Count(count, "exchange"))
	}
	if r.Against != nil && plan.Header.Planned == 0 {
		say("No request differs from %s, so nothing would be asked.", r.Against.Ref)
	} else if plan.Header.Auto != nil {
		say("This is the first round. Later ones may ask more, as far as --max-calls and --max-cost allow.")
	}
	return forecasts, nil
}

// Do runs the trials and judges them. What it returns may come with an error from writing the reports.
func (r Run) Do(ctx context.Context, w *workspace.Workspace, say Say) (*Ran, error) {
	// The lock comes first, as checking an output makes and removes it.
	unlock, err := output.Claim(r.Out, w.BatchOut)
	if err != nil {
		return nil, err
	}
	defer unlock()
	plan, err := r.plan(ctx, w, say)
	if err != nil {
		return nil, err
	}
	if r.Shard.Of > 1 && r.isGated(plan.Header) && r.Out == "" && w.BatchOut == "" {
		return nil, errors.New("floors and baselines apply after the shards are merged, so this shard needs --out; " +
			"then give every shard's file to `tooltrial report`")
	}
	return r.run(ctx, w, say, plan)
}

func (r *Run) plan(ctx context.Context, w *workspace.Workspace, say Say) (*runs.Plan, error) {
	if err := cmp.Or(r.prepareGates(w), r.checkServed(w)); err != nil {
		return nil, err
	}
	outputs := slices.Concat([]string{w.Record, r.Out, w.BatchOut}, r.Reporting.Files)
	if err := output.Guard(outputs, slices.Concat(w.Files, r.Reporting.BaselineFiles)); err != nil {
		return nil, err
	}
	r.Variants = w.Variants
	plan, err := runs.NewPlan(ctx, w, r.Request)
	if err != nil {
		return nil, err
	}
	if w.Unreachable != nil && plan.Header.Planned > 0 {
		return nil, w.Unreachable
	}
	if err := checkOut(r.Out, plan.Header); err != nil {
		return nil, err
	}
	warnOfEach(say, plan.Header.Warnings)
	plan.Header.Command = r.Command
	plan.Header.MinPass = r.Reporting.MinPass
	plan.Header.AwaitsBaseline = r.Shard.Of > 1 && r.Baseline != nil
	if err := plan.CheckGates(&r.Reporting.Options); err != nil {
		return nil, err
	}
	if !w.Replays() && len(w.Answers) == 0 && plan.Header.Planned > 0 {
		warnOfSweep(say, plan)
	}
	return plan, nil
}

func (r *Run) run(ctx context.Context, w *workspace.Workspace, say Say, plan *runs.Plan) (*Ran, error) {
	var results reports.Results
	watch := func(runfile.Line) error { return nil }
	if r.Watch != nil {
		watch = r.Watch(plan.Header)
	}
	out := openOut(r.Out)
	ended := false
	outcome, err := plan.Run(ctx, func(line runfile.Line) error {
		gathered := results.Add(line)
		if end, isEnd := line.(*runfile.End); isEnd {
			ended = true
			sayStored(say, w.Record, end)
			line = r.withBaselineOutcome(end, &results)
		}
		return errors.Join(gathered, watch(line), out.add(line))
	})
	closing := out.close(say)
	if !ended {
		return nil, errors.Join(err, closing)
	}
	ran := &Ran{Trouble: errors.Join(err, closing), HasGate: r.canFail(plan.Header)}
	if outcome.Stopped != nil {
		ran.Trouble = errors.Join(fmt.Errorf("the run stopped early: %w", outcome.Stopped), ran.Trouble)
	}
	if outcome.PruningPutOff {
		say("pruned 0 exchanges from the recording, as not every trial got its answer")
	} else if r.Prunes() {
		say("pruned %s from the recording", phrase.Count(outcome.Pruned, "exchange"))
	}
	if ran.Trouble == nil && len(outcome.Batches) > 0 {
		ran.Batches = outcome.Batches
		return ran, nil
	}
	r.Reporting.RunCommand = r.Line
	ran.Report, err = r.Reporting.report(&results)
	if ran.Report == nil {
		return nil, errors.Join(ran.Trouble, err)
	}
	return ran, err
}

func sayStored(say Say, record string, end *runfile.End) {
	if record != "" && end.StoredAnswers > 0 {
		answers := phrase.Count(end.Answers, "answer")
		say("%d of %s came from %s, and not from the model", end.StoredAnswers, answers, record)
	}
	if rounds := end.Rounds; record != "" && rounds != nil && rounds.BaseStored > 0 {
		answers := phrase.Count(rounds.BaseAnswers, "answer")
		say("%d of the base side's %s came from %s", rounds.BaseStored, answers, record)
	}
}
