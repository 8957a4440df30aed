package plan

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// pool is what a sweep can add to a suite's cases.
type pool struct {
	distractors []*entry
	names       map[string]bool
	// vectors holds every definition's terms, where the most similar are picked first.
	vectors map[*entry]words.Vector
}

func (p *Plan) prepareSweep() error {
	own := len(p.Selected[0].Tools)
	if p.Counts[0] == All && own > 0 && !slices.ContainsFunc(p.Selected, func(c *Case) bool { return len(c.Tools) != own }) {
		p.Counts[0], p.all = own, own
		p.Counts = slices.Compact(slices.Sorted(slices.Values(p.Counts)))
	}
	if err := p.fitCases(); err != nil {
		return err
	}
	pools := map[*suites.Suite]*pool{}
	for _, c := range p.Selected {
		if pools[c.Suite] == nil {
			pools[c.Suite] = p.newPool(c.Suite)
		}
		c.pool = pools[c.Suite]
		if size, largest := c.poolSize(), p.Counts[len(p.Counts)-1]; largest > size {
			return fmt.Errorf("cannot offer %d tools: the pool of %s/%s holds %d; lower the count or add distractors", largest, c.Suite.Name, c.ID, size)
		}
	}
	return nil
}

func (p *Plan) gated() bool {
	return p.Gated || slices.ContainsFunc(p.suites, func(s *suites.Suite) bool { return len(s.Require) > 0 })
}

// fitCases takes off the curve the cases that need more tools than the smallest count. A gate must still
// see them, so under one they run where they fit; else they are not paid for.
func (p *Plan) fitCases() error {
	smallest := math.MaxInt
	if i := slices.IndexFunc(p.Counts, func(count int) bool { return count != All }); i >= 0 {
		smallest = p.Counts[i]
	}
	for _, c := range p.Selected {
		c.offCurve = len(c.Needs) > smallest
		if !c.offCurve {
			continue
		}
		name := c.Suite.Name + "/" + c.ID
		p.leftOut = append(p.leftOut, name)
		if p.gated() && len(p.countsOf(c)) == 0 {
			return fmt.Errorf("%s needs %d tools, so at these counts the gate could not judge it; add a larger count",
				name, len(c.Needs))
		}
	}
	if len(p.leftOut) == len(p.Selected) {
		return fmt.Errorf("every case needs more tools than the smallest count, %d", smallest)
	}
	if !p.gated() {
		p.Selected = slices.DeleteFunc(p.Selected, func(c *Case) bool { return c.offCurve })
	}
	return nil
}

func (p *Plan) newPool(suite *suites.Suite) *pool {
	result := &pool{names: map[string]bool{}}
	var own []*entry
	seen := map[*entry]bool{}
	for _, c := range suite.Cases {
		for _, e := range p.catalog.include(c.Tools) {
			if !seen[e] {
				seen[e], own = true, append(own, e)
			}
		}
	}
	result.distractors = p.catalog.include(suite.Distractors())
	for _, e := range result.distractors {
		result.names[e.Name] = true
	}
	if p.Pick == Similar {
		all := slices.Concat(own, result.distractors)
		texts := make([]string, len(all))
		for i, e := range all {
			texts[i] = tool.Summary(e.Definition)
		}
		result.vectors = make(map[*entry]words.Vector, len(all))
		for i, vector := range words.Vectors(texts) {
			result.vectors[all[i]] = vector
		}
	}
	return result
}

func (c *Case) excludes(name string) bool {
	return slices.Contains(c.Exclude, name) && tool.Find(c.Needs, name) == nil
}

func (c *Case) poolSize() int {
	size := len(c.pool.distractors)
	for _, d := range c.Tools {
		if !c.pool.names[d.Name] {
			size++
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(c.Exclude))) {
		if c.excludes(name) && (c.pool.names[name] || tool.Find(c.Tools, name) != nil) {
			size--
		}
	}
	return size
}

// ranked is a tool with its draw: first for the choice, and once it is chosen for the order. rank is its place in the order of choice.
type ranked struct {
	*entry
	likeness float64
	hash     uint64
	rank     int
}

// picker reuses its buffers from case to case.
type picker struct {
	chosen, candidates, spare []ranked
	buckets, low              []int32
	taken                     map[uint64]bool
}

