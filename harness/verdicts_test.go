package harness_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/suites"
)

const toolsYAML = `
tools:
  - name: weather
    description: Get the weather in a city.
    parameters:
      type: object
      properties: {city: {type: string}, days: {type: integer, default: 1}}
      required: [city]
  - {name: clock, description: Tell the time.}
  - {name: notes, description: Keep a note.}
  - {name: any, parameters: {type: object, properties: {v: {}}}}
`

// oneCase makes a suite of a case's keys, written on one line.
func oneCase(keys string) *suites.Suite {
	GinkgoHelper()
	return Suite(toolsYAML + "cases: [{id: c, prompt: hello, " + keys + "}]")
}

func at(server *Server) *harness.Options {
	return &harness.Options{Models: []harness.Model{{Name: "m", BaseURL: server.URL}}, Retries: new(0)}
}

func run(options *harness.Options, all ...*suites.Suite) *runfile.Run {
	GinkgoHelper()
	return Must(harness.Run(context.Background(), options, all...))
}

func trial(keys string, replies ...string) *runfile.Trial {
	GinkgoHelper()
	return run(at(Serve(InTurn(replies...))), oneCase(keys)).Trials[0]
}

// scores writes selection, valid, arguments and parallel as T, F or -.
func scores(t *runfile.Trial) (text string) {
	for _, score := range []*bool{t.Selection, t.Valid, t.Arguments, t.Parallel} {
		switch {
		case score == nil:
			text += "-"
		case *score:
			text += "T"
		default:
			text += "F"
		}
	}
	return text
}

