package harness_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/suites"
)

var _ = Describe("a conversation", func() {
	It("ties each result to its call, also where the ids are the same", func() {
		server := Serve(InTurn(strings.ReplaceAll(Calls(paris, rome), `"c1"`, `"c0"`), Says("Done.")))
		keys := `results: {weather: [{when: {city: Rome}, result: hot}, {when: {}, error: no data}]},
  steps: [{` + wantTwo + `}, {expect: []}]`
		t := run(at(server), oneCase(keys)).Trials[0]
		Expect(t.Status).To(Equal(runfile.Pass))
		Expect(t.Repairs).To(ConsistOf("duplicate_id"))
		sent := gjson.Get(server.Requests()[1], "messages")
		ids := sent.Get("1.tool_calls.#.id").Array()
		Expect(ids[0].Str).NotTo(Equal(ids[1].Str))
		Expect([]string{sent.Get("2.tool_call_id").Str, sent.Get("3.tool_call_id").Str}).
			To(Equal([]string{ids[0].Str, ids[1].Str}))
		Expect([]string{sent.Get("2.content").Str, sent.Get("3.content").Str}).
			To(Equal([]string{`{"error":"no data"}`, "hot"}))
	})

	It("sends reasoning and signatures back as they came", func() {
		const reasoning = `{"type":"reasoning","id":"r1","summary":[],"encrypted_content":"abc=="}`
		server := Serve(InTurn(`{"status":"completed","output":[` + reasoning + `,` +
			`{"type":"function_call","call_id":"a","name":"clock","arguments":"{}"}]}`))
		options := at(server)
		options.Models[0].API = "responses"
		run(options, oneCase(`steps: [{expect: [clock]}, {expect: []}]`))
		Expect(server.Requests()[1]).To(ContainSubstring(reasoning))

		const signature = `"extra_content":{"google":{"thought_signature":"xyz"}}`
		signed := strings.Replace(Calls("clock {}"), `"type":"function"`, `"type":"function",`+signature, 1)
		server = Serve(InTurn(signed))
		run(at(server), oneCase(`steps: [{expect: [clock]}, {expect: []}]`))
		Expect(server.Requests()[1]).To(ContainSubstring(signature))
	})

	It("stops at the first failed step", func() {
		t := trial(`steps: [{expect: [clock]}, {expect: []}, {user: and?, expect: [weather]}]`,
			Calls("clock {}"), Calls(paris))
		Expect(t.Replies).To(HaveLen(2))
		Expect(t.Faults).To(ConsistOf(And(HaveField("Kind", runfile.ExtraCall), HaveField("Step", 1))))
	})

	It("asks for the structured output once the expected calls are answered", func() {
		const keys = `expect_any: [[clock], [notes]], response_schema: {type: object, required: [n]}`
		Expect(trial(keys, Calls("clock {}"), Says(`{"n":1}`)).Status).To(Equal(runfile.Pass))
		Expect(trial(keys, Calls("clock {}"), Says("Noon.")).Status).To(Equal(runfile.Fail))
	})

	It("lets serial calls pass, with parallel false", func() {
		t := trial(wantTwo+", serial: true", Calls(paris), Calls(rome))
		Expect([]any{t.Status, scores(t)}).To(Equal([]any{runfile.Pass, "TTTF"}))
	})

	It("answers an ignored tool and asks again, up to a cap", func() {
		Expect(trial(wantParis+", ignore: [notes]", Calls("notes {}"), Calls(paris)).Status).To(Equal(runfile.Pass))
		t := trial(wantParis+", ignore: [notes], max_rounds: 3", Calls("notes {}"))
		Expect(kinds(t)).To(ContainElement("too_many_rounds"))
		Expect(t.Replies).To(HaveLen(3))
	})
})

