package suites_test

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
	"github.com/tooltrial/tooltrial/suites/load"
)

func onlyTool(text string) *suites.Tool {
	GinkgoHelper()
	tools := Must(suites.ReadTools(Write("tools.json", text)))
	Expect(tools).To(HaveLen(1))
	return tools[0]
}

var _ = Describe("a tool file", func() {
	const city = `{"type":"object","properties":{"city":{"type":"array","items":{"type":"string"}}},` +
		`"required":["city"]}`

	DescribeTable("gives its parameters", func(text string) {
		Expect(string(onlyTool(text).Parameters)).To(Equal(city))
	},
		Entry("from LangChain", `{"name":"a","return_direct":false,"args_schema":`+city+`}`),
		Entry("from the Agents SDK", `{"name":"a","params_json_schema":`+city+`}`),
		Entry("from Cohere", `{"name":"a","parameter_definitions":{"city":{"type":"List[str]","required":true}}}`),
		Entry("from Bedrock", `{"toolConfig":{"tools":[{"toolSpec":{"name":"a","inputSchema":{"json":`+city+`}}}]}}`),
	)

	DescribeTable("is refused, in one line,", func(text, reason string) {
		_, err := load.Tools(Write("tools.json", text))
		Expect(err).To(MatchError(ContainSubstring(reason)))
		Expect(err.Error()).NotTo(ContainSubstring("\n"))
	},
		Entry("as an eval set", `[{"name":"a","description":"A.","input":"Hi"},{"name":"b","input":"Ho"}]`,
			`has "input"`),
		Entry("as observations", `[{"type":"GENERATION","name":"chat"}]`, `type "GENERATION"`),
		Entry("as spans", `[{"type":"span","name":"a","traceId":"1"}]`, `has "traceId"`),
		Entry("as things with a type", `[{"type":"dog","name":"Rex"}]`, "no tool definition"),
		Entry("as things with a name", `[{"name":"Oslo","population":7}]`, `has "population"`),
		Entry("as calls", `[{"type":"function_call","name":"a","arguments":"{}"}]`, `type "function_call"`),
		Entry("as a schema", city, `type "object"`),
		Entry("with arguments elsewhere", `{"name":"a","description":"A.","args":{"city":{"type":"string"}}}`,
			`"args"`),
		Entry("with a class for a schema", `{"name":"a","args_schema":"<class 'In'>"}`, "must be a JSON Schema"),
	)

	DescribeTable("is sent as written, also after being written into a suite", func(text, chat, responses string) {
		read := onlyTool(text)
		for _, d := range []*suites.Tool{read, onlyTool(string(tool.Bare(read)))} {
			Expect(string(tool.Nested.Of(d))).To(Equal(chat))
			Expect(string(tool.Flat.Of(d))).To(Equal(responses))
		}
	},
		Entry("with strict: null", `{"type":"function","name":"a","parameters":{},"strict":null,"async":true}`,
			`{"type":"function","function":{"name":"a","parameters":{}}}`,
			`{"type":"function","name":"a","parameters":{},"async":true}`),
		Entry("deferred beside its function",
			`{"type":"function","function":{"name":"a","parameters":{}},"defer_loading":true}`,
			`{"type":"function","function":{"name":"a","parameters":{},"strict":false},"defer_loading":true}`,
			`{"type":"function","name":"a","parameters":{},"strict":false,"defer_loading":true}`),
		Entry("as a search", `{"type":"tool_search","execution":"client","parameters":`+city+`}`,
			`{"type":"tool_search","execution":"client","parameters":`+city+`}`,
			`{"type":"tool_search","execution":"client","parameters":`+city+`}`),
	)

	It("follows edits made in Go", func() {
		d := onlyTool(`{"name":"a","inputSchema":{"required":["x"]}}`)
		Expect(tool.Arguments(d, `{"x":1}`)).NotTo(BeNil())
		Expect(string(tool.Nested.Of(d))).To(ContainSubstring(`["x"]`))
		d.Parameters[len(`{"required":["`)] = 'y'
		_, err := tool.Arguments(d, `{"x":1}`)
		Expect(err).To(MatchError(ContainSubstring("/y")))
		Expect(string(tool.MCP(d))).To(ContainSubstring(`["y"]`))
		d.Name = "b"
		Expect(string(tool.Nested.Of(d))).To(ContainSubstring(`"b"`))
		d.Strict = true
		Expect(string(tool.Nested.Of(d))).To(ContainSubstring(`"strict":true`))

		custom := onlyTool(`{"type":"custom","custom":{"name":"a","description":"Old."}}`)
		custom.Description = "New."
		Expect(string(tool.Nested.Of(custom))).To(Equal(`{"type":"custom","custom":{"name":"a","description":"New."}}`))
	})
})

