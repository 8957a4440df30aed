package harness

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/plan"
	"github.com/tooltrial/tooltrial/internal/recording"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/suites"
)

// openReplay opens the recordings, and takes from them whatever the options leave unsaid.
func (p *Plan) openReplay(settings *plan.Settings) (err error) {
	o := &p.options
	if p.recording, err = recording.Open(o.Replay...); err != nil {
		return err
	}
	setups, err := p.recording.Setups()
	if err != nil {
		return err
	}
	sweep := o.Sweep || len(o.Counts) > 0
	setups = prefer(setups, func(s recording.Setup) bool { return len(s.Counts) > 0 == sweep })
	setups = prefer(setups, func(s recording.Setup) bool {
		return slices.ContainsFunc(o.Models, func(m Model) bool { return m.Name == s.Model.Name })
	})
	// Imported traffic is replayed only where nothing was asked afresh.
	setups = prefer(setups, func(s recording.Setup) bool { return s.Case == "" })
	if len(setups) == 0 && len(o.Models) == 0 {
		return errors.New("the recording holds traffic, not a run of a suite; `tooltrial import` makes a suite and a recording of it")
	}
	if len(setups) > 0 {
		p.takeModels(settings, setups)
		err = p.takeSettings(settings, setups[len(setups)-1], sweep)
	}
	if sweep && len(settings.Counts) == 0 {
		return errors.New("the recording holds no sweep, so give --counts, or replay it with `run`")
	}
	return err
}

// prefer returns the items that qualify or, if none does, all.
func prefer[T any](items []T, qualifies func(T) bool) []T {
	if !slices.ContainsFunc(items, qualifies) {
		return items
	}
	return slices.DeleteFunc(items, func(item T) bool { return !qualifies(item) })
}

func (p *Plan) takeModels(settings *plan.Settings, setups []recording.Setup) {
	given := p.options.Models
	settings.ModelsByCase = map[string][]*runfile.Model{}
	for _, setup := range setups {
		model := &setup.Model
		i := slices.IndexFunc(given, func(m Model) bool { return m.Name == model.Name })
		if i >= 0 {
			overlay(model, given[i], settings.Models[i])
			settings.Models[i] = model
		} else if len(given) > 0 {
			continue
		} else if len(settings.Models) == 0 || setup.Case == "" {
			settings.Models = append(settings.Models, model)
		}
		if setup.Case != "" {
			settings.ModelsByCase[setup.Case] = append(settings.ModelsByCase[setup.Case], model)
		}
	}
}

// overlay puts what the user said about a model over what was recorded.
func overlay(recorded *runfile.Model, given Model, described *runfile.Model) {
	recorded.ID, recorded.API = cmp.Or(given.ID, recorded.ID), cmp.Or(given.API, recorded.API)
	recorded.Stream, recorded.Prices = recorded.Stream || given.Stream, cmp.Or(given.Prices, recorded.Prices)
	if len(given.Params) > 0 {
		params := maps.Clone(described.Params)
		for key, value := range recorded.Params {
			if _, set := given.Params[key]; !set {
				params[key] = value
			}
		}
		recorded.Params = params
	}
}

func (p *Plan) takeSettings(settings *plan.Settings, setup recording.Setup, sweep bool) error {
	o := &p.options
	settings.Seed, settings.Repeat, settings.Scoring = *cmp.Or(o.Seed, &setup.Seed), cmp.Or(o.Repeat, setup.Repeat), cmp.Or(o.Scoring, setup.Scoring)
	if sweep {
		settings.Pick = cmp.Or(o.Pick, setup.Pick)
		if len(o.Counts) == 0 {
			settings.Counts = setup.Counts
		}
	}
	if len(o.Variants) > 0 {
		return nil
	}
	for _, recorded := range setup.Variants {
		variant := plan.Variant{Name: recorded.Name}
		for _, ref := range recorded.Tools {
			tools, err := suites.ToolsFrom(p.recording.Definition(ref))
			if err != nil {
				return errors.New("the recording lacks a definition of the variant " + recorded.Name)
			}
			variant.Tools = append(variant.Tools, tools...)
		}
		settings.Variants = append(settings.Variants, variant)
	}
	return nil
}

// storeSetups notes in the recording how each model is run, so that a replay needs no flags.
func (p *Plan) storeSetups() error {
	t := p.trials
	store := func(model *runfile.Model, caseID string) error {
		setup := recording.Setup{Model: *model, Case: caseID, Seed: t.Seed, Repeat: t.Repeat, Counts: t.Counts, Pick: t.Pick, Scoring: t.Scoring}
		// Recording a few cases must not change how the whole suite is replayed.
		if (len(t.Cases) > 0 || len(t.Tags) > 0) && p.recording.HasSetup(setup) {
			return nil
		}
		var tools [][]byte
		for _, variant := range t.Variants {
			recorded := recording.Variant{Name: variant.Name}
			for _, d := range variant.Tools {
				tools = append(tools, wire.API(model.API).Encode(d))
				recorded.Tools = append(recorded.Tools, recording.Ref(tools[len(tools)-1]))
			}
			setup.Variants = append(setup.Variants, recorded)
		}
		return p.recording.StoreSetup(setup, tools)
	}
	var err error
	for _, c := range t.Selected {
		for _, model := range t.ModelsByCase[c.ID] {
			err = errors.Join(err, store(model, c.ID))
		}
	}
	if len(t.ModelsByCase) > 0 {
		return err
	}
	for _, model := range t.Models {
		err = errors.Join(err, store(model, ""))
	}
	return err
}
