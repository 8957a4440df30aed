package runs

import (
	"errors"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// storeSetups notes in the recording how each model is run, so that a replay needs no flags.
func (p *Plan) storeSetups() error {
	t := p.trials
	var err error
	for _, suite := range p.workspace.Suites {
		err = errors.Join(err, p.recording.StoreSuite(p.noteOf(suite)))
	}
	// A replay changes no setup, unless it drops all but its own trials and has every one of them.
	if p.workspace.Record == "" && (!p.request.PruneAll || p.unrecorded > 0) {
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
	setup := recording.Setup{Model: *model, Case: caseID, Spec: t.Spec}
	setup.Sources = p.sources(t.Sweep)
	setup.AgainstBaseline = p.request.Baseline != nil || p.request.Against != nil
	if !t.Runs(runfile.BaseVariant) {
		setup.PassedOver = []string{runfile.BaseVariant}
	}
	var tools [][]byte
	for _, variant := range t.Variants {
		if !t.Runs(variant.Name) {
			setup.PassedOver = append(setup.PassedOver, variant.Name)
			continue
		}
		recorded := recording.Variant{Name: variant.Name, File: p.fileOf(variant)}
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
