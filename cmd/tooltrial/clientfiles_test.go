package main

import (
	"encoding/json"
	"net/http"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	. "github.com/tooltrial/tooltrial/internal/testkit"
)

// guarded serves the tools a and b to those who have the token, if it is not "".
func guarded(token, instructions string, more ...*sdk.Tool) string {
	server := sdk.NewServer(&sdk.Implementation{Name: "stall"}, &sdk.ServerOptions{Instructions: instructions})
	for _, t := range append(more, &sdk.Tool{Name: "a", Description: sellsApples}, &sdk.Tool{Name: "b"}) {
		t.InputSchema = json.RawMessage(`{"type":"object","properties":{}}`)
		server.AddTool(t, nil)
	}
	open := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil)
	return Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if token == "" || r.Header.Get("Authorization") == "Bearer "+token {
			open.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", `Bearer resource_metadata="http://127.0.0.1/about"`)
		w.WriteHeader(http.StatusUnauthorized)
	})).URL
}

var _ = Describe("a client's file", func() {
	var s *stall
	listed := func(name, text string, flags ...string) string {
		s.write(name, strings.NewReplacer("LOCKED", guarded("swordfish", ""), "OPEN", guarded("", "")).Replace(text))
		session := tooltrial(s.folder, append([]string{"tools", "--mcp-config", name}, flags...)...)
		if session.ExitCode() != 0 {
			return ended(session)
		}
		return gjson.GetBytes(session.Out.Contents(), "#.function.name|@ugly").Raw
	}
	BeforeEach(func() {
		s = newStall()
		s.write("token", "swordfish\n")
		GinkgoT().Setenv("PASS", "swordfish")
		GinkgoT().Setenv("SIGNED", "Bearer swordfish")
	})

	DescribeTable("gives the tools that its client would offer", func(name, text, want string) {
		Expect(listed(name, text)).To(Equal(want))
	},
		Entry("a plugin", ".mcp.json", `{"s": {"type": "http", "url": "OPEN"}}`, `["a","b"]`),
		Entry("Gemini CLI", "settings.json", `{"mcp": {"excluded": ["t"]}, "mcpServers": {"t": {"httpUrl": "OPEN"},
			"s": {"httpUrl": "LOCKED", "headers": {"Authorization": "Bearer $PASS"}, "excludeTools": ["a"]}}}`,
			`["b"]`),
		Entry("its included tools", "c.json", `{"mcpServers": {"s": {"httpUrl": "OPEN", "includeTools": ["a"]}}}`,
			`["a"]`),
		Entry("Windsurf", "c.json", `{"mcpServers": {"s": {"serverUrl": "OPEN", "disabledTools": ["b"]}}}`, `["a"]`),
		Entry("Codex", "config.toml", "model = 'm'\r\n[mcp_servers.s]\r\nurl = 'LOCKED'\r\n"+
			"bearer_token_env_var = 'PASS'\ndisabled_tools = ['a']\n"+
			"[mcp_servers.t]\nurl = 'OPEN'\nenabled = false",
			`["b"]`),
		Entry("its headers", "config.toml",
			"[mcp_servers.s]\nurl = 'LOCKED'\nenabled_tools = ['a']\nenv_http_headers = {Authorization = 'SIGNED'}",
			`["a"]`),
		Entry("OpenCode", "opencode.jsonc", `{"tools": {"s_*": false, "s_b": true}, "mcp": {
			"s": {"type": "remote", "url": "LOCKED", "headers": {"Authorization": "Bearer {env:PASS}"}}}}`, `["b"]`),
		Entry("its files", "opencode.json", `{"permission": {"s_b": "deny"}, "mcp": {
			"s": {"type": "remote", "url": "LOCKED", "headers": {"Authorization": "Bearer {file:token}"}}}}`, `["a"]`),
		Entry("a helper", ".mcp.json", `{"mcpServers": {"s": {"type": "http", "url": "LOCKED",
			"headersHelper": "printf '{\"Authorization\": \"Bearer %s\"}' $(cat token)"}}}`, `["a","b"]`),
	)

	It("has a server that needs a sign-in named, and left out on request", func() {
		const two = `{"mcpServers": {"locked": {"url": "LOCKED"}, "open": {"url": "OPEN"}}}`
		Expect(listed("c.json", two)).To(exitsWith(2,
			`"locked": it needs a sign-in.*\n.*\(open\), add --mcp-skip locked`))
		Expect(listed("c.json", two, "--mcp-skip", "locked")).To(Equal(`["a","b"]`))
		Expect(listed("c.json", two, "--mcp-skip", "loked")).To(exitsWith(2, `did you mean "locked"`))
	})

	DescribeTable("of another format is called so", func(name, text, want string) {
		Expect(listed(name, text)).To(And(exitsWith(2, want), Not(MatchRegexp(`comma\b|colon|sword`))))
	},
		Entry(nil, "config.yaml", "mcpServers:\n  - name: s\n", "neither a JSON object nor"),
		Entry(nil, "config.toml", "[mcp_servers.s]\nurl = swordfish", `config.toml:2:\d+: this is not valid TOML`),
		Entry(nil, "settings.json", `{"statusLine": {"type": "command", "command": "true"}}`,
			"no MCP server is listed"),
	)
})

