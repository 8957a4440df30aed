package score_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/trial/score"
	"github.com/tooltrial/tooltrial/internal/wire"
)

const (
	tools = `
tools:
  - {name: weather, parameters: {type: object, properties: {city: {type: string}}, required: [city]}}
  - {name: clock, parameters: {type: object, properties: {}}}
  - {name: note, parameters: {type: object, properties: {text: {}}, additionalProperties: true}}
`
	wantOslo = `expect: [{weather: {city: Oslo}}]`
	wantBoth = `expect: [{weather: {city: Oslo}}, {weather: {city: Rome}}]`
	wantNone = `expect: []`

	oslo  = `weather {"city":"Oslo"}`
	rome  = `weather {"city":"Rome"}`
	lima  = `weather {"city":"Lima"}`
	clock = `clock {}`
)

// calls makes a reply of calls, each written as a name, a space and the arguments.
func calls(written ...string) *wire.Reply {
	reply := &wire.Reply{}
	for _, call := range written {
		name, arguments, _ := strings.Cut(call, " ")
		reply.Calls = append(reply.Calls, wire.Call{Name: name, Arguments: arguments})
	}
	return reply
}

func says(text string) *wire.Reply { return &wire.Reply{Text: text} }

func cut(reply *wire.Reply) *wire.Reply {
	reply.Truncated = true
	return reply
}

// judge scores replies against a case with these keys.
func judge(keys string, replies ...*wire.Reply) score.Verdict {
	suite := Suite(tools + "cases: [{prompt: hello, " + keys + "}]")
	return Must(score.Step(suite.Cases[0].Steps[0], suite.Tools, replies))
}

func shown(score *bool) string {
	if score == nil {
		return "null"
	}
	return fmt.Sprint(*score)
}

// outcome is "pass", "again", or the kinds of the faults.
func outcome(verdict score.Verdict) string {
	if verdict.Again {
		return "again"
	}
	var kinds []string
	for _, fault := range verdict.Faults {
		kinds = append(kinds, string(fault.Kind))
	}
	return cmp.Or(strings.Join(kinds, " "), "pass")
}

var _ = DescribeTable("selection", func(want, keys string, replies ...*wire.Reply) {
	Expect(shown(judge(keys, replies...).Selection)).To(Equal(want))
},
	Entry("holds for the expected tool, whatever its arguments", "true", wantOslo, calls(rome)),
	Entry("holds for a tool called less often than expected", "true", wantBoth, calls(oslo)),
	Entry("holds for no call where none is expected", "true", wantNone, says("Hello.")),
	Entry("fails for an expected tool not called", "false", `expect: [weather, clock]`, calls(oslo)),
	Entry("fails for a tool called more often than expected", "false", wantOslo, calls(oslo, oslo)),
	Entry("fails for another tool beside it", "false", wantOslo, calls(oslo, clock)),
	Entry("fails, and is not null, with no call", "false", wantOslo, says("Hello.")),
)

var _ = DescribeTable("valid", func(want string, reply *wire.Reply) {
	Expect(shown(judge(wantOslo, reply).Valid)).To(Equal(want))
},
	Entry("holds for a sound call, expected or not", "true", calls(clock)),
	Entry("holds for a further argument that the schema provides for", "true", calls(`note {"x":1}`)),
	Entry("fails for a tool not offered", "false", calls(`rain {}`)),
	Entry("fails for arguments that are no object", "false", calls(`clock []`)),
	Entry("fails for arguments that the schema refuses", "false", calls(`weather {"city":1}`)),
	Entry("fails for an invented argument", "false", calls(`weather {"city":"Oslo","x":1}`)),
	Entry("fails for one bad call among good ones", "false", calls(oslo, `weather {}`)),
	Entry("is null with no call", "null", says("Hello.")),
)

var _ = DescribeTable("arguments", func(want, keys string, replies ...*wire.Reply) {
	Expect(shown(judge(keys, replies...).Arguments)).To(Equal(want))
},
	Entry("holds when the calls run out first", "true", wantBoth, calls(rome)),
	Entry("holds when the expectations run out first", "true", wantOslo, calls(lima, oslo)),
	Entry("holds where only a maximum matching pairs them", "true",
		`expect: [{weather: {city: {$any: true}}}, {weather: {city: Oslo}}]`, calls(oslo, rome)),
	Entry("fails for a wrong value", "false", wantOslo, calls(rome)),
	Entry("fails for one expectation met twice", "false", wantBoth, calls(oslo, oslo)),
	Entry("fails for one wrong tool among right ones", "false",
		`expect: [{note: {text: a}}, weather]`, calls(`note {"text":"b"}`, oslo)),
	Entry("is null when no expected tool is called", "null", wantOslo, calls(clock)),
)

