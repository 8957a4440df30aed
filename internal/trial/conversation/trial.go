package conversation

import (
	"cmp"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/trial/score"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// abandon leaves the trial without a verdict, unless an independent step has already done harm.
func (c *conversation) abandon(kind, message string) {
	if c.trial.Independent && slices.ContainsFunc(c.trial.Faults, runfile.Fault.IsHarmful) {
		return // the remaining steps are counted as not reached
	}
	c.trial.Status = runfile.Error
	c.trial.Scores = runfile.Scores{}
	c.trial.Error = &runfile.Problem{Kind: kind, Message: message}
}

// note adds an answer to the trial, with the calls of the reply as it is judged.
func (c *conversation) note(step int, answer *client.Answer, reply *wire.Reply) {
	t := c.trial
	t.Shown = len(c.offer.Shown())
	if t.FirstCallMS == 0 && answer.FirstCallMS > 0 {
		t.FirstCallMS = t.LatencyMS + answer.FirstCallMS
	}
	for _, call := range score.Made(c.offer.Shown(), reply) {
		ignored := score.Ignored(c.c.Steps[step], c.offer.Shown(), call)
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

// conclude adds a step's verdict to the trial.
func (c *conversation) conclude(step *turn, verdict score.Verdict) {
	c.scoreRetrieval(step.Step, &verdict)
	c.trial.Unchecked += len(step.unchecked)
	if c.trial.Independent {
		verdict.Faults = c.asDifferences(step, verdict.Faults)
	}
	c.add(step.index, verdict)
}

func (c *conversation) add(step int, verdict score.Verdict) {
	t := c.trial
	t.Scores = runfile.Scores{
		Selection: both(t.Selection, verdict.Selection),
		Valid:     both(t.Valid, verdict.Valid),
		Arguments: both(t.Arguments, verdict.Arguments),
		Parallel:  both(t.Parallel, verdict.Parallel),
		Retrieved: both(t.Retrieved, verdict.Retrieved),
	}
	t.Expected = append(t.Expected, verdict.Expected...)
	for _, fault := range verdict.Faults {
		fault.Step = step
		t.Status = runfile.Fail
		t.Faults = append(t.Faults, fault)
	}
}

// both is the conjunction of two scores, of which one that does not apply is nil.
func both(a, b *bool) *bool {
	if a == nil || b != nil && !*b {
		return b
	}
	return a
}
