package importer_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/author/importer"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/suites/load"
)

var _ = Describe("--append", func() {
	known := exchange("Tell ops", Calls(`mail {"to":"ops"}`))
	fresh := exchange("Tell dev", Calls(`mail {"to":"dev","body":"It is all green again"}`))
	appending := func(out, traffic string) *importer.Job {
		return &importer.Job{Files: []string{Write("t.jsonl", traffic)}, Out: out, Append: true}
	}

	DescribeTable("puts what is new between the bytes of a suite", func(ctx SpecContext, name, before, after string) {
		job := appending(Write(name, before+after), known+fresh)
		Expect(job.Do(ctx)).To(And(HaveField("Cases", 1), HaveField("Known", 1), HaveField("Failing", BeEmpty())))
		grown := Read(job.Out)
		Expect(grown).To(And(HavePrefix(before), HaveSuffix(after)))
		cases := Must(load.File(job.Out, nil)).Cases
		Expect(cases).To(HaveExactElements(HaveField("ID", "tell-dev"), HaveField("ID", "tell-dev-2")))
		Expect(cases[0].Tools).To(ConsistOf(HaveField("Parameters", BeEmpty())))
		Expect(cases[1].Tools).To(ConsistOf(HaveField("Parameters", ContainSubstring("body"))))
		Expect(cases[1].System).To(BeEmpty())
		Expect(job.Do(ctx)).To(HaveField("Cases", 0))
		Expect(Read(job.Out)).To(Equal(grown))
	},
		Entry("with comments and a later key", "s.yaml",
			"# Mine\nsystem: Be brief.\ncases:\n-   id: tell-dev # renamed\n    prompt: Tell ops\n    expect: []\n",
			"\n# The tools\ntools: [{name: mail}]\n"),
		Entry("with a byte order mark, CRLF and no last line end", "s.yaml",
			"\uFEFFtools: [{name: mail}]\r\ncases:\r\n    - {id: tell-dev, prompt: Tell ops, expect: mail}", ""),
		Entry("in brackets", "s.yaml",
			"cases: [{id: tell-dev, prompt: Tell ops, expect: []}", ",]\ntools: [{name: mail}]\n"),
		Entry("in JSON", "s.json",
			`{"cases":[{"id":"tell-dev","prompt":"Tell ops","expect":[]}`, `],"tools":[{"name":"mail"}]}`),
	)

	It("grows the recording too, and samples among the new", func(ctx SpecContext) {
		out := Temp("suite.yaml")
		recording := Temp("answers.jsonl")
		for _, traffic := range []string{known, known + fresh + exchange("Tell all", Calls(`mail {"to":"all"}`))} {
			job := appending(out, traffic)
			job.Record = recording
			job.Sample = 1
			Expect(job.Do(ctx)).To(HaveField("Cases", 1))
		}
		run := Must(harness.Run(ctx, &harness.Options{Replay: []string{recording}}, Must(load.File(out, nil))))
		Expect(run.Trials).To(And(HaveLen(2), HaveEach(HaveField("Status", runfile.Pass))))
		Expect(strings.Count(Read(out), "name: mail")).To(Equal(1))
	})

	It("fills a suite that has no case yet", func(ctx SpecContext) {
		job := appending(Write("s.yaml", "cases: []\n"), fresh)
		Expect(job.Do(ctx)).To(HaveField("Cases", 1))
		Expect(Must(load.File(job.Out, nil)).Cases).To(ConsistOf(HaveField("ID", "tell-dev")))
	})

	It("leaves a suite that does not load as it is", func(ctx SpecContext) {
		job := appending(Write("s.yaml", "cases: [{promt: a}]"), fresh)
		Expect(job.Do(ctx)).Error().To(MatchError(ContainSubstring("s.yaml:1:10")))
		Expect(Read(job.Out)).To(Equal("cases: [{promt: a}]"))
	})
})
