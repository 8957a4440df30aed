// Package source finds the answer to a request: in a recording, in a batch's
// replies, or else from the model, whose answer it records.
package source

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
	"github.com/tooltrial/tooltrial/suites"
)

// The classes of failure that no server caused.
const (
	NotRecorded wire.Class = "not_recorded"
	Pending     wire.Class = "batch_pending"
)

// The pace at which models are asked, where none is given.
const (
	DefaultConcurrency = 8
	DefaultTimeout     = 2 * time.Minute
	DefaultRetries     = 8
)

// Config says where answers come from.
type Config struct {
	// Models may be empty in a replay.
	Models  []Model
	Timeout time.Duration
	Retries int
	client.Limits
	// Recording may be nil. With Replay, it alone is asked.
	Recording *recording.File
	Replay    bool
	// BatchIn and BatchOut take the place of the model.
	BatchIn  []string
	BatchOut string
}

// Source answers requests. It is safe for concurrent use.
type Source struct {
	// Recording is nil where there is none.
	Recording *recording.File
	replay    bool
	clients   map[string]*client.Client
	batch     *batch
	flights   singleflight.Group
	refs      sync.Map
	tally     tally
	// given holds what is withheld of each model's parameters, and older what the recording holds of that.
	given map[string]filling
	older sync.Map
}

// Open opens the files that the config names. Once stop is done, no new request is sent.
func Open(stop context.Context, config Config) (*Source, error) {
	s := &Source{
		Recording: config.Recording,
		replay:    config.Replay,
		clients:   map[string]*client.Client{},
		given:     map[string]filling{},
	}
	pace := client.NewPace(stop, config.Limits)
	for _, m := range config.Models {
		if err := s.connect(m, config, pace); err != nil {
			return nil, fmt.Errorf("%s: %w", m.Name, err)
		}
	}
	var err error
	if config.BatchOut != "" || len(config.BatchIn) > 0 {
		s.batch, err = openBatch(config.BatchIn, config.BatchOut)
	}
	return s, err
}

func (s *Source) connect(m Model, config Config, pace *client.Pace) error {
	real, err := m.checkedParams()
	if err != nil {
		return err
	}
	s.given[m.Name] = newFilling(real)
	s.clients[m.Name], err = client.New(client.Config{
		BaseURL: m.BaseURL,
		Key:     m.APIKey,
		Params:  real,
		Handler: m.handler(),
		Timeout: cmp.Or(config.Timeout, DefaultTimeout),
		Retries: config.Retries,
		Pace:    pace,
	})
	return err
}

// Close releases the connections and the batch files.
func (s *Source) Close() error {
	for _, c := range s.clients {
		c.Close()
	}
	return s.batch.close()
}

// Question is a request, and whose it is.
type Question struct {
	Model *runfile.Model
	Case  string
	Draw  int
	*wire.Request
	// Of is the case itself, which tells two suites' cases of one id apart. It is nil outside a trial.
	Of *suites.Case
}

// NewRequest returns an empty conversation with a model's settings.
func NewRequest(model *runfile.Model) *wire.Request {
	name := cmp.Or(model.ID, model.Name)
	// Answers that were made elsewhere name no API.
	api := cmp.Or(apis.Named(model.API), apis.Common)
	return &wire.Request{API: api, Model: name, Stream: model.Stream, Params: model.Params}
}

// outline returns the question in a recording's form.
func (s *Source) outline(q Question) *recording.Question {
	type encoding struct {
		definition *tool.Definition
		api        *wire.API
	}
	result := &recording.Question{Model: q.Model.Name, Case: q.Case, Draw: q.Draw, API: q.API}
	result.Tools = make([][]byte, 0, len(q.Tools))
	result.Outline = q.API.AppendRequest(make([]byte, 0, 1024+16*len(q.Tools)), q.Request, func(d *tool.Definition) []byte {
		text := q.API.EncodeTool(d)
		result.Tools = append(result.Tools, text)
		ref, known := s.refs.Load(encoding{d, q.API})
		if !known {
			ref, _ = s.refs.LoadOrStore(encoding{d, q.API}, []byte(`"`+recording.Ref(text)+`"`))
		}
		return ref.([]byte)
	})
	return result
}

// Ask returns the answer to a question. An error means that the run must stop.
func (s *Source) Ask(ctx context.Context, q Question) (*client.Answer, error) {
	answer, err := s.find(ctx, q)
	if err == nil && answer.Keeps() {
		s.tally.count(answer)
	}
	return answer, err
}

