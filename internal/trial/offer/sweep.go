package offer

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// Pool is what a sweep can add to the cases of a suite.
type Pool struct {
	distractors []entry
	names       map[string]bool
	// vectors holds every definition's terms, where the most similar are picked first.
	vectors map[*tool.Definition]words.Vector
	// shared is set where a draw does not depend on the case's id or prompt.
	shared bool
	// lastLikeness saves a shared draw from weighing the pool again for each case.
	lastLikeness atomic.Pointer[listLikeness]
}

// NewPool returns a pool that picks at random.
func NewPool(distractors []*tool.Definition) *Pool {
	p := &Pool{distractors: entriesOf(distractors), names: map[string]bool{}}
	for _, d := range distractors {
		p.names[d.Name] = true
	}
	return p
}

// PreferSimilar has the pool pick the most confusable tools first. own holds the tools of all the suite's cases.
func (p *Pool) PreferSimilar(own []*tool.Definition) {
	all := slices.Clone(own)
	for _, e := range p.distractors {
		all = append(all, e.definition)
	}
	texts := make([]string, len(all))
	for i, d := range all {
		texts[i] = tool.Summary(d)
	}
	p.vectors = make(map[*tool.Definition]words.Vector, len(all))
	for i, vector := range words.Vectors(texts) {
		p.vectors[all[i]] = vector
	}
}

// Names returns the distractors' names, sorted.
func (p *Pool) Names() []string { return slices.Sorted(maps.Keys(p.names)) }

// Size returns the most tools that a case can be offered.
func (p *Pool) Size(c *suites.Case) int {
	size := len(p.distractors)
	for _, d := range c.Tools {
		if !p.names[d.Name] {
			size++
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(c.Exclude))) {
		available := p.names[name] || tool.Find(c.Tools, name) != nil
		if available && tool.Find(c.Needs, name) == nil {
			size--
		}
	}
	return size
}

// Draw is the tools of a case's largest set, in the order offered. Every smaller set is a part of it.
type Draw []drawn

type drawn struct {
	definition *tool.Definition
	// rank is the tool's place in the order of choice, and lot decides its place in the request.
	rank int
	lot  uint64
}

// Draw chooses up to size tools: those that the case needs, then its others, then the distractors.
// Choice and order come from independent hashes, so the place of a needed tool is uniform.
func (p *Pool) Draw(c *suites.Case, seed int64, repeat, size int) Draw {
	id := c.ID
	if p.shared {
		id = ""
	}
	name := strconv.FormatInt(seed, 10) + "\x00" + id + "\x00" + strconv.Itoa(repeat)
	choice := choice{seed: xxhash.Sum64String("choice\x00" + name), likeness: p.likeness(c), barred: map[string]bool{}}
	choice.bar(c.Needs)
	for _, excluded := range c.Exclude {
		choice.barred[excluded] = true
	}
	chosen := slices.Concat(entriesOf(c.Needs), choice.best(entriesOf(c.Tools), size-len(c.Needs)))
	choice.bar(c.Tools)
	chosen = append(chosen, choice.best(p.distractors, size-len(chosen))...)

	orderSeed := xxhash.Sum64String("order\x00" + name)
	draw := make(Draw, len(chosen))
	for rank, e := range chosen {
		draw[rank] = drawn{definition: e.definition, rank: rank, lot: e.lot(orderSeed)}
	}
	slices.SortFunc(draw, func(a, b drawn) int { return cmp.Compare(a.lot, b.lot) })
	return draw
}

// Count returns the offer of the first count tools that were chosen.
func (d Draw) Count(count int) List {
	list := make(List, 0, count)
	for _, each := range d {
		if each.rank < count {
			list = append(list, each.definition)
		}
	}
	return list
}

// likeness returns how easily a tool is confused with the needed ones or, if there are none, fits the prompt.
func (p *Pool) likeness(c *suites.Case) func(*tool.Definition) float64 {
	if p.vectors == nil {
		return nil
	}
	if p.shared {
		return p.likenessToList(c.Tools)
	}
	var targets []words.Vector
	for _, d := range c.Needs {
		targets = append(targets, p.vectors[d])
	}
	if len(targets) == 0 {
		targets = words.Vectors([]string{c.Prompt()})
	}
	return func(d *tool.Definition) float64 {
		most := 0.0
		for _, target := range targets {
			most = max(most, target.Similarity(p.vectors[d]))
		}
		return rounded(most)
	}
}

// rounded makes processors that fuse multiplications pick the same tools.
func rounded(similarity float64) float64 { return math.Round(similarity * 1e9) }
