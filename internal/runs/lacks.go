package runs

import (
	"errors"
	"fmt"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// checkAPIs refuses what a model's API cannot do at all, and notes what it can only do without.
func (p *Plan) checkAPIs() error {
	if p.answers != nil || p.trials.App != nil && len(p.trials.Retrievals()) == 0 {
		return nil
	}
	for _, model := range p.trials.Models {
		api := asker.NewRequest(model).API
		if p.workspace.Batched() && !api.Batches {
			return fmt.Errorf("%s: there are no batches on the %s API here; use --record alone", model.Name, api.Name)
		}
		lacks, cases := p.lacksOf(model)
		for _, lack := range lacks {
			text := fmt.Sprintf("%s (%s API): %s (%s: %s)", model.Name, api.Name, lack.Message,
				phrase.Count(len(cases[lack]), "case"), phrase.Some(cases[lack], 3))
			if lack.Fatal {
				return errors.New(text)
			}
			p.warnings = append(p.warnings, text)
		}
	}
	return nil
}

// lacksOf returns each thing that a model's API cannot express, and the ids of the cases that have it.
func (p *Plan) lacksOf(model *runfile.Model) (lacks []wire.Lack, cases map[wire.Lack][]string) {
	cases = map[wire.Lack][]string{}
	for _, c := range p.trials.Selected {
		if p.trials.ModelsByCase[c.ID] != nil {
			continue // an imported case is replayed on the API that it came from
		}
		found := map[wire.Lack]bool{}
		for job := range p.trials.Widest(c, model) {
			for _, lack := range conversation.Lacks(job) {
				if found[lack] {
					continue
				}
				found[lack] = true
				if cases[lack] == nil {
					lacks = append(lacks, lack)
				}
				cases[lack] = append(cases[lack], c.ID)
			}
		}
	}
	return lacks, cases
}
