package withhold_test

import (
	"encoding/json"
	"regexp"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "withhold")
}

func kept(name, value string) string {
	return string(withhold.Params(map[string]json.RawMessage{name: []byte(value)})[name])
}

var digest = regexp.MustCompile(`-[0-9a-f]{20}`)

var _ = DescribeTable("a parameter", func(name, value, want string) {
	Expect(digest.ReplaceAllString(kept(name, value), "-#")).To(Equal(want))
	Expect(kept(name, kept(name, value))).To(Equal(kept(name, value)))
},
	Entry("keeps a number", "max_tokens", `120`, `120`),
	Entry("keeps a known choice", "reasoning", `{"effort":"low"}`, `{"effort":"low"}`),
	Entry("keeps what shapes the output", "stop", `["END"]`, `["END"]`),
	Entry("withholds what is no choice", "service_tier", `"sk-Abc123"`, `"WITHHELD-#"`),
	Entry("withholds unknown text", "who", `"me"`, `"WITHHELD-#"`),
	Entry("withholds a credential whole", "x", `{"n":1,"X-Api-Key":"k"}`, `{"n":1,"X-Api-Key":"WITHHELD"}`),
	Entry("withholds a key of digits", "api_key", `123456789012`, `"WITHHELD"`),
	Entry("takes a token of the model's for a setting", "eos_token", `"</s>"`, `"WITHHELD-#"`),
	Entry("takes a cache's key for a setting", "prompt_cache_key", `["a"]`, `["WITHHELD-#"]`),
)

var _ = It("keeps the digest that recordings hold", func() {
	Expect(kept("user", `"me"`)).To(Equal(`"WITHHELD-70ff9eabd657b1fa6722"`))
})

var _ = DescribeTable("an MCP server", func(target, want string) {
	Expect(withhold.Server(target)).To(Equal(want))
},
	Entry(nil, "http://127.0.0.1:8080/v1", "http://127.0.0.1:8080/v1"),
	Entry(nil, "https://h/openai/v1?api-version=2025-01-01", "https://h/openai/v1?api-version=2025-01-01"),
	Entry(nil, "https://u:x@h/x/mcp?auth=x&x#x", "https://WITHHELD@h/WITHHELD/mcp?auth=WITHHELD&WITHHELD"),
	Entry(nil, "go params.go --api-key x --k=x -px", "go params.go --api-key WITHHELD --k=WITHHELD WITHHELD"),
	Entry(nil, "go run -e TOKEN=x postgresql://u:x@h/db", "go run -e TOKEN=WITHHELD WITHHELD"),
	Entry(nil, "go 'left open x", "WITHHELD"),
)
