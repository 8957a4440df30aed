package trialtest

import (
	"errors"
	"slices"

	"github.com/onsi/gomega/types"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/trial/score"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/reports"
	"github.com/tooltrial/tooltrial/suites"
)

// verdict is whether a matcher holds, and what to show if the test fails.
type verdict struct {
	holds bool
	shown string
}

type matcher struct {
	// claim completes "Expected it to".
	claim string
	judge func(actual any) (verdict, error)
	last  verdict
}

func (m *matcher) Match(actual any) (holds bool, err error) {
	m.last, err = m.judge(actual)
	return m.last.holds && err == nil, err
}

func (m *matcher) FailureMessage(any) string {
	return "Expected it to " + m.claim + "\n" + m.last.shown
}

func (m *matcher) NegatedFailureMessage(any) string {
	return "Expected it not to " + m.claim + "\n" + m.last.shown
}

func onReply(claim string, judge func(*subject) (verdict, error)) types.GomegaMatcher {
	return &matcher{claim: claim, judge: func(actual any) (verdict, error) {
		s, err := subjectOf(actual)
		if err != nil {
			return verdict{}, err
		}
		return judge(s)
	}}
}

// judge scores a reply as the command line does. Without definitions, every tool that it names takes any arguments.
func judge(step *suites.Step, reply *wire.Reply, tools []*tool.Definition) (verdict, error) {
	trial := &runfile.Trial{Status: runfile.Pass, Replies: []runfile.Reply{{Text: reply.Text}}}
	var open []*tool.Definition
	for _, call := range reply.Calls {
		trial.Calls = append(trial.Calls, runfile.Call{Name: call.Name, Arguments: call.Arguments})
		open = append(open, &tool.Definition{Name: call.Name, Parameters: []byte(`{"type":"object"}`)})
	}
	for _, call := range slices.Concat(step.Expect...) {
		open = append(open, &tool.Definition{Name: call.Tool, Parameters: []byte(`{"type":"object"}`)})
	}
	if tools == nil {
		tools = open
	}
	step.MaxRounds = 1
	scored, err := score.Step(step, tools, []*wire.Reply{reply})
	if trial.Faults = scored.Faults; len(trial.Faults) > 0 {
		trial.Status = runfile.Fail
	}
	described := &runfile.Case{Steps: []runfile.Step{{Want: score.Wanted(step)}}}
	return verdict{trial.Status == runfile.Pass, reports.Explain(described, trial)}, err
}

func expecting(calls ...ExpectedCall) (*suites.Step, error) {
	expected := make([]suites.Expected, len(calls))
	for i, call := range calls {
		var err error
		if expected[i], err = call.compile(); err != nil {
			return nil, err
		}
	}
	return &suites.Step{Expect: [][]suites.Expected{expected}}, nil
}

// CallTool succeeds if a reply or a trial holds such a call, whatever other calls it holds. The arguments are as for [Call].
//
// It and the other matchers on replies take a *runfile.Trial; openai-go's completion, choice, message,
// accumulator or response; its stream, which they use up, or a slice of a stream's events; or a body as
// text or bytes. What is no answer, such as an error or a cut stream, fails the test even under NotTo.
func CallTool(name string, arguments ...any) types.GomegaMatcher {
	return onReply("call "+name, func(s *subject) (v verdict, err error) {
		step, err := expecting(Call(name, arguments...))
		if err != nil {
			return v, err
		}
		whole := s.whole()
		if v, err = judge(step, whole, nil); err != nil {
			return v, err
		}
		var unreadable error
		for _, call := range whole.Calls {
			if call.Name != name {
				continue
			}
			alone := &wire.Reply{Calls: []wire.Call{call}}
			if v, err = judge(step, alone, nil); v.holds || err != nil {
				return v, err
			}
			if bare, _ := judge(&suites.Step{}, alone, nil); !bare.holds {
				unreadable = errors.New("it calls " + name + " with arguments that cannot be read\n" + v.shown)
			}
		}
		return verdict{false, v.shown}, unreadable
	})
}

// CallInParallel succeeds if one reply holds exactly these calls, in any order.
func CallInParallel(calls ...ExpectedCall) types.GomegaMatcher {
	return onReply("make these calls in one reply", func(s *subject) (v verdict, err error) {
		step, err := expecting(calls...)
		if err == nil && len(calls) == 0 {
			err = errors.New("CallInParallel needs calls; for none, use CallNothing")
		}
		for i := 0; i < len(s.replies) && err == nil && !v.holds; i++ {
			if v.shown == "" || len(s.replies[i].Calls) > 0 {
				v, err = judge(step, s.replies[i], nil)
			}
		}
		return v, err
	})
}

// CallNothing succeeds for an answer in words with no call. Silence does not count.
func CallNothing() types.GomegaMatcher {
	return onReply("call nothing", func(s *subject) (verdict, error) {
		return judge(&suites.Step{Expect: [][]suites.Expected{{}}}, s.whole(), nil)
	})
}

// HaveValidArguments succeeds if there is a call, and every call fits the schema of one of the tools. Those are
// given as for [suites.ToolsFrom]. A trial needs none, nor does a response that echoes its tools.
func HaveValidArguments(tools ...any) types.GomegaMatcher {
	return onReply("make calls with valid arguments", func(s *subject) (verdict, error) {
		given := tools
		switch {
		case len(tools) > 0:
		case s.trial != nil:
			return verdict{s.trial.Valid != nil && *s.trial.Valid, reports.Explain(nil, s.trial)}, nil
		case s.tools != "":
			given = []any{[]byte(s.tools)}
		default:
			return verdict{}, errors.New("HaveValidArguments needs the tools to check this reply against")
		}
		definitions, err := suites.ToolsFrom(given...)
		if err != nil {
			return verdict{}, err
		}
		return judge(&suites.Step{AnyCall: true}, s.whole(), append([]*tool.Definition{}, definitions...))
	})
}
