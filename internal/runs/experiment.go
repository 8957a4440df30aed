package runs

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/trial/engine"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/workspace"
)

// Experiment is a planned experiment, which has asked nothing yet.
type Experiment struct {
	*engine.Experiment
	// Warnings says what the model's API lacks, and what a design leaves as it is.
	Warnings []string

	workspace *workspace.Workspace
	command   string
}

// NewExperiment plans the jobs of explain, tune or init on the workspace's first model. A replay takes what the
// settings leave unsaid from how the command was recorded.
func NewExperiment(
	ctx context.Context, w *workspace.Workspace, command string, settings plan.Settings,
) (*Experiment, error) {
	if len(w.Models) > 1 {
		return nil, errors.New("give one --model here")
	}
	if err := w.Check(); err != nil {
		return nil, err
	}
	note, err := recordedExperiment(w, command)
	if err != nil {
		return nil, err
	}
	if note.Command != "" {
		settings.Sweep = true // any experiment may have counts
		settings.Spec = settings.Inherit(note.Spec)
	}
	if len(w.Suites) > 0 {
		if err := capture(ctx, w, &settings); err != nil {
			return nil, err
		}
	}
	if settings.Judge, err = w.JudgeModel(); err != nil {
		return nil, err
	}
	x := &Experiment{Experiment: &engine.Experiment{Spec: settings.Spec}, workspace: w, command: command}
	if err := x.takeModels(note); err != nil {
		return nil, err
	}
	if len(w.Suites) == 0 {
		return x, nil
	}
	settings.Models = []*runfile.Model{x.Model}
	if err := x.plan(settings); err != nil {
		return nil, err
	}
	return x, nil
}

// recordedExperiment returns how a replayed command was last run on the workspace's model. Where the recording has no
// note of that, it returns only how a run asked that model, if one did.
func recordedExperiment(w *workspace.Workspace, command string) (recording.Setup, error) {
	runs, notes, err := w.Replayed()
	for _, note := range slices.Backward(slices.Concat(runs, notes)) {
		isModels := len(w.Models) > 0 && w.Models[0].Name == note.Model.Name
		if note.Command == command && (isModels || len(w.Models) == 0) || note.Command+note.Case == "" && isModels {
			return note, nil
		}
	}
	return recording.Setup{}, err
}

func (x *Experiment) takeModels(note recording.Setup) (err error) {
	w := x.workspace
	var given *workspace.Model
	if len(w.Models) > 0 {
		given = &w.Models[0]
	} else if note.Command == "" {
		return errors.New("give --model, to say whose recorded answers to use")
	}
	x.Model, err = modelOf(given, &note.Model)
	if err != nil {
		return err
	}
	if described, _ := w.Describe(); len(described) > 0 && described[0].Client != "" {
		x.Model = described[0]
	} else if len(described) > 0 && described[0].Own {
		x.Model.Own = true
	}
	x.Writer, err = modelOf(w.Writer, note.Writer)
	x.Writer = cmp.Or(x.Writer, x.Model)
	return err
}

// modelOf returns a model as it is given, over how it was recorded. Either may be nil.
func modelOf(given *workspace.Model, recorded *runfile.Model) (*runfile.Model, error) {
	if given == nil {
		return recorded, nil
	}
	described, err := given.Describe()
	if err != nil || recorded == nil || recorded.Name != given.Name {
		return described, err
	}
	overlay(recorded, *given, described)
	return recorded, nil
}

// plan gives the experiment its jobs, once they have passed the checks of a run.
func (x *Experiment) plan(settings plan.Settings) error {
	suites := x.workspace.Suites
	trials, err := plan.New(suites, settings)
	if err != nil {
		return err
	}
	run := &Plan{workspace: x.workspace, trials: trials}
	if err := cmp.Or(run.checkAPIs(), workspace.CheckJudged(trials)); err != nil {
		return err
	}
	x.Spec = trials.Spec
	x.Warnings = slices.Concat(trials.Warnings, run.warnings, x.workspace.AppWarnings())
	x.Jobs = slices.Collect(trials.JobsByCase)
	x.Under = func(variant plan.Variant) ([]plan.Job, []string, error) {
		varied := settings
		varied.Variants = []plan.Variant{variant}
		varied.Only = []string{variant.Name}
		trials, err := plan.New(suites, varied)
		if err != nil {
			return nil, nil, err
		}
		return slices.Collect(trials.JobsByCase), trials.Warnings, nil
	}
	return nil
}

// Run notes the experiment in the recording, and runs a policy that asks through it.
func (x *Experiment) Run(ctx context.Context, policy func()) error {
	w := x.workspace
	if err := x.note(); err != nil {
		return err
	}
	err := w.Run(ctx, workspace.Asking{}, func(e *engine.Engine) error {
		x.Engine = e
		policy()
		return nil
	})
	if err != nil {
		return err
	}
	_, err = w.Finish(false)
	return err
}

func (x *Experiment) note() error {
	if x.workspace.Record == "" {
		return nil
	}
	file, err := x.workspace.Extend(x.workspace.Record)
	if err != nil {
		return err
	}
	setup := recording.Setup{Command: x.command, Model: *x.Model, Spec: x.Spec}
	if x.Writer != x.Model {
		setup.Writer = x.Writer
	}
	return file.StoreSetup(setup, nil)
}
