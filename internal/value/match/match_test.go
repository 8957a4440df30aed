package match_test

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/match"
	"github.com/tooltrial/tooltrial/internal/value/schema"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "match")
}

func compile(expectation string) (*match.Matcher, error) {
	source, err := document.Parse("m.yaml", []byte(expectation))
	Expect(err).NotTo(HaveOccurred())
	var problems document.Problems
	matcher := match.Compile(source, problems.In("m.yaml"))
	return matcher, problems.Err()
}

func mismatches(expectation string, value *jsonx.Value, node *schema.Node) []match.Mismatch {
	matcher, err := compile(expectation)
	Expect(err).NotTo(HaveOccurred())
	bothSayNo := func(claim match.Claim) (match.Ruling, error) {
		return match.Ruling{Holds: strings.Contains(claim.Text, "not") == strings.Contains(claim.Meaning, "not")}, nil
	}
	found, err := matcher.MatchWith(bothSayNo, value, node)
	Expect(err).NotTo(HaveOccurred())
	return found
}

// rule is an expectation with JSON lists of values that it accepts and refuses.
type rule struct{ expectation, accepts, refuses string }

var rules = []rule{
	{`3`, `[3, 3.0, 3e0]`, `["3", 4, null]`},
	{`9007199254740993`, `[9007199254740993]`, `[9007199254740992]`},
	{`é`, `["\u00e9", "e\u0301"]`, `["É", "e"]`},
	{`{a: 1}`, `[{"a":1}, {"a":1,"b":2}]`, `[{}, {"a":2}, [1]]`},
	{`[1, 2]`, `[[1,2]]`, `[[2,1], [1], [1,2,3]]`},
	{`{$oneOf: [a, {$gt: 5}]}`, `["a", 6]`, `["b", 5]`},
	{`{$allOf: [{$contains: a}, {$contains: b}]}`, `["ab", "b a"]`, `["a", "b", 1]`},
	{`{$not: a}`, `["b", 1]`, `["a"]`},
	{`{$contains: new york}`, `["in NEW   York City"]`, `["newyork", ["new york"]]`},
	{`{$text: Straße 1}`, `[" STRASSE  1"]`, `["Straße 12", 1]`},
	{`{$regex: "P-[0-9]$"}`, `["a P-7"]`, `["p-7", "P-77", 7]`},
	{`{$approx: 1000}`, `[1000.001, 999.999]`, `[1000.0011, "1000"]`},
	{`{$approx: 1, $within: 0.1}`, `[0.9, 1.1]`, `[0.89, 1.11]`},
	{`{$gt: 1, $lte: 2}`, `[1.5, 2]`, `[1, 2.1, "2"]`},
	{`{$gte: 1, $lt: 2}`, `[1, 1.9]`, `[0.9, 2]`},
	{`{$gt: 2031-03-01}`, `["2031-03-02", "2031-03-02T00:00:00+09:00"]`, `["2031-03-01T23:59:00Z", "soon"]`},
	{`{$time: "2031-03-01T09:30:00Z"}`, `["2031-03-01T10:30:00+01:00"]`, `["2031-03-01T09:30:00", "2031-03-01"]`},
	{`{$time: 2031-03-01}`, `["2031-03-01", "2031-03-01T23:00:00-08:00"]`, `["2031-03-02T00:00:00Z"]`},
	{`{$unordered: [{$any: true}, 1]}`, `[[1,2], [2,1], [1,1]]`, `[[2,2], [1], [1,2,3]]`},
	{`{a: {$any: true}}`, `[{"a":0}, {"a":""}]`, `[{}, {"a":null}]`},
	{`{a: {$absent: true}}`, `[{}, {"a":null}]`, `[{"a":false}]`},
	{`{a: {$optional: 1}}`, `[{}, {"a":null}, {"a":1}]`, `[{"a":2}]`},
	{`{a: 1, $only: true}`, `[{"a":1}]`, `[{"a":1,"b":2}, {"a":1,"$only":true}]`},
	{`{$some: {$gt: 5}}`, `[[1,6], [7]]`, `[[], [5], 6]`},
	{`{$means: it is sent}`, `["Sent."]`, `["It is not sent.", " ", 1]`},
	{`{$was: It is sent.}`, `["Sent."]`, `["It is not sent."]`},
	{`{$exact: {$gt: 1}}`, `[{"$gt":1}]`, `[2, {"$gt":1,"b":2}]`},
}

var _ = Describe("an expectation", func() {
	for _, r := range rules {
		It(r.expectation, func() {
			for _, value := range jsonx.MustParse(r.accepts).Items {
				Expect(mismatches(r.expectation, value, nil)).To(BeEmpty(), "it should accept %s", value)
			}
			for _, value := range jsonx.MustParse(r.refuses).Items {
				Expect(mismatches(r.expectation, value, nil)).NotTo(BeEmpty(), "it should refuse %s", value)
			}
		})
	}

	It("has a rule here for every matcher", func() {
		for _, name := range match.Names() {
			Expect(rules).To(ContainElement(Satisfy(func(r rule) bool {
				return strings.Contains(r.expectation, name+":")
			})), name)
		}
	})

	DescribeTable("takes an omitted argument for its default", func(expectation string, want ...match.Mismatch) {
		node := schema.New(jsonx.MustParse(`{"properties":{"n":{"default":5}}}`)).Node
		Expect(mismatches(expectation, jsonx.NewObject(), node)).To(HaveExactElements(want))
	},
		Entry("which may match", `{n: 5}`),
		Entry("or not", `{n: 6}`, match.Mismatch{Path: "/n", Want: "6", Got: "nothing, so the default 5"}),
		Entry("except to $absent", `{n: {$absent: true}}`),
		Entry("and $optional", `{n: {$optional: 6}}`),
		Entry("and $any", `{n: {$any: true}}`,
			match.Mismatch{Path: "/n", Want: "any value", Got: "nothing, so the default 5"}),
	)

	DescribeTable("is refused", func(expectation, reason string) {
		_, err := compile(expectation)
		Expect(err).To(MatchError(ContainSubstring(reason)))
	},
		Entry(nil, `{$contain: a}`, `did you mean "$contains"?`),
		Entry(nil, `{$contains: " "}`, "needs some text"),
		Entry(nil, `{$oneOf: []}`, "can never hold"),
		Entry(nil, `{$unordered: a}`, "takes a list"),
		Entry(nil, `{$regex: "("}`, "bad $regex"),
		Entry(nil, `{$within: 1}`, "goes with $approx"),
		Entry(nil, `{$approx: 1, $within: -1}`, "not negative"),
		Entry(nil, `{$gt: soon}`, "takes a number, a date"),
		Entry(nil, `{$any: maybe}`, "true or false"),
	)
})
