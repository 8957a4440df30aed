package offer_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/trial/offer"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

var _ = Describe("a shared draw", func() {
	own := named("get_order", "cancel_order", "weather", "send_mail", "translate")
	distractors := append(numbered(40), named("weather_alerts", "cancel_order_line")...)
	pool := func(similar bool) *offer.Pool {
		p := offer.NewPool(distractors)
		if similar {
			p.PreferSimilar(own)
		}
		p.Share()
		return p
	}
	// needing returns a case for each own tool, and one that needs none.
	needing := func() []*suites.Case {
		cases := []*suites.Case{{ID: "none", Tools: own}}
		for i, d := range own {
			cases = append(cases, &suites.Case{ID: d.Name, Tools: own, Needs: own[i : i+1]})
		}
		return cases
	}

	DescribeTable("is pinned, as recordings depend on it", func(similar bool, repeat, count int, want string) {
		list := pool(similar).Draw(needing()[3], 1, repeat, count).Count(count)
		Expect(strings.Join(tool.Names(list), " ")).To(Equal(want))
	},
		Entry("below the own count", false, 0, 3, "cancel_order weather get_order"),
		Entry("above it", false, 0, 8,
			"send_mail tool_6 tool_38 translate cancel_order tool_20 weather get_order"),
		Entry("in the next repeat", false, 1, 8,
			"send_mail translate get_order tool_11 cancel_order tool_19 weather tool_15"),
		Entry("of the most confusable, below the own count", true, 0, 3, "cancel_order weather get_order"),
		Entry("of the most confusable, above it", true, 0, 8,
			"send_mail translate cancel_order tool_20 weather weather_alerts cancel_order_line get_order"),
	)

	for _, similar := range []bool{false, true} {
		It(fmt.Sprint("gives all cases one list from their own count up; similar: ", similar), func() {
			p := pool(similar)
			for _, count := range []int{5, 6, 20} {
				first := p.Draw(needing()[0], 1, 2, 20).Count(count)
				for _, c := range needing() {
					Expect(p.Draw(c, 1, 2, 20).Count(count)).To(Equal(first))
				}
			}
		})

		It(fmt.Sprint("nests smaller lists, which differ only by what is needed; similar: ", similar), func() {
			p := pool(similar)
			common := p.Draw(needing()[0], 1, 0, 5)
			for _, c := range needing()[1:] {
				draw := p.Draw(c, 1, 0, 5)
				for count := 2; count < 5; count++ {
					Expect(draw.Count(count)).To(HaveLen(count))
					Expect(draw.Count(count)).To(ContainElement(c.Needs[0]))
					Expect(draw.Count(count)).To(ContainElements(common.Count(count - 1)))
					Expect(draw.Count(count + 1)).To(ContainElements(draw.Count(count)))
				}
			}
		})
	}

	It("adds first what is like any of the suite's tools", func() {
		list := pool(true).Draw(needing()[4], 1, 0, 7).Count(7)
		Expect(tool.Names(list)).To(ContainElements("weather_alerts", "cancel_order_line"))
	})

	It("leaves out what a case excludes", func() {
		c := &suites.Case{ID: "c", Tools: own, Exclude: []string{"weather", "weather_alerts"}}
		names := tool.Names(pool(true).Draw(c, 1, 0, 7).Count(7))
		Expect(names).To(HaveLen(7))
		Expect(names).NotTo(ContainElement(HavePrefix("weather")))
	})
})
