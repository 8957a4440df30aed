package retrieval

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// longestText keeps a text, in characters, within the 8,192 tokens that OpenAI's embedders take.
const longestText = 4000

// embeddings ranks every tool by the cosine of its vector with the query's.
type embeddings struct {
	store *vectorStore
	// vectors holds a vector by each *tool.Definition.
	vectors sync.Map
}

// newEmbeddings returns nil where neither the settings nor a replayed recording name an embedder.
func newEmbeddings(config Config) (*embeddings, error) {
	model, err := chooseEmbedder(config)
	if model == nil {
		return nil, err
	}
	store := &vectorStore{model: *model, recording: config.Recording, byText: map[string]*promise{}}
	if !config.Replay {
		store.server, err = newEmbeddingServer(*model, config)
		if err != nil {
			return nil, err
		}
	}
	return &embeddings{store: store}, nil
}

// recorded returns the embedder as a recording knows it. Servers give different vectors under one name.
func (e *Embedder) recorded() recording.Embedder {
	known := recording.Embedder{Name: e.Name, ID: cmp.Or(e.ID, e.Name)}
	if e.BaseURL != "" {
		known.Server = withhold.Digest(strings.TrimSuffix(e.BaseURL, "/"))
	}
	return known
}

func chooseEmbedder(config Config) (*recording.Embedder, error) {
	e := config.Embedder
	switch {
	case e == nil && config.Replay:
		return config.Recording.Embedder("")
	case e == nil:
		return nil, nil
	case e.BaseURL != "" || !config.Replay:
		return new(e.recorded()), nil
	}
	last, err := config.Recording.Embedder(e.Name)
	return cmp.Or(last, new(e.recorded())), err
}

// embeddedText is Text with names taken apart, as an embedder's tokenizer would not do. Recordings depend on it.
func embeddedText(d *tool.Definition) string {
	parts := slices.Concat(words.Split(d.Name), []string{d.Description}, words.Split(parameterNames(d)))
	return cmp.Or(clipped(strings.Join(parts, " ")), d.Name)
}

func clipped(text string) string {
	return phrase.Clip(strings.TrimSpace(strings.ToValidUTF8(text, "\uFFFD")), longestText)
}

func (e *embeddings) prepare(ctx context.Context, queries []string) error {
	var texts []string
	for _, query := range queries {
		if text := clipped(query); text != "" {
			texts = append(texts, text)
		}
	}
	_, err := e.store.vectorsOf(ctx, texts)
	return err
}

func (e *embeddings) Rank(
	ctx context.Context, query string, catalog []*tool.Definition, _ int,
) ([]*tool.Definition, error) {
	query = clipped(query)
	if query == "" || len(catalog) == 0 {
		return nil, nil
	}
	tools, err := e.vectorsOf(ctx, catalog)
	if err != nil {
		return nil, err
	}
	asked, err := e.store.vectorsOf(ctx, []string{query})
	if err != nil {
		return nil, err
	}
	scores := make([]scored, len(catalog))
	for place, v := range tools {
		if len(v) != len(asked[0]) {
			const format = "the embedder %s has given vectors of %d and of %d numbers; if it has changed, record afresh"
			message := fmt.Sprintf(format, e.store.model.Name, len(v), len(asked[0]))
			return nil, &Failure{string(wire.BrokenReply), message}
		}
		scores[place] = scored{place, v.similarity(asked[0])}
	}
	return bestFirst(catalog, scores), nil
}

func (e *embeddings) vectorsOf(ctx context.Context, catalog []*tool.Definition) ([]vector, error) {
	vectors := make([]vector, len(catalog))
	var places []int
	var texts []string
	for place, d := range catalog {
		if known, found := e.vectors.Load(d); found {
			vectors[place] = known.(vector)
			continue
		}
		places = append(places, place)
		texts = append(texts, embeddedText(d))
	}
	fresh, err := e.store.vectorsOf(ctx, texts)
	if err != nil {
		return nil, err
	}
	for i, place := range places {
		vectors[place] = fresh[i]
		e.vectors.Store(catalog[place], fresh[i])
	}
	return vectors, nil
}
