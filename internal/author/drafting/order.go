package drafting

import (
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/tool"
)

type kind string

const (
	direct    kind = "direct"
	lookAlike kind = "look-alike"
	noCall    kind = "no-call"
	parallel  kind = "parallel"
)

// wish is one case to be written.
type wish struct {
	kind kind
	gaps []gap
	// number counts the subject's wishes, and varies their wording.
	number int
}

// quota counts cases that expect calls, and cases that expect none.
type quota struct{ calls, noCalls int }

func (q *quota) total() int { return q.calls + q.noCalls }

func (q *quota) of(k kind) *int {
	if k == noCall {
		return &q.noCalls
	}
	return &q.calls
}

// order is one request for drafts.
type order struct {
	*subject
	rival  *tool.Definition
	round  int
	number int
	wishes []wish
	// quota is how many of its drafts are still needed.
	quota  quota
	byMock bool
}

// wish asks for one more case, which is to close some of the open gaps.
func (s *share) wish(k kind) {
	next := wish{kind: k}
	*s.quota.of(k)++
	if k != noCall {
		next.gaps = s.takeGaps()
	}
	s.wishes = append(s.wishes, next)
}

func (s *share) takeGaps() []gap {
	var taken, left []gap
	for _, g := range s.open {
		sameParameter := func(other gap) bool { return other.parameter == g.parameter }
		switch {
		case g.required: // every call closes it
		case len(taken) < gapsPerCase && !slices.ContainsFunc(taken, sameParameter):
			taken = append(taken, g)
		default:
			left = append(left, g)
		}
	}
	s.open = left
	return taken
}

// orders divides a share into requests. A top-up asks for each case twice, so that few need another.
func (w *work) orders(s *share, round int) []*order {
	copies := min(round+1, 2)
	var orders []*order
	for wishes := range slices.Chunk(s.wishes, draftsPerRequest/copies) {
		s.orders++
		o := &order{subject: s.subject, rival: w.catalog.rival(s.Definition), round: round, number: s.orders}
		for _, next := range wishes {
			*o.quota.of(next.kind)++
		}
		for _, next := range slices.Repeat(wishes, copies) {
			s.wished++
			next.number = s.wished
			o.wishes = append(o.wishes, next)
		}
		orders = append(orders, o)
	}
	return orders
}
