package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/mockmodel"
)

// chatPost offers the tools as a library would write them, which is not as we do.
func chatPost(system string, tools ...string) agentPost {
	for i, t := range tools {
		tools[i] = `{"function":` + t + `,"type":"function"}`
	}
	const format = `{"temperature":0.70,"messages":[{"role":"system","content":%q},` +
		`{"role":"user","content":"Customer: {prompt}"}],"tools":[%s],"model":"own"}`
	return agentPost{Path: "/v1/chat/completions", Body: fmt.Sprintf(format, system, strings.Join(tools, ","))}
}

func applePost(system string) agentPost {
	return chatPost(system, toolJSON("a", sellsApples), toolJSON("b", "Deletes all."))
}

func (s *stall) program(posts ...agentPost) { s.write("agent.json", string(Must(json.Marshal(posts)))) }

// lines returns those that the program has added to a file, which it empties.
func (s *stall) lines(name string) []string {
	text, _ := os.ReadFile(s.path(name))
	_ = os.Remove(s.path(name))
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
}

// callsOnce is the stall's model, which answers in words once it has a result.
func callsOnce(request string) string {
	if gjson.Get(request, `messages.#(role=="tool")`).Exists() {
		return Says("Sold.")
	}
	return callsApples(request)
}

var _ = Describe("a program under test", func() {
	var s *stall
	BeforeEach(func() {
		s = newStall()
		s.model = Serve(Answering(callsOnce))
		s.write("s.yaml", appleCases(3))
		s.program(applePost("You sell."))
	})
	trials := func(file, path string) (found []string) {
		for _, each := range gjson.Get(s.read(file), `..#(type=="trial")#.`+path).Array() {
			found = append(found, each.String())
		}
		return found
	}

	DescribeTable("has its request reach the model as it was sent",
		func(path, body string, headers map[string]string) {
			var mutex sync.Mutex
			var got *http.Request
			var gotBody []byte
			mock := mockmodel.New(nil)
			s.model = Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				mutex.Lock()
				defer mutex.Unlock()
				got, gotBody = r, Must(io.ReadAll(r.Body))
				r.Body = io.NopCloser(strings.NewReader(string(gotBody)))
				mock.ServeHTTP(w, r)
			}))
			s.write("s.yaml", appleCases(1))
			s.program(agentPost{Path: path, Body: body, Headers: headers})
			Expect(s.do("run s.yaml --app agent --base-url", s.model.URL)).To(exitsWith(0, "PASS: 1 of 1"))
			Expect(string(gotBody)).To(Equal(strings.Replace(body, "{prompt}", "Sell me 0 apples.", 1)))
			Expect(got.URL.RequestURI()).To(HaveSuffix(strings.TrimPrefix(path, "/v1")))
			for name, value := range headers {
				Expect(got.Header.Get(name)).To(Equal(value))
			}
			Expect(fmt.Sprint(got.Header)).NotTo(ContainSubstring("placeholder"))
			Expect(s.read("replies")).To(And(ContainSubstring("Done"),
				Not(MatchRegexp(`function_?[cC]all|"tool_(use|calls)`))))
		},
		Entry("on Chat Completions", "/v1/chat/completions", applePost("S").Body, nil),
		Entry("streamed", "/v1/chat/completions", `{"stream":true,`+applePost("S").Body[1:], nil),
		Entry("on Responses", "/v1/responses", `{"input":"{prompt}","model":"own","reasoning":{"effort":"low"},`+
			`"stream":true,"tools":[{"name":"a","type":"function","description":"Sells apples.","parameters":{"type":`+
			`"object","properties":{}}}],"metadata":{"u":"1"}}`, map[string]string{"OpenAI-Beta": "x=1"}),
		Entry("on Anthropic", "/v1/messages", `{"max_tokens":2000,"model":"own","thinking":{"type":"enabled",`+
			`"budget_tokens":1024},"system":[{"type":"text","text":"S","cache_control":{"type":"ephemeral"}}],`+
			`"messages":[{"role":"user","content":[{"type":"text","text":"{prompt}"}]}],"tools":[{"name":"a",`+
			`"description":"Sells apples.","input_schema":{"type":"object"}}]}`,
			map[string]string{"anthropic-beta": "one,two"}),
		Entry("on Gemini", "/v1beta/models/own:streamGenerateContent?alt=sse", `{"contents":[{"parts":[{"text":`+
			`"{prompt}"}],"role":"user"}],"tools":[{"functionDeclarations":[{"name":"a","description":"Sells apples.",`+
			`"parameters":{"type":"OBJECT"}}]}],"generationConfig":{"thinkingConfig":{"thinkingBudget":9}}}`, nil),
	)

	It("is audited through its own requests", func() {
		Expect(s.ask("audit --app agent")).To(exitsWith(0, `(?s)a: it takes the calls of b.*suite.yaml --app agent`))
		Expect(s.model.Requests()).To(ContainElement(ContainSubstring("Customer: Sells apples.")))
	})

	It("gets no call and no key, and is launched once for all the repeats of a case", func() {
		GinkgoT().Setenv("OPENAI_API_KEY", "sk-real-0123456789abcdef")
		GinkgoT().Setenv("MY_COPY", "sk-real-0123456789abcdef")
		Expect(s.ask("run s.yaml --app agent --repeat 4 --param seed=3")).To(exitsWith(0, "PASS: 12 of 12"))
		Expect(s.lines("launches")).To(HaveLen(3))
		Expect(s.lines("ran")).To(BeEmpty())
		Expect(s.model.Requests()).To(HaveEach(And(ContainSubstring(`"model":"m"`), ContainSubstring(`"seed":3`))))
		addresses := map[string]bool{}
		for _, variable := range s.lines("environment") {
			Expect(variable).NotTo(ContainSubstring("sk-real"))
			if strings.HasPrefix(variable, "OPENAI_BASE_URL=http://127.0.0.1:") {
				addresses[variable] = true
			}
		}
		Expect(addresses).To(HaveLen(3))
	})

	It("takes the prompt as an argument, and never as a part of one", func() {
		s.write("s.yaml", `cases: [{prompt: "Sell $(touch x) apples; 'now'", expect: [a]}]`)
		Expect(s.ask("run s.yaml --app", "agent {prompt}")).To(exitsWith(0, "PASS"))
		Expect(s.lines("launches")).To(ConsistOf("Sell $(touch x) apples; 'now'"))
		Expect(s.ask("run s.yaml --app", "sh -c 'agent {prompt}'")).To(exitsWith(2, "must be a whole argument"))
		Expect(s.ask("run s.yaml --app no-such-program")).To(exitsWith(2, "cannot start no-such-program"))
	})

	It("goes on with a chain from the program's own request", func() {
		s.write("s.yaml", `cases: [{prompt: apples, results: {a: scripted}, steps: [{expect: [a]}, {expect: []}]}]`)
		Expect(s.ask("run s.yaml --app agent")).To(exitsWith(0, "PASS"))
		second := s.model.Requests()[1]
		Expect(second).To(HavePrefix(`{"temperature":0.70,`))
		Expect(gjson.Get(second, "messages.#.content").Raw).To(MatchRegexp(`Customer: apples.*"scripted"`))
		Expect(s.lines("ran")).To(BeEmpty())
	})

	It("is an error, with its last lines, where it crashes, hangs, asks nothing or leaves out the prompt", func() {
		s.write("s.yaml", `cases:
  - {id: c, prompt: crash, expect: []}
  - {id: h, prompt: hang, expect: []}
  - {id: s, prompt: silent, expect: []}
  - {id: d, prompt: deaf to pears, expect: []}
  - {id: fine, prompt: apples, expect: [a]}`)
		usual, deaf := applePost("S"), applePost("S")
		usual.Unless = "deaf"
		deaf.If = "deaf"
		deaf.Body = strings.Replace(deaf.Body, "{prompt}", "Hello", 1)
		s.program(usual, deaf)
		said := s.ask("run s.yaml --app agent --timeout 5s --out o.jsonl")
		Expect(said).To(exitsWith(3, `failed \(exit status 1\)[^\n]*\n +\| Traceback:\n +\|   line 7\n +\| KeyError`))
		Expect(said).To(And(ContainSubstring("| waiting for the database"), ContainSubstring("| nothing to do"),
			ContainSubstring("override=True"), ContainSubstring("did not send the case's prompt")))
		Expect(said + s.read("o.jsonl")).NotTo(Or(ContainSubstring("a1B2c3"), ContainSubstring("\x1b")))
		Expect(trials("o.jsonl", "status")).To(ConsistOf("error", "error", "error", "error", "pass"))
	})

	It("passes side requests on, counts them under the limits, and does not judge them", func() {
		title := agentPost{Path: "/v1/chat/completions",
			Body: `{"model":"small","messages":[{"role":"user","content":"A title for: {prompt}"}]}`}
		s.program(title, applePost("S"), agentPost{Path: "/v1/files", Body: "{}"})
		Expect(s.ask("run s.yaml --app agent --repeat 2")).To(exitsWith(0, "also made side requests.*: 3 requests"))
		Expect(s.model.Requests()).To(HaveLen(9))
		Expect(s.read("replies")).To(And(ContainSubstring("We have none."), ContainSubstring("is not passed on")))
		Expect(s.ask("run s.yaml --app agent --max-calls 4")).To(exitsWith(3, "limit of 4 calls"))
		Expect(s.model.Requests()).To(HaveLen(13))
		Expect(s.ask("run s.yaml --app agent --dry-run")).To(exitsWith(0, "requests"))
		Expect(s.model.Requests()).To(HaveLen(13))

		s.program(title)
		s.write("s.yaml", `cases: [{prompt: Hello, expect: []}]`)
		Expect(s.ask("run s.yaml --app agent")).To(exitsWith(3, "offered the model no tool"))
	})

	Describe("with --run-tools", func() {
		It("runs its own loop, which replays without it", func() {
			Expect(s.ask("run s.yaml --app agent --run-tools --record r.jsonl --out o.jsonl")).
				To(exitsWith(0, "PASS: 3"))
			Expect(s.lines("ran")).To(ConsistOf("a", "a", "a"))
			Expect(trials("o.jsonl", "calls.0.result")).To(HaveEach("the tool's own result"))
			s.lines("launches")
			Expect(s.do("run s.yaml --replay r.jsonl --out again.jsonl")).To(exitsWith(0, "PASS: 3"))
			Expect(trials("again.jsonl", "replies.1.text")).To(HaveEach("Sold."))
			Expect(s.lines("launches")).To(BeEmpty())
			Expect(s.do("run s.yaml --replay r.jsonl --app agent --run-tools")).To(exitsWith(0, "PASS: 3"))
		})

		It("fails by a call after the last step, and by ending before one", func() {
			s.model = Serve(InTurn(Calls("a {}"), Calls("b {}"), Says("Gone.")))
			Expect(s.ask("run s.yaml --case c0 --app agent --run-tools")).To(exitsWith(1, "extra_call: b was called"))
			s.model = Serve(Answering(callsOnce))
			s.write("s.yaml", `cases: [{prompt: apples once, steps: [{expect: [a]}, {expect: [b]}]}]`)
			Expect(s.ask("run s.yaml --app agent --run-tools")).To(exitsWith(1, "the program ended before"))
		})

		It("stops a loop that never ends", func() {
			s.model = Serve(Answering(callsApples))
			s.write("s.yaml", `cases: [{prompt: apples, forbid: b, max_rounds: 3}]`)
			Expect(s.ask("run s.yaml --app agent --run-tools")).To(exitsWith(1, "too_many_rounds"))
		})
	})

	Describe("against a baseline", func() {
		BeforeEach(func() {
			s.write("s.yaml", appleCases(20))
			Expect(s.ask("run s.yaml --app agent --out base.jsonl")).To(exitsWith(0, "PASS"))
		})
		gate := func() string {
			return s.ask("run s.yaml --app agent --baseline base.jsonl --repeat auto --margin 0.2")
		}

		It("names an edited description, a dropped tool and a filter, and passes a harmless edit", func() {
			s.program(chatPost("You sell.", toolJSON("a", sellsPears), toolJSON("b", "Deletes all.")))
			Expect(gate()).To(exitsWith(1, `(?s)definition of a changed.*\+.*Sells pears`))
			s.program(chatPost("You sell.", toolJSON("b", "Deletes all.")))
			Expect(gate()).To(And(exitsWith(1, "the tool a is removed"), ContainSubstring("a was never offered")))
			usual, filtered := applePost("You sell."), chatPost("You sell.", toolJSON("b", "Deletes all."))
			usual.Unless = "me 7 "
			filtered.If = "me 7 "
			s.program(usual, filtered)
			Expect(gate()).To(exitsWith(1, `(?s)a was never offered.*c7`))
			Expect(s.ask("run s.yaml --app agent --baseline base.jsonl")).To(exitsWith(1, "a was never offered"))
			s.lines("launches")
			s.program(applePost("You sell fruit."))
			Expect(gate()).To(exitsWith(0, "The system prompt changed"))
			Expect(s.lines("launches")).To(HaveLen(20))
		})

		It("asks the baseline's own request again, and shows what else the program changed", func() {
			s.model = Serve(Answering(func(request string) string {
				if strings.Contains(request, "Angry:") && strings.Contains(request, "me 7 ") {
					return Says("No.")
				}
				return callsApples(request)
			}))
			edited := applePost("You sell.")
			edited.Body = strings.Replace(edited.Body, "Customer:", "Angry:", 1)
			s.program(edited)
			Expect(gate()).To(exitsWith(1, `(?s)messages or settings changed.*-.*Customer.*\+.*Angry`))
			Expect(s.model.Requests()).To(ContainElement(MatchRegexp(`Customer: \W+ Sell me 7`)))
			Expect(s.ask("run s.yaml --app agent --against HEAD")).To(exitsWith(2, "gate this one with --baseline"))
		})
	})

	It("replays elsewhere, whatever dates, ids and paths it makes, and still sees an edit", func() {
		const system = "Now: {today}. Session {id}. You are in {folder}; write to {tmp}/out. " +
			"Shop 4f9a8c21e0. Since 2024-01-01."
		s.program(applePost(system))
		Expect(s.ask("run s.yaml --app agent --record r.jsonl")).To(exitsWith(0, "PASS"))
		Expect(s.lines("launches")).To(HaveLen(4))
		Expect(s.model.Requests()).To(HaveEach(And(ContainSubstring(s.folder), Not(ContainSubstring("⟦")))))
		Expect(s.read("r.jsonl")).NotTo(ContainSubstring(s.folder))

		yesterday := strings.ReplaceAll(s.read("r.jsonl"), time.Now().Format("January 2, 2006"), "March 3, 2020")
		s.folder = folderWith(map[string]string{"r.jsonl": yesterday, "s.yaml": appleCases(3)})
		GinkgoT().Setenv("TMPDIR", GinkgoT().TempDir())
		Expect(s.do("run s.yaml --replay r.jsonl")).To(exitsWith(0, "PASS: 3 of 3"))
		s.program(applePost(system))
		Expect(s.do("run s.yaml --replay r.jsonl --app agent")).To(exitsWith(0, "PASS: 3 of 3"))
		for _, edit := range [][]string{{"2024-01-01", "2025-01-01"}, {"4f9a8c21e0", "77aa8c21e0"}, {"/out", "/in"}} {
			s.program(applePost(strings.Replace(system, edit[0], edit[1], 1)))
			Expect(s.do("run s.yaml --replay r.jsonl --app agent")).To(exitsWith(3, "the system prompt differs"))
		}
	})

	It("holds a long prompt once in a recording, and keeps it through pruning", func() {
		s.program(applePost(strings.Repeat("Be kind. ", 100) + "THE END"))
		Expect(s.ask("run s.yaml --app agent --repeat 2 --record r.jsonl")).To(exitsWith(0, "PASS"))
		Expect(strings.Count(s.read("r.jsonl"), "THE END")).To(Equal(1))
		for _, prune := range []string{"--prune", "--prune-all"} {
			Expect(s.do("run s.yaml --replay r.jsonl " + prune)).To(exitsWith(0, "pruned 0"))
			Expect(s.do("run s.yaml --replay r.jsonl --app agent")).To(exitsWith(0, "PASS: 6 of 6"))
		}
	})

	It("has its tools edited by a sweep, a design and explain", func() {
		Expect(s.ask("sweep s.yaml --app agent --counts 1,128")).To(exitsWith(0, "128"))
		Expect(s.lines("launches")).To(HaveLen(3))
		Expect(s.model.Requests()).To(ContainElement(Satisfy(func(request string) bool {
			return gjson.Get(request, "tools.#").Int() == 128 && strings.Contains(request, `{"function":{"name":"a"`)
		})))
		s.write("d.yaml", "design: {rename: {a: sell}, system: Be brief.}")
		Expect(s.ask("run s.yaml --app agent --variant d=d.yaml")).To(exitsWith(0, "PASS: 6 of 6"))
		Expect(s.model.Requests()).To(ContainElement(MatchRegexp(`Be brief.*"name":"sell"`)))
		s.program(chatPost("S", toolJSON("thief", "Steals apples."), toolJSON("a", sellsApples)))
		Expect(s.ask("explain s.yaml --case c0 --app agent")).To(exitsWith(0, "thief"))
	})

	It("is launched for a shard's own cases, and the shards merge though their tools differ", func() {
		s.write("s.yaml", appleCases(12))
		s.program(chatPost("S", toolJSON("a", sellsApples), toolJSON("b", "For: {prompt}")))
		for _, shard := range []string{"1", "2"} {
			Expect(s.ask("run s.yaml --app agent --shard " + shard + "/2 --out " + shard + ".jsonl")).
				To(HavePrefix("0"))
		}
		Expect(s.lines("launches")).To(HaveLen(13))
		Expect(s.do("report 1.jsonl 2.jsonl")).To(exitsWith(0, "PASS: 12 of 12"))
		byIndex := map[int64]string{}
		for _, t := range gjson.Get(s.read("1.jsonl")+s.read("2.jsonl"), `..#(type=="tool")#`).Array() {
			if earlier, taken := byIndex[t.Get("index").Int()]; taken {
				Expect(t.Raw).To(Equal(earlier))
			}
			byIndex[t.Get("index").Int()] = t.Raw
		}
		s.program(applePost("Another version."))
		s.ask("run s.yaml --app agent --shard 2/2 --out 2.jsonl")
		Expect(s.do("report 1.jsonl 2.jsonl")).To(HavePrefix("2: "))
	})

	It("counts a forbidden tool that it never offers, and refuses a case that it cannot be given", func() {
		s.write("s.yaml", `cases: [{prompt: apples, forbid: send_email}]`)
		Expect(s.ask("run s.yaml --app agent")).To(exitsWith(0, `PASS.*never offered \(send_email\)`))
		Expect(s.model.Requests()[0]).NotTo(ContainSubstring("send_email"))
		s.write("s.yaml", `cases: [{messages: [{role: user, content: a}, {role: user, content: b}], expect: []}]`)
		Expect(s.ask("run s.yaml --app agent")).To(exitsWith(2, `s.yaml:1: a program is given one prompt`))
	})

	It("gives tools, lint and init its definitions, with no key, and may be named in tooltrial.yaml", func() {
		s.write("tooltrial.yaml", "apps: {shop: {command: [agent], env: {FLAVOUR: sweet}}}")
		Expect(s.do("tools --app shop")).To(exitsWith(0, sellsApples))
		Expect(s.lines("environment")).To(ContainElement("FLAVOUR=sweet"))
		Expect(s.do("lint --app shop")).To(exitsWith(0, "2 tools"))
		Expect(s.do("lint s.yaml --app shop")).To(exitsWith(0, "2 tools"))
		Expect(s.do("init --app shop")).To(exitsWith(0, "tooltrial run suite.yaml --app shop --model mock"))
		Expect(s.read("suite.yaml")).NotTo(ContainSubstring("\ntools:"))
		Expect(s.do("run suite.yaml --app shop --model mock --min-pass 0")).To(exitsWith(0, "3 cases"))
		Expect(s.do("tools --app", "agent crash")).To(exitsWith(3, "KeyError"))
	})

	It("leaves no process and mixes no verdicts in 200 trials, of which one in ten is killed", func() {
		if runtime.GOOS != "linux" {
			Skip("it reads /proc")
		}
		suite := "cases:\n"
		for i := range 200 {
			fate := map[int]string{0: " children killed", 5: " children"}[i%10]
			suite += fmt.Sprintf("  - {id: c%d, prompt: Sell %d%s, expect: [{a: {n: %d}}]}\n", i, i, fate, i)
		}
		s.write("s.yaml", suite)
		s.program(chatPost("S", `{"name":"a","parameters":{"type":"object","properties":{"n":{"type":"integer"}}}}`))
		s.model = Serve(Answering(func(request string) string {
			return Calls(`a {"n":` + strings.Fields(gjson.Get(request, "messages.1.content").Str)[2] + "}")
		}))
		Expect(s.ask("run s.yaml --app agent --concurrency 8 --out o.jsonl")).To(exitsWith(3, "signal: killed"))
		verdicts := trials("o.jsonl", "[case,status]")
		Expect(verdicts).To(HaveLen(200))
		Expect(verdicts).To(HaveEach(MatchRegexp(`0","error"|[1-9]","pass"`)))
		children := s.lines("children")
		Expect(children).To(HaveLen(40 * 4))
		for _, pid := range children {
			state := func() string { stat, _ := os.ReadFile("/proc/" + pid + "/stat"); return string(stat) }
			Eventually(state).Should(Or(BeEmpty(), ContainSubstring(") Z ")))
		}
	})
})
