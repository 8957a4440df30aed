package suitewriter_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/author/suitewriter"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

func written(d *suitewriter.Document, root *jsonx.Value) string { return string(Must(d.YAML(root))) }

var _ = DescribeTable("a value is written", func(value, want string) {
	Expect(written(&suitewriter.Document{}, jsonx.MustParse(`{"a":`+value+`}`))).To(Equal("a:" + want + "\n"))
},
	Entry("bare, as words", `"Weather in 北京?"`, " Weather in 北京?"),
	Entry("quoted, as text like a number", `"007"`, ` "007"`),
	Entry("quoted, as text like a date", `"2030-01-01"`, ` "2030-01-01"`),
	Entry("quoted, as text like a switch", `"No"`, ` "No"`),
	Entry("as a number was spelt", `1.50`, " 1.50"),
	Entry("as a block, with several lines", `"one\ntwo"`, " |-\n  one\n  two"),
	Entry("in its own order", `{"c":null,"b":true}`, "\n  c: null\n  b: true"),
	Entry("on one line, when deep and short", `{"b":{"c":{"d":[1,2]}}}`, "\n  b:\n    c: {d: [1, 2]}"),
	Entry("on several, when deep and long", `{"b":{"c":["`+strings.Repeat("x", 70)+`"]}}`,
		"\n  b:\n    c:\n      - "+strings.Repeat("x", 70)),
)

var _ = It("puts each comment on one line above its value", func() {
	var d suitewriter.Document
	root := jsonx.MustParse(`{"a":[1]}`)
	d.Comment(root, "heading")
	d.Comment(root.Get("a"), "two\nlines")
	d.Comment(root.Get("a").Items[0], "item")
	Expect(written(&d, root)).To(Equal("# heading\n# two lines\na:\n  # item\n  - 1\n"))
})

var _ = It("writes a shared value once", func() {
	var d suitewriter.Document
	shared := d.Share(jsonx.MustParse(`[1]`), "list")
	Expect(written(&d, jsonx.Pair("a", shared).Add("b", shared))).To(Equal("a: &list\n  - 1\nb: *list\n"))
})

var _ = It("writes a long list of cases whole, with aliases from its end to its start", func() {
	var d suitewriter.Document
	shared := d.Share(jsonx.NewString("x"), "first")
	cases := jsonx.NewArray()
	for range 450 {
		cases.Items = append(cases.Items, jsonx.Pair("a", shared))
	}
	want := "cases:\n  - a: &first x\n" + strings.Repeat("  - a: *first\n", 449)
	Expect(written(&d, jsonx.Pair("cases", cases))).To(Equal(want))
})

var _ = DescribeTable("an expectation", func(arguments, want string) {
	called := &tool.Definition{Name: "f", Parameters: []byte(
		`{"type":"object","properties":{"choice":{"enum":["a b c d"]},"code":{"pattern":"."}}}`)}
	Expect(suitewriter.Expectation(called, jsonx.MustParse(arguments)).String()).To(Equal(want))
},
	Entry("is the name alone with no arguments", `{}`, `"f"`),
	Entry("keeps three words", `{"x":"New York City"}`, `{"f":{"x":"New York City"}}`),
	Entry("lets four be worded freely, at any depth", `{"x":["a b c d"]}`,
		`{"f":{"x":[{"$any":true,"$was":"a b c d"}]}}`),
	Entry("keeps a name in Chinese", `{"x":"北京"}`, `{"f":{"x":"北京"}}`),
	Entry("lets a sentence in Chinese go", `{"x":"请明天上午把报告发给我"}`,
		`{"f":{"x":{"$any":true,"$was":"请明天上午把报告发给我"}}}`),
	Entry("keeps an enum's value", `{"choice":"a b c d"}`, `{"f":{"choice":"a b c d"}}`),
	Entry("keeps text with a pattern", `{"code":"a b c d"}`, `{"f":{"code":"a b c d"}}`),
	Entry("takes null as absent", `{"x":null}`, `{"f":{"x":{"$absent":true}}}`),
	Entry("takes a $ key literally", `{"x":{"$gt":1}}`, `{"f":{"x":{"$exact":{"$gt":1}}}}`),
)

var _ = DescribeTable("a short text", func(parameter, text string, free bool) {
	called := &tool.Definition{Name: "f", Parameters: []byte(`{"type":"object","properties":{` +
		`"what":{"description":"Keywords to search for."},"q":{"description":"The city to look up."}}}`)}
	expected := suitewriter.Expectation(called, jsonx.Pair(parameter, jsonx.NewString(text)))
	Expect(expected.Get("f").Get(parameter).Get("$any").True()).To(Equal(free))
},
	Entry("is free as a query", "query", "running shoes", true),
	Entry("is free as a query of one word", "searchTerm", "shoes", true),
	Entry("is free as a query with a name in it", "search_query", "Paris hotels 2031", true),
	Entry("is free as a query in Chinese", "query", "红色跑鞋", true),
	Entry("is free where the description says so", "what", "red shoes", true),
	Entry("is free as a message", "message", "Hello", true),
	Entry("is pinned under any other parameter", "unit", "square metres", false),
	Entry("is pinned as a city", "city", "paris", false),
	Entry("is pinned as a city that is looked up", "query", "New York", false),
	Entry("is pinned as a city in Chinese", "query", "北京", false),
	Entry("is pinned where the description asks for a city", "q", "paris", false),
	Entry("is pinned as a long name", "city", "Santa Cruz de Tenerife", false),
	Entry("is pinned as an id", "query", "ord_417", false),
	Entry("is pinned as a parameter's id", "message_id", "abc", false),
	Entry("is pinned as a number", "text", "00417", false),
	Entry("is pinned as a date", "when", "3 March 2031 10:00", false),
	Entry("is pinned as an address", "query", "ana@example.com", false),
)

var _ = DescribeTable("ids differ", func(texts []string, want ...string) {
	ids := suitewriter.IDs{}
	for i, text := range texts {
		Expect(ids.For(text)).To(Equal(want[i]))
	}
},
	Entry("for the same text", []string{"Book it", "book it!"}, "book-it", "book-it-2"),
	Entry("where a number is taken", []string{"seat 2", "seat", "seat"}, "seat-2", "seat", "seat-3"),
	Entry("for texts with no words", []string{"?", ""}, "case", "case-2"),
)
