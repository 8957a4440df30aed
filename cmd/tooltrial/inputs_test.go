package main

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

var _ = Describe("the inputs that people have reported", func() {
	var s *stall
	take := func(name string) {
		replacer := strings.NewReplacer("@URL@", guarded("", ""), "@STUB@", Shared("inputs", "stub-mcp.py"))
		s.write(name, replacer.Replace(Read(Shared("inputs", name))))
	}
	BeforeEach(func() {
		s = newStall()
		GinkgoT().Setenv("NOTES_TOKEN", "ok")
	})

	DescribeTable("are read", func(name, command string, code int, want string) {
		take(name)
		Expect(s.do(command, name)).To(exitsWith(code, want))
	},
		Entry(nil, "pattern-properties.json", "lint", 0, "1 tool"),
		Entry(nil, "pattern-properties.json", "init", 0, "suite.yaml"),
		Entry(nil, "draft7-tuple.json", "lint --target anthropic", 1, "prefixItems"),
		Entry(nil, "optional-enum.json", "tools --strict --format anthropic", 0, `"required": \[\s+"label"\s+]`),
		Entry(nil, "strict-optional.json", "lint --target anthropic", 0, "0 errors"),
		Entry(nil, "strict-bounds.json", "lint --target anthropic", 1, "anthropic-strict"),
		Entry(nil, "max-items.json", "lint --target gemini --fail-on warning", 1, "gemini-max-items"),
		Entry(nil, "stray-type.json", "lint", 1, "where its schema belongs"),
		Entry(nil, "plugin.mcp.json", "tools --mcp-config", 0, "read_note"),
		Entry(nil, "gemini-http-url.json", "tools --mcp-config", 0, sellsApples),
		Entry(nil, "gemini-bare-variable.json", "tools --mcp-config", 0, "Token: ok"),
		Entry(nil, "codex-config.toml", "tools --mcp-config", 0, sellsApples),
		Entry(nil, "opencode.json", "tools --mcp-config", 0, "Token: x"),
		Entry(nil, "vscode-package.json", "tools", 0, `"name": "find_ferry",\s+"description": "Finds`),
	)

	DescribeTable("make one case", func(name string) {
		take(name)
		Expect(s.do("import --out suite.yaml --record a.jsonl", name)).
			To(And(exitsWith(0, "read 1 exchange, and made 1 case"), Not(ContainSubstring("skipped"))))
		Expect(s.read("suite.yaml")).To(MatchRegexp(`find_ferry:\s+\{?port: Bergen`))
		Expect(s.do("run suite.yaml --replay a.jsonl")).To(exitsWith(0, "1 of 1"))
	}, Entry(nil, "tempo-export.json"), Entry(nil, "adk-trace.json"), Entry(nil, "vercel-ai-trace.json"))

	DescribeTable("are judged", func(name, expect, flags string, code int, want string) {
		take("ferry-tools.json")
		s.write("s.yaml", "tools: ferry-tools.json\ncases: [{prompt: Ferries, expect: "+expect+"}]")
		s.model = Serve(InTurn(Read(Shared("inputs", name))))
		Expect(s.ask("run s.yaml " + flags)).To(exitsWith(code, want))
	},
		Entry(nil, "gemini-nameless.sse", "[find_ferry: {port: Bergen}, find_ferry: {port: Oslo}]",
			"--api gemini --stream", 0, "call_in_pieces"),
		Entry(nil, "placeholder-reply.json", "[]", "", 1, "filler"),
		Entry(nil, "call-in-reasoning.json", "[find_ferry]", "", 1, "parser"),
	)

	DescribeTable("get valid arguments from the mock", func(name string) {
		take(name)
		Expect(s.do("init", name)).To(HavePrefix("0: "))
		for _, command := range []string{"run", "sweep --counts 1,3"} {
			Expect(s.do(command + " suite.yaml --model mock")).
				To(And(HavePrefix("0: "), Not(ContainSubstring("invalid"))))
		}
	}, Entry(nil, "pattern-properties.json"), Entry(nil, "draft7-tuple.json"))
})

// spanWith returns an export of one span, with attributes given as names and texts in turn.
func spanWith(pairs ...string) string {
	var attributes []string
	for i := 0; i < len(pairs); i += 2 {
		attributes = append(attributes, fmt.Sprintf(`{"key":%q,"value":{"stringValue":%s}}`, pairs[i],
			jsonx.Quote(pairs[i+1])))
	}
	return `{"resourceSpans":[{"scopeSpans":[{"spans":[{"traceId":"01","spanId":"02","attributes":[` +
		strings.Join(attributes, ",") + `]}]}]}]}`
}

