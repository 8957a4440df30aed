package plan_test

import (
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness/runfile"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
	"github.com/tooltrial/tooltrial/suites/load"
)

var _ = It("runs a plain run's variants one after the other, within each repeat", func() {
	Expect(jobs(settings{Spec: runfile.Spec{Repeat: 2}, Variants: variant("v", "a")})).To(Equal([]string{
		"one base 3 #0", "two base 3 #0", "one v 3 #0", "two v 3 #0",
		"one base 3 #1", "two base 3 #1", "one v 3 #1", "two v 3 #1",
	}))
})

var _ = Describe("a shared draw", func() {
	var p *plan.Plan
	BeforeEach(func() {
		suite := Must(load.File("example:shop", nil))
		p = Must(plan.New([]*suites.Suite{suite}, settings{
			Spec:     runfile.Spec{Counts: []int{3, plan.All, 20}, Draw: plan.Shared, Repeat: 2},
			Models:   []*runfile.Model{{Name: "m"}, {Name: "n"}},
			Variants: variant("v", suite.Cases[0].Tools[0].Name),
		}))
	})
	listOf := func(job plan.Job) string {
		return fmt.Sprint(job.Repeat, " ", job.Model.Name, " ", job.Variant, " ", tool.Names(job.Offered))
	}

	It("gives each case the list that it would get alone", func() {
		var ordered, byCase []string
		for job := range p.Jobs() {
			ordered = append(ordered, fmt.Sprint(job.ID, job.Count, listOf(job)))
		}
		for job := range p.JobsByCase {
			byCase = append(byCase, fmt.Sprint(job.ID, job.Count, listOf(job)))
		}
		Expect(slices.Sorted(slices.Values(ordered))).To(Equal(slices.Sorted(slices.Values(byCase))))
	})

	It("never returns to a repeat, a model, a variant or the beginning of a list", func() {
		left := map[string]bool{}
		var last []string
		for job := range p.Jobs() {
			parts := strings.Fields(listOf(job))
			var prefixes []string
			for i := range parts {
				prefixes = append(prefixes, strings.Join(parts[:i+1], " "))
				Expect(left[prefixes[i]]).To(BeFalse(), prefixes[i])
			}
			for _, prefix := range last {
				if !slices.Contains(prefixes, prefix) {
					left[prefix] = true
				}
			}
			last = prefixes
		}
		Expect(left).NotTo(BeEmpty())
	})

	It("has a fingerprint of its own, and leaves the default's as it is", func() {
		fingerprint := func(draw string) string {
			return Must(planned(settings{Spec: runfile.Spec{Counts: []int{3}, Draw: draw}})).Header().Fingerprint
		}
		Expect(fingerprint(plan.Own)).To(Equal(fingerprint("")))
		Expect(fingerprint(plan.Shared)).NotTo(Equal(fingerprint("")))
	})
})
