package execute

import (
	"context"
	"errors"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/runs"
	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/workspace"
)

// planExperiment plans explain or tune at the largest count, on the workspace's variant if it has one.
func planExperiment(
	ctx context.Context, w *workspace.Workspace, say Say, command string, spec runfile.Spec, outputs ...string,
) (*runs.Experiment, error) {
	if len(w.Variants) > 1 {
		return nil, errors.New("give one --variant here")
	}
	if len(spec.Counts) > 0 {
		spec.Counts = []int{slices.Max(spec.Counts)}
	}
	settings := plan.Settings{Spec: spec, Variants: w.Variants}
	for _, variant := range w.Variants {
		settings.Only = []string{variant.Name}
	}
	if err := output.Guard(append(outputs, w.Record), w.Files); err != nil {
		return nil, err
	}
	x, err := runs.NewExperiment(ctx, w, command, settings)
	if err != nil {
		return nil, err
	}
	warnOfEach(say, x.Warnings)
	return x, nil
}

// addForecast adds to f what asking each job so many times would use.
func addForecast(f *runfile.Forecast, times int, jobs []plan.Job) {
	var estimator conversation.Estimator
	for _, job := range jobs {
		f.Model = job.Model.Name
		f.Variant = job.Variant
		f.Trials += times
		f.ToolCount = max(f.ToolCount, len(job.Offered))
		requests, once := estimator.Usage(job)
		usage := runfile.Usage{Prompt: times * once.Prompt, Completion: times * once.Completion}
		f.Add(times*requests, usage, job.Model.Prices)
	}
}
