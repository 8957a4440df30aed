package lab

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/recording"
)

// Recall fills in what the options of a replay leave unsaid, from how a command was recorded.
func Recall(command string, o *harness.Options) error {
	file, err := recording.Open(o.Replay...)
	if err != nil {
		return err
	}
	defer file.Close()
	experiments, err := file.Experiments()
	if err != nil {
		return err
	}
	for _, e := range slices.Backward(experiments) {
		if e.Command == command && (len(o.Models) == 0 || o.Models[0].Name == e.Model.Name) {
			follow(o, e)
			return nil
		}
	}
	// A recording that has no note of the experiment has one of how each model was asked.
	setups, err := file.Setups()
	for m, model := range o.Models {
		own := func(s recording.Setup) bool { return s.Model.Name == model.Name && s.Case == "" }
		given := model.API != "" || model.Stream || len(model.Params) > 0
		if i := slices.IndexFunc(setups, own); i >= 0 && !given {
			overlay(&o.Models[m], setups[i].Model)
		}
	}
	return err
}

func follow(o *harness.Options, e recording.Experiment) {
	o.Seed = cmp.Or(o.Seed, &e.Seed)
	o.Repeat = cmp.Or(o.Repeat, e.Repeat)
	o.Pick = cmp.Or(o.Pick, e.Pick)
	if len(o.Counts) == 0 {
		o.Counts = e.Counts
	}
	if len(o.Models) == 0 {
		o.Models = []harness.Model{{Name: e.Model.Name}}
	}
	overlay(&o.Models[0], e.Model)
	if e.Writer == nil {
		return
	}
	if len(o.Models) == 1 {
		o.Models = append(o.Models, harness.Model{Name: e.Writer.Name})
	}
	if o.Models[1].Name == e.Writer.Name {
		overlay(&o.Models[1], *e.Writer)
	}
}

// overlay puts what was recorded about a model under what the user said.
func overlay(given *harness.Model, recorded runfile.Model) {
	given.ID = cmp.Or(given.ID, recorded.ID)
	given.API = cmp.Or(given.API, recorded.API)
	given.Stream = given.Stream || recorded.Stream
	params := map[string]json.RawMessage{}
	maps.Copy(params, recorded.Params)
	maps.Copy(params, given.Params)
	given.Params = params
}

// OpenFor is [Open] for a command, whose settings it notes in the recording for [Recall].
func OpenFor(ctx context.Context, command string, o *harness.Options) (*Lab, error) {
	l, err := Open(ctx, o)
	if err != nil || o.Record == "" {
		return l, err
	}
	experiment := recording.Experiment{Command: command, Model: *l.Subject,
		Seed: *cmp.Or(o.Seed, new(int64(1))), Repeat: o.Repeat, Counts: o.Counts, Pick: o.Pick}
	if l.Writer != l.Subject {
		experiment.Writer = l.Writer
	}
	if err := l.source.Recording.StoreExperiment(experiment); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}
