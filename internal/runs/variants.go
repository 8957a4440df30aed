package runs

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
	"github.com/tooltrial/tooltrial/suites/examples"
	"github.com/tooltrial/tooltrial/suites/load"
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

// readVariants returns recorded variants as they are now. Where two have one name, the later stands.
func (p *Plan) readVariants(all []recording.Variant) ([]plan.Variant, error) {
	var variants []plan.Variant
	for _, recorded := range all {
		variant, err := p.variantFrom(recorded)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(variants, func(v plan.Variant) bool { return v.Name == variant.Name }); i >= 0 {
			variants[i] = variant
		} else {
			variants = append(variants, variant)
		}
	}
	return variants, nil
}

// folder is where the paths of variants start. A suite and its designs move together, and a recording may not.
func (p *Plan) folder() string {
	if len(p.workspace.Suites) == 0 {
		return "."
	}
	return filepath.Dir(p.workspace.Suites[0].File)
}

// fileOf returns the path by which a recording knows the file of a variant, or "" if it has none.
func (p *Plan) fileOf(variant plan.Variant) string {
	file := ""
	if variant.Design != nil {
		file = variant.Design.File()
	} else if len(variant.Tools) > 0 {
		file = tool.OriginOf(variant.Tools[0]).File
	}
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	from, _ := filepath.Abs(p.folder())
	to, _ := filepath.Abs(file)
	path, _ := filepath.Rel(from, to) // with no such path, the recorded copy has to do
	return filepath.ToSlash(path)
}

// variantFrom reads a recorded variant from its file as that is now. Only where that is gone does the copy stand in.
func (p *Plan) variantFrom(recorded recording.Variant) (variant plan.Variant, err error) {
	variant.Name = recorded.Name
	path := filepath.Join(p.folder(), filepath.FromSlash(recorded.File))
	if info, missing := os.Stat(path); missing == nil && info.Mode().IsRegular() {
		variant.Tools, variant.Design, err = load.Variant(path)
		return variant, err
	}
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

// copiedVariants warns of the variants that a replay has only from its recording.
func (p *Plan) copiedVariants() []string {
	var names []string
	for _, variant := range p.trials.Variants {
		// One that --retrieve makes is all in its name.
		if p.trials.Runs(variant.Name) && p.fileOf(variant) == "" && !strings.Contains(variant.Name, ":") {
			names = append(names, variant.Name)
		}
	}
	isExample := func(path string) bool { return strings.HasPrefix(path, examples.Prefix) }
	if len(names) == 0 || len(p.request.Variants) > 0 || slices.ContainsFunc(p.workspace.Replay, isExample) {
		return nil
	}
	return []string{"Replayed from the recording's own copy, as no file of it was found: " + phrase.Some(names, 5) +
		". Give --variant NAME=FILE to test one."}
}
