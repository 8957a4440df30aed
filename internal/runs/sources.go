package runs

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// sources says where this run's definitions come from, besides its suites.
func (p *Plan) sources(sweep bool) *recording.Sources {
	servers := map[string]bool{}
	files := map[string]bool{}
	for _, suite := range p.workspace.Suites {
		for _, d := range tool.Served(suite.Tools) {
			servers[tool.OriginOf(d).Server] = true
		}
		if !sweep {
			continue
		}
		for _, d := range suite.Distractors() {
			files[filepath.Base(tool.OriginOf(d).File)] = true
		}
	}
	return &recording.Sources{
		Servers:     slices.Sorted(maps.Keys(servers)),
		Distractors: slices.Sorted(maps.Keys(files)),
	}
}

// compareSources spares the answers of a recorded run whose definitions this one cannot make again.
func (pr *pruner) compareSources(setup recording.Setup) {
	model := setup.Model.Name
	now := pr.sources(len(setup.Counts) > 0)
	then := setup.Sources
	if then == nil {
		pr.unsourced[model] = true
		then = &recording.Sources{Distractors: now.Distractors}
	}
	otherDistractors := !slices.Equal(then.Distractors, now.Distractors)
	// A design changes the number of tools, so the counts do not tell its requests.
	if !slices.Equal(then.Servers, now.Servers) || otherDistractors && len(setup.Variants) > 0 {
		pr.untraced[model] = true
	}
	for _, count := range setup.Counts {
		size := requestSize{model: model, tools: count}
		pr.foreign[size] = pr.foreign[size] || otherDistractors
	}
}
