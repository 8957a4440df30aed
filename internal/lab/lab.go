// Package lab asks models for fresh trials one experiment at a time, where what to ask next depends on the answers so far.
package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/model/source"
	"github.com/tooltrial/tooltrial/internal/system/interrupt"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// Lab is safe for concurrent use, and must be closed.
type Lab struct {
	// Subject is the model under test, and Writer the one that words things.
	Subject, Writer *runfile.Model

	source *source.Source
	slots  chan struct{}
	stop   context.CancelCauseFunc
	// running ends when the lab can answer no more.
	running context.Context
	// requests outlasts it, for the replies that are paid for.
	requests context.Context
	release  func()

	mutex   sync.Mutex
	draws   map[series]int
	breaker source.Breaker
	mock    bool
}

// series is what draws are counted for: a case, as two suites may share an id, or a question to the writer.
// Each counts on from the same number, so a recorded experiment resumes.
type series struct {
	of    *suites.Case
	label string
}

// Open connects to the models in the options, of which the first is the subject and the last the writer.
func Open(ctx context.Context, o *harness.Options) (_ *Lab, err error) {
	config := source.Config{Timeout: o.Timeout, Retries: *cmp.Or(o.Retries, new(source.DefaultRetries)), Replay: len(o.Replay) > 0,
		Limits: client.Limits{RPM: o.RPM, MaxCalls: o.MaxCalls, MaxCost: o.MaxCost}}
	models, err := Describe(o)
	if err != nil {
		return nil, err
	}
	for _, model := range o.Models {
		config.Models = append(config.Models, source.Model(model))
	}
	if o.Record != "" {
		config.Recording, err = recording.Extend(o.Record)
	} else if config.Replay {
		config.Recording, err = recording.Open(o.Replay...)
	}
	if err != nil {
		return nil, err
	}
	l := &Lab{Subject: models[0], Writer: models[len(models)-1], draws: map[series]int{}}
	l.slots = make(chan struct{}, cmp.Or(o.Concurrency, source.DefaultConcurrency))
	l.running, l.stop = context.WithCancelCause(ctx)
	l.source, err = source.Open(l.running, config)
	if err != nil {
		return nil, err
	}
	l.requests, l.release = interrupt.Requests(ctx)
	return l, nil
}

// Describe checks the options, and returns their models.
func Describe(o *harness.Options) (models []*runfile.Model, err error) {
	if len(o.Models) == 0 {
		return nil, errors.New("give --model, to say whose recorded answers to use")
	}
	if err := o.Check(); err != nil {
		return nil, err
	}
	for _, model := range o.Models {
		described, err := source.Model(model).Described()
		if err != nil {
			return nil, err
		}
		models = append(models, described)
	}
	return models, nil
}

// Close finishes the recording.
func (l *Lab) Close() error {
	l.stop(nil)
	l.release()
	err := l.source.Close()
	if file := l.source.Recording; file != nil {
		err = errors.Join(err, file.Close())
	}
	return err
}

// Mock reports whether the mock, and no real model, has answered a trial.
func (l *Lab) Mock() bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.mock
}

// Setup is a case with the tools that it is offered.
type Setup struct {
	Case    *suites.Case
	Offered []*tool.Definition
}

// Try returns a fresh trial of the subject for each setup. A trial without a verdict is an error.
func (l *Lab) Try(ctx context.Context, setups ...Setup) ([]*runfile.Trial, error) {
	trials := make([]*runfile.Trial, len(setups))
	var group errgroup.Group
	for i, setup := range setups {
		setting := conversation.Setting{Model: l.Subject, Offered: setup.Offered, Draw: l.draw(series{of: setup.Case})}
		l.slots <- struct{}{}
		group.Go(func() (err error) {
			defer func() { <-l.slots }()
			trials[i], err = l.play(ctx, setup.Case, setting)
			return err
		})
	}
	return trials, group.Wait()
}

func (l *Lab) draw(s series) int {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.draws[s]++
	return recording.FirstFreshDraw + l.draws[s]
}

func (l *Lab) play(ctx context.Context, c *suites.Case, setting conversation.Setting) (*runfile.Trial, error) {
	if err := cmp.Or(context.Cause(ctx), context.Cause(l.running)); err != nil {
		return nil, err
	}
	t, err := conversation.Asking(l.source).Play(l.requests, c, setting)
	if err == nil {
		t.Model, t.Case = setting.Model.Name, c.ID
		l.mutex.Lock()
		l.mock = l.mock || t.Mock
		err = l.breaker.Observe(t)
		l.mutex.Unlock()
	}
	if err != nil {
		l.stop(err)
		return nil, err
	}
	if t.Error != nil {
		return nil, fmt.Errorf("%s got no answer: %s", c.ID, t.Error.Message)
	}
	return t, nil
}
