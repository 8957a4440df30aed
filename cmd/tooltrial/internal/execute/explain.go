package execute

import (
	"context"
	"errors"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/diagnose"
	"github.com/tooltrial/tooltrial/reports"
)

// Explain finds the tools that make cases fail.
type Explain struct {
	Experiment
	// Budget is the most trials for one case.
	Budget int
	// Variants holds at most one NAME=FILE, which is explained in the place of the base.
	Variants []string
}

// Do runs the experiments and prints what they show.
func (e *Explain) Do(ctx context.Context, console Console) error {
	e.command = "explain"
	e.variants = e.Variants
	experiment, err := e.prepare(ctx, console, "")
	if err != nil {
		return err
	}
	if e.DryRun {
		var most runfile.Forecast
		forecast(&most, e.Budget, experiment.Jobs)
		console.Say("This is the most that it can ask, by --budget. " +
			"A case that passes takes 3 trials, and one with a clear culprit 20 to 50.")
		return reports.WriteForecast(console.Out, []runfile.Forecast{most}, reports.Format(e.Format))
	}
	if err := experiment.Start(ctx); err != nil {
		return err
	}
	found := diagnose.Explain(experiment, e.Budget)
	if err := errors.Join(experiment.Close(), e.print(console, found)); err != nil {
		return err
	}
	unfinished := func(c *diagnose.Explanation) bool { return c.Outcome == diagnose.Unfinished }
	if slices.ContainsFunc(found.Cases, unfinished) {
		return Incomplete
	}
	return nil
}
