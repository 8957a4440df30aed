package retrieval

import (
	"context"

	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// fusionConstant is the one that reciprocal rank fusion was published with.
const fusionConstant = 60

// fusion joins rankings by their ranks alone, as their scores share no scale.
type fusion []Retriever

func (f fusion) Rank(
	ctx context.Context, query string, catalog []*tool.Definition, top int,
) ([]*tool.Definition, error) {
	sums := make(map[*tool.Definition]float64, len(catalog))
	for _, retriever := range f {
		ranked, err := retriever.Rank(ctx, query, catalog, top)
		if err != nil {
			return nil, err
		}
		for i, d := range ranked {
			sums[d] += 1 / float64(fusionConstant+i+1)
		}
	}
	scores := make([]float64, len(catalog))
	for place, d := range catalog {
		scores[place] = sums[d]
	}
	return bestFirst(catalog, positive(scores)), nil
}
