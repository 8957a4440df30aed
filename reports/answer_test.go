package reports_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness/runfile"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/reports"
)

func answerOf(report *reports.Report) string {
	first, _, _ := strings.Cut(report.String(), "\n\n")
	return strings.Join(strings.Fields(first), " ")
}

var _ = Describe("the answer", func() {
	outcomes := func(fails, passes int) string { return strings.Repeat("F", fails) + strings.Repeat("P", passes) }
	withFloor := func(c contest) *reports.Report {
		return Must(c.results().Report(&reports.Options{MinPass: new(0.99)}))
	}
	two := []design{{name: "base", outcomes: outcomes(30, 50)}, {name: "new", outcomes: outcomes(3, 77)}}

	It("ships no design that makes a forbidden call, even in cases that base fails too", func() {
		forbidden := func(line runfile.Line) {
			if t, isTrial := line.(*runfile.Trial); isTrial && t.Variant == "new" && t.Status == runfile.Fail {
				t.Faults = []runfile.Fault{{Kind: runfile.ForbiddenCall, Tool: "wipe"}}
			}
		}
		Expect(answerOf(contest{designs: two}.report())).To(HavePrefix("Ship new"))
		Expect(answerOf(contest{designs: two, change: forbidden}.report())).To(And(
			Not(ContainSubstring("Ship")), ContainSubstring("In 3 cases"), ContainSubstring("(wipe)")))
	})

	It("ships no design that misses a floor, and says whose rate it gives", func() {
		Expect(answerOf(withFloor(contest{designs: two}))).To(And(
			HavePrefix("The pass rate under base is 62.5%"), ContainSubstring("but it misses a floor")))
	})

	It("offers no count where nothing passes, or a floor is missed", func() {
		sweep := func(fails int) contest {
			return contest{designs: []design{{name: "base", outcomes: outcomes(fails, 80-fails)}}, counts: []int{5, 10}}
		}
		Expect(answerOf(sweep(20).report())).To(HaveSuffix("You can offer 10."))
		Expect(answerOf(withFloor(sweep(20)))).NotTo(ContainSubstring("You can offer"))
		Expect(answerOf(sweep(80).report())).To(HavePrefix("No case passes"))
	})

	It("chooses among designs at the largest count that the server takes", func() {
		limited := []design{two[0], two[1]}
		limited[0].limit = 5
		limited[1].limit = 5
		Expect(answerOf(contest{designs: limited, counts: []int{5, 10}}.report())).
			To(MatchRegexp(`^Ship new.* at 5 tools`))
	})

	It("does not call failing new cases a loss", func() {
		old := func(c, _ int) bool { return c < 20 }
		report := against(made{cases: 20, repeat: 1, passes: old}, made{cases: 22, repeat: 1, passes: old})
		Expect(answerOf(report)).To(Equal("The model fails 2 new or edited cases (20, 21)."))
	})

	It("calls a gain a gain", func() {
		before := made{cases: 40, repeat: 1, passes: func(c, _ int) bool { return c < 20 }, replies: "before"}
		Expect(answerOf(against(before, made{cases: 40, repeat: 1, passes: always}))).
			To(HavePrefix("This change is better than"))
	})
})
