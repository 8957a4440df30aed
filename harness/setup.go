package harness

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// openReplay opens the recordings, and takes from them whatever the options leave unsaid.
func (p *Plan) openReplay(settings *plan.Settings) (err error) {
	o := &p.options
	p.recording, err = recording.Open(o.Replay...)
	if err != nil {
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
		return errors.New("the recording holds no run of a suite; " +
			"if it holds traffic, `tooltrial import` makes a suite and a recording of it")
	}
	if len(setups) > 0 {
		p.takeModels(settings, setups)
		if err := p.takeSettings(settings, setups, sweep); err != nil {
			return err
		}
	}
	if sweep && len(settings.Counts) == 0 {
		return errors.New("the recording holds no sweep, so give --counts, or replay it with `run`")
	}
	if len(p.lastRuns) == 0 {
		return nil
	}
	return p.widen(settings)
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
	recorded.ID = cmp.Or(given.ID, recorded.ID)
	recorded.API = cmp.Or(given.API, recorded.API)
	recorded.Stream = recorded.Stream || given.Stream
	recorded.Prices = cmp.Or(given.Prices, recorded.Prices)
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

// takeSettings makes the settings wide enough for the last run of each model.
func (p *Plan) takeSettings(settings *plan.Settings, setups []recording.Setup, sweep bool) (err error) {
	o := &p.options
	last := setups[len(setups)-1]
	settings.Seed = *cmp.Or(o.Seed, &last.Seed)
	settings.Scoring = cmp.Or(o.Scoring, last.Scoring)
	if sweep {
		settings.Pick = cmp.Or(o.Pick, last.Pick)
		settings.Draw = cmp.Or(o.Draw, last.Draw)
	}
	if then := last.Sources; then != nil && len(then.Servers) > 0 && len(p.sources(false).Servers) == 0 {
		return fmt.Errorf("the recorded run took its tools from MCP servers (%s), and the suite has only copies; "+
			"give its --mcp or --mcp-config again, so that the replay notices an edit", phrase.Some(then.Servers, 5))
	}
	p.followRounds(last)
	p.lastRuns = map[string]recording.Setup{}
	for _, setup := range setups {
		if setup.Case == "" {
			p.lastRuns[setup.Model.Name] = setup
		}
		if o.takesRecordedRepeats() {
			settings.Repeat = max(settings.Repeat, setup.Repeat)
		}
		if sweep && len(o.Counts) == 0 {
			settings.Counts = slices.Concat(settings.Counts, setup.Counts)
		}
	}
	if !o.varied() {
		settings.Variants, err = p.recordedVariants(setups)
	}
	return err
}

// storeSetups notes in the recording how each model is run, so that a replay needs no flags.
func (p *Plan) storeSetups() error {
	t := p.trials
	var err error
	for _, suite := range p.suites {
		err = errors.Join(err, p.recording.StoreSuite(p.noteOf(suite)))
	}
	// A replay changes no setup, unless it drops all but its own trials and has every one of them.
	if p.options.Record == "" && (!p.options.PruneAll || p.unrecorded > 0) {
		return err
	}
	for _, c := range t.Selected {
		for _, model := range t.ModelsByCase[c.ID] {
			err = errors.Join(err, p.storeSetup(model, c.ID))
		}
	}
	if len(t.ModelsByCase) > 0 {
		return err
	}
	for _, model := range t.Models {
		err = errors.Join(err, p.storeSetup(model, ""))
	}
	return err
}

func (p *Plan) storeSetup(model *runfile.Model, caseID string) error {
	t := p.trials
	setup := recording.Setup{Model: *model, Case: caseID, Seed: t.Seed, Repeat: t.Repeat,
		Counts: t.Counts, Pick: t.Pick, Draw: t.Draw, Scoring: t.Scoring}
	setup.Auto = p.Header.Auto
	setup.Sources = p.sources(len(t.Counts) > 0)
	setup.AgainstBaseline = p.earlier != nil || p.revision != nil
	setup.Partial = (len(t.Cases) > 0 || len(t.Tags) > 0) && p.recording.HasSetup(setup)
	if !t.Runs(runfile.BaseVariant) {
		setup.PassedOver = []string{runfile.BaseVariant}
	}
	var tools [][]byte
	for _, variant := range t.Variants {
		if !t.Runs(variant.Name) {
			setup.PassedOver = append(setup.PassedOver, variant.Name)
			continue
		}
		recorded := recording.Variant{Name: variant.Name, AsWritten: true, File: p.fileOf(variant)}
		if variant.Design != nil {
			recorded.Design = variant.Design.JSON()
		}
		write := tool.Instructing(tool.Bare)
		for _, d := range variant.Tools {
			text := write(d)
			tools = append(tools, text)
			recorded.Tools = append(recorded.Tools, recording.Ref(text))
		}
		setup.Variants = append(setup.Variants, recorded)
	}
	return p.recording.StoreSetup(setup, tools)
}
