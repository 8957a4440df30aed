package execute

import (
	"context"
	"errors"
	"slices"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/settings"
	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/internal/author/drafting"
	"github.com/tooltrial/tooltrial/internal/author/starter"
	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/internal/trial/rounds"
	"github.com/tooltrial/tooltrial/reports"
	"github.com/tooltrial/tooltrial/suites/load"
)

// draft has a model write the cases, and keeps whatever it wrote before anything went wrong.
func (n *Init) draft(ctx context.Context, console Console, suite *starter.Suite) error {
	// Tools that make no suite are refused before anything is paid for.
	if !suite.Exists() {
		if _, _, err := suite.Text(starter.Content{}); err != nil {
			return err
		}
	}
	experiment, err := n.prepare(console, suite)
	if err != nil {
		return err
	}
	job := suite.Job(n.Cases)
	job.Say = console.Say
	if n.DryRun {
		forecasts, note := job.Forecast(experiment.Writer)
		console.Say("%s", note)
		return reports.WriteForecast(console.Out, forecasts, reports.Text)
	}
	if err := experiment.Start(ctx); err != nil {
		return err
	}
	drafts := job.Run(experiment)
	closing := experiment.Close()
	for _, line := range drafts.Summary.Lines() {
		console.Say("%s", line)
	}
	content := starter.Content{Drafts: drafts, Writer: experiment.Writer.Name, OnlyDrafts: n.Cases > 0}
	if len(drafts.Cases) == 0 && (content.OnlyDrafts || drafts.Summary.Incomplete()) {
		console.Say("no case was drafted, so nothing was written")
		return errors.Join(stopped(console, closing), Incomplete)
	}
	if err := n.write(console, suite, content); err != nil {
		return errors.Join(err, closing)
	}
	if drafts.Summary.Incomplete() {
		n.sayHowToFinish(console, suite, &drafts.Summary)
		return errors.Join(stopped(console, closing), Incomplete)
	}
	return stopped(console, closing)
}

func (n *Init) prepare(console Console, suite *starter.Suite) (*rounds.Experiment, error) {
	t := &n.Trials
	use := settings.Asking
	if len(t.Replay) > 0 {
		use = settings.Stored
	} else if n.DryRun {
		use = settings.Planning
	}
	settingFiles, err := resolveModels(console, n.Models, use, t)
	if err != nil {
		return nil, err
	}
	inputs := slices.Concat(load.ToolFiles(n.Paths), n.MCP.Files, suite.Inputs(), settingFiles, t.Replay)
	if err := output.Guard([]string{n.Out, t.Record}, inputs); err != nil {
		return nil, err
	}
	return harness.NewExperiment("init", t)
}

func (n *Init) sayHowToFinish(console Console, suite *starter.Suite, summary *drafting.Summary) {
	if n.Trials.Record != "" && !suite.Exists() {
		console.Say("To resume, remove %s and run this again: it asks only for what %s lacks.", n.Out, n.Trials.Record)
	} else if missing := summary.Wanted - summary.Kept; missing > 0 {
		console.Say("To add the rest, run this with --append --cases %d.", missing)
	} else if summary.Wanted == 0 {
		console.Say("To add what is not covered, run this with --append.")
	}
}
