package reports_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness/runfile"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/reports"
)

var _ = Describe("the short form", func() {
	text := func(counts []int, designs ...design) string {
		return contest{designs: designs, counts: counts}.report().String()
	}

	It("makes one finding of one fault on the same tools, over cases and counts", func() {
		swept := text([]int{5, 10, 20}, design{name: "base", outcomes: "FFP"})
		Expect(swept).To(ContainSubstring(
			"refund was called in place of cancel · 2 cases, 6 trials, at every count\n  cases   0, 1\n"))
		Expect(strings.Count(swept, "FAIL ")).To(Equal(1))
	})

	It("keeps apart the faults of different arguments, and counts the findings that it leaves out", func() {
		eachItsOwn := func(line runfile.Line) {
			if t, isTrial := line.(*runfile.Trial); isTrial {
				t.Faults = []runfile.Fault{{Kind: runfile.WrongArgument, Tool: "cancel", Path: "/p" + t.Case}}
			}
		}
		run := contest{designs: []design{{name: "base", outcomes: strings.Repeat("F", 25)}}, change: eachItsOwn}
		Expect(run.report().String()).To(And(
			ContainSubstring("\n25 cases failed (wrong_argument ×25)\n"),
			ContainSubstring("FAIL wrong_argument: cancel was given a wrong /p1 · 1 case\n"),
			ContainSubstring("… and 5 more findings, in 5 cases\n"),
			ContainSubstring("… and 22 more findings; see --verbose"),
		))
		verbose := Must(run.results().Report(&reports.Options{Verbose: true})).String()
		Expect(strings.Count(verbose, "FAIL shop/")).To(Equal(25))
	})

	It("makes one finding of a tool that takes the calls of several, and gives places a line of their own", func() {
		long := strings.Repeat("folder/", 12) + "tools.json"
		results := contest{designs: []design{{name: "base", outcomes: "FFFFF"}}, counts: []int{5, 10}}
		results.change = func(line runfile.Line) {
			if t, isTrial := line.(*runfile.Trial); isTrial {
				t.Faults[0].Want += t.Case
			}
		}
		results.tools = []*runfile.Tool{
			{Index: 0, Name: "refund", File: long, Line: 7},
			{Index: 1, Name: "cancel0", Server: "shop"},
		}
		Expect(results.report().String()).To(ContainSubstring(
			"refund was called in place of cancel0 and 4 other tools · 5 cases, 10 trials, at every count\n" +
				"  tools   cancel0 (server shop), refund (" + long + ":7)\n"))
	})

	It("sets what more tools broke apart from what always failed", func() {
		lateFailure := func(line runfile.Line) {
			if t, isTrial := line.(*runfile.Trial); isTrial && t.Case == "1" && t.ToolCount == 5 {
				t.Status = runfile.Pass
				t.Faults = nil
			}
		}
		run := contest{designs: []design{{name: "base", outcomes: "FF"}}, counts: []int{5, 10, 20}, change: lateFailure}
		Expect(run.report().String()).To(And(
			ContainSubstring("1 case failed more often as tools were added\n1 case failed even with the fewest tools"),
			MatchRegexp(`(?s)2 trials, from 10 tools\n  cases   1\n.*at every count\n  cases   0\n`),
		))
	})

	DescribeTable("shows of a variant what differs from base", func(base, variant, want string) {
		Expect(text(nil, design{name: "base", outcomes: base}, design{name: "new", outcomes: variant})).
			To(MatchRegexp(want))
	},
		Entry("nothing", "FPP", "FPP", `new against base: no case lost, 1 failed in both\n\n`),
		Entry("each way", "FFP", "FPF",
			`new against base: 1 case lost, 1 won \(1\), 1 failed in both\n(?s).*under new\n  cases   2\n`),
		Entry("not as broken, where base had an error", "PE", "PF",
			`new: 1 case failed where base has no verdict\n(?s).*under new\n  cases   1\n`),
	)

	It("counts errors first, and in the table of a sweep's variants", func() {
		swept := text([]int{5, 10}, design{name: "base", outcomes: "PPP"}, design{name: "new", outcomes: "PEE"})
		Expect(swept).To(And(
			HavePrefix("There is no answer yet, as 4 trials ended in an error."),
			ContainSubstring("\nERROR timeout · 2 cases, 4 trials, at every count\n"),
			ContainSubstring("  under   made-up / new\n"),
			MatchRegexp(`10 tools .*\], 2 errors`),
			MatchRegexp(`\nINCOMPLETE: [^\n]*\n(  .*\n)*$`),
		))
	})

	It("labels intervals once, and mentions no cost where there are no prices", func() {
		dear := design{name: "base", outcomes: "PF", tokens: 9}
		varied := text(nil, dear, design{name: "new", outcomes: "PP", tokens: 5})
		Expect(strings.Count(varied, "prompts like these")).To(Equal(1))
		Expect(varied).To(And(ContainSubstring("a change's for these cases"), Not(ContainSubstring("cost"))))
	})
})
