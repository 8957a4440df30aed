package retrieval

import (
	"cmp"
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// scored is the score of the tool at a place in a catalog.
type scored struct {
	place int
	score float64
}

// bestFirst orders tools by their scores. Ties keep the catalog's order.
func bestFirst(catalog []*tool.Definition, scores []scored) []*tool.Definition {
	slices.SortFunc(scores, func(a, b scored) int {
		if a.score == b.score {
			return a.place - b.place
		}
		return cmp.Compare(b.score, a.score)
	})
	ranked := make([]*tool.Definition, len(scores))
	for i, s := range scores {
		ranked[i] = catalog[s.place]
	}
	return ranked
}

// positive returns the scores above zero, given one for each place.
func positive(scores []float64) []scored {
	count := 0
	for _, score := range scores {
		if score > 0 {
			count++
		}
	}
	kept := make([]scored, 0, count)
	for place, score := range scores {
		if score > 0 {
			kept = append(kept, scored{place, score})
		}
	}
	return kept
}
