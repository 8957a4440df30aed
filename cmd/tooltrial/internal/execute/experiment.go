package execute

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/settings"
	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/trial/rounds"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/suites"
)

// Experiment is what explain and tune have in common.
type Experiment struct {
	Inputs
	Models     settings.Flags
	Retrievers settings.RetrievalFlags
	Trials     harness.Options
	Counts     []string
	Format     string
	DryRun     bool

	// command names the experiment in a recording.
	command string
	// variants holds what --variant gives.
	variants []string
}

// resolveModels fills in the options' models, says how each is reached, and returns the files that say so.
func resolveModels(console Console, flags settings.Flags, use settings.Use, into *harness.Options) ([]string, error) {
	found, err := settings.Resolve(flags, use)
	if err != nil {
		return nil, err
	}
	for _, notice := range found.Notices {
		console.Say("%s", notice)
	}
	into.Models = found.Models
	return found.Files, nil
}

// stopped reports what ended an experiment that had begun.
func stopped(console Console, err error) error {
	if err == nil {
		return nil
	}
	console.Say("tooltrial: %v", err)
	return Incomplete
}

// prepare plans the experiment, at the largest count. writer may be empty.
func (e *Experiment) prepare(
	ctx context.Context, console Console, writer string, outputs ...string,
) (*rounds.Experiment, error) {
	if e.Format != "text" && e.Format != "json" {
		return nil, fmt.Errorf("--format takes text or json here, not %q", e.Format)
	}
	if len(e.Models.Names) > 1 {
		return nil, errors.New("give one --model here")
	}
	t := &e.Trials
	counts, countsErr := parseCounts(e.Counts)
	variantFiles, variantErr := e.readVariant()
	if err := errors.Join(countsErr, variantErr); err != nil {
		return nil, err
	}
	all, files, err := e.Load(ctx, console)
	if err != nil {
		return nil, err
	}
	settingFiles, err := e.resolve(console, writer, all)
	if err != nil {
		return nil, err
	}
	if len(counts) > 0 {
		t.Counts = []int{slices.Max(counts)}
	}
	planned, err := harness.NewExperiment(e.command, t, all...)
	if err != nil {
		return nil, err
	}
	for _, warning := range planned.Warnings {
		console.Say("warning: %s", warning)
	}
	inputs := slices.Concat(files, variantFiles, settingFiles, t.Replay)
	return planned, output.Guard(append(outputs, t.Record), inputs)
}

// readVariant has the one variant, if there is one, run in the place of the base.
func (e *Experiment) readVariant() (files []string, err error) {
	if len(e.variants) > 1 {
		return nil, errors.New("give one --variant here")
	}
	for _, pair := range e.variants {
		name, _, _ := strings.Cut(pair, "=")
		e.Trials.Only = []string{name}
	}
	return readVariants(e.variants, nil, &e.Trials)
}

func (e *Experiment) use() settings.Use {
	switch {
	case len(e.Trials.Replay) > 0:
		return settings.Stored
	case e.DryRun:
		return settings.Planning
	}
	return settings.Asking
}

func (e *Experiment) resolve(console Console, writer string, all []*suites.Suite) ([]string, error) {
	use := e.use()
	searches, err := settings.ResolveRetrieval(e.Retrievers, e.Models, use, retrieverNames(all, e.Trials.Designs))
	if err != nil {
		return nil, err
	}
	useRetrievers(searches, &e.Trials)
	for _, notice := range searches.Notices {
		console.Say("%s", notice)
	}
	files, err := resolveModels(console, e.Models, use, &e.Trials)
	subject := e.Trials.Models
	if err != nil || writer == "" || len(subject) == 0 || writer == subject[0].Name {
		return files, err
	}
	// Streaming and parameters are part of what is under test, and not meant for the writer.
	flags := settings.Flags{
		Names:    []string{writer},
		BaseURL:  e.Models.BaseURL,
		API:      e.Models.API,
		Config:   e.Models.Config,
		Borrowed: true,
	}
	_, err = resolveModels(console, flags, use, &e.Trials)
	e.Trials.Models = append(subject, e.Trials.Models...)
	return files, err
}

// forecast adds to f what asking each job so many times would use.
func forecast(f *runfile.Forecast, times int, jobs []plan.Job) {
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

func (e *Experiment) print(console Console, result interface{ Write(io.Writer) error }) error {
	if e.Format == "json" {
		return jsonx.Print(console.Out, result)
	}
	return result.Write(console.Out)
}
