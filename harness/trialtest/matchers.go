package trialtest

import (
	"errors"

	"github.com/onsi/gomega/types"

	"github.com/tooltrial/tooltrial/internal/value/tool"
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

// CallTool succeeds if a reply or a trial holds such a call, whatever other calls it holds.
// The arguments are as for [Call].
//
// It and the other matchers on replies take a *runfile.Trial; openai-go's completion, choice, message,
// accumulator or response; its stream, which they use up, or a slice of a stream's events; or a body as
// text or bytes. What is no answer, such as an error or a cut stream, fails the test even under NotTo.
func CallTool(name string, arguments ...any) types.GomegaMatcher {
	return onReply("call "+name, func(s *subject) (verdict, error) {
		step, err := expecting(Call(name, arguments...))
		if err != nil {
			return verdict{}, err
		}
		return judgeEachCall(step, s.whole(), name)
	})
}

// CallInParallel succeeds if one reply holds exactly these calls, in any order.
func CallInParallel(calls ...ExpectedCall) types.GomegaMatcher {
	return onReply("make these calls in one reply", func(s *subject) (verdict, error) {
		if len(calls) == 0 {
			return verdict{}, errors.New("CallInParallel needs calls; for none, use CallNothing")
		}
		step, err := expecting(calls...)
		if err != nil {
			return verdict{}, err
		}
		return judgeEachReply(step, s.replies)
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
