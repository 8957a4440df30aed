package execute

import (
	"context"
	"errors"
	"slices"

	"github.com/tooltrial/tooltrial/internal/author/drafting"
	"github.com/tooltrial/tooltrial/internal/author/starter"
	"github.com/tooltrial/tooltrial/internal/runs"
	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/workspace"
)

// draft has a model write the cases, and keeps whatever it wrote before anything went wrong.
func (n Init) draft(ctx context.Context, w *workspace.Workspace, say Say, suite *starter.Suite) (Started, error) {
	x, err := n.plan(ctx, w, suite)
	if err != nil {
		return Started{}, err
	}
	job := suite.Job(x.Spec.Drafts)
	job.Say = say
	if n.DryRun {
		forecasts, note := job.Forecast(x.Writer)
		say("%s", note)
		return Started{Forecasts: forecasts}, nil
	}
	var drafts *drafting.Result
	closing := x.Run(ctx, func() { drafts = job.Run(x.Experiment) })
	if drafts == nil {
		return Started{}, closing
	}
	sayEach(say, drafts.Summary.Lines())
	content := starter.Content{Drafts: drafts, Writer: x.Writer.Name, OnlyDrafts: x.Spec.Drafts > 0}
	if len(drafts.Cases) == 0 && (content.OnlyDrafts || drafts.Summary.Incomplete()) {
		say("no case was drafted, so nothing was written")
		return Started{Incomplete: true}, stopped(closing)
	}
	if err := n.write(say, suite, content); err != nil {
		return Started{}, errors.Join(err, closing)
	}
	if drafts.Summary.Incomplete() {
		n.sayHowToFinish(say, w.Record, suite, &drafts.Summary)
	}
	return Started{Incomplete: drafts.Summary.Incomplete()}, stopped(closing)
}

// plan refuses, before anything is paid for, tools that make no suite and outputs that would replace an input.
func (n Init) plan(ctx context.Context, w *workspace.Workspace, suite *starter.Suite) (*runs.Experiment, error) {
	if !suite.Exists() {
		if _, _, err := suite.Text(starter.Content{}); err != nil {
			return nil, err
		}
	}
	if err := output.Guard([]string{n.Out, w.Record}, slices.Concat(w.Files, suite.Inputs())); err != nil {
		return nil, err
	}
	return runs.NewExperiment(ctx, w, "init", plan.Settings{Spec: n.Spec})
}

func (n Init) sayHowToFinish(say Say, record string, suite *starter.Suite, summary *drafting.Summary) {
	if record != "" && !suite.Exists() {
		say("To resume, remove %s and run this again: it asks only for what %s lacks.", n.Out, record)
	} else if missing := summary.Wanted - summary.Kept; missing > 0 {
		say("To add the rest, run this with --append --cases %d.", missing)
	} else if summary.Wanted == 0 {
		say("To add what is not covered, run this with --append.")
	}
}
