package execute

import (
	"cmp"
	"context"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/diagnose"
	"github.com/tooltrial/tooltrial/internal/runs"
	"github.com/tooltrial/tooltrial/internal/workspace"
)

// Explain finds the tools that make cases fail.
type Explain struct{ runfile.Spec }

// Forecast returns the most that Do can ask.
func (e Explain) Forecast(ctx context.Context, w *workspace.Workspace, say Say) ([]runfile.Forecast, error) {
	x, err := planExperiment(ctx, w, say, "explain", e.Spec)
	if err != nil {
		return nil, err
	}
	var most runfile.Forecast
	addForecast(&most, budgetOf(x), x.Jobs)
	say("This is the most that it can ask, by --budget. " +
		"A case that passes takes 3 trials, and one with a clear culprit 20 to 50.")
	return []runfile.Forecast{most}, nil
}

// Do runs the experiments. What they show may come with an error.
func (e Explain) Do(ctx context.Context, w *workspace.Workspace, say Say) (found *diagnose.Explanations, _ error) {
	x, err := planExperiment(ctx, w, say, "explain", e.Spec)
	if err != nil {
		return nil, err
	}
	err = x.Run(ctx, func() { found = diagnose.Explain(x.Experiment, budgetOf(x)) })
	return found, err
}

func budgetOf(x *runs.Experiment) int { return cmp.Or(x.Spec.Budget, diagnose.DefaultBudget) }