func kinds(t *runfile.Trial) (all []string) {
	for _, fault := range t.Faults {
		all = append(all, string(fault.Kind))
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

const (
	wantParis = `expect: [{weather: {city: Paris}}]`
	wantTwo   = `expect: [{weather: {city: Paris}}, {weather: {city: Rome}}]`
	union     = `tools: [{name: pay, parameters: {type: object, properties: {by: {oneOf: [
  {properties: {kind: {const: card}, save: {default: false}}},
  {properties: {kind: {const: bank}, save: {default: true}, iban: {type: string}}}]}}}}], `
	paris = `weather {"city":"Paris"}`
	rome  = `weather {"city":"Rome"}`
)

var _ = DescribeTable("a verdict",
	func(keys, reply, wantScores string, wantFaults ...string) {
		t := trial(keys, reply)
		Expect(scores(t)).To(Equal(wantScores))
		Expect(kinds(t)).To(ConsistOf(wantFaults))
		wantStatus := runfile.Pass
		if len(wantFaults) > 0 {
			wantStatus = runfile.Fail
		}
		Expect(t.Status).To(Equal(wantStatus))
	},
	Entry("the right call", wantParis, Calls(paris), "TTT-"),
	Entry("a wrong value", wantParis, Calls(rome), "TTF-", "wrong_argument"),
	Entry("another tool", wantParis, Calls("clock {}"), "FT--", "wrong_tool"),
	Entry("no call", wantParis, Says("Sunny."), "F---", "missing_call"),
	Entry("the call twice", wantParis, Calls(paris, paris), "FTT-", "extra_call"),
	Entry("a tool that does not exist", wantParis, Calls(paris, "rain {}"), "FFT-", "unknown_tool"),
	Entry("broken JSON", wantParis, Calls(`weather {"city":"Paris"`), "TFF-", "malformed_json"),
	Entry("two objects glued together", wantParis,
		Calls(`weather {"city":"Paris"}{"city":"Rome"}`), "TFF-", "malformed_json"),
	Entry("a key given twice", wantParis, Calls(`weather {"city":"Rome","city":"Paris"}`), "TFF-", "malformed_json"),
	Entry("double encoding", `expect: [weather]`, Calls(`weather "{\"city\":\"Paris\"}"`), "TFT-", "schema_violation"),
	Entry("a wrong type that the case leaves open", wantParis,
		Calls(`weather {"city":"Paris","days":"2"}`), "TFT-", "schema_violation"),
	Entry("an invented argument", wantParis, Calls(`weather {"city":"Paris","mood":1}`), "TFT-", "unknown_argument"),
	Entry("an omitted default", `expect: [{weather: {days: 1}}]`, Calls(paris), "TTT-"),
	Entry("empty arguments for no parameters", `expect: [clock]`, Calls("clock"), "TTT-"),
	Entry("empty arguments for a required one", `expect: [weather]`, Calls("weather"), "TFT-", "schema_violation"),
	Entry("parallel calls in another order", wantTwo, Calls(rome, paris), "TTTT"),
	Entry("one of two", wantTwo, Calls(paris), "TTTF", "missing_call", "serial_calls"),
	Entry("one call for both expectations", wantTwo, Calls(paris, paris), "TTFF", "wrong_argument"),
	Entry("a pairing that greed would miss", `expect: [weather, {weather: {city: Paris}}]`, Calls(paris, rome), "TTTT"),
	Entry("an answer in words", `expect: []`, Says("Hello."), "T---"),
	Entry("a call where none is wanted", `expect: []`, Calls(paris), "FT--", "extra_call"),
	Entry("silence", `expect: []`, Says(""), "T---", "empty_reply"),
	Entry("a call written as text", `expect: []`,
		Says(`<tool_call>{"name":"clock","arguments":{}}</tool_call>`), "T---", "call_in_text"),
	Entry("a reply cut inside a call", `expect: [clock]`,
		strings.Replace(Calls("clock"), `"tool_calls",`, `"length",`, 1), "TFT-", "truncated", "malformed_json"),
	Entry("either of two", `expect_any: [[clock], [weather]]`, Calls(paris), "TTT-"),
	Entry("a forbidden tool", `forbid: [clock]`, Calls("clock {}"), "FT--", "forbidden_call"),
	Entry("any other beside a forbidden one", `forbid: [clock]`, Calls(paris), "TT--"),
	Entry("the wrong words", `expect: [], reply: {$contains: bye}`, Says("Hello."), "T---", "wrong_reply"),
	Entry("a forced call that does not come", `expect: [clock], tool_choice: clock`,
		Says("Hi"), "F---", "missing_call", "tool_choice_ignored"),
	Entry("a reply cut inside a call written as text", `expect: []`,
		strings.Replace(Says(`[weather(city="Par`), "stop", "length", 1), "T---", "truncated"),
	Entry("a reply that the provider censored", `expect: []`,
		strings.Replace(Says("Hel"), "stop", "SAFETY", 1), "T---", "refusal"),
	Entry("another call and the right words, beside a forbidden tool", `forbid: [clock], reply: {$absent: false}`,
		Calls(paris), "TT--"),
	Entry("the default of the branch that fits", union+`expect: [{pay: {by: {save: true}}}]`,
		Calls(`pay {"by":{"kind":"bank"}}`), "TTT-"),
	Entry("the default of another branch", union+`expect: [{pay: {by: {save: false}}}]`,
		Calls(`pay {"by":{"kind":"bank"}}`), "TTF-", "wrong_argument"),
	Entry("an argument of another branch", union+`expect: [pay]`,
		Calls(`pay {"by":{"kind":"card","iban":1}}`), "TFT-", "unknown_argument"),
	Entry("an invented argument under allOf",
		`expect: [t], tools: [{name: t, parameters: {type: object, properties: {p: {properties: {a: {}}}},
  allOf: [{properties: {p: {type: object}}}]}}]`,
		Calls(`t {"p":{"z":1}}`), "TFT-", "unknown_argument"),
	Entry("free text for a custom tool", `expect: [sql], tools: [{type: custom, custom: {name: sql}}]`,
		Calls("sql select 1"), "TTT-"),
	Entry("output that fits", `response_schema: {type: object, properties: {n: {type: integer}}}, output: {n: 3}`,
		Says(`{"n":3.0}`), "T---"),
	Entry("output that breaks its schema", `response_schema: {type: object, required: [n]}`,
		Says(`{}`), "T---", "schema_violation"),
)

var _ = DescribeTable("a matcher",
	func(matcher string, fits, misses []string) {
		passes := func(value string) bool {
			arguments := strings.Replace(`{"v":`+value+`}`, `"v":}`, `}`, 1)
			return trial(`expect: [{any: {v: `+matcher+`}}]`, Calls("any "+arguments)).Status == runfile.Pass
		}
		Expect(fits).To(HaveEach(Satisfy(passes)))
		Expect(misses).To(HaveEach(Not(Satisfy(passes))))
	},
	func(matcher string, _, _ []string) string { return matcher },
	Entry(nil, `3`, []string{`3`, `3.0`, `30e-1`}, []string{`"3"`, `4`, `[3]`, ``}),
	Entry(nil, `9007199254740993`, []string{`9007199254740993`}, []string{`9007199254740992`}),
	Entry(nil, `01234`, []string{`"01234"`}, []string{`1234`, `668`}),
	Entry(nil, `NO`, []string{`"NO"`}, []string{`false`, `"no"`}),
	Entry(nil, `café`, []string{`"cafe\u0301"`}, []string{`"cafe"`}),
	Entry(nil, `[1, 2]`, []string{`[1,2]`}, []string{`[2,1]`, `[1,2,3]`}),
	Entry(nil, `{a: 1}`, []string{`{"a":1,"b":2}`}, []string{`{"b":2}`, `1`}),
	Entry(nil, `{a: 1, $only: true}`, []string{`{"a":1}`}, []string{`{"a":1,"b":2}`}),
	Entry(nil, `{$exact: {$a: 1}}`, []string{`{"$a":1}`}, []string{`{"$a":1,"b":2}`}),
	Entry(nil, `{$oneOf: [1, a]}`, []string{`1`, `"a"`}, []string{`2`, ``}),
	Entry(nil, `{$not: 1}`, []string{`2`}, []string{`1.0`}),
	Entry(nil, `{$contains: new york}`, []string{`"in NEW   York"`}, []string{`"newyork"`, `1`}),
	Entry(nil, `{$text: Rome}`, []string{`"ROME"`}, []string{`"Rome, Italy"`}),
	Entry(nil, `{$regex: '^P-\d+$'}`, []string{`"P-7"`}, []string{`"P-"`, `7`}),
	Entry(nil, `{$approx: 10, $within: 0.5}`, []string{`10.5`, `9.5`}, []string{`10.51`, `"10"`}),
	Entry(nil, `{$approx: 1000000}`, []string{`1000001`}, []string{`1000002`}),
	Entry(nil, `{$gt: 1, $lte: 3}`, []string{`3`}, []string{`1`, `3.1`, `"2"`}),
	Entry(nil, `{$gte: 2031-03-01}`, []string{`"2031-03-01"`, `"2031-04-01T00:00:00Z"`},
		[]string{`"2031-02-28"`, `"soon"`}),
	Entry(nil, `{$time: "2031-03-01T10:00:00Z"}`, []string{`"2031-03-01T11:00:00+01:00"`},
		[]string{`"2031-03-01T10:00:00+01:00"`}),
	Entry(nil, `{$time: 2031-03-01}`, []string{`"2031-03-01T23:30:00-08:00"`}, []string{`"2031-03-02"`}),
	Entry(nil, `{$unordered: [{$gt: 0}, 1]}`, []string{`[1,2]`, `[2,1]`}, []string{`[2,2]`, `[1]`, `[1,2,3]`}),
	Entry(nil, `{$any: true}`, []string{`0`, `""`}, []string{``}),
	Entry(nil, `{$absent: true}`, []string{``, `null`}, []string{`0`}),
	Entry(nil, `{$optional: 1}`, []string{``, `1`}, []string{`2`}),
)

var _ = It("gives the same verdict in any order of calls and expectations", func() {
	random := rand.New(rand.NewPCG(1, 2))
	expectations := []string{
		`weather`, `{weather: {city: Paris}}`, `{weather: {city: Rome}}`, `{weather: {days: 2}}`, `clock`,
	}
	calls := []string{paris, rome, `weather {"city":"Rome","days":2}`, `weather {`, `clock {}`, `rain {}`}
	some := func(pool []string) (picked []string) {
		for range 1 + random.IntN(4) {
			picked = append(picked, pool[random.IntN(len(pool))])
		}
		return picked
	}
	seen := map[runfile.Status]bool{}
	for range 200 {
		wanted := some(expectations)
		made := some(calls)
		verdicts := map[string]bool{}
		for range 3 {
			for _, list := range [][]string{wanted, made} {
				random.Shuffle(len(list), reflect.Swapper(list))
			}
			model := harness.Model{Name: "m", Handler: InTurn(Calls(made...))}
			suite := oneCase("expect: [" + strings.Join(wanted, ", ") + "]")
			t := run(&harness.Options{Models: []harness.Model{model}}, suite).Trials[0]
			verdicts[fmt.Sprint(t.Status, scores(t), kinds(t))] = true
			seen[t.Status] = true
		}
		Expect(verdicts).To(HaveLen(1), "%v against %v", made, wanted)
	}
	Expect(seen).To(HaveLen(2))
})

var _ = Describe("relax", func() {
	const (
		booking = `{type: object, properties: {at: {type: string, format: date-time}}}`
		tools   = `tools: [{name: book, parameters: ` + booking + `}], `
		local   = `{"at":"2031-03-01T10:00:00"}`
	)

	DescribeTable("decides whether a time with no offset passes", func(keys, reply string, want runfile.Status) {
		Expect(trial(tools+keys, reply).Status).To(Equal(want))
	},
		Entry("not by default", `expect: [book]`, Calls("book "+local), runfile.Fail),
		Entry("by one name", `expect: [book], relax: formats`, Calls("book "+local), runfile.Pass),
		Entry("by the narrowest name", `expect: [book], relax: offsets`, Calls("book "+local), runfile.Pass),
		Entry("not by another", `expect: [book], relax: [patterns]`, Calls("book "+local), runfile.Fail),
		Entry("as an expected value", `expect: [{book: `+local+`}], relax: [formats]`,
			Calls("book "+local), runfile.Pass),
		Entry("in structured output", `response_schema: `+booking+`, relax: formats`, Says(local), runfile.Pass),
		Entry("not in a step that undoes it", `relax: formats, steps: [{expect: [book], relax: []}]`,
			Calls("book "+local), runfile.Fail),
	)

	DescribeTable("is checked at loading", func(cases, message string) {
		_, err := suites.Parse("s.yaml", []byte(`{`+tools+`cases: [`+cases+`]}`), nil)
		Expect(err).To(MatchError(ContainSubstring(message)))
	},
		Entry("for its names", `{prompt: a, expect: [], relax: all}`, "relax takes formats"),
		Entry("and holds for its own case alone",
			`{prompt: a, expect: [], relax: formats}, {prompt: b, expect: [{book: `+local+`}]}`, "forbids this value"),
	)
})
