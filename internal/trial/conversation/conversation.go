// Package conversation plays one case against one model, and returns the trial.
// It assumes a case that has been loaded, and leaves it to the asker where answers come from.
package conversation

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/trial/judge"
	"github.com/tooltrial/tooltrial/internal/trial/offer"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/trial/retrieval"
	"github.com/tooltrial/tooltrial/internal/trial/score"
	"github.com/tooltrial/tooltrial/internal/trial/variation"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/suites"
)

// The kinds of error for a check that passed a limit, and for a turn that the server never finished.
const (
	Undecided  = "undecided"
	Unfinished = "unfinished_turn"
)

// Player holds what all the trials of a run share.
type Player struct {
	Asker *asker.Asker
	// Retrievers serves the jobs whose tools are behind a search.
	Retrievers *retrieval.Set
	// Live, if set, makes the result of a call that has no scripted one.
	Live func(ctx context.Context, call wire.Call) string
	// Leaderboard sets our own rules aside for BFCL's.
	Leaderboard bool
	// Program, if set, makes the requests.
	Program Program
	// Judge, if set, decides what texts mean.
	Judge *judge.Judge

	// logs holds a [suiteLog] for each suite.
	logs sync.Map
}

type conversation struct {
	*Player
	c *suites.Case
	// suite is nil for a case that is in no plan.
	suite *suites.Suite
	offer offer.Offer
	// prefetches is set where the searches do not depend on the model. shown is what the model last had.
	prefetches bool
	shown      []*tool.Definition
	question   asker.Question
	trial      *runfile.Trial
	answered   func()
	// turn is a program's last request, and dialogue is set where it waits for the reply.
	turn       *Turn
	dialogue   Dialogue
	unanswered *client.Answer
	// ahead holds the calls of that reply which belong to later steps.
	ahead []wire.Call
	// ended is set once that program has.
	ended bool
}

// Play runs a job. The trial holds what happened; naming it is left to the caller. An error stops the run.
func (p *Player) Play(ctx context.Context, job plan.Job) (*runfile.Trial, error) {
	c, err := p.begin(ctx, job)
	defer c.close()
	if err == nil {
		err = c.play(ctx)
	}
	if failure, ok := errors.AsType[*retrieval.Failure](err); ok {
		c.abandon(failure.Kind, failure.Message)
	} else if failure, ok := errors.AsType[*Failure](err); ok {
		c.abandon(failure.Kind, failure.Message)
	} else if failure, ok := errors.AsType[*judge.Failure](err); ok {
		c.abandon(failure.Kind, failure.Message)
	} else if err != nil {
		return nil, err
	}
	c.trial.Tools = job.Indexes(c.shown)
	c.trial.Unshown = c.unshown()
	noteSideEffects(c.trial.Faults, job)
	return c.trial, nil
}

func noteSideEffects(faults []runfile.Fault, job plan.Job) {
	for i, fault := range faults {
		called := tool.Find(job.Offered, fault.Tool)
		if called != nil && (fault.Kind == runfile.WrongTool || fault.Kind == runfile.ExtraCall) {
			isNamed := job.Suite != nil && slices.Contains(job.Suite.SideEffects, called.Name)
			faults[i].SideEffects = fault.SideEffects || isNamed || tool.ChangesThings(called)
		}
	}
}

// Opening returns a job's first question, for which it may have to search.
func (p *Player) Opening(ctx context.Context, job plan.Job) (asker.Question, error) {
	c, err := p.begin(ctx, job)
	defer c.close()
	if err != nil {
		return asker.Question{}, err
	}
	err = c.open(ctx, 0)
	c.prepare(job.Steps[0], 0)
	return c.question, err
}

// Lacks returns what the model's API cannot express of a job.
func Lacks(job plan.Job) []wire.Lack {
	request := asker.NewRequest(job.Model)
	request.Tools = job.Offered
	var lacks []wire.Lack
	if job.Retrieve != nil && job.Retrieve.Mode == suites.Provider && request.API.SearchTool == nil {
		const message = "there is no tool search of the provider's own; choose an API that has one, or another mode"
		lacks = append(lacks, wire.Lack{Message: message, Fatal: true})
	}
	for _, step := range job.Steps {
		request.ToolChoice = step.ToolChoice
		request.Parallel = step.ParallelToolCalls
		request.Format = step.ResponseSchema
		lacks = append(lacks, request.API.Lacks(request, job.Messages)...)
	}
	return lacks
}

