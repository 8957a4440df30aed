package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/mockmodel"
)

// doorman stands before the mock. It keeps each request, and answers 400 with what refuse returns, unless that is "".
type doorman struct {
	*Server
	mutex sync.Mutex
	heard []*http.Request
}

func newDoorman(refuse func(request gjson.Result) string) *doorman {
	g := new(doorman)
	mock := mockmodel.New(nil)
	g.Server = Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		g.mutex.Lock()
		g.heard = append(g.heard, r)
		g.mutex.Unlock()
		body := string(Must(io.ReadAll(r.Body)))
		if refuse != nil && refuse(gjson.Parse(body)) != "" {
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprintf(w, `{"error":{"type":"invalid_request_error","message":%q}}`, refuse(gjson.Parse(body)))
			return
		}
		r = r.Clone(r.Context())
		r.Body = io.NopCloser(strings.NewReader(body))
		r.URL.Path = strings.TrimPrefix(r.URL.Path, "/openai")
		mock.ServeHTTP(w, r)
	}))
	return g
}

func (g *doorman) sent(path string) string { return gjson.Get(g.Requests()[0], path).Raw }

func failingWith(status int, body string) *Server {
	return Serve(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
}

var _ = Describe("a provider's rules", func() {
	var s *stall
	var g *doorman
	run := func(flags string) string {
		return s.do("run example:basics --case weather --min-pass 0 --base-url " + g.URL + " " + flags)
	}
	BeforeEach(func() {
		s = newStall()
		g = newDoorman(nil)
	})

	It("name no model that is shut down, and the others in two places", func() {
		for _, page := range append(manualPages(), Root("README.md")) {
			Expect(Read(page)).NotTo(MatchRegexp(`gpt-5(-mini|-nano| |\n)|gpt-4|claude-sonnet-4`), page)
		}
		for _, command := range []string{"run", "sweep", "init", "explain", "tune"} {
			Expect(s.do(command + " --help")).NotTo(MatchRegexp(`gpt-|claude-[^c]`))
		}
	})

	It("let a writer that cannot be forced draft cases", func() {
		g = newDoorman(func(r gjson.Result) string {
			if r.Get("tool_choice.type").Str == "any" {
				return `tool_choice: type "any" is not supported for this model.`
			}
			return ""
		})
		Expect(s.do("init example:basics --cases 4 --api anthropic --model new --base-url " + g.URL)).
			To(exitsWith(0, "suite.yaml"))
		Expect(s.read("suite.yaml")).To(ContainSubstring("model-written"))
	})

	It("ask Gemini for drafted arguments in a schema that it can fill", func() {
		Expect(s.do("init example:basics --cases 4 --api gemini --model m --base-url " + g.URL)).To(HavePrefix("0: "))
		Expect(g.Requests()[0]).NotTo(ContainSubstring(`{"type":"object"}`))
	})

	It("say which API takes tools where Chat Completions does not", func() {
		Expect(s.do("run s.yaml --model gpt-6-luna --base-url " + g.URL)).
			To(MatchRegexp(`^[23]: (?s).*--api responses`))
		Expect(run("--model gpt-6-luna --param reasoning_effort=none")).To(exitsWith(0, "1 of 1"))
	})

	DescribeTable("take the API from an address that names it", func(end string) {
		Expect(s.do("run example:basics --case weather --model gpt-6-luna --base-url " + g.URL + end)).
			To(HavePrefix("0: "))
		Expect(g.heard[0].URL.Path).To(Equal("/v1" + end))
	}, Entry(nil, "/responses"), Entry(nil, "/messages"))

	It("reach Azure by its usual variables", func() {
		GinkgoT().Setenv("AZURE_OPENAI_ENDPOINT", strings.TrimSuffix(g.URL, "v1"))
		GinkgoT().Setenv("AZURE_OPENAI_API_KEY", "azure-0123456789")
		GinkgoT().Setenv("OPENAI_BASE_URL", s.model.URL)
		Expect(s.do("run example:basics --case weather --model azure:gpt-6-luna")).To(HavePrefix("0: "))
		Expect(g.heard[0].URL.Path).To(Equal("/openai/v1/responses"))
		Expect(g.heard[0].Header.Get("Api-Key")).To(Equal("azure-0123456789"))
		Expect(g.sent("model")).To(Equal(`"gpt-6-luna"`))
	})

	It("send a model its headers, and keep them out of every file", func() {
		GinkgoT().Setenv("ANTHROPIC_CUSTOM_HEADERS", "anthropic-workspace-id: wrkspc_one\nX-Team: team-of-two")
		GinkgoT().Setenv("ANTHROPIC_BASE_URL", g.URL)
		GinkgoT().Setenv("ROUTE", "route-three")
		s.write("tooltrial.yaml", "models: {c: {model: 'anthropic:m', headers: {X-Route: '${ROUTE}'}}}")
		said := s.do("run example:basics --case weather --model c --out r.jsonl --record a.jsonl")
		Expect(said).To(HavePrefix("0: "))
		for name, value := range map[string]string{
			"anthropic-workspace-id": "wrkspc_one", "X-Team": "team-of-two", "X-Route": "route-three",
		} {
			Expect(g.heard[0].Header.Get(name)).To(Equal(value))
			Expect(said + s.read("r.jsonl") + s.read("a.jsonl")).NotTo(ContainSubstring(value))
		}
		Expect(s.ask("run s.yaml --header X-A:b")).To(exitsWith(2, "headers.*tooltrial.yaml"))
	})

	It("mark what a plain run's cases share for the prompt cache", func() {
		s.write("s.yaml", "system: Be brief.\ntools: tools.json\n"+appleCases(3))
		s.do("run s.yaml --model gpt-6-luna --api responses --base-url " + g.URL)
		Expect(g.sent("input.0.content.0.prompt_cache_breakpoint")).To(Equal(`{"mode":"explicit"}`))
		g = newDoorman(nil)
		s.do("run s.yaml --model m --api anthropic --base-url " + g.URL)
		Expect(g.sent("tools.1.cache_control.type")).To(Equal(`"ephemeral"`))
	})

	It("do without a mark or a setting that a gateway refuses", func() {
		g = newDoorman(func(r gjson.Result) string {
			if r.Get("store").Exists() {
				return "Unknown parameter: 'store'."
			}
			return ""
		})
		Expect(run("--model m --api responses")).To(exitsWith(0, "1 of 1"))
		Expect(g.sent("store")).To(Equal("false"))
	})

	It("get past thinking that is bound to the tools before a search", func() {
		s.write("s.yaml", "retrieve: {top: 2, mode: search}\ntools: tools.json\n"+appleCases(1))
		said := s.do("run s.yaml --min-pass 0 --model claude-opus-5-6 --api anthropic --base-url " + g.URL)
		Expect(said).To(exitsWith(0, "1 of 1"))
		Expect(g.Requests()[1]).To(ContainSubstring(`"signature"`))
	})

	DescribeTable("take one --param", func(flags, path, want string) {
		Expect(run(flags + " --param reasoning_effort=low --param max_tokens=900")).To(exitsWith(0, "1 of 1"))
		Expect(g.sent(path)).To(Equal(want))
	},
		Entry(nil, "--model m --api responses", "[reasoning.effort,max_output_tokens]", `["low",900]`),
		Entry(nil, "--model m --api anthropic", "[output_config.effort,max_tokens]", `["low",900]`),
		Entry(nil, "--model gemini-2.5-flash --api gemini", "generationConfig.thinkingConfig",
			`{"thinkingBudget":1024}`),
	)

	It("refuse, before any request, to turn off thinking that cannot be", func() {
		Expect(run("--model gemini-3-pro --api gemini --param reasoning_effort=none")).To(exitsWith(2, "thinking off"))
		Expect(g.Requests()).To(BeEmpty())
	})

	It("close the objects of an output schema for Anthropic", func() {
		s.write("s.yaml", "cases: [{prompt: Hi, response_schema: {type: object, properties: {a: {type: object}}}}]")
		Expect(s.do("run s.yaml --model m --api anthropic --base-url " + g.URL)).To(exitsWith(0, "1 of 1"))
		Expect(g.sent("output_config.format.schema.properties.a.additionalProperties")).To(Equal("false"))
	})

	It("cut a text that is too long for the embedder, and say so", func() {
		s.write("tools.json", toolsJSON(strings.Repeat("Sells apples. ", 200)))
		words := embedder("apples", "deletes")
		small := Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.ContentLength > 2000 {
				w.WriteHeader(http.StatusInternalServerError)
				fmt.Fprint(w, `{"error":{"message":"input is too large to process. increase the physical batch size"}}`)
				return
			}
			body := Must(http.Post(words.URL+"/embeddings", "application/json", r.Body)).Body
			defer body.Close()
			_, _ = io.Copy(w, body)
		}))
		Expect(s.do("recall s.yaml --retries 0 --embedder e --base-url " + small.URL)).
			To(exitsWith(0, "the start of 1 text"))
	})

	It("stop at a spend limit that only its code tells", func() {
		broke := failingWith(429, `{"error":{"code":"project_spend_limit_exceeded","message":"No."}}`)
		Expect(s.do("run s.yaml --concurrency 1 --retries 1 --model m --base-url " + broke.URL)).
			To(ContainSubstring("quota"))
		Expect(len(broke.Requests())).To(BeNumerically("<", 5))
	})

	It("count Gemini's malformed response as the model's", func() {
		s.model = Serve(InTurn(`{"candidates":[{"finishReason":"MALFORMED_RESPONSE"}]}`))
		Expect(s.ask("run s.yaml --case c0 --api gemini")).To(And(HavePrefix("1: "), Not(ContainSubstring("unknown"))))
	})

	It("give GitHub no more annotations than it shows, and count the rest", func() {
		s.write("tools.json", toolsJSON(sellsPears))
		said := s.ask("run s.yaml --format github")
		Expect(strings.Count(said, "::error")).To(Equal(10))
		Expect(said).To(ContainSubstring("11 cases more"))
	})

	It("leave the Go of the Action's caller alone, and build once", func() {
		action := string(Must(os.ReadFile(Root("action.yml"))))
		Expect(action).To(MatchRegexp(`outputs.go == '' }}\n +uses: actions/setup-go@v6\n +with:\n +go-version-file`))
		Expect(action).To(MatchRegexp(`(?s)cache/restore.*GOTOOLCHAIN=auto.*cache/save`))
	})
})
