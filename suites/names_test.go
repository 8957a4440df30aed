package suites_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

var _ = Describe("a tool's bare name", func() {
	const servers = `
tools: [{name: fs__read}, {name: fs__find}, {name: web__find}, {name: web__open}, {name: open}]
distractors: [{name: crm__merge}, {name: read}]
`
	places := []TableEntry{
		Entry("expect", `expect: [%s]`),
		Entry("expect with arguments", `expect_any: [[{%s: {}}]]`),
		Entry("needs", `expect: [], needs: [%s]`),
		Entry("exclude", `expect: [], exclude: [%s]`),
		Entry("forbid", `forbid: [%s]`),
		Entry("ignore", `expect: [], ignore: [%s]`),
		Entry("results", `expect: [], results: {%s: 1}`),
		Entry("results by arguments", `expect: [], results: {%s: [{when: {}, result: 1}]}`),
		Entry("tool_choice", `expect: [open], tool_choice: %s`),
	}
	parse := func(keys, name string) (*suites.Suite, error) {
		text := servers + "cases: [{prompt: hi, " + fmt.Sprintf(keys, name) + "}]"
		return suites.Parse("s.yaml", []byte(text), nil)
	}
	described := func(suite *suites.Suite) string {
		c := suite.Cases[0]
		step := c.Steps[0]
		text := fmt.Sprint(tool.Names(c.Needs), c.Exclude, step.Expect, step.Forbid, step.Ignore, step.ToolChoice)
		for _, result := range step.Results {
			text += result.Tool
		}
		return text
	}

	DescribeTable("stands for the whole one where it is unique, in", func(keys string) {
		Expect(described(Must(parse(keys, "read")))).To(And(
			ContainSubstring("fs__read"), Equal(described(Must(parse(keys, "fs__read"))))))
		Expect(parse(keys, "find")).Error().To(MatchError(HaveSuffix("write fs__find or web__find")))
	}, places)

	It("yields to a tool that has it as its whole name, and may be a distractor's", func() {
		step := Must(parse("forbid: [%s]", "open, merge")).Cases[0].Steps[0]
		Expect(step.Forbid).To(Equal([]string{"open", "crm__merge"}))
	})

	It("is read in messages and spreadsheets", func() {
		suite := Suite(servers + `cases:
  - ` + Write("c.csv", "prompt,tool\nhello,Read\n") + `
  - expect: []
    messages: [{role: assistant, tool_calls: [{id: a, function: {name: read}}, {id: b, function: {name: gone}}]}]`)
		Expect(suite.Cases[0].Steps[0].Expect[0][0].Tool).To(Equal("fs__read"))
		Expect(string(suite.Cases[1].Messages[0])).To(MatchRegexp(`"name":"fs__read".*"name":"gone"`))
	})
})
