package tally

import (
	"cmp"
	"iter"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
)

// repeat is one trial with a verdict. first and all stand for its replies, and are 0 where those have no ids.
type repeat struct {
	first, all uint64
	// list stands for the definitions that were offered, in their order.
	list    uint64
	index   int32
	replies uint16
	// applies and earned have a bit for each of ScoreNames.
	applies, earned uint8
}

func repeatOf(t *runfile.Trial, list uint64) repeat {
	r := repeat{list: list, index: int32(t.Repeat), replies: uint16(len(t.Replies))}
	for _, reply := range t.Replies {
		if reply.ID != "" {
			r.all = r.all*31 + xxhash.Sum64String(reply.ID)
			r.first = cmp.Or(r.first, r.all)
		}
	}
	passed := t.Status == runfile.Pass
	for score, earned := range [...]*bool{&passed, t.Selection, t.Valid, t.Arguments, t.Parallel, t.Retrieved} {
		if earned != nil {
			r.applies |= 1 << score
		}
		if earned != nil && *earned {
			r.earned |= 1 << score
		}
	}
	return r
}

func (r repeat) passed() bool { return r.earned>>Pass&1 == 1 }

// sameReplies reports whether two repeats were judged on the same replies.
// One may hold fewer, since a trial ends at the step that fails.
func (r repeat) sameReplies(other repeat) bool {
	if r.first == 0 || r.first != other.first {
		return false
	}
	return r.replies != other.replies || r.all == other.all
}

// ByRepeat yields each repeat to which a score applies, with 1 where it was earned and else 0.
func (s *Stratum) ByRepeat(score int) iter.Seq2[int32, float64] {
	return func(yield func(int32, float64) bool) {
		for _, r := range s.repeats {
			if r.applies>>score&1 == 1 && !yield(r.index, float64(r.earned>>score&1)) {
				return
			}
		}
	}
}

// FirstRepeats returns the verdicts of so many repeats, from the first on, or all where those have none.
func (s *Stratum) FirstRepeats(repeats int) stats.Tally {
	var first stats.Tally
	for _, r := range s.repeats {
		if int(r.index) < repeats {
			first.Add(r.passed())
		}
	}
	return cmp.Or(first, s.Verdicts())
}

// SameLists reports whether each repeat that both have was offered the same definitions, in the same order.
func (s *Stratum) SameLists(base *Stratum) bool {
	lists := map[int32]uint64{}
	for _, r := range base.repeats {
		lists[r.index] = r.list
	}
	return !slices.ContainsFunc(s.repeats, func(r repeat) bool {
		list, asked := lists[r.index]
		return asked && list != r.list
	})
}

// Evidence is the repeats of two strata, parted by whether chance can explain a difference in them.
type Evidence struct {
	// Fresh holds the repeats for which the model was asked anew, and Same those with the very same replies.
	Fresh, Same stats.Pair
	// Lost counts the latter that went from pass to fail, which is never chance.
	Lost int
}

// Against keeps replayed replies out of the test, which assumes that the two sides are independent.
func (s *Stratum) Against(base *Stratum) Evidence {
	unmatched := make(map[uint64]repeat, len(base.repeats))
	for _, r := range base.repeats {
		unmatched[r.first] = r
	}
	var e Evidence
	for _, now := range s.repeats {
		earlier, found := unmatched[now.first]
		if !found || !now.sameReplies(earlier) {
			e.Fresh.New.Add(now.passed())
			continue
		}
		delete(unmatched, now.first)
		e.Same.Base.Add(earlier.passed())
		e.Same.New.Add(now.passed())
		if earlier.passed() && !now.passed() {
			e.Lost++
		}
	}
	all := base.Verdicts()
	e.Fresh.Base = stats.Tally{Passes: all.Passes - e.Same.Base.Passes, Repeats: all.Repeats - e.Same.Base.Repeats}
	return e
}
