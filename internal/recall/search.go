package recall

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/trial/retrieval"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// never is the rank of a tool that a retriever did not return at all.
const never = math.MaxInt

type searcher struct {
	by        string
	retriever retrieval.Retriever
	top       int
	analyzer  *words.Analyzer
}

// outcome is how one retriever did on one case.
type outcome struct {
	// depth is the smallest top at which the case has all that it needs.
	depth   int
	missed  []Miss
	failure *Error
}

// search is a query and what it found.
type search struct {
	query  string
	ranked []*tool.Definition
}

// find is the best rank that a tool has had, and the search that gave it.
type find struct {
	name string
	rank int
	search
}

func (s *searcher) try(ctx context.Context, c *subject) (outcome, error) {
	if ctx.Err() != nil {
		return outcome{}, context.Cause(ctx)
	}
	var searches []search
	for _, query := range c.queries {
		ranked, err := s.retriever.Rank(ctx, query, c.catalog.searched, s.top)
		if failure, ok := errors.AsType[*retrieval.Failure](err); ok {
			return outcome{failure: &Error{c.name, s.by, failure.Kind, failure.Message}}, nil
		}
		if err != nil {
			return outcome{}, err
		}
		searches = append(searches, search{query, ranked})
	}
	var o outcome
	for _, t := range c.turns {
		for _, f := range nearestChoice(t.choices, searches[:t.queries]) {
			o.depth = max(o.depth, f.rank)
			listed := slices.ContainsFunc(o.missed, func(m Miss) bool { return m.Tool == f.name })
			if (f.rank > s.top || f.rank == never) && !listed {
				o.missed = append(o.missed, s.miss(c, f))
			}
		}
	}
	return o, nil
}

// nearestChoice returns the finds of the set of tools that the smallest top would give whole.
func nearestChoice(choices [][]string, searches []search) []find {
	var nearest []find
	nearestDepth := never
	for _, names := range choices {
		var finds []find
		depth := 0
		for _, name := range names {
			f := bestFind(name, searches)
			finds = append(finds, f)
			depth = max(depth, f.rank)
		}
		if nearest == nil || depth < nearestDepth {
			nearest = finds
			nearestDepth = depth
		}
	}
	return nearest
}

// bestFind puts a tool that no search returned down to the last one.
func bestFind(name string, searches []search) find {
	best := find{name, never, searches[len(searches)-1]}
	for _, s := range searches {
		rank := 1 + slices.IndexFunc(s.ranked, func(d *tool.Definition) bool { return d.Name == name })
		if rank > 0 && rank < best.rank {
			best = find{name, rank, s}
		}
	}
	return best
}