var _ = Describe("a registry", func() {
	var registry *harness.Registry
	var runs atomic.Int32
	register := func(name string, handler harness.Handler) {
		schema := []byte(`{"type":"object","properties":{"city":{"type":"string"}}}`)
		Expect(registry.Register(&suites.Tool{Name: name, Parameters: schema}, handler)).To(Succeed())
	}
	counting := func(context.Context, json.RawMessage) (any, error) { return runs.Add(1), nil }
	BeforeEach(func() {
		registry = &harness.Registry{}
		runs.Store(0)
	})

	It("tells the model of whatever goes wrong", func(ctx SpecContext) {
		registry.Timeout = 50 * time.Millisecond
		register("count", counting)
		register("fails", func(context.Context, json.RawMessage) (any, error) { return nil, errors.New("sold out") })
		register("panics", func(context.Context, json.RawMessage) (any, error) { panic("oops") })
		register("hangs", func(context.Context, json.RawMessage) (any, error) { return <-ctx.Done(), nil })
		calls := [][2]string{
			{"absent", "{}"}, {"count", `{"city":1}`}, {"count", "{"},
			{"fails", "{}"}, {"panics", "{}"}, {"hangs", "{}"},
		}
		for _, call := range calls {
			Expect(registry.Call(ctx, call[0], call[1])).To(HavePrefix(`{"error":`))
		}
		Expect(runs.Load()).To(BeZero())
	})

	It("runs a reply's calls at the same time", func() {
		var both sync.WaitGroup
		both.Add(2)
		register("weather", func(_ context.Context, arguments json.RawMessage) (any, error) {
			both.Done()
			both.Wait()
			return arguments, nil
		})
		options := at(Serve(InTurn(Calls(paris, rome), Says("Done."))))
		options.Registry = registry
		t := run(options, oneCase(`steps: [{`+wantTwo+`}, {expect: []}]`)).Trials[0]
		Expect(t.Calls[1].Result).To(HaveValue(Equal(`{"city":"Rome"}`)))
		Expect(t.Calls[1].DurationMS).NotTo(BeNil())
	})

	It("has side effects only when approved, once despite a retry, and never in a replay", func(ctx SpecContext) {
		Expect(registry.RegisterWithSideEffects(&suites.Tool{Name: "clock"}, counting)).To(Succeed())
		Expect(registry.Call(ctx, "clock", "{}")).To(HavePrefix(`{"error":`))
		registry.Approve = func(context.Context, string, json.RawMessage) bool { return true }
		options := at(Serve(InTurn(Calls("clock {}"), `{"error":{"code":502,"message":"busy"}}`, Says("Done."))))
		options.Registry = registry
		options.Retries = new(2)
		options.Record = Temp("r.jsonl")
		suite := oneCase(`steps: [{expect: [clock]}, {expect: []}]`)
		Expect(run(options, suite).Trials[0]).To(And(HaveField("Status", runfile.Pass), HaveField("Retries", 1)))
		replayed := run(&harness.Options{Replay: []string{options.Record}, Registry: registry}, suite).Trials[0]
		Expect(replayed.Calls[0].Result).To(HaveValue(Equal("1")))
		Expect(runs.Load()).To(BeEquivalentTo(1))
	})
})

var _ = DescribeTable("ordered calls", func(keys string, replies []string, faults ...string) {
	t := trial(keys+", ordered: true", replies...)
	Expect(kinds(t)).To(ConsistOf(faults))
	Expect(t.Replies).To(HaveLen(len(replies)))
},
	Entry("in turn", wantTwo+", serial: true", []string{Calls(paris), Calls(rome)}),
	Entry("stop at the first that is early", wantTwo+", serial: true", []string{Calls(rome)},
		"out_of_order", "missing_call"),
	Entry("in one reply", wantTwo, []string{Calls(paris, rome)}),
	Entry("in one reply, reversed", wantTwo+", serial: true", []string{Calls(rome, paris)}, "out_of_order"),
	Entry("of two tools, reversed", `expect: [weather, clock]`, []string{Calls("clock {}", paris)}, "out_of_order"),
	Entry("around an ignored one", `expect: [weather, clock], serial: true, ignore: [notes]`,
		[]string{Calls("notes {}", paris), Calls("clock {}")}),
	Entry("in either listed order", `expect_any: [[weather, clock], [clock, weather]], serial: true`,
		[]string{Calls("clock {}"), Calls(paris)}),
	Entry("with a wrong value, which is no matter of order", wantTwo, []string{Calls(paris, paris)}, "wrong_argument"),
)

var _ = It("keeps Mistral's streamed thinking out of the answer, and sends it back", func() {
	thinks := func(text string) string {
		part := `{"type":"thinking","thinking":[{"type":"text","text":"` + text + `"}]}`
		return `{"choices":[{"delta":{"content":[` + part + `]}}]}`
	}
	server := Serve(InTurn(chunked(thinks("Os"), thinks("lo"), helloChunk, `{"choices":[{"finish_reason":"stop"}]}`)))
	t := run(at(server), oneCase(`steps: [{reply: Hello.}, {user: again, reply: {$contains: Oslo}}]`)).Trials[0]
	Expect(t.Faults).To(ConsistOf(And(HaveField("Kind", runfile.WrongReply), HaveField("Step", 1))))
	Expect(gjson.Get(server.Requests()[1], "messages.1.content").Raw).To(MatchJSON(
		`[{"type":"thinking","thinking":[{"type":"text","text":"Oslo"}]},{"type":"text","text":"Hello."}]`))
})
