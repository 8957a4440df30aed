package retrieval

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/cespare/xxhash/v2"

	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// The kinds of failure that are no [wire.Class].
const (
	notRecorded     = "not_recorded"
	retrieverFailed = "retriever_failed"
)

// channel carries a question to one of the user's retrievers. A *Failure that it returns may quote secrets.
type channel interface {
	ask(ctx context.Context, question []byte) (answer string, err error)
	close()
}

// own is one of the user's retrievers.
type own struct {
	name string
	// channel is nil in a replay, and recording may be.
	channel   channel
	recording *recording.File
	secrets   withhold.Secrets
	patience  patience
	// by stands for its address or command, where that is given.
	by string
	// answers holds this run's, by the search's key. flights gives those that run together the same one.
	answers sync.Map
	flights singleflight.Group
}

func newOwn(name string, config Config) *own {
	o := &own{name: name, recording: config.Recording}
	if target := config.Own[name]; target != "" {
		o.by = withhold.Digest(target)
	}
	if !config.Replay {
		o.channel, o.secrets = newChannel(config.Own[name], config)
	}
	return o
}

func (o *own) Rank(ctx context.Context, query string, catalog []*tool.Definition, top int) ([]*tool.Definition, error) {
	q := question{Query: strings.ToValidUTF8(query, "\uFFFD"), Top: top, Tools: tool.Names(catalog)}
	digest := xxhash.New()
	for _, d := range catalog {
		q.Definitions = append(q.Definitions, tool.Bare(d))
		_, _ = digest.Write(tool.Bare(d))
	}
	search := recording.Search{Retriever: o.name, Query: q.Query, Top: top, Catalog: q.Tools}
	search.Definitions = hex.EncodeToString(digest.Sum(nil))
	names, err, _ := o.flights.Do(search.Key(), func() (any, error) { return o.find(ctx, search, q) })
	if err != nil {
		return nil, err
	}
	left := make(map[string]*tool.Definition, len(catalog))
	for _, d := range catalog {
		left[d.Name] = d
	}
	var ranked []*tool.Definition
	for _, name := range names.([]string) {
		if d := left[name]; d != nil {
			ranked = append(ranked, d)
			delete(left, name)
		}
	}
	return ranked, nil
}

// recall answers from the recording.
func (o *own) recall(search recording.Search) ([]string, error) {
	found, err := o.recording.Found(search)
	if found == nil && err == nil {
		// Older recordings do not say which definitions were searched.
		search.Definitions = ""
		found, err = o.recording.Found(search)
		if found != nil && found.By != "" {
			found = nil
		}
	}
	switch {
	case err != nil:
		return nil, err
	case found == nil:
		const format = "the recording holds no answer of the retriever %s to %q, for the top %d of these definitions"
		return nil, &Failure{notRecorded, fmt.Sprintf(format, o.name, phrase.Clip(search.Query, 60), search.Top)}
	case o.by != "" && found.By != "" && found.By != o.by:
		return nil, &Failure{notRecorded, "the retriever " + o.name + " was recorded with another address or command"}
	}
	return found.Tools, nil
}

// find never takes a recorded answer for a retriever that can be asked, as nothing shows when its code
// or index changes.
func (o *own) find(ctx context.Context, search recording.Search, q question) ([]string, error) {
	if o.channel == nil {
		return o.recall(search)
	}
	if names, known := o.answers.Load(search.Key()); known {
		return names.([]string), nil
	}
	if failure := o.patience.exhausted(); failure != nil {
		return nil, failure
	}
	names, err := o.ask(ctx, q)
	if failure, ok := errors.AsType[*Failure](err); ok {
		return nil, o.failed(failure)
	}
	if err != nil {
		return nil, err
	}
	o.patience.note(nil)
	o.answers.Store(search.Key(), names)
	if o.recording == nil {
		return names, nil
	}
	found := recording.Found{Retriever: o.name, Query: q.Query, Tools: names, By: o.by}
	return names, o.recording.StoreFound(search, found)
}

// failed makes a failure fit to show, and counts it if it says that the retriever is down.
func (o *own) failed(raw *Failure) *Failure {
	message := phrase.Clip(strings.TrimSpace(o.secrets.Hide(raw.Message)), 500)
	failure := &Failure{raw.Kind, fmt.Sprintf("the retriever %s: %s", o.name, message)}
	if class := wire.Class(raw.Kind); class == wire.TimedOut || class == wire.Unreachable {
		o.patience.note(failure)
	}
	return failure
}

type question struct {
	Query string   `json:"query"`
	Top   int      `json:"top"`
	Tools []string `json:"tools"`
	// Definitions are those under test, which a design or an edit may have changed.
	Definitions []json.RawMessage `json:"definitions"`
}

func (o *own) ask(ctx context.Context, q question) ([]string, error) {
	body, err := jsonx.Marshal(q)
	if err != nil {
		return nil, err
	}
	answer, err := o.channel.ask(ctx, body)
	if err != nil {
		return nil, err
	}
	return readNames(answer, q.Tools)
}

func readNames(answer string, catalog []string) ([]string, error) {
	malformed := &Failure{retrieverFailed, `it must answer {"tools": [names]}, and said: ` + answer}
	root, err := jsonx.Parse([]byte(strings.TrimPrefix(answer, "\uFEFF")))
	if err != nil || !root.Get("tools").Is(jsonx.Array) {
		return nil, malformed
	}
	known := make(map[string]bool, len(catalog))
	for _, name := range catalog {
		known[name] = true
	}
	var names []string
	for _, item := range root.Get("tools").Items {
		if !item.Is(jsonx.String) {
			return nil, malformed
		}
		if !known[item.Text] {
			return nil, &Failure{retrieverFailed, "it named a tool that is not among those it was given: " + item.Text}
		}
		names = append(names, item.Text)
	}
	return names, nil
}

func timedOut(limit time.Duration, advice string) *Failure {
	return &Failure{string(wire.TimedOut), fmt.Sprintf("no answer within %v%s", limit, advice)}
}
