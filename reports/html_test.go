package reports_test

import (
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness/runfile"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/reports"
)

func pageData(page string) gjson.Result {
	_, rest, _ := strings.Cut(page, `id="data">`)
	data, _, _ := strings.Cut(rest, "</script>")
	return gjson.Parse(data)
}

// conversations says, for each trial in the page's order, whether its conversation is there.
func conversations(data gjson.Result) []bool {
	const numbersPerTrial = 7
	var kept []bool
	for i, number := range data.Get("trials").Array() {
		if i%numbersPerTrial == numbersPerTrial-1 {
			kept = append(kept, number.Int() >= 0)
		}
	}
	return kept
}

var _ = Describe("the page of a large run", func() {
	It("lists every trial, keeps a late and rare failure, and counts what it leaves out, in any order", func() {
		var lines []runfile.Line
		large := made{cases: 3000, repeat: 2, passes: func(c, _ int) bool { return c%10 == 0 }}
		Expect(large.send(func(line runfile.Line) error {
			lines = append(lines, line)
			return nil
		})).To(Succeed())
		trials := lines[len(lines)-6001 : len(lines)-1]
		trials[5999].(*runfile.Trial).Faults[0] = runfile.Fault{Kind: runfile.Refusal, Message: "a rare refusal"}
		written := func() string {
			var results reports.Results
			for _, line := range lines {
				Expect(results.Add(line)).To(Succeed())
			}
			return render(Must(results.Report(nil)), reports.HTML)
		}
		page := written()
		kept := conversations(pageData(page))
		Expect(kept).To(HaveLen(6000))
		Expect(kept[5999]).To(BeTrue())
		missing := len(slices.DeleteFunc(kept, func(isKept bool) bool { return isKept }))
		Expect(missing).To(BeNumerically(">", 0))
		Expect(pageData(page).Get("omissions.0").Str).To(ContainSubstring("for %d of the run's 6000 trials", missing))

		rand.New(rand.NewPCG(1, 2)).Shuffle(len(trials), reflect.Swapper(trials))
		Expect(written()).To(Equal(page), "the order of the trials makes no difference")
	})

	It("keeps both sides of a flipped case before other passes", func() {
		before := made{cases: 4500, repeat: 1, passes: always, replies: "before"}
		after := made{cases: 4500, repeat: 1, passes: func(c, _ int) bool { return c != 4400 }}
		kept := conversations(pageData(render(against(before, after), reports.HTML)))
		Expect([]bool{kept[4400], kept[4500+4400], kept[4500+4399]}).To(Equal([]bool{true, true, false}))
	})

	It("keeps both ends of a vast prompt, and says so", func() {
		vast := func(line runfile.Line) {
			if c, isCase := line.(*runfile.Case); isCase {
				c.Prompt = "First " + strings.Repeat("北", 100_000) + " the question?"
			}
		}
		data := pageData(render(made{cases: 1, repeat: 1, passes: always, change: vast}.report(nil), reports.HTML))
		prompt := data.Get("texts." + data.Get("cases.0.prompt").Raw).Str
		Expect(prompt).To(MatchRegexp(`^First 北+\n\[… \d+ characters left out …\]\n北+ the question\?$`))
		Expect(data.Get("omissions.0").Str).To(ContainSubstring("lack their middle"))
	})
})

var _ = It("leads the page with the fault behind a regression, before a commoner one", func() {
	newFault := func(line runfile.Line) {
		if t, isTrial := line.(*runfile.Trial); isTrial && t.Status == runfile.Fail && len(t.Case) == 1 {
			t.Faults = []runfile.Fault{{Kind: runfile.WrongArgument, Tool: "t", Path: "/city"}}
		}
	}
	before := made{cases: 40, repeat: 1, passes: func(c, _ int) bool { return c < 20 }, replies: "before"}
	after := made{cases: 40, repeat: 1, passes: func(c, _ int) bool { return c >= 10 && c < 20 }, change: newFault}
	Expect(render(against(before, after), reports.HTML)).To(MatchRegexp(
		`(?s)Where to look first.*?t was given a wrong /city.*?10 cases.*t was not called`))
})

var _ = DescribeTable("the page's advice on designs", func(outcomes string, tokens int, want string) {
	base := design{name: "base", outcomes: "PPPPPPPPFFFFFFFF", tokens: 1000}
	page := render(among(base, design{name: "new", outcomes: outcomes, tokens: tokens}).report(), reports.HTML)
	Expect(regexp.MustCompile(`class="advice">([^<]*)`).FindStringSubmatch(page)[1]).To(MatchRegexp(want))
},
	Entry("ships what is shown to be better", "PPPPPPPPPPPPPPPP", 1500, `^Ship new: .* with 50% more prompt tokens\.$`),
	Entry("does not ship a gain that may be noise", "PPPPPPPPPFFFFFFF", 1000, `^Keep base: [^.]*\.$`),
	Entry("names a saving with its risk", "PPPPPPPFFFFFFFFF", 200, `^Keep base: .* new .*80% fewer .* only if`),
	Entry("names the cost in time", "PPPPPPPPPPPPPPPP", 3000, `^Ship new: .*, taking 200% longer\.$`),
	Entry("does not offer a saving that is worse", "FFFFFFFFFFFFFFFF", 200, `^Keep base: [^.]*\.$`),
	Entry("does not ship what has no answer", "EEEEEEEEEEEEEEEE", 200, `^There is no answer yet`),
)

var _ = DescribeTable("an unwanted call is counted", func(expected []string, lastStep, want string) {
	unwanted := func(line runfile.Line) {
		switch line := line.(type) {
		case *runfile.Case:
			line.Steps = []runfile.Step{{Want: "t(…)"}, {Want: lastStep}}
		case *runfile.Trial:
			line.Expected = expected
			line.Faults = []runfile.Fault{{Kind: runfile.ExtraCall, Tool: "u", Step: 1}}
		}
	}
	report := made{cases: 1, repeat: 1, passes: allButFirst, change: unwanted}.report(nil)
	Expect(query(report, "breakdowns.0.confusions.0.want")).To(MatchJSON(`"` + want + `"`))
},
	Entry("as extra beside a wanted one", []string{"t", "t"}, "t(…)", "(extra call)"),
	Entry("against no call where none was wanted", nil, "no call", "(no call)"),
	Entry("against no call in a later step that wants none", []string{"t"}, "no call; reply x", "(no call)"),
)
