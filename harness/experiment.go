package harness

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/trial/rounds"
	"github.com/tooltrial/tooltrial/suites"
)

// NewExperiment prepares the rounds of the commands explain, tune and init, and asks nothing yet. What it returns is
// internal, and may change in any release.
//
// The first model is the subject, and the last the writer. A recording notes the settings under the command's name,
// so that a replay needs no flags. Words after the name stand for flags that decide what is asked.
func NewExperiment(command string, options *Options, all ...*suites.Suite) (*rounds.Experiment, error) {
	e := &experiment{Options: *options, command: command}
	if err := e.recall(); err != nil {
		return nil, err
	}
	e.Repeat = cmp.Or(e.Repeat, 1)
	if len(e.Models) == 0 {
		return nil, errors.New("give --model, to say whose recorded answers to use")
	}
	if err := e.Check(); err != nil {
		return nil, err
	}
	settings, err := e.settings()
	if err != nil {
		return nil, err
	}
	for i, recorded := range e.recorded {
		overlay(recorded, e.Models[i], settings.Models[i])
		recorded.Prices = e.Models[i].Prices
		settings.Models[i] = recorded
	}
	e.described = settings.Models
	prepared := &rounds.Experiment{
		Subject: e.described[0],
		Writer:  e.described[len(e.described)-1],
		Seed:    settings.Seed,
		Connect: e.connect,
		Method:  e.method,
	}
	if len(all) == 0 {
		return prepared, nil
	}
	settings.Models = e.described[:1]
	settings.Only = e.Only
	if err := e.plan(prepared, all, settings); err != nil {
		return nil, err
	}
	return prepared, nil
}

// plan gives an experiment its jobs, once they have passed the checks of a run.
func (e *experiment) plan(prepared *rounds.Experiment, all []*suites.Suite, settings plan.Settings) error {
	trials, err := plan.New(all, settings)
	if err != nil {
		return err
	}
	run := &Plan{options: e.Options, trials: trials}
	if err := run.checkAPIs(); err != nil {
		return err
	}
	prepared.Warnings = slices.Concat(trials.Warnings, run.warnings)
	prepared.Jobs = slices.Collect(trials.JobsByCase)
	prepared.Under = func(variant plan.Variant) ([]plan.Job, []string, error) {
		varied := settings
		varied.Variants = []plan.Variant{variant}
		varied.Only = []string{variant.Name}
		trials, err := plan.New(all, varied)
		if err != nil {
			return nil, nil, err
		}
		return slices.Collect(trials.JobsByCase), trials.Warnings, nil
	}
	return nil
}

type experiment struct {
	Options
	command string
	// method holds the words after the command's name in the note that a replay follows.
	method    []string
	described []*runfile.Model
	// recorded holds how the models of a replay were asked, by their places in Models.
	recorded map[int]*runfile.Model
}

// recall fills in what the options of a replay leave unsaid, from how the command was recorded.
func (e *experiment) recall() error {
	if len(e.Replay) == 0 {
		return nil
	}
	file, err := recording.Open(e.Replay...)
	if err != nil {
		return err
	}
	defer file.Close()
	notes, err := file.Experiments()
	if err != nil {
		return err
	}
	e.recorded = map[int]*runfile.Model{}
	if note, found := e.noteAmong(notes); found {
		e.method = strings.Fields(note.Command)[1:]
		e.follow(note)
		return nil
	}
	// A recording that has no note of the experiment has one of how each model was asked.
	setups, err := file.Setups()
	for m, model := range e.Models {
		own := func(s recording.Setup) bool { return s.Model.Name == model.Name && s.Case == "" }
		given := model.API != "" || model.Stream || len(model.Params) > 0
		if i := slices.IndexFunc(setups, own); i >= 0 && !given {
			e.recorded[m] = &setups[i].Model
		}
	}
	return err
}

// noteAmong returns the last note of this command and model.
func (e *experiment) noteAmong(notes []recording.Experiment) (recording.Experiment, bool) {
	name, _, _ := strings.Cut(e.command, " ")
	for _, note := range slices.Backward(notes) {
		recorded, _, _ := strings.Cut(note.Command, " ")
		if recorded == name && (len(e.Models) == 0 || e.Models[0].Name == note.Model.Name) {
			return note, true
		}
	}
	return recording.Experiment{}, false
}

func (e *experiment) follow(note recording.Experiment) {
	e.Seed = cmp.Or(e.Seed, &note.Seed)
	e.Repeat = cmp.Or(e.Repeat, note.Repeat)
	e.Pick = cmp.Or(e.Pick, note.Pick)
	e.Draw = cmp.Or(e.Draw, note.Draw)
	if len(e.Counts) == 0 {
		e.Counts = note.Counts
	}
	for i, recorded := range []*runfile.Model{&note.Model, note.Writer} {
		if recorded == nil {
			continue
		}
		if len(e.Models) == i {
			e.Models = append(slices.Clip(e.Models), Model{Name: recorded.Name})
		}
		if e.Models[i].Name == recorded.Name {
			e.recorded[i] = recorded
		}
	}
}

func (e *experiment) connect() (rounds.Config, error) {
	var file *recording.File
	var err error
	if e.Record != "" {
		file, err = e.extend()
	} else if len(e.Replay) > 0 {
		file, err = recording.Open(e.Replay...)
	}
	if err != nil {
		return rounds.Config{}, err
	}
	config, err := e.running(file)
	if err != nil && file != nil {
		err = errors.Join(err, file.Close())
	}
	return config, err
}

// extend opens the recording to add to it, and notes the settings there for recall.
func (e *experiment) extend() (*recording.File, error) {
	file, err := recording.Extend(e.Record)
	if err != nil {
		return nil, err
	}
	note := recording.Experiment{
		Command: e.command,
		Model:   *e.described[0],
		Seed:    e.seed(),
		Repeat:  e.Repeat,
		Counts:  e.Counts,
		Pick:    e.Pick,
		Draw:    e.Draw,
	}
	if last := len(e.described) - 1; last > 0 {
		note.Writer = e.described[last]
	}
	if err := file.StoreExperiment(note); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
