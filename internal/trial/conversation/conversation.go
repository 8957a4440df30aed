// Package conversation plays one case against one model, and returns the trial.
package conversation

import (
	"cmp"
	"context"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/model/source"
	"github.com/tooltrial/tooltrial/internal/trial/bfclgrade"
	"github.com/tooltrial/tooltrial/internal/trial/score"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/suites"
)

// Undecided is the kind of error for a check that passed a limit.
const Undecided = "undecided"

// Player holds what all the trials of a run share.
type Player struct {
	// Ask answers a request; first is set for a conversation's first. An error stops the run.
	Ask func(ctx context.Context, q source.Question, first bool) (*client.Answer, error)
	// Source, if set, keeps and recalls the results of live tools.
	Source *source.Source
	// Live, if set, makes the result of a call that has no scripted one.
	Live func(ctx context.Context, call wire.Call) string
	// Leaderboard sets our own rules aside for BFCL's.
	Leaderboard bool
}

// Asking returns a player that asks a source.
func Asking(s *source.Source) *Player {
	return &Player{Source: s, Ask: func(ctx context.Context, q source.Question, _ bool) (*client.Answer, error) { return s.Ask(ctx, q) }}
}

// Setting is what varies between the trials of a case.
type Setting struct {
	Model   *runfile.Model
	Offered []*tool.Definition
	Draw    int
}

// Opening returns a case's first question.
func Opening(c *suites.Case, setting Setting) source.Question {
	request := source.NewRequest(setting.Model)
	request.Tools = setting.Offered
	if c.System != "" {
		request.Say("system", c.System)
	}
	for _, message := range c.Messages {
		request.Add(message)
	}
	begin(request, c.Steps[0])
	return source.Question{Model: setting.Model, Case: c.ID, Draw: setting.Draw, Request: request, Of: c}
}

func begin(request *wire.Request, step *suites.Step) {
	if step.User != "" {
		request.Say("user", step.User)
	}
	request.ToolChoice, request.Parallel, request.Format = step.ToolChoice, step.ParallelToolCalls, step.ResponseSchema
}

type conversation struct {
	*Player
	c        *suites.Case
	question source.Question
	trial    *runfile.Trial
}

// Play runs a case. The trial holds what happened; naming it is left to the caller.
func (p *Player) Play(ctx context.Context, c *suites.Case, setting Setting) (*runfile.Trial, error) {
	trial := &runfile.Trial{Status: runfile.Pass}
	conv := conversation{p, c, Opening(c, setting), trial}
	for i := 0; i < len(c.Steps) && trial.Status == runfile.Pass; i++ {
		if i > 0 {
			begin(conv.question.Request, c.Steps[i])
		}
		if err := conv.step(ctx, i); err != nil {
			return nil, err
		}
	}
	return trial, nil
}

func (c conversation) step(ctx context.Context, index int) error {
	step := c.c.Steps[index]
	var replies []*wire.Reply
	for {
		c.question.ToolChoice = score.ChoiceAfter(step.ToolChoice, len(replies))
		answer, err := c.ask(ctx)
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

// ask puts the conversation to the model. A replay also looks for the form that older recordings hold it in.
func (c conversation) ask(ctx context.Context) (*client.Answer, error) {
	first := len(c.trial.Replies) == 0
	answer, err := c.Ask(ctx, c.question, first)
	if err != nil || !unrecorded(answer) {
		return answer, err
	}
	former := c.question
	former.Request = c.question.Former()
	if former.Request == nil {
		return answer, nil
	}
	older, err := c.Ask(ctx, former, first)
	if err == nil && unrecorded(older) {
		return answer, nil
	}
	return older, err
}

func unrecorded(answer *client.Answer) bool {
	return answer.Failure != nil && answer.Failure.Class == source.NotRecorded
}

func (c conversation) judge(step *suites.Step, replies []*wire.Reply) (score.Verdict, error) {
	verdict, err := score.Step(step, c.question.Tools, replies)
	if !c.Leaderboard {
		return verdict, err
	}
	verdict.Faults = nil
	if errorType := bfclgrade.Grade(c.c.Leaderboard, replies[0]); errorType != "" {
		verdict.Faults = []runfile.Fault{{Kind: runfile.FaultKind(errorType), Message: "the leaderboard's grader says " + errorType}}
	}
	return verdict, nil
}

func (c conversation) abandon(kind, message string) {
	c.trial.Status, c.trial.Scores, c.trial.Error = runfile.Error, runfile.Scores{}, &runfile.Problem{Kind: kind, Message: message}
}

func (c conversation) note(step int, answer *client.Answer) {
	t, reply := c.trial, answer.Reply
	if t.FirstCallMS == 0 && answer.FirstCallMS > 0 {
		t.FirstCallMS = t.LatencyMS + answer.FirstCallMS
	}
	for _, call := range score.Made(c.question.Tools, reply) {
		ignored := score.Ignored(c.c.Steps[step], c.question.Tools, call.Name)
		noted := runfile.Call{Name: call.Name, Arguments: call.Arguments, Reply: len(t.Replies), Ignored: ignored}
		t.Calls = append(t.Calls, noted)
	}
	t.Replies = append(t.Replies, runfile.Reply{ID: answer.ID, Step: step, Text: cmp.Or(reply.Text, reply.Refusal),
		Commentary: reply.Commentary})
	t.Usage = t.Usage.Plus(runfile.Usage(reply.Usage))
	t.LatencyMS += answer.LatencyMS
	t.Imported = t.Imported || answer.Imported
	t.Mock = reply.FromMock()
	repairs := reply.Repairs
	if off := c.question.Parallel; off != nil && !*off && len(reply.Calls) > 1 {
		repairs = append(slices.Clip(repairs), "parallel_setting_ignored")
	}
	for _, repair := range repairs {
		if !slices.Contains(t.Repairs, repair) {
			t.Repairs = append(t.Repairs, repair)
		}
	}
}

func (c conversation) conclude(step int, verdict score.Verdict) {
	t := c.trial
	both := func(a, b *bool) *bool {
		if a == nil || b != nil && !*b {
			return b
		}
		return a
	}
	t.Scores = runfile.Scores{Selection: both(t.Selection, verdict.Selection), Valid: both(t.Valid, verdict.Valid),
		Arguments: both(t.Arguments, verdict.Arguments), Parallel: both(t.Parallel, verdict.Parallel)}
	t.Expected = append(t.Expected, verdict.Expected...)
	for _, fault := range verdict.Faults {
		fault.Step = step
		t.Status, t.Faults = runfile.Fail, append(t.Faults, fault)
	}
}
