package offer_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/trial/offer"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "offer")
}

func named(names ...string) []*tool.Definition {
	var tools []*tool.Definition
	for _, name := range names {
		tools = append(tools, &tool.Definition{Name: name})
	}
	return tools
}

func numbered(count int) []*tool.Definition {
	var tools []*tool.Definition
	for i := range count {
		tools = append(tools, named(fmt.Sprint("tool_", i))...)
	}
	return tools
}

var _ = Describe("a variant", func() {
	replacements := offer.Replacements{"b": {Name: "b", Description: "new"}}

	DescribeTable("replaces in place, and adds nothing", func(base, descriptions []string) {
		tools := offer.Replacing(offer.List(named(base...)), replacements).Tools()
		Expect(tool.Names(tools)).To(Equal(base))
		for i, d := range tools {
			Expect(d.Description).To(Equal(descriptions[i]))
		}
	},
		Entry("where its tool is offered", []string{"a", "b", "c"}, []string{"", "new", ""}),
		Entry("where it is not", []string{"a"}, []string{""}),
	)
})

var _ = Describe("a sweep", func() {
	own := named("needed", "other", "shared")
	pool := offer.NewPool(named("shared", "far"))

	DescribeTable("offers the needed tools, then the case's others, then distractors",
		func(exclude []string, count, poolSize int, want ...string) {
			c := &suites.Case{ID: "c", Tools: own, Needs: own[:1], Exclude: exclude}
			Expect(pool.Size(c)).To(Equal(poolSize))
			Expect(tool.Names(pool.Draw(c, 1, 0, poolSize).Count(count))).To(ConsistOf(want))
		},
		Entry("at 1", nil, 1, 4, "needed"),
		Entry("at its own count", nil, 3, 4, "needed", "other", "shared"),
		Entry("with no name twice", nil, 4, 4, "needed", "other", "shared", "far"),
		Entry("without the excluded", []string{"shared", "unknown"}, 3, 3, "needed", "other", "far"),
		Entry("with a needed tool though it is excluded", []string{"needed"}, 1, 4, "needed"),
	)

	It("gives a count the same tools in the same order, whatever the largest count is", func() {
		large := offer.NewPool(numbered(500))
		c := &suites.Case{ID: "c", Tools: own, Needs: own[:1]}
		for repeat := range 10 {
			whole := large.Draw(c, 1, repeat, large.Size(c))
			for _, count := range []int{2, 4, 20, 100} {
				Expect(large.Draw(c, 1, repeat, count).Count(count)).To(Equal(whole.Count(count)))
			}
		}
	})

	It("can pick the most confusable first", func() {
		needed := named("cancel_order")
		similar := offer.NewPool(append(numbered(50), named("cancel_order_line")...))
		similar.PreferSimilar(needed)
		draw := similar.Draw(&suites.Case{ID: "c", Tools: needed, Needs: needed}, 1, 0, 2)
		Expect(tool.Names(draw.Count(2))).To(ConsistOf("cancel_order", "cancel_order_line"))
	})
})

func BenchmarkDraw(b *testing.B) {
	for _, size := range []int{250, 2_500, 25_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			pool := offer.NewPool(numbered(size))
			for repeat := 0; b.Loop(); repeat++ {
				pool.Draw(&suites.Case{ID: "c"}, 1, repeat, 20)
			}
		})
	}
}