var _ = DescribeTable("parallel", func(want, keys string, replies ...*wire.Reply) {
	Expect(shown(judge(keys, replies...).Parallel)).To(Equal(want))
},
	Entry("holds for exactly the expected calls in one reply", "true", wantBoth, calls(rome, oslo)),
	Entry("fails for a wrong argument", "false", wantBoth, calls(oslo, lima)),
	Entry("fails for a call too many", "false", wantBoth, calls(oslo, rome, clock)),
	Entry("fails for calls in turn, even under serial", "false", wantBoth+", serial: true", calls(oslo), calls(rome)),
	Entry("is null where one call is expected", "null", wantOslo, calls(oslo, rome)),
	Entry("is null with parallel calls off", "null", wantBoth+", parallel_tool_calls: false", calls(oslo), calls(rome)),
)

var _ = DescribeTable("a step's outcome", func(want, keys string, replies ...*wire.Reply) {
	Expect(outcome(judge(keys, replies...))).To(Equal(want))
},
	Entry("the expected call", "pass", wantOslo, calls(oslo)),
	Entry("an answer where no call is expected", "pass", wantNone, says("Hello.")),
	Entry("calls in turn under serial", "pass", wantBoth+", serial: true", calls(rome), calls(oslo)),
	Entry("the first of them", "again", wantBoth+", serial: true", calls(rome)),
	Entry("an ignored call", "again", wantOslo+", ignore: [clock]", calls(clock)),

	Entry("another tool", "wrong_tool", wantOslo, calls(clock)),
	Entry("no call", "missing_call", wantOslo, says("Hello.")),
	Entry("a call too many", "extra_call", wantOslo, calls(oslo, clock)),
	Entry("a forbidden tool", "forbidden_call", "forbid: [clock]", calls(clock)),
	Entry("a made-up tool", "unknown_tool", wantNone, calls(`rain {}`)),
	Entry("broken JSON", "malformed_json", wantOslo, calls(`weather {"city":`)),
	Entry("a value of another type", "schema_violation", "expect: [weather]", calls(`weather {"city":1}`)),
	Entry("an invented argument", "unknown_argument", wantOslo, calls(`weather {"city":"Oslo","x":1}`)),
	Entry("another value", "wrong_argument", wantOslo, calls(rome)),
	Entry("one of two calls", "serial_calls missing_call", wantBoth, calls(oslo)),
	Entry("ordered calls reversed", "out_of_order", wantBoth+", ordered: true", calls(rome, oslo)),
	Entry("ignored calls without end", "too_many_rounds missing_call",
		wantOslo+", ignore: [clock], max_rounds: 2", calls(clock), calls(clock)),
	Entry("a call under tool_choice none", "tool_choice_ignored extra_call",
		wantNone+", tool_choice: none", calls(clock)),

	Entry("silence, even where no call is expected", "empty_reply", wantNone, says("")),
	Entry("the token limit after a call", "truncated", wantOslo, cut(calls(oslo))),
	Entry("the token limit inside a written call", "truncated", wantNone, cut(says(`{"name": "weather"`))),
	Entry("a call written as text", "call_in_text", wantNone, says(`weather(city="Oslo")`)),
	Entry("a refusal", "refusal", wantNone, &wire.Reply{Refusal: "No."}),
	Entry("a call that the server rejected", "rejected_call", wantNone, &wire.Reply{Rejected: "bad call"}),
	Entry("an ending not known", "unknown_ending", wantNone, &wire.Reply{Text: "Hi", UnknownEnding: "abort"}),
	Entry("other words", "wrong_reply", wantNone+", reply: {$contains: sunny}", says("Rain.")),
	Entry("other output", "wrong_output", "response_schema: {type: object}, output: {a: 1}", says(`{"a":2}`)),
	Entry("output that breaks its schema", "schema_violation",
		"response_schema: {type: object, properties: {a: {type: string}}}", says(`{"a":2}`)),
)

var _ = It("gives a fault its path, what was wanted and what came", func() {
	Expect(judge(wantOslo, calls(rome)).Faults).To(ConsistOf(And(
		HaveField("Tool", "weather"), HaveField("Path", "/city"),
		HaveField("Want", `"Oslo"`), HaveField("Got", `"Rome"`),
	)))
})

func permutations(items []string) [][]string {
	if len(items) < 2 {
		return [][]string{items}
	}
	var all [][]string
	for i, first := range items {
		for _, rest := range permutations(slices.Concat(items[:i], items[i+1:])) {
			all = append(all, append([]string{first}, rest...))
		}
	}
	return all
}

var _ = DescribeTable("the verdict is the same in every order of calls and expectations", func(made ...string) {
	expected := []string{"{weather: {city: Oslo}}", "{weather: {city: {$regex: '^[OR]'}}}", "clock"}
	keysOf := func(order []string) string { return "expect: [" + strings.Join(order, ", ") + "]" }
	want := judge(keysOf(expected), calls(made...))
	for _, listed := range permutations(expected) {
		for _, order := range permutations(made) {
			Expect(judge(keysOf(listed), calls(order...))).To(Equal(want), "%v against %v", order, listed)
		}
	}
},
	Entry("for a pass", oslo, rome, clock),
	Entry("for wrong arguments", lima, `weather {"city":"Bern"}`, clock),
	Entry("for calls too many", oslo, rome, lima),
	Entry("for invalid calls", `rain {}`, `weather {`, `note {}`),
)