var _ = Describe("a file", func() {
	var s *stall
	BeforeEach(func() { s = newStall() })

	DescribeTable("of another kind is called what it is", func(command, name, text, want string) {
		s.write(name, text)
		Expect(s.do(command, name)).To(And(exitsWith(2, want), Not(MatchRegexp(`comma\b|colon|content capture`))))
	},
		Entry(nil, "lint", "ai-plugin.json", `{"name": "x", "description": "A plugin.", "logo_url": "x"}`, "manifest"),
		Entry(nil, "tools", "manifest.json", `{"manifest_version": "1", "server": {}, "tools": [{"name": "a"}]}`,
			"--mcp"),
		Entry(nil, "tools", "a.evalset.json", `{"name": "x", "description": "y", "eval_cases": []}`, "test cases"),
		Entry(nil, "tools", "agent.py", "def a(x: int):\n    '''Sells: apples'''\n  b: c: d", "source code"),
		Entry(nil, "run", "agent.py", "def a(x: int):\n    '''Sells: apples'''\n  b: c: d", "source code"),
		Entry(nil, "lint", "config.toml", "[mcp_servers.a]\nurl = 'x'\n", "--mcp-config"),
		Entry(nil, "lint", ".mcp.json", `{"notes": {"command": "x"}}`, "--mcp-config"),
		Entry(nil, "tools", "log.json", "{\"a\": 1}\n{\"a\": 2}\n", "JSON Lines"),
		Entry(nil, "import --out o.yaml", "log.txt", "12:00 a: b: c\n  d: e\nf", "not traffic"),
		Entry(nil, "import --out o.yaml", "t.json", `{"batches": [{"other_spans": [{}]}]}`,
			"any convention that import reads"),
		Entry(nil, "import --out o.yaml", "t.json",
			spanWith("gen_ai.operation.name", "chat", "acme.request", `[{"role":"user"}]`), "acme.request"),
	)

	It("of traces keeps a turn in which the provider ran a tool of its own", func() {
		s.write("t.json", spanWith("gen_ai.tool.definitions", toolsJSON(sellsApples),
			"gen_ai.input.messages", `[{"role":"assistant","parts":[{"type":"compaction","content":"So far: pears."}]},
				{"role":"user","parts":[{"type":"text","content":"Apples"}]}]`,
			"gen_ai.output.messages", `[{"role":"assistant","parts":[{"type":"server_tool_call","name":"web_search"},
				{"type":"server_tool_call_response"},{"type":"tool_call","name":"a","arguments":{}}]}]`))
		Expect(s.do("import t.json --out o.yaml")).To(exitsWith(0, `made 1 case(?s).*own tools are left out`))
		Expect(s.read("o.yaml")).To(ContainSubstring("So far: pears."))
	})

	It("of the Vercel AI SDK's spans gives a turn after a result", func() {
		s.write("t.json", spanWith("ai.operationId", "ai.streamText.doStream", "ai.prompt.tools",
			toolsJSON(sellsApples),
			"ai.prompt.messages", `[{"role":"user","content":"Apples"},
				{"role":"assistant","content":[{"type":"tool-call","toolCallId":"1","toolName":"a","input":{}}]},
				{"role":"tool","content":[{"type":"tool-result","toolCallId":"1",
					"output":{"type":"text","value":"Sold"}}]}]`,
			"ai.response.text", "Done.", "ai.response.finishReason", "stop"))
		Expect(s.do("import t.json --out o.yaml")).To(exitsWith(0, "made 1 case"))
		Expect(s.read("o.yaml")).To(MatchRegexp(`content: Sold\b`))
	})

	It("that the proxy recorded gives its tools", func() {
		proxy, address := listening(s.folder, "proxy", "--upstream", s.model.URL, "--record", "traffic.jsonl")
		Expect(s.do("run s.yaml --case c0 --model m --base-url " + address)).To(HavePrefix("0: "))
		proxy.Interrupt().Wait(patience)
		Expect(s.do("tools traffic.jsonl")).To(exitsWith(0, sellsApples))
		Expect(s.do("lint traffic.jsonl")).To(exitsWith(0, "2 tools"))
	})

	DescribeTable("has a mistake on a hundred lines said once", func(old, mistake string) {
		s.write("s.yaml", "tools: tools.json\n"+strings.ReplaceAll(appleCases(100), old, mistake))
		said := s.ask("run s.yaml")
		Expect(said).To(exitsWith(2, "s.yaml:3:.*99 more"))
		Expect(strings.Count(said, "\n")).To(BeNumerically("<", 5))
	}, Entry(nil, "expect", "expected"), Entry(nil, "[a]", "[aa]"), Entry(nil, "prompt", "input"))

	It("whose reply lost its call is no pass", func() {
		s.write("s.yaml", "tools: tools.json\ncases: [{prompt: Hi, forbid: [b]}]")
		s.model = Serve(InTurn(strings.Replace(Says("Deleting."), `"stop"`, `"tool_calls"`, 1)))
		Expect(s.ask("run s.yaml")).To(HavePrefix("1: "))
	})
})
