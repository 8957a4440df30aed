package drafting

import (
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

var _ = Describe("a plan", func() {
	It("gives each tool a case before any gets a second", func() {
		Expect(wishesOf(newJob(2).begin().plan(0))).To(ConsistOf("get_weather direct", "get_time direct"))
	})

	It("asks for the number wanted in short requests, an eighth of it with no call", func() {
		orders := newJob(40).begin().plan(0)
		Expect(wishesOf(orders)).To(HaveLen(40))
		var noCalls []string
		Expect(wishesOf(orders)).To(ContainElement(HaveSuffix("no-call"), &noCalls))
		Expect(noCalls).To(HaveLen(5))
		for _, o := range orders {
			Expect(len(o.wishes)).To(BeNumerically("<=", draftsPerRequest))
		}
	})

	It("asks twice for each case of a top-up", func() {
		Expect(wishesOf(newJob(2).begin().plan(1))).To(HaveLen(4))
	})

	It("leaves out what the suite's settings rule out", func() {
		job := newJob(0)
		job.Shared = jsonx.MustParse(`{"forbid":"get_time","tool_choice":"required","parallel_tool_calls":false}`)
		w := job.begin()
		Expect(wishesOf(w.plan(0))).To(ConsistOf("get_weather direct", "get_weather look-alike"))
		Expect(w.Summary.Skipped).To(ConsistOf("get_time (the suite forbids it)"))
	})

	It("asks only for what the suite's own cases leave uncovered", func() {
		job := newJob(0)
		job.Old = Suite(`{"tools":` + twoTools + `,"cases":[
  {"prompt": "a", "expect": [{"get_time": {"city": "Oslo"}}]},
  {"prompt": "b", "expect": [{"get_weather": {"city": "Oslo", "unit": "kelvin"}}]}]}`).Cases
		orders := job.begin().plan(0)
		Expect(orders).To(ConsistOf(HaveField("Name", "get_weather")))
		var gaps []string
		for _, next := range orders[0].wishes {
			for _, g := range next.gaps {
				gaps = append(gaps, g.String())
			}
		}
		Expect(gaps).To(ConsistOf("days", "unit=celsius", "unit=fahrenheit"))
	})
})

var _ = It("gives a second opinion on a vast catalog only the most alike tools, in the catalog's order", func() {
	var others []*tool.Definition
	for i := range 150 {
		others = append(others, &tool.Definition{Name: fmt.Sprintf("other_%d", i)})
	}
	tools := newJob(0).Tools
	names := tool.Names(newCatalog(slices.Concat(others, tools)).offer(tools[0], "What does the clock say?"))
	Expect(len(names)).To(BeNumerically("<=", 2*alikeTools))
	Expect(names[len(names)-2:]).To(Equal([]string{"get_weather", "get_time"}))
})
