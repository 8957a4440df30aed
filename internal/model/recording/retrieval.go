package recording

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/internal/text/stable"
)

// Embedder names a model that makes embeddings: as the user does, and as its server does.
type Embedder struct {
	Name string `json:"model"`
	ID   string `json:"id"`
	// Server stands for its address. Older recordings lack it.
	Server string `json:"server,omitempty"`
}

// embedderKey is that of the last embedder of a name or, for none, of any name.
func embedderKey(name string) string { return hashOf(embedderLine, name) }

func (e Embedder) keyOf(text string) string {
	return hashOf(embeddingLine, e.Name, e.ID, text, e.Server)
}

// hashOf leaves out a last part that is empty, so that lines from before that part was added keep their keys.
func hashOf(parts ...string) string {
	if last := len(parts) - 1; parts[last] == "" {
		parts = parts[:last]
	}
	return stable.Hash(parts...)
}

type embedding struct {
	Model  string `json:"model"`
	Vector []byte `json:"vector"`
}

// Search is a question to one of the user's retrievers.
type Search struct {
	Retriever, Query string
	Top              int
	Catalog          []string
	// Definitions stands for those of the catalog. Older recordings lack it.
	Definitions string
}

// Key is the same for the same question.
func (s Search) Key() string {
	question := []string{searchLine, s.Retriever, s.Query, fmt.Sprint(s.Top)}
	return hashOf(slices.Concat(question, s.Catalog, []string{s.Definitions})...)
}

// Found is a retriever's answer.
type Found struct {
	Retriever string   `json:"model"`
	Query     string   `json:"query"`
	Tools     []string `json:"tools"`
	// By stands for the retriever's address or command. Older recordings lack it.
	By string `json:"by,omitempty"`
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

// Embedder returns the embedder that was last recorded under a name or, for none, at all. It may be nil.
func (f *File) Embedder(name string) (*Embedder, error) {
	return lookUp[Embedder](f, embedderKey(name))
}

// StoreEmbedder notes the embedder that a replay takes as its default.
func (f *File) StoreEmbedder(e Embedder) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return errors.Join(f.add(embedderLine, embedderKey(""), e), f.add(embedderLine, embedderKey(e.Name), e))
}

// HasEmbedding reports whether a text's vector is stored.
func (f *File) HasEmbedding(e Embedder, text string) bool { return f.Has(e.keyOf(text)) }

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

// Found returns a retriever's last answer to a search, or nil.
func (f *File) Found(s Search) (*Found, error) { return lookUp[Found](f, s.Key()) }

// StoreFound adds a retriever's answer, in the place of any earlier one.
func (f *File) StoreFound(s Search, found Found) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	older := s
	older.Definitions = ""
	if f.byKey[older.Key()] != nil {
		// A replay falls back on that line, which must not outlive this answer.
		if err := f.add(searchLine, older.Key(), found); err != nil {
			return err
		}
	}
	return f.add(searchLine, s.Key(), found)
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
