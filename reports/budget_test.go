package reports_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/reports"
)

var _ = Describe("a priced sweep of 20 cases that always pass", func() {
	// A trial takes 100 prompt tokens for each tool. At 20 tools, a cache holds 90% of them.
	priced := func(line runfile.Line) {
		switch line := line.(type) {
		case *runfile.Header:
			line.Models[0].Prices = &runfile.Prices{Input: 10, CachedInput: 1, Output: 100}
		case *runfile.Trial:
			line.Usage = runfile.Usage{Prompt: 100 * line.ToolCount, Completion: 10}
			if line.ToolCount == 20 {
				line.Usage.Cached = 1800
			}
		}
	}
	sweep := made{cases: 20, repeat: 1, counts: []int{5, 20}, passes: always, change: priced}

	It("says what the 26 cases that it lacks would cost", func() {
		advice := gjson.Get(render(sweep.report(nil), reports.JSON), "budgets.0.advice").String()
		// A case takes 2,520 tokens, and costs (700×10 + 1800×1 + 20×100) millionths.
		Expect(advice).To(ContainSubstring("26 more cases (52 requests, 65520 tokens, a cost of 0.2808)"))
		Expect(render(sweep.report(nil), reports.Text)).To(ContainSubstring("26 more cases (52 requests"))
	})

	It("gives the cached share where there is one", func() {
		report := sweep.report(nil)
		Expect(gjson.Get(render(report, reports.JSON), "cells.#.cached_share|@ugly").Raw).To(Equal("[0.9]"))
		Expect(render(report, reports.Markdown)).To(And(ContainSubstring("cached share"), ContainSubstring("90.0%")))
	})

	It("has that share in the short report of a shared draw", func() {
		shared := sweep
		shared.change = func(line runfile.Line) {
			priced(line)
			if header, isHeader := line.(*runfile.Header); isHeader {
				header.Draw = "shared"
			}
		}
		Expect(render(shared.report(nil), reports.Text)).To(MatchRegexp(`cached *\n(.*\n){2} +20\* .* 90.0% *\n`))
	})
})

var _ = It("does not doubt a sweep whose counts were judged on the very same replies", func() {
	searched := func(line runfile.Line) {
		if t, isTrial := line.(*runfile.Trial); isTrial {
			t.Replies = []runfile.Reply{{ID: t.Case}}
		}
	}
	sweep := made{cases: 20, repeat: 1, counts: []int{5, 20}, passes: always, change: searched}
	budget := gjson.Get(render(sweep.report(nil), reports.JSON), "budgets.0")
	Expect(budget.Get("these_cases_sentence").String()).
		To(Equal("no change shown at 20 tools (the replies are the very same)"))
	Expect(budget.Get("counts.0.more_repeats").Exists()).To(BeFalse())
})
