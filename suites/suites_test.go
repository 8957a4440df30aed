package suites_test

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
	"github.com/tooltrial/tooltrial/suites/load"
)

const weather = `{"name":"weather","description":"Get the weather.",` +
	`"parameters":{"type":"object","properties":{"city":{"type":"string"},"unit":{"enum":["c","f"]}},` +
	`"required":["city"]}}`

// summary is all that a case asks and expects.
func summary(suite *suites.Suite) (lines []string) {
	for _, c := range suite.Cases {
		lines = append(lines, fmt.Sprint(c.ID, "|", c.Prompt(), "|", c.Tags, "|", c.Steps[0].Expect))
	}
	return lines
}

func utf16LE(text string) string {
	out := []byte{0xFF, 0xFE}
	for _, unit := range utf16.Encode([]rune(text)) {
		out = binary.LittleEndian.AppendUint16(out, unit)
	}
	return string(out)
}

var _ = Describe("loading a suite", func() {
	It("reports every mistake at once, each with its place", func() {
		_, err := suites.Parse("s.yaml", []byte(`tools: [`+weather+`]
cases:
  - id: a
    promt: hello
    expect: [wether]
  - id: a
    prompt: hello
    expect:
      - weather: {town: Rome, unit: k}
      - weather: {city: {$regex: "("}}
      - weather: {city: {$contain: x}}
  - id: b
    prompt: hello
`), nil)
		Expect(strings.Split(err.Error(), "\n")).To(ContainElements(
			MatchRegexp(`^s.yaml:4:5: .*promt.*prompt`), MatchRegexp(`^s.yaml:5:14: .*wether.*weather`),
			MatchRegexp(`^s.yaml:6:\d+: .*"a"`),
			MatchRegexp(`^s.yaml:9:19: .*town`), MatchRegexp(`^s.yaml:9:\d+: .*"k"`),
			MatchRegexp(`^s.yaml:10:\d+: .*\$regex`),
			MatchRegexp(`^s.yaml:11:\d+: .*\$contain.*\$contains`), MatchRegexp(`^s.yaml:12:5: .*checks nothing`),
		))
	})

	DescribeTable("refuses", func(text, reason string) {
		Expect(suites.Parse("s.yaml", []byte(text), nil)).Error().To(MatchError(MatchRegexp(reason)))
	},
		Entry("no cases", `cases: []`, "case"),
		Entry("a key given twice", "cases:\n- prompt: a\n  expect: []\n  expect: []", "s.yaml:4:3"),
		Entry("an empty expect", "cases:\n- prompt: a\n  expect:", "s.yaml:3"),
		Entry("a $not of another type",
			`{tools: [`+weather+`], cases: [{prompt: a, expect: [{weather: {city: {$not: 12}}}]}]}`, "always hold"),
		Entry("a $not in another letter case",
			`{tools: [`+weather+`], cases: [{prompt: a, expect: [{weather: {unit: {$not: F}}}]}]}`, "always hold"),
		Entry("a misspelt key deep in a $not",
			`{tools: [`+weather+`], cases: [{prompt: a, expect: [{weather: {$not: {$oneOf: [{cty: a}]}}}]}]}`, "cty"),
		Entry("a prompt that a comment cuts short", "cases:\n- prompt: Where is order #7 now?\n  expect: []",
			"s.yaml:2:11: .*quotes"),
		Entry("a colon in a bare prompt", "cases:\n- prompt: Note: hello\n  expect: []", "quotes"),
		Entry("a later version", "version: 2\ncases: [{prompt: a, expect: []}]", "version"),
		Entry("a reference to a file",
			`{tools: [{name: t, parameters: {$ref: "file:///etc/hostname"}}], cases: [{prompt: a, expect: [t]}]}`,
			"ref"),
		Entry("nesting past the limit", "cases: "+strings.Repeat("[", 5000)+strings.Repeat("]", 5000), "limit|depth"),
		Entry("an exponent past the limit",
			`{tools: [{name: t, parameters: {maximum: 1e999999999}}], cases: [{prompt: a, expect: [t]}]}`, "exponent"),
		Entry("aliases that multiply", func() (text string) {
			text = "x-0: &a0 [x, x, x, x, x, x, x, x]\n"
			for i := 1; i < 30; i++ {
				text += fmt.Sprintf("x-%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 8))
			}
			return text
		}(), "alias"),
	)

	DescribeTable("reads a tool file", func(text string) {
		tools := Must(suites.ReadTools(Write("tools.json", text)))
		Expect(tools).To(HaveLen(1))
		Expect(string(tool.Bare(tools[0]))).To(Equal(weather))
	},
		Entry("as a bare list", "["+weather+"]"),
		Entry("for Chat Completions", `[{"type":"function","function":`+weather+`}]`),
		Entry("for Responses", `[{"type":"function","strict":false,`+weather[1:]+`]`),
		Entry("from MCP",
			`{"jsonrpc":"2.0","id":1,"result":{"tools":[`+strings.Replace(weather, "parameters", "inputSchema",
				1)+`]}}`),
		Entry("for Anthropic", `[`+strings.Replace(weather, "parameters", "input_schema", 1)+`]`),
		Entry("for Gemini", `{"tools":[{"functionDeclarations":[`+
			strings.NewReplacer(`"object"`, `"OBJECT"`, `"string"`, `"STRING"`).Replace(weather)+`]}]}`),
		Entry("as a whole request", `{"model":"m","messages":[],"tools":[{"type":"function","function":`+weather+`}]}`),
		Entry("with a byte order mark", "\uFEFF["+weather+"]\r\n"),
		Entry("in UTF-16", utf16LE("["+weather+"]")),
	)

	Describe("with its cases in a spreadsheet", func() {
		const clean = "id,prompt,tool,arguments,tags\n" +
			"a,\"北京, please\",weather,\"{\"\"city\"\":\"\"北京\"\"}\",zh\n" +
			"b,Hello,none,,\nc,Both,weather+weather,,\nd,Either,weather|none,,\n"
		read := func(sheet string) (*suites.Suite, error) {
			folder := filepath.Dir(Write("cases.csv", sheet))
			return suites.Parse(filepath.Join(folder, "s.yaml"), []byte("tools: ["+weather+"]\ncases: cases.csv"), nil)
		}

		DescribeTable("gives the same cases", func(sheet string) {
			Expect(summary(Must(read(sheet)))).To(Equal([]string{
				`a|北京, please|[zh]|[[weather({"city":"北京"})]]`, `b|Hello|[]|[[]]`,
				`c|Both|[]|[[weather(…) weather(…)]]`, `d|Either|[]|[[weather(…)] []]`,
			}))
		},
			Entry("when clean", clean),
			Entry("from Windows", "\uFEFF"+strings.ReplaceAll(clean, "\n", "\r\n")),
			Entry("in UTF-16 with tabs",
				utf16LE(strings.ReplaceAll(strings.ReplaceAll(clean, ",", "\t"), "\t please", ", please"))),
			Entry("with semicolons", strings.ReplaceAll(strings.ReplaceAll(clean, ",", ";"), "; please", ", please")),
			Entry("with a title, capitals and empty rows",
				"My cases,,,,\n\n"+strings.Replace(clean, "id,prompt,tool", "ID, Prompt ,TOOL", 1)+",,,,\n"),
		)

		It("refuses arguments under another heading", func() {
			Expect(read("prompt,tool,Expected (JSON)\nHi,weather,{city: Rome}\n")).Error().
				To(MatchError(ContainSubstring("named arguments")))
			Expect(read("prompt,tool,tool_args\nHi,weather,city: Rome\n")).Error().
				To(MatchError(ContainSubstring(`did you mean "arguments"`)))
			Expect(read("prompt,tool,forbid\nHi,none,weather\n")).Error().
				To(MatchError(ContainSubstring("cannot set forbid")))
		})

		It("refuses another encoding, also behind a byte order mark", func() {
			Expect(read("\uFEFFprompt,tool\nCaf\xe9,none\n")).Error().To(MatchError(ContainSubstring("not UTF-8")))
		})

		It("refuses a blank tool, at its row", func() {
			Expect(read("prompt,tool\nHello,none\nHi,\n")).Error().To(MatchError(ContainSubstring("cases.csv:3:")))
		})
	})

	It("takes a folder for its suites, and never passes over a broken one", func() {
		folder := filepath.Dir(Write("good.yaml", "cases: [{prompt: a, expect: []}]"))
		Expect(os.WriteFile(filepath.Join(folder, "tools.json"), []byte("["+weather+"]"), 0o600)).To(Succeed())
		Expect(load.Paths([]string{folder}, nil)).To(HaveLen(1))
		texts := []string{
			"cases:\n  - prompt: 'a", "Cases: [{Prompt: a}]", "case: cases.csv", "[{prompt: a, expect: []}]",
		}
		for _, broken := range texts {
			Expect(os.WriteFile(filepath.Join(folder, "bad.yaml"), []byte(broken), 0o600)).To(Succeed())
			Expect(load.Paths([]string{folder}, nil)).Error().To(MatchError(ContainSubstring("bad.yaml:")))
		}
	})
})

var _ = It("takes tools from openai-go's parameters for both APIs, and from an MCP list", func() {
	schema := map[string]any{"type": "object"}
	tools := Must(suites.ToolsFrom(
		openai.ChatCompletionNewParams{Tools: []openai.ChatCompletionToolUnionParam{
			openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{Name: "a", Parameters: schema}),
		}},
		[]responses.ToolUnionParam{responses.ToolParamOfFunction("b", schema, true)},
		&mcp.ListToolsResult{Tools: []*mcp.Tool{{Name: "c", InputSchema: schema}}},
	))
	Expect(tool.Names(tools)).To(Equal([]string{"a", "b", "c"}))
	Expect(tools[1].Strict).To(BeTrue())
	Expect(suites.ToolsFrom(tools)).To(HaveExactElements(HaveField("Name", "a"), HaveField("Strict", true),
		HaveField("Parameters", MatchJSON(`{"type":"object"}`))))
})

func FuzzParse(f *testing.F) {
	f.Add("tools: ["+weather+"]\ncases: [{prompt: a, steps: [{expect: [{weather: {city: {$oneOf: "+
		"[a, {$regex: b}]}}}], "+
		"results: {weather: [{when: {}, error: e}]}}]}]", false)
	f.Add("x-a: &a {type: object}\ntools: [{name: t, parameters: {<<: *a}}]\n"+
		"cases: [{messages: [{role: user, content: a}], expect_any: [[t], []]}]", false)
	f.Add(`{"tools":[`+weather+`],"require":0.9,`+
		`"cases":[{"prompt":"a","output":{"$gt":1e3},"response_schema":{"type":"object"}}]}`, true)
	f.Fuzz(func(t *testing.T, text string, asJSON bool) {
		name := filepath.Join(t.TempDir(), "s.yaml")
		if asJSON {
			name = filepath.Join(t.TempDir(), "s.json")
		}
		if suite, err := suites.Parse(name, []byte(text), nil); err == nil && len(suite.Cases) == 0 {
			t.Fatal("a suite with no case was accepted")
		}
	})
}