var _ = DescribeTable("another kind of file is named, as a tool file and as a suite", func(name, text, what string) {
	path := Write(name, text)
	Expect(load.Tools(path)).Error().To(MatchError(MatchRegexp(what)))
	Expect(load.File(path, nil)).Error().To(MatchError(MatchRegexp(what)))
},
	Entry(nil, "mcp.json", `{"mcpServers":{"a":{"command":"a"}}}`, "MCP servers.*--mcp"),
	Entry(nil, "mcp.json", `{"servers":{"a":{"type":"stdio","command":"a"}}}`, "MCP servers.*--mcp"),
	Entry(nil, "api.yaml", "openapi: 3.0.0\npaths: {}", "OpenAPI document.*--mcp"),
	Entry(nil, "p.yaml", "prompts: [a]\nproviders: [b]\ntests: []", "promptfoo.*tooltrial init"),
	Entry(nil, "a.har", `{"log":{"entries":[]}}`, "HAR.*tooltrial import"),
	Entry(nil, "a.json", "\uFEFF\r\n", "is empty"),
	Entry(nil, "a.yaml", "# to do\n", "is empty"),
)

var _ = DescribeTable("a suite warns once", func(tools, warning string) {
	suite := Suite("tools: " + tools + "\ncases: [{prompt: a, expect: []}]")
	Expect(suite.Warnings()).To(ConsistOf(MatchRegexp(`^suite.yaml:1:\d+: .*` + warning)))
},
	Entry("of a namespace", "{type: namespace, name: n, tools: [{name: a}, {name: b}]}", "sent on its own"),
	Entry("of deferring", "[{name: a, defer_loading: true}, {type: function, name: b, strict: null}]", "defer_loading"),
	Entry("of a schema that no case needs", "[{name: a, parameters: {type: str}}]", "no call of it can pass"),
)

var _ = Describe("a folder", func() {
	var folder string
	BeforeEach(func() { folder = filepath.Dir(Write("good.yaml", "cases: [{prompt: a, expect: []}]")) })
	add := func(name, text string) {
		Expect(os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600)).To(Succeed())
	}

	DescribeTable("is refused for a broken suite", func(name, text string) {
		add(name, text)
		for _, path := range []string{folder, filepath.Join(folder, "*")} {
			Expect(load.Paths([]string{path}, nil)).Error().To(MatchError(ContainSubstring(name + ":")))
		}
	},
		Entry("with a stray space", "b.yaml", "tools: []\n cases:\n  - prompt: a\n    expect: []"),
		Entry("with a tab", "b.yaml", "name: b\n\tcases: b.csv"),
		Entry("whose cases joined a text", "b.yaml", "system: |\n Be brief.\n cases:\n  - prompt: a\n    expect: []"),
		Entry("whose cases joined a tool", "b.yaml", "tools:\n- name: a\n  cases:\n  - prompt: a\n    forbid: [a]"),
		Entry("whose sheet joined a mapping", "b.yaml", "require:\n pass: 1\n cases: b.csv"),
		Entry("with a misspelt key", "b.yaml", "tools: []\ncsaes: b.csv"),
		Entry("with bare keys in JSON", "b.json", "{cases: []}"),
	)

	DescribeTable("names what it passes over", func(name, text string) {
		add(name, text)
		Expect(Must(load.Paths([]string{folder}, nil))[0].Warnings()).To(ConsistOf(ContainSubstring(name)))
	},
		Entry(nil, "empty.yaml", ""),
		Entry(nil, "b.yaml.txt", "cases: [{prompt: a, expect: []}]"),
		Entry(nil, "cut.yaml", "name: cut\ntools: [{name: a}]"),
		Entry(nil, "other.json", "{,"),
	)

	It("says nothing of tool files and runs, whatever words they use", func() {
		properties := strings.ReplaceAll(`{"cases":T,"expect":T,"prompt":T}`, "T", `{"default":[{"expect":1}]}`)
		add("tools.json", string(jsonx.Indent([]byte(`[{"name":"a","parameters":{"properties":`+properties+`}}]`))))
		add("run.json", `{"type":"run","version":1}`+"\n"+`{"type":"trial","case":"a"}`)
		Expect(Must(load.Paths([]string{folder}, nil))[0].Warnings()).To(BeEmpty())
	})

	It("follows links, and reports one that leads nowhere", func() {
		other := filepath.Dir(Write("other.yaml", "cases: [{prompt: a, expect: []}]"))
		if os.Symlink(other, filepath.Join(folder, "linked")) != nil {
			Skip("links cannot be made here")
		}
		Expect(os.Symlink(folder, filepath.Join(folder, "loop"))).To(Succeed())
		Expect(load.Paths([]string{folder}, nil)).To(HaveLen(2))
		Expect(os.Symlink("gone", filepath.Join(folder, "b.yaml"))).To(Succeed())
		Expect(load.Paths([]string{folder}, nil)).Error().To(MatchError(ContainSubstring("b.yaml")))
	})
})
