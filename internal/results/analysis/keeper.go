package analysis

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
)

// spot is a trial's place in its arm.
type spot struct {
	c             *runfile.Case
	level, repeat int32
}

func (s spot) compare(other spot) int {
	if s.c != other.c {
		return byPlace(s.c, other.c)
	}
	return cmp.Or(cmp.Compare(s.level, other.level), cmp.Compare(s.repeat, other.repeat))
}

// claim is a trial's claim to be kept. A lower tier wins, and then an earlier spot.
type claim struct {
	tier int32
	spot
}

func (c claim) compare(other claim) int {
	if c.tier != other.tier {
		return cmp.Compare(c.tier, other.tier)
	}
	return c.spot.compare(other.spot)
}

type keptTrial struct {
	claim
	trial *runfile.Trial
}

// keeper holds the trial with the best claim under each key, for the keys with the best claims.
// What it ends with does not depend on the order of the offers.
type keeper[K comparable] struct {
	// limit is the number of trials, and listed that of the offered tools which each still lists.
	limit, listed int
	held          map[K]keptTrial
	// worst is the last claim still wanted, once any has been dropped.
	worst *claim
}

func newKeeper[K comparable](limit, listed int) keeper[K] {
	return keeper[K]{limit: max(limit, 1), listed: listed, held: map[K]keptTrial{}}
}

func (k *keeper[K]) offer(key K, c claim, t *runfile.Trial) {
	if k.worst != nil && c.compare(*k.worst) > 0 {
		return
	}
	if rival, held := k.held[key]; held && rival.compare(c) <= 0 {
		return
	}
	k.held[key] = keptTrial{c, slim(t, k.listed)}
	if len(k.held) > k.limit+k.limit/4 {
		k.trim()
	}
}

func (k *keeper[K]) trim() {
	if len(k.held) <= k.limit {
		return
	}
	ranked := slices.SortedFunc(maps.Values(k.held), func(a, b keptTrial) int { return a.compare(b.claim) })
	worst := ranked[k.limit-1].claim
	maps.DeleteFunc(k.held, func(_ K, kept keptTrial) bool { return kept.compare(worst) > 0 })
	k.worst = &worst
}

// copyTo adds the trials that are kept.
func (k *keeper[K]) copyTo(trials map[spot]*runfile.Trial) {
	k.trim()
	for _, kept := range k.held {
		trials[kept.spot] = kept.trial
	}
}

// slim is clipped, with only the start of the list of tools.
func slim(t *runfile.Trial, listed int) *runfile.Trial {
	c := clipped(t)
	c.Shown = Shown(t)
	c.Tools = slices.Clone(t.Tools[:min(len(t.Tools), listed)])
	return c
}
