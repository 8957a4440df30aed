package phrase_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "phrase")
}

var _ = DescribeTable("wording", func(got, want string) { Expect(got).To(Equal(want)) },
	Entry("Clip counts characters", phrase.Clip("北京市", 2), "北京…"),
	Entry("Clip leaves what fits", phrase.Clip("北京", 2), "北京"),
	Entry("Count of one", phrase.Count(1, "reply"), "1 reply"),
	Entry("Count of none", phrase.Count(0, "tool"), "0 tools"),
	Entry("Count of replies", phrase.Count(2, "reply"), "2 replies"),
	Entry("Some counts the rest", phrase.Some([]string{"a", "b", "c"}, 2), "a, b and 1 more"),
	Entry("Diff marks lines", phrase.Diff("a\nb", "a\nc\n"), " a\n-b\n+c"),
	Entry("Diff ignores the last line end", phrase.Diff("a", "a\n"), ""),
	Entry("Suggest a near name", phrase.Suggest("PROMT", []string{"id", "prompt"}), `; did you mean "prompt"?`),
	Entry("Suggest a far name", phrase.Suggest("xyz", []string{"prompt"}), `; the nearest is "prompt"`),
	Entry("Suggest among none", phrase.Suggest("xyz", nil), ""),
)

var _ = DescribeTable("Printable", func(text, want string) { Expect(phrase.Printable(text)).To(Equal(want)) },
	Entry("leaves text alone", "北京 std::map", "北京 std::map"),
	Entry("spells out controls", "a\x1b[0m\n", `a\x1b[0m\n`),
	Entry("spells out a change of direction", "a\u202eb", `a\u202eb`),
	Entry("breaks a runner's commands", "::error ##[group]", `\::error ##\[group]`),
)
