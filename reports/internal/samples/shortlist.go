package samples

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// square is a case in a cell.
type square struct {
	c    *runfile.Case
	cell *tally.Cell
}

func (s square) compare(other square) int {
	if s.c != other.c {
		return tally.CompareCases(s.c, other.c)
	}
	return cmp.Or(
		cmp.Compare(s.cell.Series.Model, other.cell.Series.Model),
		cmp.Compare(s.cell.Series.Variant, other.cell.Series.Variant),
		s.cell.Level-other.cell.Level,
	)
}

// place is one repeat in a square.
type place struct {
	square
	repeat int32
}

// priority is a trial's claim to be kept. A lower tier wins, then an earlier square, and then a lower rank.
type priority struct {
	square
	tier, rank int32
}

func (p priority) compare(other priority) int {
	return cmp.Or(cmp.Compare(p.tier, other.tier), p.square.compare(other.square), cmp.Compare(p.rank, other.rank))
}

type keptTrial struct {
	priority
	trial *runfile.Trial
}

// shortlist holds the trial with the best priority under each key, for the keys with the best priorities.
// What it ends with does not depend on the order of the offers.
type shortlist[K comparable] struct {
	// limit is the number of trials, and listed that of the offered tools which each still lists.
	limit, listed int
	held          map[K]keptTrial
	// worst is the last priority still wanted, once any has been dropped.
	worst *priority
}

func newShortlist[K comparable](limit, listed int) shortlist[K] {
	return shortlist[K]{limit: max(limit, 1), listed: listed, held: map[K]keptTrial{}}
}

func (l *shortlist[K]) offer(key K, p priority, t *runfile.Trial) {
	if l.worst != nil && p.compare(*l.worst) > 0 {
		return
	}
	if rival, held := l.held[key]; held && rival.compare(p) <= 0 {
		return
	}
	l.held[key] = keptTrial{p, clipped(t, l.listed)}
	if len(l.held) > l.limit+l.limit/4 {
		l.trim()
	}
}

func (l *shortlist[K]) trim() {
	if len(l.held) <= l.limit {
		return
	}
	ranked := slices.SortedFunc(maps.Values(l.held), func(a, b keptTrial) int { return a.compare(b.priority) })
	worst := ranked[l.limit-1].priority
	maps.DeleteFunc(l.held, func(_ K, kept keptTrial) bool { return kept.compare(worst) > 0 })
	l.worst = &worst
}

func (l *shortlist[K]) copyTo(trials map[place]*runfile.Trial) {
	l.trim()
	for _, kept := range l.held {
		trials[place{kept.square, int32(kept.trial.Repeat)}] = kept.trial
	}
}

// clipped returns a copy of a trial that is small whatever the model wrote, and lists only so many of its tools.
func clipped(t *runfile.Trial, listed int) *runfile.Trial {
	const longest, most = 2000, 40
	c := *t
	if len(t.Tools) > listed {
		c.Shown = tally.Shown(t)
		c.Tools = slices.Clone(t.Tools[:listed])
	}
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
