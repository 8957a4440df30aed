package retrieval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tooltrial/tooltrial/harness/runfile"
)

var builtIn = []string{BM25, Embeddings, Hybrid}

// Set holds the retrievers of a run. It is safe for concurrent use.
type Set struct {
	words *bm25
	// meanings is nil where there is no embedder.
	meanings *embeddings
	own      map[string]*own
	replay   bool
}

// Open returns the retrievers. It starts and connects nothing.
func Open(config Config) (*Set, error) {
	if config.Replay && config.Recording == nil {
		return nil, errors.New("a replay needs a recording")
	}
	config.Timeout = cmp.Or(config.Timeout, time.Minute)
	meanings, err := newEmbeddings(config)
	if err != nil {
		return nil, err
	}
	s := &Set{words: newBM25(), meanings: meanings, own: map[string]*own{}, replay: config.Replay}
	for _, name := range slices.Sorted(maps.Keys(config.Own)) {
		if err := CheckOwn(name, config.Own[name]); err != nil {
			return nil, err
		}
		s.own[name] = newOwn(name, config)
	}
	if config.Replay {
		for _, name := range config.Recording.Retrievers() {
			s.own[name] = newOwn(name, config)
		}
	}
	return s, nil
}

// UsesEmbedder reports whether a retriever needs one.
func UsesEmbedder(by string) bool { return by == Embeddings || by == Hybrid }

// Named returns a retriever by its name. No name means BM25.
func (s *Set) Named(by string) (Retriever, error) {
	switch {
	case by == "" || by == BM25:
		return s.words, nil
	case UsesEmbedder(by) && s.meanings == nil && s.replay:
		return nil, fmt.Errorf("retrieval by %s needs embeddings, and the recording holds none", by)
	case UsesEmbedder(by) && s.meanings == nil:
		return nil, fmt.Errorf("retrieval by %s needs an embedder: give --embedder, or name one in tooltrial.yaml", by)
	case by == Embeddings:
		return s.meanings, nil
	case by == Hybrid:
		return fusion{s.words, s.meanings}, nil
	case s.own[by] != nil:
		return s.own[by], nil
	}
	names := slices.Concat(builtIn, slices.Sorted(maps.Keys(s.own)))
	return nil, fmt.Errorf("no retriever is named %q: choose among %s, or give --retriever NAME=URL|COMMAND",
		by, strings.Join(names, ", "))
}

// Prepare embeds queries in batches, for a retriever that would else ask for each alone. A Failure is left for the
// search that meets it again.
func (s *Set) Prepare(ctx context.Context, by string, queries []string) error {
	if !UsesEmbedder(by) || s.meanings == nil {
		return nil
	}
	err := s.meanings.prepare(ctx, queries)
	if _, failed := errors.AsType[*Failure](err); failed {
		return nil
	}
	return err
}

// Embedding returns what the embedder has been asked, or nil if nothing.
func (s *Set) Embedding() *runfile.Embedding {
	if s.meanings == nil || s.meanings.store.server == nil || s.meanings.store.server.requests.Load() == 0 {
		return nil
	}
	return s.meanings.store.server.use()
}

// Close ends the commands and connections that the retrievers have opened. It leaves the recording open.
func (s *Set) Close() error {
	if s.meanings != nil && s.meanings.store.server != nil {
		s.meanings.store.server.client.Close()
	}
	for _, retriever := range s.own {
		if retriever.channel != nil {
			retriever.channel.close()
		}
	}
	return nil
}
