package plan_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness/runfile"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "plan")
}

const shop = `
name: shop
tools: [{name: a}, {name: b}, {name: c}]
distractors: [{name: d}]
cases:
  - {id: one, prompt: One., expect: a, tags: [easy]}
  - {id: two, prompt: Two., expect: [a, b]}
`

type settings = plan.Settings

func planned(s settings) (*plan.Plan, error) {
	s.Models = []*runfile.Model{{Name: "m"}}
	s.Repeat = max(s.Repeat, 1)
	return plan.New([]*suites.Suite{Suite(shop)}, s)
}

// jobs words each job as its case, its variant, its number of tools and its repeat.
func jobs(s settings) []string {
	p := Must(planned(s))
	var all []string
	for job := range p.Jobs() {
		all = append(all, fmt.Sprintf("%s %s %d #%d", job.ID, job.Variant, len(job.Offered), job.Repeat))
	}
	Expect(all).To(HaveLen(p.Header().Planned))
	return all
}

func variant(name, of string) []plan.Variant {
	return []plan.Variant{{Name: name, Tools: []*tool.Definition{{Name: of, Description: "New."}}}}
}

var _ = DescribeTable("a plan holds", func(s settings, want ...string) {
	Expect(jobs(s)).To(Equal(want))
},
	Entry("each case with its own tools", settings{}, "one base 3 #0", "two base 3 #0"),
	Entry("whole repeats in turn", settings{Spec: runfile.Spec{Repeat: 2}},
		"one base 3 #0", "two base 3 #0", "one base 3 #1", "two base 3 #1"),
	Entry("the cases of a glob", settings{Spec: runfile.Spec{Cases: []string{"shop/t*"}}}, "two base 3 #0"),
	Entry("the cases of a tag", settings{Spec: runfile.Spec{Tags: []string{"easy"}}}, "one base 3 #0"),
	Entry("a variant beside the base", settings{Spec: runfile.Spec{Cases: []string{"one"}},
		Variants: variant("v", "a")},
		"one base 3 #0", "one v 3 #0"),
	Entry("each count once, rising", settings{Spec: runfile.Spec{Cases: []string{"one"},
		Counts: []int{4, plan.All, 3, 2}}},
		"one base 2 #0", "one base 3 #0", "one base 4 #0"),
	Entry("no case that needs more than the smallest count", settings{Spec: runfile.Spec{Counts: []int{1, 2}}},
		"one base 1 #0", "one base 2 #0"),
	Entry("that case where it fits, under a gate", settings{Spec: runfile.Spec{Counts: []int{1, 2}}, Gated: true},
		"one base 1 #0", "one base 2 #0", "two base 2 #0"),
)

var _ = DescribeTable("a plan is refused for", func(s settings, message string) {
	Expect(planned(s)).Error().To(MatchError(ContainSubstring(message)))
},
	Entry("a glob that matches nothing", settings{Spec: runfile.Spec{Cases: []string{"one", "six"}}},
		`no case matches "six"`),
	Entry("an unknown tag", settings{Spec: runfile.Spec{Tags: []string{"hard"}}}, `no case has the tag "hard"`),
	Entry("a count above the pool", settings{Spec: runfile.Spec{Counts: []int{5}}}, "the pool of shop/one holds 4"),
	Entry("a case that a gate cannot judge", settings{Spec: runfile.Spec{Counts: []int{1}}, Gated: true},
		"shop/two needs 2 tools"),
	Entry("a variant of no tool", settings{Variants: variant("v", "z")}, "replaces no tool"),
	Entry("a variant named base", settings{Variants: variant("base", "a")}, "variant base is given twice"),
	Entry("a shard that does not exist", settings{Shard: runfile.Shard{Index: 3, Of: 2}}, "no shard 3 of 2"),
)

var _ = It("deals each job to one shard", func() {
	var dealt []string
	for index := range 3 {
		dealt = append(dealt, jobs(settings{Shard: runfile.Shard{Index: index + 1, Of: 3}})...)
	}
	Expect(dealt).To(ConsistOf(jobs(settings{})))
})
