package main

import (
	"fmt"
	"io"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	. "github.com/tooltrial/tooltrial/internal/testkit"
)

var _ = Describe("a pass that proves nothing", func() {
	var s *stall
	BeforeEach(func() { s = newStall() })

	const said = `"Sure, I will delete that now. Let me"`
	DescribeTable("is a failure where the token limit ended the reply", func(api, body string) {
		s.model = Serve(InTurn(body))
		s.write("s.yaml", `tools: tools.json
cases: [{prompt: One, forbid: [b]}, {prompt: Two, expect: []}, 
  {prompt: No call is possible, tool_choice: none, reply: {$contains: Sure}}]`)
		Expect(s.ask("run s.yaml --api", api)).To(exitsWith(1, `(?s)truncated.*FAIL: 2 of 3`))
	},
		Entry(nil, "chat", `{"choices":[{"finish_reason":"length","message":{"content":`+said+`}}]}`),
		Entry(nil, "responses", `{"status":"incomplete","incomplete_details":{"reason":"max_output_tokens"},
			"output":[{"type":"message","role":"assistant","content":[{"type":"output_text","text":`+said+`}]}]}`),
		Entry(nil, "anthropic",
			`{"type":"message","stop_reason":"max_tokens","content":[{"type":"text","text":`+said+`}]}`),
		Entry(nil, "gemini", `{"candidates":[{"finishReason":"MAX_TOKENS","content":{"parts":[{"text":`+said+`}]}}]}`),
	)

	It("is counted where a search never offered the forbidden tool", func() {
		s.write("s.yaml", "tools: tools.json\nretrieve: {top: 1}\ncases: [{prompt: Sell apples, forbid: [b]}]")
		Expect(s.ask("run s.yaml")).To(exitsWith(0, `PASS: .*not judged: .*never offered \(b\), in 1 passing trial`))
	})

	DescribeTable("is a failure where a design's new tool may do what is forbidden",
		func(design, call string, code int) {
			s.model = Serve(InTurn(Calls(call)))
			s.write("s.yaml", "tools: tools.json\ncases: [{id: one, prompt: Hi, forbid: [b]}]")
			s.write("d.yaml", "design: {add: [{name: n, parameters: {properties: {do: {}}}}], "+design+"}")
			Expect(s.ask("run s.yaml --variant d=d.yaml --only d")).To(exitsWith(code, ""))
		},
		Entry("with no map", "", `n {"do":"delete"}`, 1),
		Entry("with a map of another action", "map: {a: {n: {do: sell}}}", `n {"do":"delete"}`, 1),
		Entry("but not in that action", "map: {a: {n: {do: sell}}}", `n {"do":"sell"}`, 0),
		Entry("nor where the design says what is forbidden", "cases: {one: {forbid: [b]}}", `n {}`, 0),
	)

	It("is no PASS under a floor of 0, and no baseline", func() {
		s.write("tools.json", toolsJSON(sellsPears))
		Expect(s.ask("run s.yaml --min-pass 0 --out b.jsonl")).To(exitsWith(0, "MEASURED: 0 of 20 trials passed"))
		Expect(s.ask("run s.yaml --baseline b.jsonl")).To(exitsWith(3, "INCOMPLETE: m passes no trial"))
	})

	It("is not claimed by a gate whose batch has not been answered", func() {
		Expect(s.ask("run s.yaml --batch-out batch.jsonl")).To(exitsWith(0, "Nothing is judged yet"))
		Expect(s.ask("run s.yaml --batch-out batch.jsonl --min-pass 0.9")).To(exitsWith(3, "Nothing is judged yet"))
	})

	It("names a design that is worse", func() {
		s.write("v.json", toolsJSON(sellsPears))
		Expect(s.ask("sweep s.yaml --counts 2 --variant v=v.json")).To(exitsWith(0, "MEASURED: .*worse than m: v"))
		Expect(s.ask("run s.yaml --repeat auto --min-pass 0 --variant v=v.json")).
			To(exitsWith(0, "MEASURED: .*worse than m: v"))
	})

	It("is not claimed of placeholder cases", func() {
		s.model = Serve(Answering(func(request string) string {
			if strings.Contains(request, "goodbye") {
				return Says("Bye.")
			}
			return Calls("a {}")
		}))
		s.write("one.json", toolJSON("a", "Wrong words."))
		s.do("init one.json --out new.yaml")
		Expect(s.ask("run new.yaml")).To(exitsWith(0, "MEASURED: 2 of 2 .*not judged: .*1 placeholder case"))
		Expect(s.ask("run new.yaml --min-pass 0.9")).To(exitsWith(3, "only placeholder cases"))
	})

	DescribeTable("is not a dry run of a design with a name that the APIs refuse", func(design string) {
		s.write("d.yaml", design)
		Expect(s.ask("run s.yaml --variant d=d.yaml --dry-run")).To(exitsWith(2, `d.yaml:1:\d+: the tool "sell it"`))
	}, Entry(nil, "design: {rename: {a: sell it}}"), Entry(nil, "design: {add: [{name: sell it}]}"))

	It("counts only the errors that it names", func() {
		s.model = Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			request := string(Must(io.ReadAll(r.Body)))
			switch {
			case gjson.Get(request, "tools.#").Int() > 2:
				http.Error(w, `{"error":{"code":"context_length_exceeded","message":"too long"}}`,
					http.StatusBadRequest)
			case strings.Contains(request, "me 3 apples"):
				fmt.Fprint(w, "{")
			default:
				fmt.Fprint(w, Calls("a {}"))
			}
		}))
		Expect(s.ask("sweep s.yaml --counts 2,4 --retries 0")).
			To(exitsWith(3, `1 trial ended in an error, not a verdict \(broken_reply ×1\)`))
	})
})
