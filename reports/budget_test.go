package reports_test

import (
	"strings"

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

var _ = Describe("a report's budgets", func() {
	It("give each count's outcome, and the largest that is safe", func() {
		run := contest{designs: []design{{name: "base", outcomes: strings.Repeat("P", 100)}}, counts: []int{5, 10, 20}}
		run.change = func(line runfile.Line) {
			if t, isTrial := line.(*runfile.Trial); isTrial && t.ToolCount == 20 {
				t.Status = runfile.Fail
			}
		}
		budgets := run.report().Budgets()
		Expect(budgets).To(HaveLen(1))
		b := budgets[0]
		Expect(b.Variant).To(Equal("base"))
		Expect([]any{b.Reference, b.Tools, b.Margin}).To(HaveExactElements(5, 10, 0.05))
		Expect(b.Sentence).To(Equal("safe up to 10 tools, drops at 20"))
		Expect(b.TheseCases).To(ContainSubstring("dropped at 20 (100 cases lost"))
		Expect(b.Counts).To(HaveExactElements(
			And(HaveField("ToolCount", 10), HaveField("Outcome", "holds"), HaveField("OnTheseCases", "not shown"),
				HaveField("Change", 0.0), HaveField("Low", BeNumerically("<", 0)),
				HaveField("High", BeNumerically(">", 0))),
			And(HaveField("ToolCount", 20), HaveField("Outcome", "drops"), HaveField("OnTheseCases", "worse"),
				HaveField("Change", -1.0)),
		))
	})

	It("are none for a plain run", func() {
		Expect(made{cases: 3, repeat: 1, passes: always}.report(nil).Budgets()).To(BeEmpty())
	})
})

var _ = It("warns of a sweep that is too small for its margin", func() {
	Expect(reports.SweepWarning(45, 0)).To(ContainSubstring("within 5 points"))
	Expect(reports.SweepWarning(46, 0)).To(BeEmpty())
	Expect(reports.SweepWarning(45, 0.1)).To(BeEmpty())
})
