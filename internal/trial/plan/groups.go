package plan

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/trial/offer"
)

// group is the cases of a repeat that get one list before any variant. It does not hold the list.
type group []member

type member struct {
	*Case
	count int
}

// groups returns the shard's cases by their lists. Lists that begin alike are neighbours, since a server with one
// slot keeps only what a prompt has in common with the one before it.
func (p *Plan) groups(repeat int) []group {
	byKey := map[string]group{}
	systems := map[string]int{}
	var last offer.List
	var key string
	for _, c := range p.Selected {
		if !p.inShard(c) {
			continue
		}
		if _, seen := systems[c.System]; !seen {
			systems[c.System] = len(systems)
		}
		offerAt := p.offers(c, repeat)
		for _, count := range p.countsOf(c) {
			if list := offerAt(count); !slices.Equal(list, last) {
				last = list
				key = p.sortKey(list)
			}
			byKey[key] = append(byKey[key], member{c, count})
		}
	}
	// Most chat templates put the system prompt before the tools.
	bySystem := func(a, b member) int { return cmp.Compare(systems[a.System], systems[b.System]) }
	groups := make([]group, 0, len(byKey))
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		slices.SortStableFunc(byKey[key], bySystem)
		groups = append(groups, byKey[key])
	}
	slices.SortStableFunc(groups, func(a, b group) int { return bySystem(a[0], b[0]) })
	return groups
}

// sortKey spells a list by its tools' numbers, so that keys have the common prefixes that their lists have.
func (p *Plan) sortKey(list offer.List) string {
	key := make([]byte, 0, 4*len(list))
	for _, d := range list {
		key = binary.BigEndian.AppendUint32(key, uint32(p.catalog.byPointer[d]))
	}
	return string(key)
}

// plainJobs finishes each list before the next, so that a stopped run has pairs where cases have their own tools.
// Models take turns: each has its own cache, and one that cannot be reached shows before the others are paid for.
func (p *Plan) plainJobs(yield func(Job) bool) {
	groups := p.groups(0)
	for repeat := range p.Repeat {
		for _, g := range groups {
			for _, a := range p.arms {
				if !p.yieldGroup(g, a, nil, repeat, yield) {
					return
				}
			}
		}
	}
}

// sharedJobs goes model by model, and variant by variant, so that even one slot for all of them is served.
func (p *Plan) sharedJobs(yield func(Job) bool) {
	models := p.modelsInUse()
	for repeat := range p.Repeat {
		groups := p.groups(repeat)
		for _, model := range models {
			for _, a := range p.arms {
				for _, g := range groups {
					if !p.yieldGroup(g, a, &model, repeat, yield) {
						return
					}
				}
			}
		}
	}
}

// yieldGroup yields a group's trials of one variant, and of one model unless that is nil.
func (p *Plan) yieldGroup(g group, a arm, only *runfile.Model, repeat int, yield func(Job) bool) bool {
	base := p.offers(g[0].Case, repeat)(g[0].count)
	for _, m := range g {
		job := a.job(m.Case, base)
		job.Count = m.count
		job.Repeat = repeat
		for _, model := range p.modelsOf(m.Case) {
			if only != nil && model.Name != only.Name {
				continue
			}
			job.Model = model
			if !yield(job) {
				return false
			}
		}
	}
	return true
}

// modelsInUse returns the first model of each name that some case runs on.
func (p *Plan) modelsInUse() []runfile.Model {
	var models []runfile.Model
	for _, c := range p.Selected {
		for _, model := range p.modelsOf(c) {
			if !slices.ContainsFunc(models, func(m runfile.Model) bool { return m.Name == model.Name }) {
				models = append(models, *model)
			}
		}
	}
	return models
}
