package conversation

import (
	"context"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/trial/bfclgrade"
	"github.com/tooltrial/tooltrial/internal/trial/score"
	"github.com/tooltrial/tooltrial/internal/value/match"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/suites"
)

// turn is a step under way.
type turn struct {
	*suites.Step
	index int
	// replies holds those that count, and rounds counts the searches of the model's own as well.
	replies []*wire.Reply
	rounds  int
	// lookups holds the calls that only read, and that the log lacks at this step.
	lookups []lookup
	// cutShort is set where one of those has no answer, so that what the model would do next cannot be seen.
	cutShort bool
	// unchecked holds the texts that differ from the logged ones, where there is no judge.
	unchecked map[string]bool
}

func (c *conversation) step(ctx context.Context, index int) error {
	if err := c.open(ctx, index); err != nil {
		return err
	}
	t := &turn{Step: c.asProgramAsks(c.c.Steps[index]), index: index}
	c.question.Step = index
	var history [][]byte
	if c.trial.Independent {
		history = slices.Clone(c.question.Items)
	}
	for again := true; again; {
		var err error
		if again, err = c.round(ctx, t); err != nil {
			return err
		}
	}
	if c.trial.Independent && index < len(c.c.Steps)-1 {
		c.goOnAsLogged(history, index)
	}
	return nil
}

// round asks once, and reports whether the step goes on.
func (c *conversation) round(ctx context.Context, t *turn) (again bool, err error) {
	if c.ended {
		c.concludeUnasked(t)
		return false, nil
	}
	c.prepare(t.Step, len(t.replies))
	answer, judged, err := c.nextReply(ctx, t)
	if err != nil {
		return false, err
	}
	t.rounds++
	c.note(t.index, answer, judged)
	waits := answer.Reply.Waits() || answer.Reply.Searching && !judged.Searching
	if waits && !judged.Waits() && !judged.Truncated && judged.Refusal+judged.Rejected == "" {
		return c.afterSearching(ctx, t, answer, judged)
	}
	t.replies = append(t.replies, judged)
	if judged.Paused && !judged.Waits() {
		return c.afterPause(t, judged), nil
	}
	if c.trial.Independent {
		c.noteLookups(t, judged)
	}
	verdict, err := c.judge(ctx, t)
	if err != nil {
		return false, err
	}
	if verdict.Again && slices.ContainsFunc(t.lookups, func(l lookup) bool { return l.unanswerable }) {
		t.cutShort = true
		verdict = score.Verdict{}
	}
	if !verdict.Again {
		c.conclude(t, verdict)
	}
	if !verdict.Again && (c.trial.Status != runfile.Pass || c.trial.Independent) {
		return false, nil
	}
	goesOn := verdict.Again || t.index < len(c.c.Steps)-1
	return verdict.Again, c.answer(ctx, t.Step, answer, judged, goesOn)
}

// ask returns an answer that holds a reply.
func (c *conversation) ask(ctx context.Context) (*client.Answer, error) {
	answer, err := c.Asker.Ask(ctx, c.question)
	if err != nil {
		return nil, err
	}
	if c.answered != nil && !answer.Stored {
		c.answered()
	}
	c.trial.Retries += answer.Retries
	c.trial.Shown = len(c.offer.Shown())
	if answer.Failure != nil {
		return nil, &Failure{Kind: string(answer.Failure.Class), Message: answer.Failure.Error()}
	}
	c.unanswered = answer
	return answer, nil
}

// withoutSearches returns the reply as it is judged.
func (c *conversation) withoutSearches(reply *wire.Reply) *wire.Reply {
	if !slices.ContainsFunc(reply.Calls, c.offer.Owns) {
		return reply
	}
	judged := *reply
	judged.Calls = slices.DeleteFunc(slices.Clone(reply.Calls), c.offer.Owns)
	return &judged
}

// afterSearching answers a reply that has only searched, unless the step has had all its rounds.
func (c *conversation) afterSearching(
	ctx context.Context, t *turn, answer *client.Answer, judged *wire.Reply,
) (again bool, err error) {
	if t.rounds < t.MaxRounds {
		return true, c.answer(ctx, t.Step, answer, judged, true)
	}
	message := "the model was still searching for tools after " + phrase.Count(t.rounds, "reply")
	verdict := score.Verdict{Faults: []runfile.Fault{{Kind: runfile.TooManyRounds, Message: message}}}
	verdict.Selection = new(false)
	c.conclude(t, verdict)
	return false, nil
}

// afterPause has the server go on with a turn that it has broken off.
func (c *conversation) afterPause(t *turn, reply *wire.Reply) (again bool) {
	if t.rounds >= t.MaxRounds {
		c.abandon(Unfinished, "the server was still pausing the turn after "+phrase.Count(t.rounds, "reply"))
		return false
	}
	c.question.AddTurn(reply)
	return true
}

// verdictOn scores a step. Its error is a [Failure] or the judge's.
func (c *conversation) verdictOn(ctx context.Context, t *turn) (score.Verdict, error) {
	step := t.Step
	if step.HoldsToLoggedText() && score.OnlySpeaks(t.replies[len(t.replies)-1]) {
		step = new(*step)
		step.Reply = match.As[suites.Matcher](match.Was(step.Logged.Text))
	}
	var failure error
	t.unchecked = map[string]bool{}
	meaning := func(claim match.Claim) (ruling match.Ruling, _ error) {
		switch {
		case failure != nil:
		case c.Judge != nil:
			ruling, failure = c.Judge.Decide(ctx, claim)
		case claim.Logged:
			t.unchecked[claim.Text] = true
			ruling.Holds = true
		default:
			failure = &Failure{Kind: Undecided, Message: match.ErrNoJudge.Error()}
		}
		return ruling, failure
	}
	verdict, err := score.StepWith(meaning, step, c.offer.Shown(), t.replies)
	if failure == nil && err != nil {
		failure = &Failure{Kind: Undecided, Message: err.Error()}
	}
	return verdict, failure
}

func (c *conversation) judge(ctx context.Context, t *turn) (score.Verdict, error) {
	verdict, err := c.verdictOn(ctx, t)
	if !c.Leaderboard {
		return verdict, err
	}
	verdict.Faults = nil
	if errorType := bfclgrade.Grade(c.c.Leaderboard, t.replies[0]); errorType != "" {
		message := "the leaderboard's grader says " + errorType
		verdict.Faults = []runfile.Fault{{Kind: runfile.FaultKind(errorType), Message: message}}
	}
	return verdict, nil
}