// mix is the finalizer of SplitMix64. Recordings depend on it, and on how rank seeds it.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// rank returns the tools of a case's largest set in the order offered. Every smaller set is a part of it.
func (k *picker) rank(p *Plan, c *Case, repeat int) []ranked {
	draw := strconv.FormatInt(p.Seed, 10) + "\x00" + c.ID + "\x00" + strconv.Itoa(repeat)
	choiceSeed, orderSeed := xxhash.Sum64String("choice\x00"+draw), xxhash.Sum64String("order\x00"+draw)
	size := p.Counts[len(p.Counts)-1]
	if p.Counts[0] == All {
		size = max(size, len(c.Tools))
	}
	if k.taken == nil {
		k.taken = map[uint64]bool{}
	}
	clear(k.taken)
	k.chosen = k.chosen[:0]
	for _, d := range c.Needs {
		e := p.catalog.byPointer[d]
		k.chosen, k.taken[e.nameHash] = append(k.chosen, ranked{entry: e}), true
	}
	for _, name := range c.Exclude {
		k.taken[xxhash.Sum64String(name)] = true
	}
	likeness := c.likeness(k.chosen)
	own := p.catalog.include(c.Tools)
	k.choose(own, size, choiceSeed, likeness)
	for _, e := range own {
		k.taken[e.nameHash] = true
	}
	k.choose(c.pool.distractors, size, choiceSeed, likeness)
	for i := range k.chosen {
		k.chosen[i].rank, k.chosen[i].hash = i, mix(orderSeed^k.chosen[i].nameHash)
	}
	k.sortByHash(k.chosen, math.MaxUint64)
	return k.chosen
}

// likeness returns how easily a tool is confused with the needed ones or, if there are none, fits the prompt.
func (c *Case) likeness(needed []ranked) func(*entry) float64 {
	if c.pool.vectors == nil {
		return nil
	}
	var targets []words.Vector
	for _, r := range needed {
		targets = append(targets, c.pool.vectors[r.entry])
	}
	if len(targets) == 0 {
		targets = words.Vectors([]string{c.Prompt()})
	}
	return func(e *entry) (most float64) {
		for _, target := range targets {
			most = max(most, target.Similarity(c.pool.vectors[e]))
		}
		// Rounded, so that processors which fuse multiplications pick the same tools.
		return math.Round(most * 1e9)
	}
}

func byChoice(a, b ranked) int {
	if a.likeness != b.likeness {
		return cmp.Compare(b.likeness, a.likeness)
	}
	return cmp.Compare(a.hash, b.hash)
}

// choose fills the set up to size from these tools, in time linear in their number.
func (k *picker) choose(from []*entry, size int, seed uint64, likeness func(*entry) float64) {
	room := size - len(k.chosen)
	if room <= 0 {
		return
	}
	if likeness == nil {
		k.chooseLowest(from, room, seed)
		return
	}
	best, bar := k.candidates[:0], (*ranked)(nil)
	for _, e := range from {
		r := ranked{entry: e, hash: mix(seed ^ e.nameHash), likeness: likeness(e)}
		if bar != nil && byChoice(r, *bar) > 0 || k.taken[e.nameHash] {
			continue
		}
		if best = append(best, r); len(best) == 2*room {
			slices.SortFunc(best, byChoice)
			best, bar = best[:room], &best[room-1]
		}
	}
	slices.SortFunc(best, byChoice)
	k.chosen, k.candidates = append(k.chosen, best[:min(room, len(best))]...), best
}

// chooseLowest adds the tools with the lowest draws. Draws are uniform, so it need look only below a bound, which it seldom has to raise.
func (k *picker) chooseLowest(from []*entry, room int, seed uint64) {
	for expected := room + room/4 + 8; ; expected *= 2 {
		bound := uint64(math.MaxUint64)
		if expected < len(from) {
			bound = bound / uint64(len(from)) * uint64(expected)
		}
		// Which draws are low cannot be predicted, so this pass has no branch on it.
		k.low = slices.Grow(k.low[:0], len(from))[:len(from)]
		low, found := k.low, uint64(0)
		for i, e := range from {
			_, above := bits.Sub64(bound, mix(seed^e.nameHash), 0)
			low[found], found = int32(i), found+1-above
		}
		k.candidates = k.candidates[:0]
		for _, i := range low[:found] {
			if e := from[i]; !k.taken[e.nameHash] {
				k.candidates = append(k.candidates, ranked{entry: e, hash: mix(seed ^ e.nameHash)})
			}
		}
		if len(k.candidates) >= room || expected >= len(from) {
			k.sortByHash(k.candidates, bound)
			k.chosen = append(k.chosen, k.candidates[:min(room, len(k.candidates))]...)
			return
		}
	}
}

// sortByHash is a bucket sort of draws up to a bound. A general sort took a tenth of a trial's time.
func (k *picker) sortByHash(items []ranked, bound uint64) {
	shift := max(bits.Len64(bound)-bits.Len(uint(len(items))), 0)
	k.buckets = append(k.buckets[:0], make([]int32, bound>>shift+2)...)
	for _, r := range items {
		k.buckets[r.hash>>shift+1]++
	}
	for i := 1; i < len(k.buckets); i++ {
		k.buckets[i] += k.buckets[i-1]
	}
	k.spare = append(k.spare[:0], items...)
	for _, r := range k.spare {
		items[k.buckets[r.hash>>shift]] = r
		k.buckets[r.hash>>shift]++
	}
	for i := range items {
		for ; i > 0 && items[i].hash < items[i-1].hash; i-- {
			items[i], items[i-1] = items[i-1], items[i]
		}
	}
}

func take(all []ranked, count int) []*entry {
	entries := make([]*entry, 0, count)
	for _, r := range all {
		if r.rank < count {
			entries = append(entries, r.entry)
		}
	}
	return entries
}
