package summary_test

import (
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/gate"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

// given is what a run is held to.
type given struct {
	gate.Options
	floors   []runfile.Floor
	baseline []asked
}

func (g given) judge(all []asked) wording.Verdict {
	if g.baseline != nil {
		g.Baseline = &runOf(g.baseline).Run
	}
	return summarize(runOf(all, g.floors...), g.Options).Verdict
}

func minPass(rate float64) given { return given{Options: gate.Options{MinPass: &rate}} }

func floor(score, tag string, rate float64) given {
	return given{floors: []runfile.Floor{{Score: score, Tag: tag, Rate: rate}}}
}

var tagged = []asked{{id: "a", went: "PF", tag: "Hard"}, {id: "b", went: "P"}}

var _ = DescribeTable("each trial is under one rule, or left out for one reason",
	func(all []asked, g given, status, account string) {
		verdict := g.judge(all)
		Expect(fmt.Sprint(verdict.Account.Held, verdict.Account.NotJudged)).To(Equal(account))
		Expect(verdict.Status).To(Equal(status))
	},
	Entry("with no gate, all must pass", cases("P", "P"), given{}, "pass", "[{all_must_pass 2}] []"),
	Entry("so one failure fails", cases("P", "PF"), given{}, "fail", "[{all_must_pass 3}] []"),
	Entry("an error outranks a failure", cases("F", "E"), given{}, "incomplete", "[{all_must_pass 1}] [{error 1}]"),
	Entry("a floor on the pass rate takes over", cases("P", "F"), minPass(0.5), "pass", "[{floor 2}] []"),
	Entry("only for its tag", tagged, floor("pass", "hard", 0.5), "pass", "[{all_must_pass 1} {floor 2}] []"),
	Entry("a floor on another score does not",
		cases("P", "F"), floor("selection", "", 0.5), "fail", "[{all_must_pass 2}] []"),
	Entry("a baseline holds its cases, and the rest are new",
		cases("F", "P"), given{baseline: cases("F")}, "pass", "[{baseline 1} {new_case 1}] []"),
	Entry("a sweep is only measured", at(5, cases("F")), given{}, "measured", "[] [{no_gate 1}]"),
	Entry("a refused count is no error",
		append(at(5, cases("P")), at(9, cases("L"))...), given{}, "measured", "[] [{refused_count 1} {no_gate 1}]"),
	Entry("unless it is the smallest", at(5, cases("L")), given{}, "incomplete", "[] [{error 1}]"),
	Entry("a shard's floor waits", cases("F"),
		given{Options: gate.Options{MinPass: new(1.0), OneShard: true}}, "measured", "[] [{awaits_merge 1}]"),
	Entry("an unchecked failure is no pass",
		cases("F"), given{Options: gate.Options{Unchecked: true}}, "measured", "[] [{not_checked 1}]"),
)

var _ = DescribeTable("a floor",
	func(all []asked, g given, status, reason string) {
		verdict := g.judge(all)
		Expect(verdict.Status).To(Equal(status))
		Expect(verdict.Reasons).To(ContainElement(ContainSubstring(reason)))
	},
	Entry("holds when it is just reached", mostly(10, 3), minPass(0.7), "pass", "every floor holds"),
	Entry("fails just above that", mostly(10, 3), minPass(0.701), "fail", "is 70.0%, below the floor of 70.1%"),
	Entry("weighs cases, not trials", cases("PPPPP", "F"), minPass(0.6), "fail", "is 50.0%"),
	Entry("on a tag sees only its cases", tagged, floor("pass", "hard", 0.6), "fail", "the tag hard in s is 50.0%"),
	Entry("must hold at every count",
		append(at(5, cases("P")), at(9, cases("F"))...), minPass(0.5), "fail", "9 tools: pass is 0.0%"),
	Entry("fails at a refused count",
		append(at(5, cases("P")), at(9, cases("L"))...), minPass(0.5), "fail", "the server refused this count"),
	Entry("is not met by never earning the score", cases("F"), floor("valid", "", 0.5), "fail", "applies to no trial"),
	Entry("is named if it covers nothing", cases("P"), floor("pass", "x", 1), "pass", "covers no selected case"),
)

var _ = DescribeTable("a case pairs with the baseline's case a, whose prompt is hello",
	func(now []asked, want string) {
		steady := asked{id: "steady", went: "P"}
		for i := range now {
			now[i].went = "P"
		}
		b := against([]asked{steady, {id: "a", prompt: "hello", went: "P"}}, append(now, steady)).Baseline
		Expect(fmt.Sprint("added", b.Added, " edited", b.Edited, " renamed", b.Renamed, " removed", b.Removed)).
			To(Equal(want))
	},
	Entry("when it is the same", []asked{{id: "a", prompt: "hello"}}, "added[] edited[] renamed[] removed[]"),
	Entry("under another id", []asked{{id: "b", prompt: "hello"}}, "added[] edited[] renamed[a → b] removed[]"),
	Entry("with other expectations",
		[]asked{{id: "a", prompt: "hello", expects: "more"}}, "added[] edited[a] renamed[] removed[]"),
	Entry("not by its id alone", []asked{{id: "a", prompt: "bye"}}, "added[a] edited[] renamed[] removed[s/a]"),
	Entry("only once, the most alike first",
		[]asked{{id: "b", prompt: "hello"}, {id: "a", prompt: "hello"}}, "added[b] edited[] renamed[] removed[]"),
)

var _ = DescribeTable("against a baseline",
	func(before, after []asked, status string) {
		Expect(against(before, after).Verdict.Status).To(Equal(status))
	},
	Entry("four lost cases may be chance", mostly(20, 0), mostly(20, 4), "pass"),
	Entry("five are not", mostly(20, 0), mostly(20, 5), "fail"),
	Entry("nor is one that loses five repeats", cases("PPPPP", "PPPPP"), cases("FFFFF", "PPPPP"), "fail"),
	Entry("a new case may fail half its repeats", cases("P"), cases("P", "PF"), "pass"),
	Entry("but not most", cases("P"), cases("P", "PFF"), "fail"),
	Entry("a case with no verdict there is new", cases("P", "E"), cases("P", "F"), "fail"),
	Entry("an edited case that used to pass is new", cases("P"), []asked{{id: "0", went: "F", expects: "x"}}, "fail"),
	Entry("one that already failed is not", cases("F", "P"),
		[]asked{{id: "0", went: "F", expects: "x"}, cases("F", "P")[1]}, "pass"),
	Entry("two sides that pass nothing show nothing", cases("F", "F"), cases("F", "F"), "incomplete"),
)

var _ = DescribeTable("the tool budget, by the cases lost at 10, 20 and 40 tools",
	func(size int, lost []int, sentence string) {
		all := at(5, mostly(size, 0))
		for i, failing := range lost {
			all = slices.Concat(all, at(10<<i, mostly(size, failing)))
		}
		budgets := summarize(runOf(all), gate.Options{}).Budgets
		Expect(budgets).To(ConsistOf(HaveField("Sentence", sentence)))
	},
	Entry("holds where nothing is lost", 100, []int{0, 0, 0}, "safe up to 40 tools"),
	Entry("needs enough cases for that", 10, []int{0, 0, 0}, "not enough data at 10, 20 and 40 tools"),
	Entry("drops where the loss is clear", 100, []int{0, 40, 60}, "safe up to 10 tools, drops at 20 and 40"),
	Entry("is open near the margin", 100, []int{0, 5, 60}, "safe up to 10 tools, not enough data at 20, drops at 40"),
	Entry("never holds above a drop", 100, []int{0, 40, 0}, "safe up to 10 tools, drops at 20, not enough data at 40"),
)
