package offer

import (
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Share has the pool draw alike for all cases. Those with the same tools and exclusions then get the same list at
// their own count and above. Below it, their lists differ only by the tools that each needs.
func (p *Pool) Share() { p.shared = true }

// Shared reports whether the pool draws alike for all cases.
func (p *Pool) Shared() bool { return p.shared }

// listLikeness holds how like a list of tools each of them is, and each distractor.
type listLikeness struct {
	list   []*tool.Definition
	byTool map[*tool.Definition]float64
}

// likenessToList returns how easily a tool is confused with any other tool of a list.
func (p *Pool) likenessToList(list []*tool.Definition) func(*tool.Definition) float64 {
	known := p.lastLikeness.Load()
	if known == nil || !slices.Equal(known.list, list) {
		known = &listLikeness{list: list, byTool: map[*tool.Definition]float64{}}
		for _, d := range list {
			known.byTool[d] = p.nearest(d, list)
		}
		for _, e := range p.distractors {
			known.byTool[e.definition] = p.nearest(e.definition, list)
		}
		p.lastLikeness.Store(known)
	}
	return func(d *tool.Definition) float64 { return known.byTool[d] }
}

func (p *Pool) nearest(d *tool.Definition, list []*tool.Definition) float64 {
	vector := p.vectors[d]
	most := 0.0
	for _, other := range list {
		if other != d {
			most = max(most, p.vectors[other].Similarity(vector))
		}
	}
	return rounded(most)
}
