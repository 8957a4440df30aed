package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	"github.com/tooltrial/tooltrial/internal/trial/offer"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/trial/sent"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/suites"
)

// Begin implements [conversation.Program].
func (p *Program) Begin(ctx context.Context, job plan.Job, worded string) (*conversation.Turn, error) {
	if job.Model.Client != "" {
		return p.beginClient(ctx, job, worded)
	}
	if job.Sent == nil && job.MayBeRefused {
		return nil, nil // the baseline was made with no program
	}
	written := job.Prompt()
	o := p.openings[written]
	if err := p.check(job, o); err != nil {
		return nil, err
	}
	if p.RunTools {
		return (&dialogue{Program: p, job: job, prompt: worded, opening: o.request}).begin(ctx)
	}
	request := o.request
	if job.MayBeRefused {
		var err error
		if request, err = p.reader.Earlier(job.Sent, o.request); err != nil {
			return nil, err
		}
	}
	asked := request.Asked(job.Model, job.System, request.Prompt(written, worded))
	return &conversation.Turn{Request: asked, Offer: job.Offered, Parallel: request.In.Parallel}, nil
}

// check returns why a job cannot be asked, if it cannot.
func (p *Program) check(job plan.Job, o *opening) error {
	needsCall := func(step *suites.Step) bool {
		isNoCall := func(calls []suites.Expected) bool { return len(calls) == 0 }
		return len(step.Expect) > 0 && !slices.ContainsFunc(step.Expect, isNoCall)
	}
	switch {
	case job.MayBeRefused:
		return nil
	case o == nil:
		return &conversation.Failure{Kind: Failed, Message: "the program was not started for this case"}
	case o.failure != nil:
		return o.failure
	case len(o.request.Tools) == 0 && (len(job.Suite.Tools) == 0 || !slices.ContainsFunc(job.Steps, needsCall)):
		// With no tool to call, a case that wants none would pass unasked.
		return o.noTools()
	case job.Model.API != "" && o.request.API.Name != job.Model.API:
		const format = "the program spoke the %s API for this prompt, and %s for others; test them in separate runs"
		return &conversation.Failure{Kind: Failed, Message: fmt.Sprintf(format, o.request.API.Name, job.Model.API)}
	}
	return nil
}

// dialogue is a trial in which the program gets the model's replies, and runs its own loop.
type dialogue struct {
	*Program
	job     plan.Job
	prompt  string
	opening *sent.Request
	// running and waiting are nil where the recording stands in for the program.
	running *launch
	waiting *arrival
	// offered is what the model had at the last request.
	offered offer.List
}

// stored is the tools that a server has kept from an earlier request.
type stored struct{ offer.List }

func (stored) Tools() []*tool.Definition { return nil }

func (d *dialogue) begin(ctx context.Context) (turn *conversation.Turn, err error) {
	if d.Command != nil {
		if d.running, err = d.launch(d.Command, d.prompt); err != nil {
			return nil, err
		}
		d.waiting, err = d.running.first(ctx)
	}
	if err == nil {
		turn, err = d.turn(openingKey(d.prompt))
	}
	if err != nil {
		d.Close()
	}
	return turn, err
}

// turn returns the request that the program has just made, or that the recording holds under a key.
func (d *dialogue) turn(key string) (_ *conversation.Turn, err error) {
	var request *sent.Request
	switch {
	case d.running == nil:
		request, err = d.recorded(key)
	case d.waiting == nil:
		return nil, d.Host.Store(key, recording.Sent{Ended: true})
	default:
		if request, err = d.mark(d.waiting, key); err == nil {
			err = d.Host.Store(key, request.Stored)
		}
	}
	if err != nil || request == nil {
		return nil, err
	}
	turn := &conversation.Turn{Offer: offer.List(request.Tools), Parallel: request.In.Parallel, Dialogue: d,
		OwnLoop: true}
	turn.Request = request.Asked(d.job.Model, request.Stored.System, request.Prompt(d.prompt, d.prompt))
	// A sweep or a variant edits the tools for as long as the program offers those that it began with.
	if slices.Equal(request.Tools, d.opening.Tools) {
		turn.Offer = d.job.Offered
	}
	if request.In.KeepsTools && request.In.Previous != "" && len(request.Tools) == 0 {
		turn.Offer = stored{d.offered}
	}
	d.offered = turn.Offer.Shown()
	isOther := func(m wire.Message) bool { return m.Role != "tool" }
	turn.Results = slices.DeleteFunc(slices.Clone(request.In.Messages), isOther)
	return turn, nil
}

// Read implements [conversation.Dialogue].
func (d *dialogue) Read(_ context.Context, said conversation.Said) (*wire.Reply, error) {
	return said.Reply, nil
}

// Follow implements [conversation.Dialogue].
func (d *dialogue) Follow(ctx context.Context, said conversation.Said) (_ *conversation.Turn, err error) {
	if d.running != nil {
		if d.waiting, err = d.running.answer(ctx, d.waiting, said.Whole); err != nil {
			return nil, err
		}
	}
	return d.turn(stable.Hash("after", said.ID))
}

// Close implements [conversation.Dialogue].
func (d *dialogue) Close() {
	if d.running != nil {
		d.running.close()
	}
}