func (s *Source) find(ctx context.Context, q Question) (*client.Answer, error) {
	if s.Recording == nil && s.batch == nil {
		return s.askModel(ctx, q)
	}
	recorded := s.Recorded(q)
	key := recorded.Key()
	if s.replay {
		answer, err := s.lookUp(key)
		if answer == nil && err == nil {
			answer, err = s.lookUp(s.formerKey(q))
		}
		if answer == nil && err == nil {
			const advice = ". Run with --record in place of --replay to add it"
			answer = failed(NotRecorded, "not in the recording: "+s.gap(q, recorded)+advice)
		}
		return answer, err
	}
	// A variant may leave a request as it is, and the same request must get the same answer that a replay will.
	answer, err, _ := s.flights.Do(key, func() (any, error) { return s.fetch(ctx, q, key) })
	return answer.(*client.Answer), err
}

// formerKey is the question's key in recordings made when less of a definition was sent.
func (s *Source) formerKey(q Question) string {
	request := *q.Request
	request.Tools = make([]*tool.Definition, len(q.Tools))
	for i, d := range q.Tools {
		request.Tools[i] = tool.Former(d)
	}
	q.Request = &request
	return s.Recorded(q).Key()
}

func failed(class wire.Class, message string) *client.Answer {
	return &client.Answer{Failure: &wire.Failure{Class: class, Message: message}}
}

// fetch returns the answer recorded under a key, or else gets one and records it.
func (s *Source) fetch(ctx context.Context, q Question, key string) (*client.Answer, error) {
	if s.Recording == nil {
		return s.askAfresh(ctx, q)
	}
	stored, err := s.lookUp(key)
	if err != nil || stored != nil && stored.Keeps() {
		return stored, err
	}
	answer, err := s.askAfresh(ctx, q)
	if err != nil || !answer.Keeps() {
		return answer, err
	}
	if stored != nil {
		// An earlier release kept any 400, even one that had nothing to do with the request.
		if err := s.Recording.Forget(key); err != nil {
			return nil, err
		}
	}
	recorded := s.outline(q)
	s.tally.fresh.Store(recorded.Key(), true)
	return answer, s.Recording.Store(recorded, answer)
}

func (s *Source) askAfresh(ctx context.Context, q Question) (*client.Answer, error) {
	if s.batch == nil {
		return s.askModel(ctx, q)
	}
	key := s.outline(q).Key()
	// A batch that an earlier release wrote names its requests by their real parameters.
	older := s.outline(s.given[q.Model.Name].fill(q)).Key()
	if reply, answered := s.batch.replies[older]; answered && reply.status == http.StatusOK {
		key = older
	}
	answer, err := s.batch.ask(key, s.forBatch(q).Request)
	if err != nil || answer.Status == 0 {
		return answer, err
	}
	request := s.given[q.Model.Name].fill(q).Append(nil)
	return s.clients[q.Model.Name].Decode(q.API, request, answer.Status, answer.Body), nil
}

// lookUp returns the recorded answer under a key, or nil.
func (s *Source) lookUp(key string) (*client.Answer, error) {
	answer, err := s.Recording.Answer(key)
	if answer != nil {
		_, fresh := s.tally.fresh.Load(key)
		answer.Stored = !fresh
	}
	return answer, err
}

// bytesPerToken prices the answers of a server that reports no usage.
const bytesPerToken = 4

var bodies = sync.Pool{New: func() any { return new([]byte) }}

func (s *Source) askModel(ctx context.Context, q Question) (*client.Answer, error) {
	buffer := bodies.Get().(*[]byte)
	body := s.given[q.Model.Name].fill(q).Append(slices.Grow((*buffer)[:0], q.Size()))
	var cost func(*client.Answer) float64
	if q.Model.Prices != nil {
		cost = func(a *client.Answer) float64 {
			estimate := wire.Usage{Prompt: len(body) / bytesPerToken, Completion: len(a.Body) / bytesPerToken}
			return q.Model.Prices.Cost(runfile.Usage(cmp.Or(a.Reply.Usage, estimate)))
		}
	}
	answer, err := s.clients[q.Model.Name].Ask(ctx, q.API, body, cost)
	// After a failure, the transport may still be reading the body.
	if err == nil && answer.Failure == nil && answer.Retries == 0 {
		*buffer = body
		bodies.Put(buffer)
	}
	return answer, err
}

// Result returns what a live tool returned for a call: as recorded, or else from run,
// which may be nil and is never called in a replay. It is nil if there is neither.
func (s *Source) Result(key string, run func() recording.Result) (*recording.Result, error) {
	if s.Recording == nil && run == nil {
		return nil, nil
	}
	result, err, _ := s.flights.Do(key, func() (any, error) {
		if s.Recording == nil {
			return new(run()), nil
		}
		stored, err := s.Recording.Result(key)
		if stored != nil || err != nil || run == nil || s.replay {
			return stored, err
		}
		fresh := run()
		return &fresh, s.Recording.StoreResult(key, fresh)
	})
	return result.(*recording.Result), err
}
