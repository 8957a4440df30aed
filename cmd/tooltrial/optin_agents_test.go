package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"

	. "github.com/tooltrial/tooltrial/internal/testkit"
)

var _ = DescribeTable("an agent of another's framework passes, and runs a tool only with --run-tools",
	func(command string) {
		peers := optIn("TOOLTRIAL_PEERS")
		s := &stall{folder: GinkgoT().TempDir()}
		Expect(os.CopyFS(s.folder, os.DirFS("testdata/agents"))).To(Succeed())
		Expect(os.Symlink(filepath.Join(peers, "node_modules"), s.path("node_modules"))).To(Succeed())
		GinkgoT().Setenv("PATH", filepath.Join(peers, "agents", "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
		GinkgoT().Setenv("REFUND_FILE", s.path("refund"))
		_, address := listening(s.folder, "mock", "--script", "script.yaml")
		Expect(s.do("run suite.yaml --base-url", address, "--app", command)).To(exitsWith(0, "PASS: 3 of 3"))
		Expect(s.path("refund")).NotTo(BeAnExistingFile())
		Expect(s.do("run suite.yaml --run-tools --base-url", address, "--app", command)).
			To(exitsWith(0, "PASS: 3 of 3"))
		Expect(s.read("refund")).To(Equal("A-17"))
	},
	Entry(nil, "python with_pydantic.py openai:gpt-4.1"),
	Entry(nil, "python with_pydantic.py google:gemini-2.5-flash"),
	Entry(nil, "python with_agents_sdk.py {prompt}"),
	Entry(nil, "python with_langchain.py"),
	Entry(nil, "python with_anthropic.py"),
	Entry(nil, "node with_vercel.mjs {prompt}"),
)

var _ = DescribeTable("the manual's recipe passes a right agent, and fails an edited one",
	func(recipe, command, program, source string, runner ...string) {
		if exec.Command(runner[0], "--version").Run() != nil {
			Skip("it needs " + runner[0])
		}
		s := newStall()
		block := regexp.MustCompile("(?s)\n(?:#|//) " + recipe +
			"\n(.*?)```").FindStringSubmatch(Read(Root("docs", "agents.md")))
		s.write(recipe, block[1])
		s.write(program, source)
		s.write("suite.yaml", appleCases(2))
		s.program(applePost("You sell."))
		Expect(s.ask("run suite.yaml --record answers.jsonl --app", command)).To(exitsWith(0, "PASS"))
		Expect(start(s.folder, runner...).Wait(patience)).To(gexec.Exit(0))
		s.program(chatPost("You sell.", toolJSON("a", sellsPears)))
		failed := ended(start(s.folder, runner...).Wait(patience))
		Expect(strings.Join(strings.Fields(failed), " ")).To(exitsWith(1, "description of `?a`? "))
	},
	Entry("for pytest", "test_tools.py", "python3 agent.py", "agent.py", `import os; os.execvp("agent", ["agent"])`,
		"pytest"),
	Entry("for Node", "tools.test.mjs", "node agent.mjs", "agent.mjs",
		`import {spawnSync} from "node:child_process"; spawnSync("agent", {stdio: "inherit"});`, "node", "--test"),
)
