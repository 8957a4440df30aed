package offer

import (
	"cmp"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// entry is a tool with the hash of its name, which every draw needs.
type entry struct {
	definition *tool.Definition
	hash       uint64
}

func entriesOf(tools []*tool.Definition) []entry {
	entries := make([]entry, len(tools))
	for i, d := range tools {
		entries[i] = entry{d, xxhash.Sum64String(d.Name)}
	}
	return entries
}

// lot is a tool's number in a draw: the finalizer of SplitMix64 over the seed and its name. Recordings depend on it.
func (e entry) lot(seed uint64) uint64 {
	x := seed ^ e.hash
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// choice prefers the tools that are most alike, and among equals those with the lowest lots.
type choice struct {
	seed uint64
	// likeness is nil where the lots alone decide.
	likeness func(*tool.Definition) float64
	barred   map[string]bool
}

type candidate struct {
	entry
	likeness float64
	drawn    uint64
}

func byPreference(a, b candidate) int {
	if a.likeness != b.likeness {
		return cmp.Compare(b.likeness, a.likeness)
	}
	return cmp.Compare(a.drawn, b.drawn)
}

func (c choice) bar(tools []*tool.Definition) {
	for _, d := range tools {
		c.barred[d.Name] = true
	}
}

// best returns up to count of the tools, best first. It sorts only a shortlist, so its time is linear in the pool.
func (c choice) best(from []entry, count int) []entry {
	if count <= 0 {
		return nil
	}
	if c.likeness == nil {
		return c.luckiest(from, count)
	}
	shortlist := make([]candidate, 0, min(2*count, len(from)))
	trimmed := false
	for _, e := range from {
		next := candidate{entry: e, likeness: c.likeness(e.definition), drawn: e.lot(c.seed)}
		beaten := trimmed && byPreference(next, shortlist[count-1]) > 0
		if beaten || c.barred[e.definition.Name] {
			continue
		}
		shortlist = append(shortlist, next)
		if len(shortlist) == 2*count {
			slices.SortFunc(shortlist, byPreference)
			shortlist = shortlist[:count]
			trimmed = true
		}
	}
	slices.SortFunc(shortlist, byPreference)
	tools := make([]entry, min(count, len(shortlist)))
	for i := range tools {
		tools[i] = shortlist[i].entry
	}
	return tools
}

// luckiest returns up to count of the tools with the lowest lots, lowest first. Lots are uniform, so it sorts only
// those under a bound that a few more than count should meet, and raises the bound if too few do.
func (c choice) luckiest(from []entry, count int) []entry {
	type ticket struct {
		lot   uint64
		place int
	}
	room := count + count/4 + 8
	tickets := make([]ticket, 0, min(2*room, len(from)))
	for {
		bound := uint64(math.MaxUint64)
		if room < len(from) {
			bound = math.MaxUint64 / uint64(len(from)) * uint64(room)
		}
		for i, e := range from {
			if lot := e.lot(c.seed); lot <= bound && !c.barred[e.definition.Name] {
				tickets = append(tickets, ticket{lot, i})
			}
		}
		if len(tickets) >= count || room >= len(from) {
			break
		}
		tickets = tickets[:0]
		room *= 2
	}
	slices.SortFunc(tickets, func(a, b ticket) int { return cmp.Compare(a.lot, b.lot) })
	tools := make([]entry, min(count, len(tickets)))
	for i := range tools {
		tools[i] = from[tickets[i].place]
	}
	return tools
}
