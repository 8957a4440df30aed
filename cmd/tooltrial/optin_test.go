package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/kballard/go-shellquote"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
	"github.com/tidwall/gjson"

	. "github.com/tooltrial/tooltrial/internal/testkit"
)

// optIn returns a variable's value, and skips the spec where it is not set.
func optIn(variable string) string {
	if os.Getenv(variable) == "" {
		Skip("set " + variable + " to run this; docs/architecture.md says how")
	}
	return os.Getenv(variable)
}

var _ = Describe("other people's programs", func() {
	finished := func(first, second string) OmegaMatcher {
		const answer = `: .*sunny in Lima.*sunny in Quito`
		return And(gexec.Exit(0), gbytes.Say("%s", first+answer+`.*\n`+second+answer))
	}
	var peers, folder string
	BeforeEach(func() {
		peers = optIn("TOOLTRIAL_PEERS")
		folder = GinkgoT().TempDir()
	})
	python := func(script, address string) *gexec.Session {
		return start(".", filepath.Join(peers, "py", "bin", "python"), "testdata/sdk/"+script, address).Wait(patience)
	}

	It("complete a streamed, parallel tool loop against the mock from Node", func() {
		_, address := listening(folder, "mock")
		modules := filepath.Join(peers, "node_modules")
		node := start(".", "env", "NODE_PATH="+modules, "node", "testdata/sdk/loop.cjs", address).Wait(patience)
		Expect(node).To(finished("chat", "responses"))
	})

	DescribeTable("do so from Python, also through the proxy and with the upstream gone", func(script, a, b string) {
		mock, upstream := listening(folder, "mock")
		Expect(python(script, upstream)).To(finished(a, b))
		root := strings.TrimSuffix(upstream, "/v1")
		proxy, address := listening(folder, "proxy", "--upstream", root, "--record", "traffic.jsonl")
		Expect(python(script, address)).To(finished(a, b))
		Expect([]*gexec.Session{proxy.Interrupt().Wait(patience), mock.Interrupt().Wait(patience)}).
			To(HaveEach(gexec.Exit(0)))
		Expect(Read(filepath.Join(folder, "traffic.jsonl"))).NotTo(ContainSubstring("0123456789"))
		_, address = listening(folder, "proxy", "--replay", "traffic.jsonl")
		Expect(python(script, address)).To(finished(a, b))
		Expect(tooltrial(folder, "import", "traffic.jsonl", "--out", "suite.yaml", "--record", "answers.jsonl")).
			To(gexec.Exit(0))
		Expect(tooltrial(folder, "run", "suite.yaml", "--replay", "answers.jsonl")).To(gexec.Exit(0))
	},
		Entry("with OpenAI's SDK", "loop.py", "chat", "responses"),
		Entry("with Anthropic's and Google's", "native.py", "anthropic", "gemini"),
	)

	DescribeTable("list the tools of their catalogue over MCP", func(name string, args ...string) {
		program := filepath.Join(peers, "node_modules", ".bin", "mcp-server-"+name)
		command := shellquote.Join(append([]string{program}, args...)...)
		want := gjson.Get(Read(Shared("catalogs", name+".json")), "tools|@ugly").Raw
		listed := tooltrial(folder, "tools", "--format", "mcp", "--mcp", command).Out.Contents()
		Expect(gjson.GetBytes(listed, "@ugly").Raw).To(Equal(want))
	}, Entry("filesystem", "filesystem", "."), Entry("memory", "memory"))
})
