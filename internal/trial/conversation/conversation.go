// Package conversation plays one case against one model, and returns the trial.
// It assumes a case that has been loaded, and leaves it to the asker where answers come from.
package conversation

import (
	"context"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/trial/bfclgrade"
	"github.com/tooltrial/tooltrial/internal/trial/offer"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/trial/score"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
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
	// Live, if set, makes the result of a call that has no scripted one.
	Live func(ctx context.Context, call wire.Call) string
	// Leaderboard sets our own rules aside for BFCL's.
	Leaderboard bool
}

// Opening returns a job's first question, with the tools that are offered before anything is said.
func Opening(job plan.Job) asker.Question {
	request := asker.NewRequest(job.Model)
	request.Tools = job.Offer.Tools()
	if job.System != "" {
		request.Say("system", job.System)
	}
	for _, message := range job.Messages {
		request.Add(message)
	}
	begin(request, job.Steps[0])
	return asker.Question{Model: job.Model, Case: job.ID, Draw: job.Repeat, Request: request, Of: job.Case.Case}
}

func begin(request *wire.Request, step *suites.Step) {
	if step.User != "" {
		request.Say("user", step.User)
	}
	request.ToolChoice = step.ToolChoice
	request.Parallel = step.ParallelToolCalls
	request.Format = step.ResponseSchema
}

type conversation struct {
	*Player
	c        *suites.Case
	offer    offer.Offer
	question asker.Question
	trial    *runfile.Trial
}

// Play runs a job. The trial holds what happened; naming it is left to the caller.
func (p *Player) Play(ctx context.Context, job plan.Job) (*runfile.Trial, error) {
	trial := &runfile.Trial{Status: runfile.Pass}
	c := &conversation{Player: p, c: job.Case.Case, offer: job.Offer, question: Opening(job), trial: trial}
	for _, text := range userTexts(job.Case.Case) {
		if err := c.showMessage(ctx, text); err != nil {
			return nil, err
		}
	}
	for i, step := range job.Steps {
		if i > 0 {
			begin(c.question.Request, step)
		}
		if err := c.step(ctx, i); err != nil {
			return nil, err
		}
		if trial.Status != runfile.Pass {
			break
		}
	}
	return trial, nil
}

// userTexts returns what the user says in a case's own messages.
func userTexts(c *suites.Case) []string {
	var texts []string
	for _, message := range c.Messages {
		parsed, _ := jsonx.Parse(message)
		if parsed.Get("role").Str() == "user" {
			texts = append(texts, wire.TextOf(parsed.Get("content")))
		}
	}
	return texts
}

// showMessage lets the offer see a user's message, if there is one.
func (c *conversation) showMessage(ctx context.Context, text string) (err error) {
	if text != "" {
		c.offer, err = c.offer.AfterMessage(ctx, text)
	}
	return err
}

func (c *conversation) step(ctx context.Context, index int) error {
	step := c.c.Steps[index]
	if err := c.showMessage(ctx, step.User); err != nil {
		return err
	}
	var replies []*wire.Reply
	for {
		c.question.ToolChoice = score.ChoiceAfter(step.ToolChoice, len(replies))
		c.question.Tools = c.offer.Tools()
		c.question.FollowsUp = len(c.trial.Replies) > 0
		answer, err := c.Asker.Ask(ctx, c.question)
		if err != nil {
			return err
		}
		c.trial.Retries += answer.Retries
		if answer.Failure != nil {
			c.abandon(string(answer.Failure.Class), answer.Failure.Error())
			return nil
		}
		c.note(index, answer)
		replies = append(replies, answer.Reply)
		if answer.Reply.Paused && !answer.Reply.Waits() {
			if len(replies) >= step.MaxRounds {
				c.abandon(Unfinished, "the server was still pausing the turn after "+phrase.Count(len(replies), "reply"))
				return nil
			}
			c.question.AddTurn(answer.Reply)
			continue
		}
		verdict, err := c.judge(step, replies)
		if err != nil {
			c.abandon(Undecided, err.Error())
			return nil
		}
		if !verdict.Again {
			c.conclude(index, verdict)
		}
		if c.trial.Status != runfile.Pass {
			return nil
		}
		goesOn := verdict.Again || index < len(c.c.Steps)-1
		if err := c.answer(ctx, step, answer, goesOn); err != nil || !verdict.Again {
			return err
		}
	}
}

func (c *conversation) judge(step *suites.Step, replies []*wire.Reply) (score.Verdict, error) {
	verdict, err := score.Step(step, c.question.Tools, replies)
	if !c.Leaderboard {
		return verdict, err
	}
	verdict.Faults = nil
	if errorType := bfclgrade.Grade(c.c.Leaderboard, replies[0]); errorType != "" {
		message := "the leaderboard's grader says " + errorType
		verdict.Faults = []runfile.Fault{{Kind: runfile.FaultKind(errorType), Message: message}}
	}
	return verdict, nil
}

// Lacks returns what the model's API cannot express of a job.
func Lacks(job plan.Job) []wire.Lack {
	request := asker.NewRequest(job.Model)
	request.Tools = job.Offer.Tools()
	var lacks []wire.Lack
	for _, step := range job.Steps {
		request.ToolChoice = step.ToolChoice
		request.Parallel = step.ParallelToolCalls
		request.Format = step.ResponseSchema
		lacks = append(lacks, request.API.Lacks(request, job.Messages)...)
	}
	return lacks
}
