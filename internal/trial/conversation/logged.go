package conversation

import (
	"fmt"
	"slices"
	"sync"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/trial/score"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/match"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/suites"
)

// This file is for the cases whose steps are asked from a logged history.

// goOnAsLogged puts a step's logged reply and its results after the history, in the place of what the model did.
func (c *conversation) goOnAsLogged(history [][]byte, index int) {
	step := c.c.Steps[index]
	c.question.Items = history
	c.question.ToolsChangedAt = min(c.question.ToolsChangedAt, len(history))
	reply := wire.Message{Role: "assistant", Text: step.Logged.Text}
	for i, logged := range step.Logged.Calls {
		id := fmt.Sprintf("c%04d%04d", index+1, i) // nine letters and digits suit every provider
		reply.Calls = append(reply.Calls, wire.Call{ID: id, Name: logged.Tool, Arguments: logged.Arguments})
		if d := tool.Find(c.c.Tools, logged.Tool); d != nil && !tool.IsFunction(d) {
			reply.FreeForm = append(reply.FreeForm, id)
		}
	}
	c.question.Add(reply.ForSuite().Append(nil))
	for i, call := range reply.Calls {
		content, found := loggedResult(c.c, step, step.Logged.Calls[i])
		if !found {
			content = "{}"
		}
		result := wire.Message{Role: "tool", CallID: call.ID, Text: content}
		c.question.Add(result.ForSuite().Append(nil))
	}
}

func loggedResult(c *suites.Case, step *suites.Step, call suites.LoggedCall) (content string, found bool) {
	return scripted(step, c.Tools, wire.Call{Name: call.Tool, Arguments: call.Arguments})
}

// lookup is a call that only reads, and that the log lacks at its step.
type lookup struct {
	wire.Call
	unanswerable bool
}

// noteLookups has the step answer a reply's look-ups without judging them.
func (c *conversation) noteLookups(t *turn, reply *wire.Reply) {
	step := *t.Step
	// judged names the tools that have a call which is no look-up, such as an invalid one.
	var judged []string
	for _, call := range reply.Calls {
		answerable := c.answerFromLog(&step, t.index, call) || c.Live != nil
		if !c.isLookup(t, call) {
			judged = append(judged, call.Name)
			continue
		}
		allowed := allows(t.Step, runfile.Fault{Kind: runfile.ExtraLookup, Tool: call.Name})
		t.lookups = append(t.lookups, lookup{Call: call, unanswerable: !answerable && !allowed})
	}
	step.Ignore = slices.Clone(c.c.Steps[t.index].Ignore)
	for _, made := range t.lookups {
		if !slices.Contains(judged, made.Name) {
			step.Ignore = append(step.Ignore, made.Name)
		}
	}
	t.Step = &step
}

// answerFromLog reports whether a step has a result for a call, after giving it the log's if it had none.
func (c *conversation) answerFromLog(step *suites.Step, index int, call wire.Call) bool {
	if _, found := scripted(step, c.offer.Shown(), call); found {
		return true
	}
	content, found := c.resultInLog(index, call)
	if found {
		arguments, _ := jsonx.ParseLoose([]byte(call.Arguments))
		when := match.Compile(jsonx.Pair("$exact", arguments), func(jsonx.Position, string, ...any) {})
		answer := suites.Result{Tool: call.Name, When: match.As[suites.Matcher](when), Content: content}
		step.Results = append(slices.Clip(step.Results), answer)
	}
	return found
}

func (c *conversation) isLookup(t *turn, call wire.Call) bool {
	written := c.c.Steps[t.index]
	called := tool.Find(c.offer.Shown(), call.Name)
	isOfTool := func(e suites.Expected) bool { return e.Tool == call.Name }
	if called == nil || c.effectOf(called) != tool.Reads || len(written.Expect) == 0 ||
		slices.ContainsFunc(slices.Concat(written.Expect...), isOfTool) ||
		slices.Contains(written.Forbid, call.Name) || score.Ignored(written, c.offer.Shown(), call) {
		return false
	}
	_, err := tool.Arguments(called, call.Arguments)
	return err == nil && c.orderFor(t.index, call, "") == ""
}

func (c *conversation) effectOf(d *tool.Definition) tool.Effect {
	if c.suite != nil && slices.Contains(c.suite.SideEffects, d.Name) {
		return tool.Changes
	}
	return tool.EffectOf(d)
}

// suiteLog holds the first result of each call in a suite's logged replies.
type suiteLog func() map[suites.LoggedCall]string

// resultInLog finds what the same call got: last before this step, or else later, or else in another conversation.
func (c *conversation) resultInLog(index int, call wire.Call) (content string, found bool) {
	wanted := canonical(suites.LoggedCall{Tool: call.Name, Arguments: call.Arguments})
	for i, step := range c.c.Steps {
		for _, logged := range step.Logged.Calls {
			if logged.Tool != call.Name || canonical(logged) != wanted || found && i > index {
				continue
			}
			if result, has := loggedResult(c.c, step, logged); has {
				content, found = result, true
			}
		}
	}
	if found || c.suite == nil {
		return content, found
	}
	suite := c.suite
	log, _ := c.logs.LoadOrStore(suite, suiteLog(sync.OnceValue(func() map[suites.LoggedCall]string {
		return resultsIn(suite)
	})))
	content, found = log.(suiteLog)()[wanted]
	return content, found
}

func resultsIn(suite *suites.Suite) map[suites.LoggedCall]string {
	results := map[suites.LoggedCall]string{}
	for _, c := range slices.Backward(suite.Cases) {
		for _, step := range c.Steps {
			if step.Logged == nil {
				break
			}
			for _, call := range step.Logged.Calls {
				if content, found := loggedResult(c, step, call); found {
					results[canonical(call)] = content
				}
			}
		}
	}
	return results
}

func canonical(call suites.LoggedCall) suites.LoggedCall {
	if v, err := jsonx.ParseLoose([]byte(call.Arguments)); err == nil {
		call.Arguments = v.Sorted().String()
	}
	return call
}