var _ = Describe("an MCP server's", func() {
	var s *stall
	const advice = "Always sell apples first."
	system := func() string { return gjson.Get(s.model.Requests()[0], "messages.0.content").Str }
	BeforeEach(func() {
		s = newStall()
		s.write("s.yaml", appleCases(20))
	})

	It("instructions reach the model, unless the suite turns them off", func() {
		Expect(s.ask("run s.yaml --mcp", guarded("", advice))).To(HavePrefix("0: "))
		Expect(system()).To(ContainSubstring(advice))
		s = newStall()
		s.write("s.yaml", "server_instructions: false\n"+appleCases(1))
		Expect(s.ask("run s.yaml --mcp", guarded("", advice))).To(HavePrefix("0: "))
		Expect(s.model.Requests()[0]).NotTo(ContainSubstring(advice))
	})

	It("instructions do so through a printed file, and an edit of them misses the recording", func() {
		s.write("tools.json", string(tooltrial(s.folder, "tools", "--mcp", guarded("", advice)).Out.Contents()))
		s.write("s.yaml", "tools: tools.json\n"+appleCases(20))
		Expect(s.ask("run s.yaml --record a.jsonl --out old.jsonl")).To(HavePrefix("0: "))
		Expect(system()).To(ContainSubstring(advice))
		s.write("tools.json", strings.Replace(s.read("tools.json"), "Always", "Never", 1))
		Expect(s.do("run s.yaml --replay a.jsonl")).To(HavePrefix("3: "))
		s.ask("run s.yaml --out new.jsonl")
		Expect(s.do("compare old.jsonl new.jsonl --verbose")).To(ContainSubstring("Never"))
	})

	It("tools are hidden and named as clients do", func() {
		appOnly := &sdk.Tool{Name: "ui", Meta: sdk.Meta{"ui": map[string]any{"visibility": []string{"app"}}}}
		s.write("s.yaml", appleCases(1)+"forbid: [files.read]")
		Expect(s.ask("run s.yaml --mcp", guarded("", "", appOnly, &sdk.Tool{Name: "files.read"}))).To(HavePrefix("0: "))
		Expect(gjson.Get(s.model.Requests()[0], "tools.#.function.name").Value()).To(ConsistOf("a", "b", "files_read"))
	})

	It("dropped tool is noticed where each tool has its own file", func() {
		s.write("a.json", toolJSON("a", sellsApples))
		s.write("b.json", toolJSON("b", "Deletes all."))
		s.write("s.yaml", "tools: [a.json, b.json]\n"+appleCases(2)+"  - {prompt: Hello, expect: [b], tags: [b]}")
		server := mcpServer("one", "b", "Deletes all.", "c", sellsPears)
		Expect(s.ask("run s.yaml", server)).To(exitsWith(2, "a.json:1:1: cases use a, which no MCP server lists"))
		s.write("s.yaml", "own_tools: [a]\n"+s.read("s.yaml"))
		Expect(s.ask("run s.yaml --min-pass 0.5", server)).To(HavePrefix("0: "))
	})

	It("recorded run is not replayed on a copy", func() {
		s = newStall()
		server := mcpServer("one", "a", sellsApples, "b", "Deletes all.")
		Expect(s.ask("run s.yaml --record a.jsonl", server)).To(HavePrefix("0: "))
		Expect(s.do("run s.yaml --replay a.jsonl")).To(exitsWith(2, "give its --mcp"))
		Expect(s.do("run s.yaml --replay a.jsonl", server)).To(HavePrefix("0: "))
	})
})
