package words_test

import (
	"maps"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/text/words"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "words")
}

var _ = DescribeTable("a text's words", func(got []string, want string) {
	Expect(strings.Join(got, " ")).To(Equal(want))
},
	Entry("Split takes identifiers apart", words.Split("get_userName v2"), "get user name v2"),
	Entry("Split parts scripts", words.Split("查询weather天气"), "查询 weather 天气"),
	Entry("Terms are distinct stems", words.Terms("Searching the orders, search 12"), "order search"),
	Entry("Terms of Chinese are pairs", words.Terms("查天气"), "天气 查天"),
)

var _ = DescribeTable("Slug", func(text, want string) { Expect(words.Slug(text)).To(Equal(want)) },
	Entry("drops apostrophes", "What's the time?", "whats-the-time"),
	Entry("keeps eight words", "a b c d e f g h i", "a-b-c-d-e-f-g-h"),
	Entry("may be empty", "?!", ""),
)

var _ = DescribeTable("HasTag", func(wanted string, want bool) {
	Expect(words.HasTag([]string{"Payments refunds"}, wanted)).To(Equal(want))
},
	Entry("ignores letter case", "payments REFUNDS", true),
	Entry("takes one word of a tag", "refunds", true),
	Entry("but not part of a word", "refund", false),
)

var _ = It("rates similarity from 0 for no shared term to 1 for the same", func() {
	v := words.Vectors([]string{"cancel order", "orders cancelled", "order pizza", "weather"})
	Expect(v[0].Similarity(v[1])).To(BeNumerically("~", 1))
	Expect(v[0].Similarity(v[2])).To(BeNumerically("~", 0.5, 0.4))
	Expect(v[0].Similarity(v[3])).To(BeZero())
	Expect(maps.Collect(words.ToEarlier(v))[2]).To(Equal([]float64{v[2].Similarity(v[0]), v[2].Similarity(v[1])}))
})
