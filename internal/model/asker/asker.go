// Package asker is the one way to ask a model: under the pace, the limits, the breaker and the recording.
//
// A question is answered from the recording where it can be, and else by a [Source], whose answer is recorded.
// The package assumes that models and their parameters have been checked.
package asker

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// The classes of failure that no server caused.
const (
	NotRecorded wire.Class = "not_recorded"
	Pending     wire.Class = "batch_pending"
)

// How patiently a model is asked, where the user does not say.
const (
	DefaultTimeout = 2 * time.Minute
	DefaultRetries = 8
)

// Source gives the answers that no recording holds: the models' servers, a batch, or a file of answers.
type Source interface {
	// Ask may be called concurrently. An error means that the run must stop.
	Ask(ctx context.Context, q Question) (*client.Answer, error)
}

// Config says where answers come from.
type Config struct {
	// Clients says how to reach each model, by its name. Their Pace is the asker's to set.
	Clients map[string]client.Config
	// Pace holds the limits, which other paid requests may share. Nil sets none.
	Pace *client.Pace
	// Recording may be nil. With Replay, it alone is asked.
	Recording *recording.File
	Replay    bool
	// BatchIn and BatchOut, or else Source, take the place of the servers.
	BatchIn  []string
	BatchOut string
	Source   Source
}

// Asker answers questions. It is safe for concurrent use, and must be closed.
type Asker struct {
	Outliner
	// Pace holds the limits, which other paid requests of the run share.
	Pace      *client.Pace
	recording *recording.File
	replay    bool
	source    Source
	servers   servers
	batch     *batch
	breaker   breaker
	flights   singleflight.Group
	// fresh holds the keys that this run has added to the recording.
	fresh           sync.Map
	answers, stored atomic.Int64
}

// Open opens the files that the config names. Once stop is done, no new request is sent.
func Open(stop context.Context, config Config) (*Asker, error) {
	a := &Asker{recording: config.Recording, replay: config.Replay, source: config.Source, servers: servers{}}
	a.Pace = cmp.Or(config.Pace, client.NewPace(stop, client.Limits{})).Until(stop)
	for name, connection := range config.Clients {
		connection.Pace = a.Pace
		c, err := client.New(connection)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		a.servers[name] = server{Client: c, given: newFilling(connection.Params), conceded: new(atomic.Uint32)}
	}
	if config.BatchOut != "" || len(config.BatchIn) > 0 {
		b, err := openBatch(a, config.BatchIn, config.BatchOut)
		if err != nil {
			return nil, err
		}
		a.batch = b
		a.source = b
	}
	if a.source == nil {
		a.source = a.servers
	}
	return a, nil
}

// Close releases the connections and the batch files. The recording is left to whoever opened it.
func (a *Asker) Close() error {
	for _, s := range a.servers {
		s.Close()
	}
	if a.batch == nil {
		return nil
	}
	return a.batch.close()
}

// Ask returns the answer to a question. An error means that the run must stop.
func (a *Asker) Ask(ctx context.Context, q Question) (*client.Answer, error) {
	answer, err := a.find(ctx, q)
	if err != nil || !answer.Keeps() || q.Case == recording.JudgeCase {
		return answer, err
	}
	a.answers.Add(1)
	if answer.Stored {
		a.stored.Add(1)
	}
	return answer, nil
}

func (a *Asker) find(ctx context.Context, q Question) (*client.Answer, error) {
	switch {
	case a.recording == nil:
		return a.sourceOf(q).Ask(ctx, q)
	case a.replay:
		return a.recall(q)
	}
	// A variant may leave a request as it is, and the same request must get the same answer that a replay will.
	key := a.Outline(q).Key()
	answer, err, _ := a.flights.Do(key, func() (any, error) { return a.fetch(ctx, q, key) })
	return answer.(*client.Answer), err
}

// sourceOf sends a judge's question to its server, even where a file holds the answers that it judges.
func (a *Asker) sourceOf(q Question) Source {
	if q.Case == recording.JudgeCase && a.batch == nil {
		return a.servers
	}
	return a.source
}

// Counts returns how many answers have been given, and how many of them the recording held before this run.
// A request that ended in an outage, or that a replay lacks, got no answer.
func (a *Asker) Counts() (answers, stored int) {
	stored = int(a.stored.Load())
	answers = int(a.answers.Load())
	return answers, stored
}

// Failed returns the answer for a question that no model has answered.
func Failed(class wire.Class, message string) *client.Answer {
	return &client.Answer{Failure: &wire.Failure{Class: class, Message: message}}
}