// begin returns a conversation even with an error.
func (p *Player) begin(ctx context.Context, job plan.Job) (*conversation, error) {
	request := asker.NewRequest(job.Model)
	request.CacheTools = job.SharesList()
	if job.System != "" {
		request.Say("system", job.System)
	}
	worded := variation.Of(job.Case.Case, job.Variation)
	for _, message := range worded.Messages {
		request.Add(message)
	}
	c := &conversation{Player: p, c: worded, offer: job.Offered, trial: &runfile.Trial{Status: runfile.Pass}}
	c.answered = job.Answered
	c.suite = job.Suite
	c.question = asker.Question{Model: job.Model, Case: job.ID, Draw: job.Repeat, Request: request, Of: c.c}
	if p.Program != nil {
		turn, err := p.Program.Begin(ctx, job, worded.Prompt())
		if err != nil {
			return c, err
		}
		if turn != nil {
			c.take(turn)
		}
	}
	if job.Retrieve == nil {
		return c, nil
	}
	retriever, err := p.retrieverFor(job.Retrieve)
	if err != nil {
		return c, err
	}
	c.prefetches = job.Retrieve.Mode == suites.Prefetch
	c.offer = offer.NewSearch(job.Offered, *job.Retrieve, retriever, request.API)
	return c, nil
}

func (p *Player) retrieverFor(how *suites.Retrieval) (retrieval.Retriever, error) {
	if how.Mode == suites.Provider {
		return nil, nil
	}
	return p.Retrievers.Named(how.By)
}

func (c *conversation) close() {
	if c.dialogue != nil {
		c.dialogue.Close()
	}
}

func (c *conversation) play(ctx context.Context) error {
	err := c.playSteps(ctx)
	if err != nil || c.turn == nil || !c.turn.OwnLoop || c.trial.Status == runfile.Error {
		return err
	}
	return c.runOut(ctx)
}

func (c *conversation) playSteps(ctx context.Context) error {
	// A program that takes the replies keeps its own history.
	c.trial.Independent = c.c.Independent() && c.dialogue == nil
	for i := range c.c.Steps {
		err := c.step(ctx, i)
		c.noteSearches(i)
		c.shown = c.offer.Shown()
		switch {
		case err != nil || c.trial.Status == runfile.Error:
			return err
		case c.trial.Status != runfile.Pass && !c.trial.Independent:
			return c.scoreUnreached(ctx, i+1)
		}
	}
	return nil
}

// open says what the user does before a step, and lets the offer see it.
func (c *conversation) open(ctx context.Context, index int) error {
	step := c.c.Steps[index]
	var texts []string
	if _, searching := c.offer.Searches(); searching && index == 0 {
		texts = UserTexts(c.c)
	}
	if step.User != "" {
		c.question.Say("user", step.User)
		texts = append(texts, step.User)
	}
	for _, text := range texts {
		if err := c.offer.SeeMessage(ctx, text); err != nil {
			return err
		}
	}
	return nil
}

// UserTexts returns what the user says in a case's own messages.
func UserTexts(c *suites.Case) []string {
	var texts []string
	for _, message := range c.Messages {
		parsed, _ := jsonx.Parse(message)
		text := wire.TextOf(parsed.Get("content"))
		if parsed.Get("role").Str() == "user" && text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// prepare sets the next request's tools and settings, after so many judged replies of a step.
func (c *conversation) prepare(step *suites.Step, replies int) {
	choice := score.ChoiceAfter(step.ToolChoice, replies)
	if wire.Forces(choice) && tool.Find(c.offer.Shown(), choice) == nil {
		choice = "required" // a server refuses to force a tool that has not been found
	}
	c.question.ToolChoice = choice
	c.question.Parallel = step.ParallelToolCalls
	c.question.Format = step.ResponseSchema
	if len(c.trial.Replies) > 0 && len(c.offer.Tools()) != len(c.question.Tools) {
		c.question.ToolsChangedAt = len(c.question.Items)
	}
	c.question.Tools = c.offer.Tools()
	c.question.Replies = len(c.trial.Replies)
}
