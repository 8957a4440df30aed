package analysis

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// How many whole trials are kept to be shown: one for each case and cell, in the order of the cases.
const (
	MaxFailingSamples = 2000
	MaxPassingSamples = 1000
)

// position is a case in a cell.
type position struct {
	c     *runfile.Case
	arm   Arm
	level int
}

func (p position) compare(other position) int {
	if p.c != other.c {
		return byPlace(p.c, other.c)
	}
	return cmp.Or(
		cmp.Compare(p.arm.Model, other.arm.Model),
		cmp.Compare(p.arm.Variant, other.arm.Variant),
		p.level-other.level,
	)
}

// sample keeps a trial for each of the first positions that have one.
type sample struct {
	limit  int
	trials map[position]*runfile.Trial
	// last is the furthest position still wanted, once any has been dropped.
	last *position
}

func (s *sample) offer(p position, t *runfile.Trial) {
	if s.last != nil && p.compare(*s.last) > 0 {
		return
	}
	if s.trials == nil {
		s.trials = map[position]*runfile.Trial{}
	}
	if held := s.trials[p]; held == nil || rankOf(t) < rankOf(held) {
		s.trials[p] = clipped(t)
	}
	if len(s.trials) >= 2*s.limit {
		s.trim()
	}
}

func (s *sample) trim() {
	if len(s.trials) <= s.limit {
		return
	}
	positions := slices.SortedFunc(maps.Keys(s.trials), position.compare)
	for _, p := range positions[s.limit:] {
		delete(s.trials, p)
	}
	s.last = &positions[s.limit-1]
}

// clipped returns a copy of a trial that is small whatever the model wrote.
func clipped(t *runfile.Trial) *runfile.Trial {
	const longest, most = 2000, 40
	c := *t
	c.Calls = slices.Clone(t.Calls[:min(len(t.Calls), most)])
	c.Replies = slices.Clone(t.Replies)
	c.Faults = slices.Clone(t.Faults[:min(len(t.Faults), most)])
	for i := range c.Calls {
		call := &c.Calls[i]
		call.Name = phrase.Clip(call.Name, longest)
		call.Arguments = phrase.Clip(call.Arguments, longest)
		if call.Result != nil {
			call.Result = new(phrase.Clip(*call.Result, longest))
		}
	}
	c.Searches = slices.Clone(t.Searches[:min(len(t.Searches), most)])
	for i := range c.Searches {
		search := &c.Searches[i]
		search.Query = phrase.Clip(search.Query, longest)
	}
	for i := range c.Replies {
		c.Replies[i].Text = phrase.Clip(c.Replies[i].Text, longest)
	}
	return &c
}
