package runs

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
	"github.com/tooltrial/tooltrial/internal/workspace"
)

// A replay owes each model's last run, and a gap among its trials is an error.

// followRecording takes from the last runs in the recording whatever the settings leave unsaid.
func (p *Plan) followRecording(settings *plan.Settings) (err error) {
	p.recording, err = p.workspace.Recording()
	if err != nil {
		return err
	}
	setups, err := p.lastSetups()
	switch {
	case err != nil:
		return err
	case len(setups) == 0 && len(settings.Models) == 0:
		return errors.New("the recording holds no run of a suite; " +
			"if it holds traffic, `tooltrial import` makes a suite and a recording of it")
	case len(setups) > 0:
		p.takeModels(settings, setups)
		err = p.takeSpec(settings, setups)
	}
	if settings.Sweep && len(settings.Counts) == 0 {
		return errors.New("the recording holds no sweep, so give --counts, or replay it with `run`")
	}
	return err
}

// lastSetups returns the last runs that are most like the one that is asked for.
func (p *Plan) lastSetups() ([]recording.Setup, error) {
	setups, err := p.recording.Setups()
	setups = prefer(setups, func(s recording.Setup) bool { return s.Sweep == p.request.Sweep })
	setups = prefer(setups, func(s recording.Setup) bool { return p.givenModel(s.Model.Name) >= 0 })
	// Imported traffic is replayed only where nothing was asked afresh.
	return prefer(setups, func(s recording.Setup) bool { return s.Case == "" }), err
}

// prefer returns the items that qualify or, if none does, all.
func prefer[T any](items []T, qualifies func(T) bool) []T {
	if !slices.ContainsFunc(items, qualifies) {
		return items
	}
	return slices.DeleteFunc(items, func(item T) bool { return !qualifies(item) })
}

// givenModel returns the place of the workspace's model of this name, or -1.
func (p *Plan) givenModel(name string) int {
	return slices.IndexFunc(p.workspace.Models, func(m workspace.Model) bool { return m.Name == name })
}

func (p *Plan) takeModels(settings *plan.Settings, setups []recording.Setup) {
	given := p.workspace.Models
	settings.ModelsByCase = map[string][]*runfile.Model{}
	for _, setup := range setups {
		model := &setup.Model
		if i := p.givenModel(model.Name); i >= 0 {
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
func overlay(recorded *runfile.Model, given workspace.Model, described *runfile.Model) {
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

func (p *Plan) takeSpec(settings *plan.Settings, last []recording.Setup) error {
	others, err := p.recording.OtherSetups()
	if err != nil {
		return err
	}
	others = slices.DeleteFunc(others, func(other recording.Setup) bool {
		isSameKind := func(s recording.Setup) bool { return s.Model.Name == other.Model.Name && s.Sweep == other.Sweep }
		return other.Case != "" || !slices.ContainsFunc(last, isSameKind)
	})
	spec := p.recordedSpec(last)
	spec.Cases, spec.Tags = p.recordedSelection(slices.Concat(others, last))
	settings.Spec = settings.Inherit(spec)
	return cmp.Or(p.checkServers(last[len(last)-1]), p.takeRuns(settings, last, others))
}

// recordedSpec returns one spec that is wide enough for each of the runs.
func (p *Plan) recordedSpec(setups []recording.Setup) runfile.Spec {
	last := setups[len(setups)-1]
	spec := last.Spec
	for _, setup := range setups {
		spec.Repeat = max(spec.Repeat, setup.Repeat)
		spec.Counts = slices.Concat(spec.Counts, setup.Counts)
	}
	r := &p.request
	if r.Auto != nil && last.Auto == nil {
		spec.Margin = 0 // it decided nothing then, and must not loosen a gate now
	}
	compares := len(r.Only) != 1 && len(last.Variants) > 0 || len(r.Counts) != 1 && len(last.Counts) > 1 ||
		len(p.workspace.Models) != 1 && len(setups) > 1
	whole := r.Shard.Of <= 1 && !r.Selects()
	// Rounds need as much to compare as they had. Against a baseline, the first alone would be a far weaker gate.
	if r.Baseline == nil && (!whole || !compares || last.AgainstBaseline) {
		spec.Auto = nil
	}
	return spec
}

// recordedSelection returns the cases of all the runs together. It selects nothing, and so every case, where that
// cannot be said by one selection, or where it would narrow a gate that the runs did not have.
func (p *Plan) recordedSelection(runs []recording.Setup) (cases, tags []string) {
	r := &p.request
	last := runs[len(runs)-1]
	hasBaseSide := r.Against != nil || r.Baseline != nil
	if r.Prunes() || hasBaseSide && !last.AgainstBaseline && !sameSelection(r.baselineSpec, last.Spec) {
		return nil, nil
	}
	for _, run := range runs {
		// A case must match both lists, so only one of them can grow.
		mixed := len(run.Cases)+len(last.Cases) > 0 && len(run.Tags)+len(last.Tags) > 0
		if !run.Selects() || mixed && !sameSelection(run.Spec, last.Spec) {
			return nil, nil
		}
		cases = appendNew(cases, run.Cases)
		tags = appendNew(tags, run.Tags)
	}
	return cases, tags
}

func sameSelection(a, b runfile.Spec) bool {
	return slices.Equal(a.Cases, b.Cases) && slices.Equal(a.Tags, b.Tags)
}

func appendNew(list, further []string) []string {
	for _, item := range further {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func (p *Plan) checkServers(last recording.Setup) error {
	if last.Sources == nil || len(last.Sources.Servers) == 0 || len(p.sources(false).Servers) > 0 {
		return nil
	}
	return fmt.Errorf("the recorded run took its tools from MCP servers (%s), and the suite has only copies; "+
		"give its --mcp or --mcp-config again, so that the replay notices an edit",
		phrase.Some(last.Sources.Servers, 5))
}

// unselected warns of the cases that a replay leaves out only because the recorded run did.
func (p *Plan) unselected() []string {
	left := -len(p.trials.Selected) - len(p.Header.LeftOut)
	for _, suite := range p.workspace.Suites {
		left += len(suite.Cases)
	}
	if p.request.Selects() || !p.trials.Selects() || left <= 0 {
		return nil
	}
	const format = "The recorded run selected only %s, so this replay leaves out %s."
	selection := phrase.Some(slices.Concat(p.trials.Cases, p.trials.Tags), 5)
	return []string{fmt.Sprintf(format, selection, phrase.Count(left, "case"))}
}
