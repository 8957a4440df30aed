package harness

import (
	"bytes"
	"errors"
	"slices"

	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/suites"
)

// withVariants adds to a list the further variants whose names it lacks.
func withVariants(list, further []plan.Variant) []plan.Variant {
	list = slices.Clone(list)
	for _, variant := range further {
		if !slices.ContainsFunc(list, func(v plan.Variant) bool { return v.Name == variant.Name }) {
			list = append(list, variant)
		}
	}
	return list
}

// allSetups returns every setup in the recording, with each model's last runs at the end.
func (p *Plan) allSetups() ([]recording.Setup, error) {
	others, err := p.recording.OtherSetups()
	if err != nil {
		return nil, err
	}
	last, err := p.recording.Setups()
	return append(others, last...), err
}

// recordedVariants returns the variants of some setups. Where two have one name, the later stands.
func (p *Plan) recordedVariants(setups []recording.Setup) ([]plan.Variant, error) {
	var variants []plan.Variant
	for _, setup := range setups {
		for _, recorded := range setup.Variants {
			variant, err := p.variantFrom(recorded)
			if err != nil {
				return nil, err
			}
			i := slices.IndexFunc(variants, func(v plan.Variant) bool { return v.Name == variant.Name })
			if i < 0 {
				variants = append(variants, variant)
				continue
			}
			if !recorded.AsWritten {
				reconcile(variant.Tools, variants[i].Tools, asker.NewRequest(&setup.Model).API)
			}
			variants[i] = variant
		}
	}
	return variants, nil
}

func (p *Plan) variantFrom(recorded recording.Variant) (variant plan.Variant, err error) {
	variant.Name = recorded.Name
	if recorded.Design != nil {
		variant.Design, err = suites.ParseDesign(plan.RecordedDesign+recorded.Name+".json", recorded.Design)
		return variant, err
	}
	for _, ref := range recorded.Tools {
		tools, err := suites.ToolsFrom(p.recording.Definition(ref))
		if err != nil {
			return variant, errors.New("the recording lacks a definition of the variant " + recorded.Name)
		}
		variant.Tools = append(variant.Tools, tools...)
	}
	return variant, nil
}

// reconcile makes tools that were stored in one API's shape right for the other's too, where others holds that.
// Only the flat shape keeps members such as defer_loading, and only the nested shows that a tool has no parameters.
func reconcile(tools, others []*suites.Tool, api *wire.API) {
	for i := range min(len(tools), len(others)) {
		nested, flat := others[i], tools[i]
		if api.NestsTools {
			nested = tools[i]
			flat = others[i]
		}
		both, err := suites.ToolsFrom(tool.Flat.Of(flat))
		if err != nil || len(both) != 1 {
			continue
		}
		if nested.Parameters == nil {
			both[0].Parameters = nil
		}
		if bytes.Equal(tool.Nested.Of(both[0]), tool.Nested.Of(nested)) && tool.Same(both[0], flat) {
			tools[i] = both[0]
		}
	}
}
