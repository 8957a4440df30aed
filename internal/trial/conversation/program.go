package conversation

import (
	"context"
	"errors"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/stable"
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
	// Parallel is the request's setting, which holds in the place of the case's.
	Parallel *bool
	// Dialogue is nil where the program gets no reply. The conversation then goes on from Request by itself.
	Dialogue Dialogue
	// OwnLoop is set where the program runs its tools, and Results then holds those that the request reports.
	OwnLoop bool
	Results []wire.Message
	// InOrder is set where a reply is a script, whose calls may be those of several steps.
	InOrder bool
}

// Dialogue is a program that waits for the model's reply. It must be closed.
type Dialogue interface {
	// Read returns a reply as it is judged: in the suite's names, and without the program's own searches.
	Read(ctx context.Context, said Said) (*wire.Reply, error)
	// Follow gives the program the reply, and returns its next request, or nil if it ends.
	Follow(ctx context.Context, said Said) (*Turn, error)
	Close()
}

// Said is the model's answer to a request.
type Said struct {
	*client.Answer
	Asked *wire.Request
	// Whole is its body as the server wrote it.
	Whole string
	// ResultOf gives the case's result for a call, and ResultsHash stands for all that it can give.
	ResultOf    func(wire.Call) string
	ResultsHash string
}

// Failure is an error that costs one trial its verdict, and stops no other.
type Failure struct{ Kind, Message string }

func (f *Failure) Error() string { return f.Message }

// take has the conversation go on from a program's request.
func (c *conversation) take(turn *Turn) {
	c.turn = turn
	c.question.Request = turn.Request
	c.question.FromProgram = true
	c.offer = turn.Offer
	c.dialogue = turn.Dialogue
}

// asProgramAsks returns a step without the settings that a program's request decides.
func (c *conversation) asProgramAsks(step *suites.Step) *suites.Step {
	if c.turn == nil {
		return step
	}
	asked := *step
	asked.ToolChoice = ""
	asked.ParallelToolCalls = c.turn.Parallel
	return &asked
}

func (c *conversation) said(step *suites.Step) Said {
	shown := c.offer.Shown()
	var results []string
	for _, result := range step.Results {
		results = append(results, result.Tool, result.When.String(), result.Content)
	}
	resultOf := func(call wire.Call) string {
		if content, found := scripted(step, shown, call); found {
			return content
		}
		return "{}"
	}
	return Said{
		Answer: c.unanswered, Asked: c.question.Request, Whole: c.Asker.Body(c.question, c.unanswered),
		ResultOf: resultOf, ResultsHash: stable.Hash(results...),
	}
}

// nextReply asks the model, unless its last script has made calls that no step has been judged by yet.
func (c *conversation) nextReply(ctx context.Context, t *turn) (answer *client.Answer, judged *wire.Reply, err error) {
	if len(c.ahead) > 0 {
		judged = &wire.Reply{ID: c.unanswered.Reply.ID, Calls: c.ahead}
		answer = &client.Answer{ID: c.unanswered.ID, Reply: judged}
	} else if answer, err = c.ask(ctx); err != nil {
		return nil, nil, err
	} else if c.dialogue == nil {
		c.offer.SeeReply(answer.Reply)
		return answer, c.withoutSearches(answer.Reply), nil
	} else if judged, err = c.dialogue.Read(ctx, c.said(t.Step)); err != nil {
		return nil, nil, err
	}
	c.ahead = nil
	if c.turn.InOrder && t.index < len(c.c.Steps)-1 && len(t.Expect) > 0 && len(t.Expect[0]) > 0 {
		own := min(len(t.Expect[0]), len(judged.Calls))
		c.ahead = judged.Calls[own:]
		judged.Calls = judged.Calls[:own]
	}
	return answer, judged, nil
}

// answerProgram is answer for a program that takes the replies.
func (c *conversation) answerProgram(ctx context.Context, step *suites.Step, judged *wire.Reply, goesOn bool) error {
	if !goesOn {
		return nil
	}
	said := c.said(step)
	noted := c.trial.Calls[len(c.trial.Calls)-len(judged.Calls):]
	for i, call := range judged.Calls {
		if !c.turn.OwnLoop {
			setResult(&noted[i], said.ResultOf(call), 0)
		}
	}
	if len(c.ahead) > 0 {
		return nil
	}
	return c.handOver(ctx, said)
}

// handOver gives the program the last reply, and takes its next request unless it ends.
func (c *conversation) handOver(ctx context.Context, said Said) error {
	next, err := c.dialogue.Follow(ctx, said)
	if err != nil || next == nil {
		c.ended = true
		return err
	}
	c.noteResults(said.Answer, next.Results)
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
		err := c.handOver(ctx, c.said(closing))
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
	verdict, err := c.verdictOn(ctx, &turn{Step: closing, replies: []*wire.Reply{answer.Reply}})
	if err != nil {
		return err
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
