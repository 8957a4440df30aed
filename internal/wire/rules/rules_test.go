package rules_test

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire/rules"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "rules")
}

func named(length int) *tool.Definition { return &tool.Definition{Name: strings.Repeat("a", length)} }

func with(parameters string) *tool.Definition {
	return &tool.Definition{Name: "a", Parameters: []byte(parameters)}
}

func taking(property string) *tool.Definition {
	return with(`{"type":"object","properties":{"x":` + property + `}}`)
}

// A question mark follows a doubtful rule.
var _ = DescribeTable("a definition breaks", func(target string, d *tool.Definition, want ...string) {
	var broken []string
	for _, breach := range rules.Targets[target].Check(d) {
		if breach.Doubtful {
			breach.Rule += "?"
		}
		broken = append(broken, breach.Rule)
	}
	Expect(broken).To(ConsistOf(want))
},
	Entry("nothing with a name of 64", "openai", named(64)),
	Entry("some hosts' limit at 65", "openai", named(65), "name-length?"),
	Entry("some hosts' limit at 128", "openai", named(128), "name-length?"),
	Entry("every limit at 129", "openai", named(129), "name"),
	Entry("a rule with no properties", "openai", with(`{"type":"object"}`), "object-properties"),
	Entry("nothing with a free inner object", "openai", taking(`{"type":"object"}`)),
	Entry("a rule with a Unicode property", "openai", taking(`{"pattern":"^[\\p{L} ]+$"}`), "pattern"),
	Entry("nothing with a backslash before p", "openai", taking(`{"pattern":"^\\\\p$"}`)),
	Entry("nothing at OpenAI with look-ahead", "openai", taking(`{"pattern":"^(?!a).$"}`)),
	Entry("llama.cpp with look-ahead", "llama.cpp", taking(`{"pattern":"^(?!a).$"}`), "llama-cpp-pattern"),
	Entry("nothing with its characters in a class", "llama.cpp", taking(`{"pattern":"^[(?!]$"}`)),
	Entry("llama.cpp with no anchors", "llama.cpp", taking(`{"pattern":"a"}`), "llama-cpp-pattern?"),
	Entry("llama.cpp with a shorthand", "llama.cpp", taking(`{"pattern":"^\\d$"}`), "llama-cpp-pattern?"),
	Entry("Gemini with an enum of numbers", "gemini", taking(`{"enum":[1,2]}`), "gemini-enum?"),
	Entry("nothing with an enum of strings", "gemini", taking(`{"enum":["1"]}`)),
)

var _ = DescribeTable("MakeStrict rewrites an optional property", func(property, want string) {
	result, _, left := rules.ForOpenAI.Apply(taking(property))
	Expect(left).To(BeEmpty())
	Expect(string(result.Parameters)).To(Equal(
		`{"type":"object","properties":{"x":` + want + `},"required":["x"],"additionalProperties":false}`))
},
	Entry("with choices", `{"type":"string","enum":["a"]}`, `{"type":["string","null"],"enum":["a",null]}`),
	Entry("with a refused pattern", `{"type":"string","pattern":"\\p{L}"}`, `{"type":["string","null"]}`),
)
