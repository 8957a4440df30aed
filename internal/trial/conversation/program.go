package conversation

import (
	"context"
	"errors"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/trial/offer"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/trial/score"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/suites"
)

// Program makes the requests that a conversation would else make of its case.
type Program interface {
	// Begin returns a job's first request, for its prompt as it is worded. With nil, the conversation makes its own.
	Begin(ctx context.Context, job plan.Job, prompt string) (*Turn, error)
}

// Turn is a program's request.
type Turn struct {
	Request *wire.Request
	Offer   offer.Offer
	// Results holds those of calls that the request reports.
	Results []wire.Message
	// Dialogue is nil where the program gets no reply. The conversation then goes on from Request by itself.
	Dialogue Dialogue
}

// Dialogue is a program that waits for the model's reply. It must be closed.
type Dialogue interface {
	// Follow gives it the reply, and returns its next request, or nil if it ends.
	Follow(ctx context.Context, answerID, body string) (*Turn, error)
	Close()
}

// Failure is an error that costs one trial its verdict, and stops no other.
type Failure struct{ Kind, Message string }

func (f *Failure) Error() string { return f.Message }

// take has the conversation go on from a program's request.
func (c *conversation) take(turn *Turn) {
	c.question.Request = turn.Request
	c.question.FromProgram = true
	c.offer = turn.Offer
	c.dialogue = turn.Dialogue
}

// handOver gives the program the last reply, and takes its next request unless it ends.
func (c *conversation) handOver(ctx context.Context) error {
	answer := c.unanswered
	c.unanswered = nil
	next, err := c.dialogue.Follow(ctx, answer.ID, c.Asker.Body(c.question, answer))
	if err != nil || next == nil {
		c.ended = true
		return err
	}
	c.noteResults(answer, next.Results)
	c.take(next)
	return nil
}

// noteResults finds the program's results by their calls' ids or, where those have none, by their order.
func (c *conversation) noteResults(answer *client.Answer, results []wire.Message) {
	calls := answer.Reply.Calls
	if len(calls) > len(c.trial.Calls) || len(calls) > len(results) {
		return
	}
	noted := c.trial.Calls[len(c.trial.Calls)-len(calls):]
	results = results[len(results)-len(calls):]
	for i, call := range calls {
		at := slices.IndexFunc(results, func(result wire.Message) bool { return result.CallID == call.ID })
		if at < 0 {
			at = i
		}
		noted[i].Result = &results[at].Text
	}
}

// concludeUnasked judges a step that the program ended before.
func (c *conversation) concludeUnasked(t *turn) {
	_, needsCall := fewestMissed(t.Step, nil)
	if !needsCall && t.Reply == nil && t.Output == nil {
		return
	}
	fault := runfile.Fault{Kind: runfile.MissingCall, Want: score.Wanted(t.Step), Got: "the program ended"}
	fault.Message = "the program ended before it asked the model for " + fault.Want
	verdict := score.Verdict{Faults: []runfile.Fault{fault}}
	if needsCall {
		verdict.Faults[0].Tool = t.Expect[0][0].Tool
		verdict.Selection = new(false)
	}
	c.add(t.index, verdict)
}

// runOut lets the program run to its end after the last step that is judged. A trial that has passed so far fails
// by any further call. One that has failed stays so, whatever the program makes of the wrong call.
func (c *conversation) runOut(ctx context.Context) error {
	index := c.trial.Replies[len(c.trial.Replies)-1].Step
	closing := closingStep(c.c.Steps[index])
	for rounds := 0; !c.ended; rounds++ {
		err := c.handOver(ctx)
		if err == nil && !c.ended {
			err = c.askOn(ctx, index, closing, rounds)
		}
		if _, isOwn := errors.AsType[*Failure](err); isOwn && c.trial.Status == runfile.Fail {
			return nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

// closingStep wants no call, except for those that the last step ignores or leaves free.
func closingStep(last *suites.Step) *suites.Step {
	closing := &suites.Step{
		Forbid: last.Forbid, ForbidCalls: last.ForbidCalls, Ignore: last.Ignore, IgnoreCalls: last.IgnoreCalls,
		Relax: last.Relax, MaxRounds: last.MaxRounds,
	}
	if len(last.Expect) > 0 {
		closing.Expect = [][]suites.Expected{{}}
	}
	return closing
}

func (c *conversation) askOn(ctx context.Context, index int, closing *suites.Step, rounds int) error {
	passed := c.trial.Status == runfile.Pass
	if rounds >= closing.MaxRounds {
		c.ended = true
		message := "the program was still asking after " + phrase.Count(rounds, "further reply")
		if passed {
			c.add(index, score.Verdict{Faults: []runfile.Fault{{Kind: runfile.TooManyRounds, Message: message}}})
		}
		return nil
	}
	c.prepare(closing, 0)
	answer, err := c.ask(ctx)
	if err != nil {
		return err
	}
	c.note(index, answer, answer.Reply)
	if len(answer.Reply.Calls)+len(answer.Reply.Hosted) == 0 {
		return nil
	}
	verdict, err := score.Step(closing, c.offer.Shown(), []*wire.Reply{answer.Reply})
	if err != nil {
		return &Failure{Kind: Undecided, Message: err.Error()}
	}
	// After a failure, only a call that would do harm is news.
	verdict.Faults = slices.DeleteFunc(verdict.Faults, func(f runfile.Fault) bool { return !passed && !f.IsHarmful() })
	if len(verdict.Faults) > 0 {
		c.add(index, verdict)
	}
	return nil
}

// scoreOffer adds a fault for each tool that a step wants, and that the program did not offer.
func (c *conversation) scoreOffer(step *suites.Step, verdict *score.Verdict) {
	missed, _ := fewestMissed(step, c.offer.Shown())
	if len(missed) == 0 {
		return
	}
	verdict.Faults = withoutMissing(verdict.Faults, missed)
	verdict.Selection = new(false)
	for i, name := range missed {
		fault := runfile.Fault{Kind: runfile.NotOffered, Tool: name, Want: "among the program's tools",
			Got: "not there"}
		fault.Message = name + " was never offered to the model, which had " +
			phrase.Count(len(c.offer.Shown()), "tool")
		const typo = 2
		if nearest, distance := phrase.Nearest(name, tool.Names(c.offer.Shown())); distance <= min(typo, len(name)/4) {
			fault.Message += "; did you mean " + nearest + "?"
		}
		verdict.Faults = slices.Insert(verdict.Faults, i, fault)
	}
}
