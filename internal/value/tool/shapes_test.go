package tool_test

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "tool")
}

func extract(text string) ([]*tool.Definition, error) {
	var problems document.Problems
	found := tool.Extract(jsonx.MustParse(text), "f", problems.In("f"))
	return found, problems.Err()
}

const citySchema = `{"type":"object","properties":{"city":{"type":"string"}},"required":["city"]}`

var _ = DescribeTable("a function is read in the shape", func(shape string) {
	found, err := extract(strings.ReplaceAll(shape, "SCHEMA", citySchema))
	Expect(err).NotTo(HaveOccurred())
	Expect(tool.Names(found)).To(Equal([]string{"f"}))
	Expect(string(found[0].Parameters)).To(Equal(citySchema))
},
	Entry("of Chat Completions", `{"type":"function","function":{"name":"f","parameters":SCHEMA}}`),
	Entry("of Responses", `{"type":"function","name":"f","parameters":SCHEMA}`),
	Entry("of MCP", `{"result":{"tools":[{"name":"f","inputSchema":SCHEMA}]}}`),
	Entry("of Anthropic", `{"name":"f","input_schema":SCHEMA}`),
	Entry("of Gemini", `[{"googleSearch":{}},{"functionDeclarations":[{"name":"f","parameters":SCHEMA}]}]`),
	Entry("of Bedrock", `{"toolSpec":{"name":"f","inputSchema":{"json":SCHEMA}}}`),
	Entry("of LangChain", `{"name":"f","args_schema":SCHEMA}`),
	Entry("of Cohere", `{"name":"f","parameter_definitions":{"city":{"type":"str","required":true}}}`),
)

var _ = It("rewrites Gemini's dialect as JSON Schema", func() {
	found, err := extract(`{"name":"f","parameters":{"type":"OBJECT","nullable":true,"maxProperties":"03"}}`)
	Expect(err).NotTo(HaveOccurred())
	Expect(string(found[0].Parameters)).To(Equal(`{"type":["object","null"],"maxProperties":3}`))
})

var _ = DescribeTable("what would test another tool than was meant is refused", func(text, reason string) {
	_, err := extract(text)
	Expect(err).To(MatchError(ContainSubstring(reason)))
},
	Entry("no name", `{"description":"A."}`, "it has no name"),
	Entry("a misspelt key", `{"name":"f","parametrs":{}}`, `did you mean "parameters"?`),
	Entry("a misspelt type", `{"type":"functon","name":"f"}`, `did you mean "function"?`),
	Entry("arguments elsewhere", `{"name":"f","description":"A.","args":{"a":1}}`, "seems to hold the arguments"),
	Entry("a test case", `{"name":"f","expected":"x"}`, "as a test case"),
	Entry("a logged call", `{"type":"function_call","name":"f"}`, "no tool has the type"),
)
