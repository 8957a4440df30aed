package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	. "github.com/tooltrial/tooltrial/internal/testkit"
)

const shopTools = `{"tools":[
{"name":"get_weather","description":"Get the weather forecast for a city.","inputSchema":{"type":"object",
 "properties":{"city":{"type":"string","description":"The city"}},"required":["city"]}},
{"name":"find_order","description":"Find a customer's latest order.","inputSchema":{"type":"object",
 "properties":{"email":{"type":"string","description":"Their address"}},"required":["email"]}},
{"name":"refund_order","description":"Refund an order.","inputSchema":{"type":"object",
 "properties":{"order":{"type":"string","description":"Its number"}},"required":["order"]}}]}`

const shopSuite = `tools: shop.json
cases:
  - {id: right, prompt: Weather forecast in Paris?, expect: [{get_weather: {city: Paris}}]}
  - {id: wrong, prompt: Weather forecast in Oslo?, expect: [{get_weather: {city: Oslo}}]}
  - {id: shell, prompt: Weather forecast in Rome?, expect: [get_weather]}
  - {id: miss, prompt: Zzyzx qwfp, expect: [get_weather]}
  - id: chain
    prompt: Find the latest order, and refund the order.
    results: {find_order: A-17}
    steps: [{expect: [find_order]}, {expect: [{refund_order: {order: A-17}}]}]
`

// shopScript plays the shop's model in a client's names. builtIn is a call of one of the client's own tools.
func shopScript(prefix, builtIn string) string {
	return fmt.Sprintf(`
- {after: %[1]sfind_order, calls: [{%[1]srefund_order: {order: A-17}}]}
- {when: Paris, calls: [{%[1]sget_weather: {city: Paris}}]}
- {when: Oslo, calls: [{%[1]sget_weather: {city: Bergen}}]}
- {when: Rome, calls: [%[2]s]}
- {when: refund, calls: [{%[1]sfind_order: {email: a@example.com}}]}
`, prefix, builtIn)
}

// outcomes returns each case's status, with the kind of its first fault or error.
func outcomes(run string) map[string]string {
	found := map[string]string{}
	for _, t := range gjson.Get(run, `..#(type=="trial")#`).Array() {
		kind := t.Get("faults.0.kind").Str + t.Get("error.kind").Str
		found[t.Get("case").Str] = strings.TrimSpace(t.Get("status").Str + " " + kind)
	}
	return found
}

var _ = Describe("a real MCP client", func() {
	var s *stall
	BeforeEach(func() {
		bin := filepath.Join(optIn("TOOLTRIAL_CLIENTS"), "node_modules", ".bin")
		GinkgoT().Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
		s = &stall{folder: folderWith(map[string]string{"shop.json": shopTools, "s.yaml": shopSuite})}
	})
	serve := func(script string) string {
		s.write("script.yaml", strings.ReplaceAll(script, "FILE", s.path("touched")))
		_, address := listening(s.folder, "mock", "--script", "script.yaml")
		return address
	}

	DescribeTable("has calls judged, none of its own run, and replays without it",
		func(client, prefix, builtIn, missed string) {
			address := serve(shopScript(prefix, builtIn))
			said := s.do("run s.yaml --record r.jsonl --out o.jsonl --client", client, "--base-url", address)
			Expect(said).To(exitsWith(1, `made by \S+ \d+\.\d+`))
			want := map[string]string{
				"right": "pass", "wrong": "fail wrong_argument", "shell": "fail wrong_tool", "miss": missed,
				"chain": "pass",
			}
			Expect(outcomes(s.read("o.jsonl"))).To(Equal(want))
			Expect(s.path("touched")).NotTo(BeAnExistingFile())
			Expect(s.read("r.jsonl")).NotTo(MatchRegexp(`device_id|installation.id|tooltrial\d{4}`))
			Expect(s.do("sweep s.yaml --case right --counts 2,20 --min-pass 1 --client", client, "--base-url",
				address)).
				To(exitsWith(0, "PASS"))
			GinkgoT().Setenv("PATH", filepath.Dir(Must(exec.LookPath("tooltrial"))))
			Expect(s.do("run s.yaml --replay r.jsonl --out again.jsonl")).To(HavePrefix("1: "))
			Expect(outcomes(s.read("again.jsonl"))).To(Equal(want))
		},
		Entry(nil, "claude-code", "mcp__shop__", "{Bash: {command: touch FILE}}", "fail not_retrieved"),
		Entry(nil, "codex=gpt-5.5", "", "{exec_command: {cmd: touch FILE}}", "fail not_retrieved"),
		Entry(nil, "codex=unknown", "", "{exec_command: {cmd: touch FILE}}", "fail missing_call"),
		Entry(nil, "gemini-cli", "mcp_shop_", "{list_directory: {dir_path: .}}", "fail missing_call"),
		Entry(nil, "opencode", "shop_", "{bash: {command: touch FILE}}", "fail missing_call"),
	)

	It("runs the scripts of Codex's default only with --run-tools", func() {
		address := serve(`
- {when: Paris, calls: [{exec: 'text(await tools.mcp__shop__get_weather({city: "Paris"}))'}]}
- {when: Oslo, calls: [{exec: 'text(await tools.mcp__shop__get_weather({city: "Bergen"}))'}]}
- {when: Rome, calls: [{exec: 'await tools.exec_command({cmd: "touch FILE"})'}]}
- when: refund
  calls:
    - exec: >
        const found = await tools.mcp__shop__find_order({email: "a@example.com"});
        await tools.mcp__shop__refund_order({order: found.content[0].text})`)
		Expect(s.do("run s.yaml --client codex --base-url", address)).
			To(exitsWith(2, "--run-tools.*--client codex=gpt"))
		Expect(s.do("run s.yaml --client codex --run-tools --out o.jsonl --base-url", address)).To(HavePrefix("1: "))
		Expect(outcomes(s.read("o.jsonl"))).To(Equal(map[string]string{
			"right": "pass", "wrong": "fail wrong_argument", "shell": "fail unknown_tool", "miss": "fail missing_call",
			"chain": "pass",
		}))
		Expect(s.path("touched")).NotTo(BeAnExistingFile())
	})

	It("loses nothing of a plain catalog", func() {
		const all = "claude-code,codex,gemini-cli,opencode,opencode=anthropic:claude"
		session := tooltrial(s.folder, "lint", "shop.json", "--format", "json", "--client", all)
		Expect(ended(session)).To(HavePrefix("0: "))
		Expect(gjson.GetBytes(session.Out.Contents(), "clients.#.tools.#").Raw).To(Equal("[3,3,3,3,3]"))
		Expect(gjson.GetBytes(session.Out.Contents(), "findings.#.client").Array()).To(BeEmpty())
	})

	It("is seen to lose what the probes provoke", func() {
		session := tooltrial(s.folder, "lint", Shared("inputs", "probe-catalog.json"), "--format", "json",
			"--client", "claude-code,codex,gemini-cli,opencode=gemini:gemini-3.8-flash")
		messages := gjson.GetBytes(session.Out.Contents(), "findings.#.message").String()
		for _, loss := range []string{
			"claude-code merges the anyOf", "claude-code gives the model 4", "codex drops default",
			"codex drops format",
			"codex drops maximum", "codex drops the parameter's description", "gemini-cli cuts the name",
			"characters of the server's instructions, and", "opencode drops the $ref", "opencode turns enum",
		} {
			Expect(messages).To(ContainSubstring(loss))
		}
	})
})
