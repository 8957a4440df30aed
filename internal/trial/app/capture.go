package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	"github.com/tooltrial/tooltrial/internal/trial/sent"
)

const (
	// dismissal answers the request that is kept.
	dismissal = "Done."
	// parting is how long a program then has to end by itself.
	parting = 2 * time.Second
	// hopeless is how many launches may fail, with none that did not, before the rest are spared.
	hopeless = 16
)

func openingKey(prompt string) string { return stable.Hash("opening", prompt) }

// Capture finds the program's first request for each prompt that it has none for. What goes wrong with one prompt
// becomes the error of its trials.
func (p *Program) Capture(ctx context.Context, prompts []string, concurrency int) error {
	if p.openings == nil {
		p.openings = map[string]*opening{}
	}
	var fresh []string
	for _, prompt := range prompts {
		if p.openings[prompt] == nil {
			p.openings[prompt] = new(opening)
			fresh = append(fresh, prompt)
		}
	}
	read := p.restore
	if p.Command != nil {
		read = p.read
		if err := p.launchAll(ctx, fresh, concurrency); err != nil {
			return err
		}
	}
	for _, prompt := range fresh {
		o := p.openings[prompt]
		if o.failure != nil {
			continue
		}
		if err := o.fail(read(ctx, prompt, o)); err != nil {
			return err
		}
	}
	return nil
}

// fail keeps an error that is the prompt's alone, and returns any other.
func (o *opening) fail(err error) error {
	failure, isOwn := errors.AsType[*conversation.Failure](err)
	if !isOwn {
		return err
	}
	*o = opening{failure: failure}
	return nil
}

func (p *Program) launchAll(ctx context.Context, prompts []string, concurrency int) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	var failed, worked atomic.Int64
	for _, prompt := range prompts {
		o := p.openings[prompt]
		group.Go(func() (err error) {
			if failed.Load() >= hopeless && worked.Load() == 0 {
				const format = "the program was not started, as it had failed on each of %d prompts"
				return o.fail(&conversation.Failure{Kind: Failed, Message: fmt.Sprintf(format, hopeless)})
			}
			o.arrival, err = p.firstRequest(ctx, prompt)
			if err != nil {
				failed.Add(1)
			} else {
				worked.Add(1)
			}
			return o.fail(err)
		})
	}
	return group.Wait()
}

// firstRequest runs the program until it offers tools. If it ends well without, its last request stands for that.
func (p *Program) firstRequest(ctx context.Context, prompt string) (*arrival, error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	l, err := p.launch(p.Command, prompt)
	if err != nil {
		return nil, err
	}
	defer l.close()
	a, err := l.first(ctx)
	if err != nil || !l.asked {
		return a, err
	}
	a.response <- a.reply(dismissal)
	// What it makes of that text says nothing of its request, and a further one is not answered.
	_, _ = l.next(ctx, parting)
	return a, context.Cause(ctx)
}

func (l *launch) first(ctx context.Context) (*arrival, error) {
	a, err := l.next(ctx, l.Timeout)
	if err != nil {
		return nil, err
	}
	for _, side := range slices.Backward(l.sides) {
		if a == nil && !side.API.IsSide() {
			a = new(*side)
			a.response = make(chan Response, 1) // the program has ended
			a.unarmed = l.failure("offered the model no tool, so nothing was tested")
		}
	}
	if a == nil {
		return nil, l.failure("ended without asking the model")
	}
	holdsPrompt := func(a *arrival) bool { return a.HoldsPrompt() }
	if !holdsPrompt(a) && !slices.ContainsFunc(l.sides, holdsPrompt) {
		return nil, l.failure("did not send the case's prompt, which it must read from standard input, " +
			"or from an argument written {prompt}")
	}
	return a, nil
}

func (p *Program) read(ctx context.Context, prompt string, o *opening) (err error) {
	a := o.arrival
	o.arrival = nil
	var twin *arrival
	if p.ids.Doubts(a.Arrival) {
		if twin, err = p.firstRequest(ctx, prompt); err != nil {
			return err
		}
		p.ids.Learn(a.Arrival, twin.Arrival)
	}
	o.unarmed = a.unarmed
	o.request, err = p.mark(a, openingKey(prompt))
	if err != nil || twin == nil {
		return err
	}
	if again, err := p.mark(twin, openingKey(prompt)); err == nil && !again.Same(o.request) && len(p.Warnings) == 0 {
		const format = "Started twice with %q, the program sent two requests that differ in more than dates and ids. " +
			"One is tested, and a recording will not answer the other."
		p.Warnings = append(p.Warnings, fmt.Sprintf(format, phrase.Clip(prompt, 60)))
	}
	return nil
}

// mark reads a request, which a recording may hold an earlier one of.
func (p *Program) mark(a *arrival, key string) (*sent.Request, error) {
	earlier, err := p.Host.Stored(key)
	if err != nil {
		return nil, err
	}
	request, err := p.reader.Read(a.Arrival, p.ids, earlier)
	if err != nil {
		return nil, &conversation.Failure{Kind: Failed, Message: "the program's request cannot be used: " + err.Error()}
	}
	return request, nil
}

func (p *Program) restore(_ context.Context, prompt string, o *opening) (err error) {
	o.request, err = p.recorded(openingKey(prompt))
	return err
}

// recorded returns nil where the program ended.
func (p *Program) recorded(key string) (*sent.Request, error) {
	stored, err := p.Host.Stored(key)
	switch {
	case err != nil:
		return nil, err
	case stored == nil:
		const message = "not in the recording: it lacks the program's request. Run with --app and --record to add it"
		return nil, &conversation.Failure{Kind: string(asker.NotRecorded), Message: message}
	case stored.Ended:
		return nil, nil
	}
	return p.reader.Restore(*stored)
}

// First returns the request of the first prompt for which the program offered tools, or else why there is none.
func (p *Program) First(prompts []string) (*sent.Request, error) {
	var why error
	for _, prompt := range slices.Backward(prompts) {
		if o := p.openings[prompt]; o.failure != nil {
			why = o.failure
		} else if len(o.request.Tools) == 0 {
			why = o.noTools()
		}
	}
	for _, prompt := range prompts {
		if r := p.Opening(prompt); r != nil && len(r.Tools) > 0 {
			return r, nil
		}
	}
	return nil, why
}

// Opening returns a prompt's first request, or nil.
func (p *Program) Opening(prompt string) *sent.Request {
	if o := p.openings[prompt]; o != nil {
		return o.request
	}
	return nil
}

// Note adds the first requests to the recording.
func (p *Program) Note() (err error) {
	for _, first := range p.probed {
		err = errors.Join(err, p.Host.Store(first.key, first.request.Stored))
	}
	for prompt, o := range p.openings {
		if o.request != nil {
			err = errors.Join(err, p.Host.Store(openingKey(prompt), o.request.Stored))
		}
	}
	return err
}
