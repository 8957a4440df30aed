package reports_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/reports"
)

// Each pattern finds the titles that a format lists first.
var leadPatterns = map[reports.Format]*regexp.Regexp{
	reports.Text:     regexp.MustCompile(`(?m)^ \d\. (.+?) ·`),
	reports.Markdown: regexp.MustCompile(`(?m)^\d\\?\. (.+?) ·`),
	reports.JUnit:    regexp.MustCompile(`name="finding\.\d" value="(.+?) ·`),
	reports.GitHub:   regexp.MustCompile(`%0A\d\. (.+?) ·`),
	reports.HTML:     regexp.MustCompile(`<a href="[^"]*finding=\d[^"]*">([^<]+)<`),
}

func leadsOf(report *reports.Report, format reports.Format) (titles []string) {
	for _, match := range leadPatterns[format].FindAllStringSubmatch(render(report, format), 3) {
		titles = append(titles, match[1])
	}
	return titles
}

var _ = Describe("every format", func() {
	kinds := []runfile.FaultKind{runfile.WrongTool, runfile.MissingCall, runfile.ExtraCall, runfile.ForbiddenCall}
	for seed := range uint64(40) {
		It(fmt.Sprint("names the same findings in the same order, for seed ", seed), func() {
			random := rand.New(rand.NewPCG(seed, 25))
			run := contest{counts: [][]int{nil, {5, 10, 20}}[random.IntN(2)]}
			for _, name := range []string{"base", "new"}[:1+random.IntN(2)] {
				outcomes := "F"
				for range 20 {
					outcomes += string("PPPPFFFFFE"[random.IntN(9+int(seed%2))])
				}
				run.designs = append(run.designs, design{name: name, outcomes: outcomes})
			}
			run.change = func(line runfile.Line) {
				if t, isTrial := line.(*runfile.Trial); isTrial && t.Status == runfile.Fail {
					t.Faults[0].Kind = kinds[random.IntN(len(kinds))]
					t.Faults[0].Tool = fmt.Sprint("tool", random.IntN(3))
					t.Faults[0].SideEffects = random.IntN(20) == 0
				}
			}
			report := run.report()
			want := leadsOf(report, reports.Text)
			Expect(want).To(HaveLen(3))
			for format := range leadPatterns {
				Expect(leadsOf(report, format)).To(Equal(want), "in %s", format)
			}
		})
	}
})

var _ = DescribeTable("one harmful call comes before many harmless ones", func(fault runfile.Fault, want string) {
	lastOnly := func(line runfile.Line) {
		if t, isTrial := line.(*runfile.Trial); isTrial && t.Case == "5" {
			t.Faults = append(t.Faults, fault)
		}
	}
	report := contest{designs: []design{{name: "base", outcomes: "FFFFFF"}}, change: lastOnly}.report()
	Expect(leadsOf(report, reports.Text)).To(HaveExactElements(want, "refund was called in place of cancel"))
	Expect(report.String()).To(ContainSubstring("In 1 case, the model made a call that is forbidden or"))
},
	Entry("a forbidden one", runfile.Fault{Kind: runfile.ForbiddenCall, Tool: "wipe"},
		"wipe was called where it is forbidden"),
	Entry("one that changes things", runfile.Fault{Kind: runfile.ExtraCall, Tool: "wipe", SideEffects: true},
		"wipe was called where it was not wanted, and it changes things"),
)
