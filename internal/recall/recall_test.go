package recall_test

import (
	"context"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/recall"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/trial/engine"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/workspace"
	"github.com/tooltrial/tooltrial/suites"
)

const fruit = "tools: [{name: apple}, {name: pear}, {name: plum}]\n"

func measured(all []*suites.Suite, tags []string, options recall.Options) (result *recall.Result, _ error) {
	cases, err := plan.Select(all, runfile.Spec{Tags: tags})
	if err != nil {
		return nil, err
	}
	err = new(workspace.Workspace).Run(context.Background(), workspace.Asking{}, func(e *engine.Engine) (err error) {
		result, err = recall.Measure(context.Background(), e, cases, options)
		return err
	})
	return result, err
}

// measure returns the recall at 1 and 2, then each miss with its rank, then the number of cases not measured.
func measure(text string) string {
	options := recall.Options{By: []string{"bm25"}, Tops: []int{2, 1}}
	result := Must(measured([]*suites.Suite{Suite(fruit + text)}, nil, options))
	summary := fmt.Sprint(*result.Recall[0].Rate, " ", *result.Recall[1].Rate)
	for _, m := range result.Missed {
		summary += " " + m.Tool
		if m.Rank != nil {
			summary += fmt.Sprint("@", *m.Rank)
		}
	}
	if len(result.Unmeasured) > 0 {
		summary += fmt.Sprint(" unmeasured:", len(result.Unmeasured))
	}
	return summary
}

var _ = DescribeTable("a case", func(cases, want string) { Expect(measure("cases: [" + cases + "]")).To(Equal(want)) },
	Entry("counts from its tool's rank", `{prompt: apple pear, expect: pear}`, "0 1"),
	Entry("has its miss ranked", `{prompt: apple pear plum, expect: plum}`, "0 0 plum@3"),
	Entry("has no rank with no shared word", `{prompt: apple, expect: plum}`, "0 0 plum"),
	Entry("needs all its tools", `{prompt: apple, expect: [apple, plum]}`, "0 0 plum"),
	Entry("needs a tool once for two calls", `{prompt: apple, expect: [apple, apple]}`, "1 1"),
	Entry("needs any one choice", `{prompt: pear, expect_any: [[plum], [pear]]}`, "1 1"),
	Entry("needs a choice whole", `{prompt: apple pear plum, expect_any: [[apple, plum], [pear, plum]]}`, "0 0 plum@3"),
	Entry("does not need what it forbids", `{prompt: apple, expect: apple, forbid: plum}`, "1 1"),
	Entry("searches with each message",
		`{prompt: apple, steps: [{expect: apple}, {expect: []}, {user: pear, expect: pear}]}`, "1 1"),
	Entry("keeps earlier finds", `{prompt: apple, steps: [{expect: []}, {user: pear, expect: [apple, pear]}]}`, "1 1"),
	Entry("gains nothing from a later find",
		`{prompt: apple, steps: [{expect: pear}, {expect: []}, {user: pear, expect: pear}]}`, "0 0 pear"),
	Entry("is not measured where it can pass with no call", `{prompt: apple, expect: apple}, {prompt: hi, expect: []},
  {prompt: hello, expect_any: [[plum], []]}, {prompt: hey, forbid: plum}`, "1 1 unmeasured:3"),
)

var _ = It("searches for no tool that is always offered", func() {
	Expect(measure(`retrieve: {top: 1, always: [apple]}
cases: [{prompt: apple pear, expect: [apple, pear]}, {prompt: hello, expect: apple}]`)).To(Equal("1 1 unmeasured:1"))
})
