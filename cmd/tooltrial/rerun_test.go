package main

import (
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/kballard/go-shellquote"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness/runfile"
	. "github.com/tooltrial/tooltrial/internal/testkit"
)

// rerunFiles holds suites whose cases the mock fails. One's id is a glob that would match the other.
var rerunFiles = map[string]string{
	"a.yaml": `
tools: [{name: clock, description: Tell the time.}, {name: mail, description: Send a letter.}]
cases:
  - {id: "it's *", prompt: Tell the time., expect: [mail]}
  - {id: "it's late", prompt: Tell the time., expect: [clock]}`,
	"b.yaml": `
tools: [{name: bell, description: Ring the bell.}]
cases: [{id: "it's *", prompt: Ring the bell., expect: [bell]}]`,
	"mail.json":   `[{"name": "mail", "description": "Post a letter."}]`,
	"bell.json":   `[{"name": "bell", "description": "Ring the bell now."}]`,
	"design.yaml": `design: {rename: {mail: post}}`,
}

func folderWith(files map[string]string) string {
	folder := GinkgoT().TempDir()
	for name, text := range files {
		Expect(os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600)).To(Succeed())
	}
	return folder
}

// offered is the definitions that a trial had, in their order.
func offered(run *runfile.Run, t *runfile.Trial) string {
	definitions := map[int]string{}
	Expect(run.Send(func(line runfile.Line) error {
		if described, isTool := line.(*runfile.Tool); isTool {
			definitions[described.Index] = string(described.Definition)
		}
		return nil
	})).To(Succeed())
	text := ""
	for _, index := range t.Tools {
		text += definitions[index]
	}
	return text
}

var _ = DescribeTable("each rerun command runs its own trial and no other", func(commands ...string) {
	folder := folderWith(rerunFiles)
	// trials runs a command, and words each trial with this status, or with any.
	trials := func(status runfile.Status, args ...string) (found []string, output string) {
		session := tooltrial(folder, append(args, "--out", "run.jsonl", "--format", "junit")...)
		Expect(session.ExitCode()).To(BeElementOf(0, 1), string(session.Err.Contents()))
		run := Must(runfile.Load(filepath.Join(folder, "run.jsonl")))
		for _, t := range run.Trials {
			if status == "" || t.Status == status {
				which := fmt.Sprintln(t.Suite, t.Case, t.Model, t.Variant, t.ToolCount, t.Repeat)
				found = append(found, which+offered(run, t))
			}
		}
		Expect(os.Remove(filepath.Join(folder, "run.jsonl"))).To(Succeed())
		return found, string(session.Out.Contents())
	}
	last := len(commands) - 1
	for _, command := range commands[:last] {
		tooltrial(folder, strings.Fields(command)...)
	}
	failed, report := trials(runfile.Fail, strings.Fields(commands[last])...)
	var again []string
	for _, line := range regexp.MustCompile(`rerun   tooltrial (.*?)(&#xA;|\n)`).FindAllStringSubmatch(report, -1) {
		found, _ := trials("", Must(shellquote.Split(html.UnescapeString(line[1])))...)
		again = append(again, found...)
	}
	Expect(failed).NotTo(BeEmpty())
	Expect(again).To(ConsistOf(failed))
},
	Entry("beside a tool file, a design and a search",
		"run a.yaml --model mock --variant v=mail.json --variant d=design.yaml --retrieve bm25:1"),
	Entry("in a sweep", "sweep a.yaml --model mock --counts 2,4 --seed 5 --variant d=design.yaml"),
	Entry("in a sweep that takes its draw from a baseline",
		"sweep a.yaml --model mock --counts 4 --pick similar --draw shared --out base.jsonl",
		"sweep a.yaml --model mock --baseline base.jsonl"),
	Entry("where the variant is for another suite", "run a.yaml b.yaml --model mock --variant v=bell.json"),
	Entry("in a replay of recorded variants",
		"run a.yaml --model mock --variant v=mail.json --retrieve bm25:1 --record r.jsonl",
		"run a.yaml --replay r.jsonl"),
	Entry("in a replay of less than was recorded",
		"run a.yaml --model mock --variant v=mail.json --repeat 2 --record r.jsonl",
		"run a.yaml --replay r.jsonl --only base --repeat 1"),
)
