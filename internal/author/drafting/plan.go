package drafting

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

const (
	// One case in noCallShare expects no call.
	noCallShare = 8
	// A request asks for at most draftsPerRequest, as a longer reply is more often cut off or repetitive.
	draftsPerRequest = 6
	// A case is asked to close gapsPerCase, as users name few options at once.
	gapsPerCase = 3
	// A tool with gaps goes before the others until it has deepEnough cases, so that one vast enum cannot take all.
	deepEnough = 12
	// A tool that has given nothing for patience rounds leaves its share to the others.
	patience = 2
)

// share is a subject's part of a round.
type share struct {
	*subject
	wishes []wish
	quota  quota
	// open holds the gaps that no wish is to close.
	open []gap
}

// plan returns a round's requests, or none if there is nothing more to ask for.
func (w *work) plan(round int) []*order {
	var shares []*share
	for _, s := range w.subjects {
		if s.fruitless < patience {
			shares = append(shares, &share{subject: s, open: slices.Clone(s.gaps)})
		}
	}
	switch {
	case len(shares) == 0:
	case w.Count > 0:
		w.spread(shares, round)
	case round == 0:
		w.oneOfEachKind(shares)
	}
	var orders []*order
	for _, s := range shares {
		orders = append(orders, w.orders(s, round)...)
	}
	return orders
}

func (w *work) oneOfEachKind(shares []*share) {
	for _, s := range shares {
		// A suite that is added to gets cases only for what it lacks.
		if s.cases > 0 && len(s.gaps) == 0 {
			continue
		}
		for _, k := range []kind{direct, lookAlike, noCall, parallel} {
			if w.allows(k) {
				s.wish(k)
			}
		}
	}
}

// spread hands out the missing cases, one at a time, to the tool that needs one most.
func (w *work) spread(shares []*share, round int) {
	missing := w.Count - len(w.Cases) - w.lost.total()
	noCalls := 0
	// A writer that has given none by now is asked for calls instead.
	if round <= patience && w.allows(noCall) {
		noCalls = min(w.missingNoCalls(), missing)
	}
	for range missing - noCalls {
		s := slices.MinFunc(shares, byNeed)
		s.wish(w.nextKind(s))
	}
	for range noCalls {
		slices.MinFunc(shares, byNeedOfNoCall).wish(noCall)
	}
}

func (w *work) missingNoCalls() int {
	wanted := max((len(w.Old)+w.Count)/noCallShare, 1) - w.oldNoCalls
	wanted = min(wanted, w.Count/4)
	// Where there are just enough cases to give each tool one, that comes first.
	if w.Count >= w.untouched {
		wanted = min(wanted, w.Count-w.untouched)
	}
	wanted -= w.lost.noCalls
	for _, s := range w.subjects {
		wanted -= s.noCalls
	}
	return max(wanted, 0)
}

func (s *share) planned() int { return s.cases + s.unanswered + s.quota.calls }

// urgency is lowest for a tool with no case, and then for one with gaps.
func (s *share) urgency() int {
	switch {
	case s.planned() == 0:
		return 0
	case len(s.open) > 0 && s.planned() < deepEnough && s.unanswered == 0:
		return 1
	}
	return 2
}

func byNeed(a, b *share) int {
	return cmp.Or(a.urgency()-b.urgency(), a.planned()-b.planned(), strings.Compare(a.lot, b.lot))
}

// byNeedOfNoCall prefers, of tools with as many, one that gets a request anyway.
func byNeedOfNoCall(a, b *share) int {
	fewer := a.noCalls + a.quota.noCalls - b.noCalls - b.quota.noCalls
	return cmp.Or(fewer, min(b.quota.calls, 1)-min(a.quota.calls, 1), strings.Compare(a.lot, b.lot))
}

func (w *work) nextKind(s *share) kind {
	turns := []kind{direct, lookAlike, parallel, direct, lookAlike, direct}
	next := turns[s.planned()%len(turns)]
	takesNothing := len(tool.SchemaOf(s.Definition).Node.Names()) == 0
	if !w.allows(next) || next == lookAlike && len(w.catalog.tools) == 1 || next == parallel && takesNothing {
		return direct
	}
	return next
}

// allows reports whether a case of this kind could pass under the suite's own settings.
func (w *work) allows(k kind) bool {
	switch k {
	case noCall:
		return !wire.Forces(w.Shared.Get("tool_choice").Str())
	case parallel:
		return !w.Shared.Get("parallel_tool_calls").False()
	}
	return true
}
