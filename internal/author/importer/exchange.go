package importer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/author/suitewriter"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/trial/score"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
	"github.com/tooltrial/tooltrial/suites"
)

// exchange is a request that the model answered, as far as a suite and its recording can hold it.
type exchange struct {
	model    runfile.Model
	messages []wire.Message
	// instructed is set when the first message is the request's instructions.
	instructed bool
	// choice is the tool choice, or "" for the default.
	choice   string
	parallel *bool
	set      *toolset
	format   *jsonx.Value
	answer   *client.Answer
}

func (x *exchange) api() *wire.API { return apis.Named(x.model.API) }

// turn returns the reply as a later request holds it.
func (x *exchange) turn() wire.Message {
	turn := wire.Message{Role: "assistant", Text: x.answer.Reply.Text, Calls: x.answer.Reply.Calls}
	for _, call := range turn.Calls {
		if called := tool.Find(x.set.tools, call.Name); called != nil && !tool.IsFunction(called) {
			turn.FreeForm = append(turn.FreeForm, call.ID)
		}
	}
	return turn
}

// split parts the messages after the assistant's last turn.
func (x *exchange) split() (stem, tail []wire.Message) {
	end := len(x.messages)
	for end > 0 && x.messages[end-1].Role != "assistant" {
		end--
	}
	return x.messages[:end], x.messages[end:]
}

// opening parts the system prompt from the other messages.
func (x *exchange) opening() (system string, rest []wire.Message) {
	first := x.messages[0]
	if len(x.messages) > 1 && isPlain(first) && (first.Role == "system" || first.Role == "developer") {
		return first.Text, x.messages[1:]
	}
	return "", x.messages
}

// isPlain reports whether a text alone can stand for a message.
func isPlain(m wire.Message) bool { return m.Text != "" && m.Media == nil && m.Name == "" }

// keyOf stands for a conversation on this exchange's model and tools.
// It leaves out what applications rewrite: ids, spacing and the text beside calls.
func (x *exchange) keyOf(messages []wire.Message) string {
	return messagesKey(messages, x.model.Name, x.model.API, x.set.key)
}

func messagesKey(messages []wire.Message, parts ...string) string {
	for _, m := range messages {
		parts = append(parts, m.Role)
		if len(m.Calls) == 0 {
			parts = append(parts, strings.TrimSpace(m.Text))
		}
		if m.Media != nil {
			parts = append(parts, m.Media.String())
		}
		for _, call := range m.Calls {
			parts = append(parts, call.Name, canonical(call.Arguments))
		}
	}
	return stable.Hash(parts...)
}

func canonical(arguments string) string {
	if v, err := jsonx.ParseLoose([]byte(cmp.Or(arguments, "{}"))); err == nil {
		return v.Sorted().String()
	}
	return arguments
}

// sequel is what an application added after the assistant's turn.
type sequel struct {
	// results holds what came back for each call, in the order of the calls.
	results []string
	user    string
}

// sequel returns what follows the assistant's last turn, if a step can say it:
// a result for each call, and at most one message of the user's.
func (x *exchange) sequel() (s sequel, ok bool) {
	stem, tail := x.split()
	if len(stem) == 0 || len(tail) == 0 {
		return s, false
	}
	if last := tail[len(tail)-1]; last.Role == "user" && isPlain(last) {
		s.user = last.Text
		tail = tail[:len(tail)-1]
	}
	calls := stem[len(stem)-1].Calls
	if len(tail) != len(calls) {
		return s, false
	}
	unpaired := slices.Clone(tail)
	for _, call := range calls {
		i := slices.IndexFunc(unpaired, func(m wire.Message) bool { return m.Role == "tool" && m.CallID == call.ID })
		if i < 0 || unpaired[i].Media != nil {
			return s, false
		}
		s.results = append(s.results, unpaired[i].Text)
		unpaired = slices.Delete(unpaired, i, i+1)
	}
	return s, canTellApart(calls, s.results)
}

// canTellApart reports whether the calls of one tool that got different results differ in their JSON arguments.
func canTellApart(calls []wire.Call, results []string) bool {
	arguments := make([]string, len(calls))
	for i, call := range calls {
		arguments[i] = canonical(call.Arguments)
		for j, earlier := range calls[:i] {
			if earlier.Name != call.Name || results[j] == results[i] {
				continue
			}
			if arguments[j] == arguments[i] || !isObject(arguments[j]) || !isObject(arguments[i]) {
				return false
			}
		}
	}
	return true
}

func isObject(text string) bool { return strings.HasPrefix(text, "{") && jsonx.Valid([]byte(text)) }

// fault says why the reply fails even the expectation made from it, or is "".
func (x *exchange) fault() string {
	expected := []suites.Expected{}
	for _, call := range score.Made(x.set.tools, x.answer.Reply) {
		if tool.Find(x.set.tools, call.Name) != nil {
			expected = append(expected, suites.Expected{Tool: call.Name})
		}
	}
	own := &suites.Step{
		Expect:            [][]suites.Expected{expected},
		MaxRounds:         1,
		ToolChoice:        x.choice,
		ParallelToolCalls: x.parallel,
		ResponseSchema:    formatTool(x.format),
	}
	verdict, err := score.Step(own, x.set.tools, []*wire.Reply{x.answer.Reply})
	if err != nil {
		return err.Error()
	}
	if len(verdict.Faults) > 0 {
		return cmp.Or(verdict.Faults[0].Message, string(verdict.Faults[0].Kind))
	}
	return ""
}

// addStep adds to v the request's settings, and the reply as the expectation.
func (x *exchange) addStep(v *jsonx.Value, d *suitewriter.Document) {
	if x.choice != "" {
		v.Add("tool_choice", jsonx.NewString(x.choice))
	}
	if x.parallel != nil {
		v.Add("parallel_tool_calls", jsonx.NewBool(*x.parallel))
	}
	expect := jsonx.NewArray()
	for _, call := range score.Made(x.set.tools, x.answer.Reply) {
		if called := tool.Find(x.set.tools, call.Name); called != nil {
			expect.Items = append(expect.Items, expectation(d, called, call))
		}
	}
	v.Add("response_schema", x.format).Add("expect", expect)
}

// expectation leaves open a custom tool's input, and arguments that break the schema: a suite can expect neither.
func expectation(d *suitewriter.Document, called *tool.Definition, call wire.Call) *jsonx.Value {
	if arguments, err := tool.Arguments(called, call.Arguments); err == nil && tool.IsFunction(called) {
		return suitewriter.Expectation(called, arguments)
	}
	return d.Comment(jsonx.NewString(call.Name), "was: "+call.Arguments)
}
