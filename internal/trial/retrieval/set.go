package retrieval

import "fmt"

// Set holds the retrievers of a run. It is safe for concurrent use.
type Set struct{ words *bm25 }

// Open returns the retrievers. It starts and connects nothing.
func Open(Config) (*Set, error) { return &Set{words: newBM25()}, nil }

// Named returns a retriever by its name. No name means BM25.
func (s *Set) Named(by string) (Retriever, error) {
	if by == "" || by == BM25 {
		return s.words, nil
	}
	return nil, fmt.Errorf("no retriever is named %q", by)
}

// Close ends what the retrievers have started.
func (s *Set) Close() error { return nil }
