package recording

import (
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/internal/text/stable"
)

// Embedder names a model that makes embeddings: as the user does, and as its server does.
type Embedder struct {
	Name string `json:"model"`
	ID   string `json:"id"`
}

// embedderKey is the same for every embedder, so that the last one used stands.
var embedderKey = stable.Hash(embedderLine)

func (e Embedder) keyOf(text string) string { return stable.Hash(embeddingLine, e.Name, e.ID, text) }

type embedding struct {
	Model  string `json:"model"`
	Vector []byte `json:"vector"`
}

// Search is a question to one of the user's retrievers.
type Search struct {
	Retriever, Query string
	Top              int
	Catalog          []string
}

// Key is the same for the same question.
func (s Search) Key() string {
	return stable.Hash(append([]string{searchLine, s.Retriever, s.Query, fmt.Sprint(s.Top)}, s.Catalog...)...)
}

type searchAnswer struct {
	Retriever string   `json:"model"`
	Query     string   `json:"query"`
	Tools     []string `json:"tools"`
}

// lookUp decodes the line with a key. It returns nil if there is none.
func lookUp[T any](f *File, key string) (*T, error) {
	e := f.find(key)
	if e == nil {
		return nil, nil
	}
	line := new(T)
	if err := e.decode(line); err != nil {
		return nil, fmt.Errorf("reading the recording: %w", err)
	}
	return line, nil
}

// Embedder returns the embedder that was last recorded, or nil.
func (f *File) Embedder() (*Embedder, error) { return lookUp[Embedder](f, embedderKey) }

// StoreEmbedder notes the embedder that a replay takes as its default.
func (f *File) StoreEmbedder(e Embedder) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.add(embedderLine, embedderKey, e)
}

// Embedding returns a text's vector as it was stored, or nil.
func (f *File) Embedding(e Embedder, text string) ([]byte, error) {
	line, err := lookUp[embedding](f, e.keyOf(text))
	if line == nil {
		return nil, err
	}
	return line.Vector, nil
}

// StoreEmbedding adds a text's vector. The text itself is not stored.
func (f *File) StoreEmbedding(e Embedder, text string, vector []byte) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.add(embeddingLine, e.keyOf(text), embedding{e.Name, vector})
}

// Found returns the names that a retriever answered with, and whether the recording holds that search.
func (f *File) Found(s Search) (names []string, held bool, err error) {
	line, err := lookUp[searchAnswer](f, s.Key())
	if line == nil {
		return nil, false, err
	}
	return line.Tools, true, nil
}

// StoreFound adds a retriever's answer.
func (f *File) StoreFound(s Search, names []string) error {
	key := s.Key()
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.add(searchLine, key, searchAnswer{s.Retriever, s.Query, names})
}

// Retrievers returns the names of the user's retrievers whose answers the recording holds.
func (f *File) Retrievers() []string {
	f.mutex.RLock()
	defer f.mutex.RUnlock()
	var names []string
	for _, e := range f.entries {
		if e.kind == searchLine && !slices.Contains(names, e.model) {
			names = append(names, e.model)
		}
	}
	return names
}

// keepRetrieval marks every embedding and search as used. They belong to no case, so none can be shown to be stale.
func (f *File) keepRetrieval() {
	for _, e := range f.entries {
		if e.kind == embeddingLine || e.kind == searchLine {
			e.used.Store(true)
		}
	}
}
