package retrieval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// batchSize is the most that common local servers take in a request. A batch that is refused is halved.
const batchSize = 32

// vectorStore gets each text's vector once: from memory, the recording or the server, in that order.
type vectorStore struct {
	model recording.Embedder
	// recording may be nil, and server is nil in a replay.
	recording *recording.File
	server    *embeddingServer
	noted     sync.Once

	mutex  sync.Mutex
	byText map[string]*promise
}

// promise is a vector that one search is getting, and that others may wait for.
type promise struct {
	text string
	// start is sent in the place of a text that is too long for the embedder.
	start  string
	done   chan struct{}
	vector vector
	err    error
}

func (s *vectorStore) vectorsOf(ctx context.Context, texts []string) ([]vector, error) {
	all, claimed := s.claim(texts)
	s.settle(claimed, s.obtain(ctx, claimed))
	vectors := make([]vector, len(all))
	for i, p := range all {
		select {
		case <-p.done:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
		if p.err != nil {
			return nil, p.err
		}
		vectors[i] = p.vector
	}
	return vectors, nil
}

// claim returns a promise for each text, and those among them that the caller is to keep.
func (s *vectorStore) claim(texts []string) (all, claimed []*promise) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, text := range texts {
		if s.byText[text] == nil {
			s.byText[text] = &promise{text: text, done: make(chan struct{})}
			claimed = append(claimed, s.byText[text])
		}
		all = append(all, s.byText[text])
	}
	return all, claimed
}

// settle ends the wait for promises. One that err has left unkept is forgotten, so that a later search tries again.
func (s *vectorStore) settle(claimed []*promise, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, p := range claimed {
		if p.vector == nil && p.err == nil {
			p.err = err
			delete(s.byText, p.text)
		}
		close(p.done)
	}
}

func (s *vectorStore) obtain(ctx context.Context, claimed []*promise) error {
	lacking, err := s.readRecorded(claimed)
	if err != nil {
		return err
	}
	if s.server == nil {
		for _, p := range lacking {
			const format = "the recording holds no embedding by %s of %q; record again"
			p.err = &Failure{notRecorded, fmt.Sprintf(format, s.model.Name, phrase.Clip(p.text, 60))}
		}
		return nil
	}
	for batch := range slices.Chunk(lacking, batchSize) {
		if err := s.ask(ctx, batch); err != nil {
			return err
		}
	}
	if s.recording != nil && len(claimed) > 0 {
		s.noted.Do(func() { err = s.recording.StoreEmbedder(s.model) })
	}
	return err
}

func (s *vectorStore) readRecorded(claimed []*promise) (lacking []*promise, err error) {
	if s.recording == nil {
		return claimed, nil
	}
	for _, p := range claimed {
		stored, err := s.recording.Embedding(s.model, p.text)
		if err != nil {
			return nil, err
		}
		if len(stored) == 0 {
			lacking = append(lacking, p)
		} else {
			p.vector = decodeVector(stored)
		}
	}
	return lacking, nil
}

func (s *vectorStore) ask(ctx context.Context, batch []*promise) error {
	texts := make([]string, len(batch))
	for i, p := range batch {
		texts[i] = cmp.Or(p.start, p.text)
	}
	vectors, err := s.server.embed(ctx, texts)
	if failure, ok := errors.AsType[*Failure](err); ok && wire.Class(failure.Kind).RefusesRequest() {
		return s.askInHalves(ctx, batch, failure)
	}
	if err != nil {
		return err
	}
	for i, p := range batch {
		if s.recording != nil {
			if err := s.recording.StoreEmbedding(s.model, p.text, vectors[i].encode()); err != nil {
				return err
			}
		}
		p.vector = vectors[i]
	}
	return nil
}

// askInHalves gets a batch past a server that takes fewer texts, or finds the text that it refuses.
// One that is too long is cut until it fits.
func (s *vectorStore) askInHalves(ctx context.Context, batch []*promise, refusal *Failure) error {
	if len(batch) == 1 {
		p := batch[0]
		const shortest = 64
		if sent := []rune(cmp.Or(p.start, p.text)); refusal.Kind == string(wire.TooLarge) && len(sent) > shortest {
			if p.start == "" {
				s.server.cut.Add(1)
			}
			p.start = string(sent[:len(sent)*2/3])
			return s.ask(ctx, batch)
		}
		p.err = &Failure{refusal.Kind, fmt.Sprintf("%s (for %q)", refusal.Message, phrase.Clip(p.text, 60))}
		return p.err
	}
	half := len(batch) / 2
	if err := s.ask(ctx, batch[:half]); err != nil {
		return err
	}
	return s.ask(ctx, batch[half:])
}
