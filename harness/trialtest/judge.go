package trialtest

import (
	"errors"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/trial/score"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/reports"
	"github.com/tooltrial/tooltrial/suites"
)

// judge scores a reply as the command line does. Without definitions, every tool that it names takes any arguments.
func judge(step *suites.Step, reply *wire.Reply, tools []*tool.Definition) (verdict, error) {
	if tools == nil {
		tools = openTools(step, reply)
	}
	step.MaxRounds = 1
	scored, err := score.Step(step, tools, []*wire.Reply{reply})
	trial := &runfile.Trial{Status: runfile.Pass, Replies: []runfile.Reply{{Text: reply.Text}}}
	trial.Faults = scored.Faults
	if len(trial.Faults) > 0 {
		trial.Status = runfile.Fail
	}
	for _, call := range reply.Calls {
		trial.Calls = append(trial.Calls, runfile.Call{Name: call.Name, Arguments: call.Arguments})
	}
	described := &runfile.Case{Steps: []runfile.Step{{Want: score.Wanted(step)}}}
	return verdict{trial.Status == runfile.Pass, reports.Explain(described, trial)}, err
}

// openTools defines each tool that is called or expected as one that takes any object.
func openTools(step *suites.Step, reply *wire.Reply) []*tool.Definition {
	anyObject := []byte(`{"type":"object"}`)
	var tools []*tool.Definition
	for _, call := range reply.Calls {
		tools = append(tools, &tool.Definition{Name: call.Name, Parameters: anyObject})
	}
	for _, call := range slices.Concat(step.Expect...) {
		tools = append(tools, &tool.Definition{Name: call.Tool, Parameters: anyObject})
	}
	return tools
}

// judgeEachCall holds if some call of a tool would pass by itself. Failing that, a call of it that cannot be read is
// an error, so that NotTo does not pass on what may be the very call.
func judgeEachCall(step *suites.Step, reply *wire.Reply, name string) (verdict, error) {
	last, err := judge(step, reply, nil)
	if err != nil {
		return last, err
	}
	var unreadable error
	for _, call := range reply.Calls {
		if call.Name != name {
			continue
		}
		alone := &wire.Reply{Calls: []wire.Call{call}}
		last, err = judge(step, alone, nil)
		if last.holds || err != nil {
			return last, err
		}
		if bare, _ := judge(&suites.Step{}, alone, nil); !bare.holds {
			unreadable = errors.New("it calls " + name + " with arguments that cannot be read\n" + last.shown)
		}
	}
	return verdict{holds: false, shown: last.shown}, unreadable
}

// judgeEachReply holds if some reply passes by itself. A failure shows the last reply with calls, or else the first.
func judgeEachReply(step *suites.Step, replies []*wire.Reply) (last verdict, err error) {
	for _, reply := range replies {
		if last.shown != "" && len(reply.Calls) == 0 {
			continue
		}
		last, err = judge(step, reply, nil)
		if last.holds || err != nil {
			break
		}
	}
	return last, err
}

func expecting(calls ...ExpectedCall) (*suites.Step, error) {
	var all []suites.Expected
	for _, call := range calls {
		expected, err := call.compile()
		if err != nil {
			return nil, err
		}
		all = append(all, expected)
	}
	return &suites.Step{Expect: [][]suites.Expected{all}}, nil
}
