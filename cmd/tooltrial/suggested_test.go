package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/kballard/go-shellquote"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/text/display"
	"github.com/tooltrial/tooltrial/mockmodel"
)

var suggested = regexp.MustCompile(`(?m)^ (tooltrial .*)$`)

// crowded is a suite whose many cases pass until the one distractor joins them.
func crowded() string {
	text := "tools: [{name: mail, description: Send a letter.}]\n" +
		"distractors: [{name: send_letter_now, description: Send a letter now.}]\ncases:\n"
	for i := range 10 {
		text += fmt.Sprintf("  - {id: c%d, prompt: Send a letter now. %d, expect: [mail]}\n", i, i)
	}
	return text
}

var _ = DescribeTable("every command that a report suggests runs", func(want string, commands ...string) {
	folder := folderWith(map[string]string{
		"it's a.yaml": rerunFiles["a.yaml"], "b.yaml": rerunFiles["b.yaml"], "crowded.yaml": crowded(),
		"bad.json": `[{"name": "clock", "description": "Ring."}, {"name": "mail", "description": "Tell the time."}]`,
	})
	var report string
	for _, command := range commands {
		report = string(tooltrial(folder, Must(shellquote.Split(command))...).Out.Contents())
	}
	var names []string
	for _, line := range suggested.FindAllStringSubmatch(report, -1) {
		session := start(folder, "sh", "-c", line[1]).Wait(patience)
		Expect(session.ExitCode()).To(BeElementOf(0, 1), "%s\n%s", line[1], session.Err.Contents())
		names = append(names, strings.Fields(line[1])[1])
	}
	Expect(strings.Join(names, " ")).To(Equal(want), "%s", report)
},
	Entry("none after a pass", "", `run b.yaml --model mock`),
	Entry("after a confusion", "run", `run "it's a.yaml" --model mock --out "my run.jsonl"`),
	Entry("after a drop", "sweep",
		`sweep crowded.yaml --model mock --counts 1,2 --draw shared --seed 3 --report page.html`),
	Entry("after a replayed drop", "sweep",
		`sweep crowded.yaml --model mock --counts 1,2 --record r.jsonl`, `sweep crowded.yaml --replay r.jsonl`),
	Entry("after a search that missed", "run", `run example:basics --model mock --retrieve bm25:1 --only bm25:1`),
	Entry("after an open comparison", "run", `run "it's a.yaml" --model mock --variant v=bad.json`),
	Entry("after a replay with gaps", "run",
		`run "it's a.yaml" --model mock --param temperature=0 --stream --record r.jsonl`,
		`run "it's a.yaml" --replay r.jsonl --repeat 2 --report p.html`),
)

var _ = It("suggests no command with a secret in it", func() {
	server := Serve(mockmodel.New(nil))
	session := tooltrial(folderWith(rerunFiles), "run", "a.yaml", "--model", "m",
		"--base-url", server.URL+"/v1?key=hunter2hunter2", "--param", `api_key="hunter2hunter2"`)
	Expect(string(session.Out.Contents())).To(And(
		MatchRegexp(`fill in what is WITHHELD\n tooltrial run`), Not(ContainSubstring("hunter2"))))
})

var _ = It("fits a sweep with three variants on a screen or two", func() {
	folder := folderWith(map[string]string{"terse.json": `[{"name": "search_products", "description": "Look."}]`})
	session := tooltrial(folder, "sweep", "example:shop", "--model", "mock", "--counts", "5,10,20",
		"--variant", "terse=terse.json", "--variant", "merged=example:shop-design", "--retrieve", "bm25:5")
	lines := strings.Split(strings.TrimSpace(string(session.Out.Contents())), "\n")
	Expect(len(lines)).To(BeNumerically("<=", 75))
	Expect(lines[len(lines)-1]).To(HavePrefix("MEASURED: "))
	for _, line := range lines {
		if !strings.Contains(line, "tooltrial sweep") {
			Expect(display.Width(line)).To(BeNumerically("<=", 120), "%s", line)
		}
	}
})
