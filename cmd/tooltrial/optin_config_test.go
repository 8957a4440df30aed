package main

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
	"github.com/tidwall/gjson"
)

var _ = It("lists, lints and sweeps a configuration of npm's filesystem and memory servers", func() {
	optIn("TOOLTRIAL_PEERS")
	folder := GinkgoT().TempDir()
	for name, text := range map[string]string{
		".mcp.json": `{"mcpServers": {
  "files": {"command": "${TOOLTRIAL_PEERS}/node_modules/.bin/mcp-server-filesystem", "args": ["${workspaceFolder}"]},
  "memory": {"command": "${TOOLTRIAL_PEERS}/node_modules/.bin/mcp-server-memory"}}}`,
		"suite.yaml": `cases:
  - {prompt: Create the directory notes., expect: [create_directory]}
  - {prompt: Read the entire knowledge graph., expect: [read_graph]}`,
	} {
		Expect(os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600)).To(Succeed())
	}
	values := func(path string, args ...string) any {
		GinkgoHelper()
		session := tooltrial(folder, append(args, "--mcp-config", ".mcp.json")...)
		Expect(session).To(gexec.Exit(0))
		return gjson.GetBytes(session.Out.Contents(), path).Value()
	}

	Expect(values("#.function.name", "tools")).To(ContainElements("files__read_text_file", "memory__read_graph"))
	Expect(values("findings.#.rule", "lint", "--format", "json")).
		To(And(ContainElement("many-tools"), Not(ContainElement("naming-style"))))
	sweep := []string{"sweep", "suite.yaml", "--model", "mock", "--counts", "5,all", "--format", "json"}
	Expect(values("breakdowns.0.servers.#.server", sweep...)).To(ConsistOf("files", "memory"))
})
