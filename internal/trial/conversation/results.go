package conversation

import (
	"context"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/trial/score"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/match"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/suites"
)

// answer makes the results of a reply's calls and, if the conversation goes on, adds the turn and them to it.
func (c *conversation) answer(
	ctx context.Context, step *suites.Step, answer *client.Answer, judged *wire.Reply, goesOn bool,
) error {
	if c.dialogue != nil {
		return c.answerProgram(ctx, step, judged, goesOn)
	}
	calls := judged.Calls
	noted := c.trial.Calls[len(c.trial.Calls)-len(calls):]
	var live errgroup.Group
	for i, call := range calls {
		if content, found := scripted(step, c.offer.Shown(), call); found {
			setResult(&noted[i], content, 0)
			continue
		}
		run := func() error { return c.runLive(ctx, stable.Hash(answer.ID, strconv.Itoa(i)), call, &noted[i]) }
		if c.Live != nil {
			live.Go(run)
		} else if err := run(); err != nil {
			return err
		}
	}
	if err := live.Wait(); err != nil || !goesOn {
		return err
	}
	c.question.AddTurn(answer.Reply)
	c.answerHosted(step, judged)
	return c.sendResults(ctx, answer.Reply.Calls, noted)
}

// sendResults answers a reply's calls in their order. noted holds those that are not the offer's own.
func (c *conversation) sendResults(ctx context.Context, calls []wire.Call, noted []runfile.Call) error {
	for _, call := range calls {
		if c.offer.Owns(call) {
			found, err := c.offer.Answer(ctx, call)
			if err != nil {
				return err
			}
			c.question.Answer(call, found)
			continue
		}
		if noted[0].Result == nil {
			setResult(&noted[0], "{}", 0)
		}
		c.question.Answer(call, *noted[0].Result)
		noted = noted[1:]
	}
	return nil
}

func setResult(call *runfile.Call, content string, durationMS float64) {
	call.Result = &content
	call.DurationMS = &durationMS
}

// answerHosted answers the hosted calls that wait for the client. Those that the server ran have their results already.
func (c *conversation) answerHosted(step *suites.Step, reply *wire.Reply) {
	made := score.Made(c.offer.Shown(), reply)
	noted := c.trial.Calls[len(c.trial.Calls)-len(made):]
	for i, call := range reply.Hosted {
		if !call.Waits {
			continue
		}
		content, found := scripted(step, c.offer.Shown(), made[i])
		if !found {
			content = "{}"
		}
		setResult(&noted[i], content, 0)
		c.question.AnswerHosted(call, content)
	}
}

// runLive gives a call the result of its live tool, or the one that was recorded, if there is either.
func (c *conversation) runLive(ctx context.Context, key string, call wire.Call, noted *runfile.Call) error {
	var run func() recording.Result
	if c.Live != nil {
		run = func() recording.Result {
			start := time.Now()
			content := c.Live(ctx, call)
			return recording.Result{Content: content, DurationMS: client.Milliseconds(time.Since(start))}
		}
	}
	result, err := c.Asker.Result(key, run)
	if result != nil {
		setResult(noted, result.Content, result.DurationMS)
	}
	return err
}

func scripted(step *suites.Step, offered []*tool.Definition, call wire.Call) (content string, found bool) {
	for _, result := range step.Results {
		if result.Tool != call.Name {
			continue
		}
		if result.When != nil {
			arguments, _ := jsonx.Parse([]byte(call.Arguments))
			node := tool.SchemaOf(tool.Find(offered, call.Name)).Node
			if mismatches, err := match.Of(result.When).Match(arguments, node); len(mismatches) > 0 || err != nil {
				continue
			}
		}
		return result.Content, true
	}
	return "", false
}
