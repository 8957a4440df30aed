package schema_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
)

func TestSchema(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Schema")
}

func faults(text, value string, relax schema.Relax) []schema.Violation {
	GinkgoHelper()
	s := schema.New(jsonx.MustParse(text))
	found, err := s.ValidateRelaxed(jsonx.MustParse(value), relax)
	Expect(err).NotTo(HaveOccurred())
	Expect(s.Source().String()).To(Equal(text), "the author's schema must stay as it is")
	return found
}

// separates takes the right and the wrong values as JSON lists.
func separates(text, right, wrong string) {
	for _, value := range jsonx.MustParse(right).Items {
		Expect(faults(text, value.String(), schema.Relax{})).To(BeEmpty(), value.String())
	}
	for _, value := range jsonx.MustParse(wrong).Items {
		Expect(faults(text, value.String(), schema.Relax{})).NotTo(BeEmpty(), value.String())
	}
}

func format(name string) string        { return `{"type":"string","format":"` + name + `"}` }
func pattern(expression string) string { return `{"pattern":` + jsonx.Quote(expression) + `}` }

var _ = DescribeTable("a schema is read as its author meant it", separates,
	Entry("nullable", `{"type":"string","nullable":true,"minLength":2}`, `[null,"ab"]`, `[1,"a"]`),
	Entry("not nullable", `{"type":"string","nullable":false}`, `["a"]`, `[null]`),
	Entry("Swagger's nullable", `{"type":"string","x-nullable":true}`, `[null]`, `[1]`),
	Entry("a nullable enum", `{"type":"string","enum":["a"],"nullable":true}`, `[null,"a"]`, `["b"]`),
	Entry("a nullable union", `{"oneOf":[{"type":"string","nullable":true},{"type":"integer"}],"nullable":true}`,
		`[null,1,"a"]`, `[true]`),
	Entry("a nullable reference",
		`{"properties":{"r":{"type":"object","properties":{"x":{"type":"string"}},"required":["x"]},`+
			`"s":{"allOf":[{"$ref":"#/properties/r"}],"nullable":true},"t":{"$ref":"#/properties/s/allOf/0"}}}`,
		`[{"s":null},{"s":{"x":"a"},"t":{"x":"a"}}]`, `[{"r":null},{"t":null},{"s":{}},{"s":{"x":"a","y":1}}]`),
	Entry("properties named like keywords",
		`{"properties":{"nullable":{"type":"boolean"},"examples":{"type":"string"},"required":{"type":"string"}}}`,
		`[{"nullable":true,"examples":"a"}]`, `[{"examples":1},{"required":1}]`),
	Entry("exclusive bounds as booleans", `{"minimum":0,"exclusiveMinimum":true,"maximum":5,"exclusiveMaximum":false}`,
		`[1,5]`, `[0,6]`),
	Entry("the same under a later $schema",
		`{"$schema":"https://json-schema.org/draft/2019-09/schema#","minimum":0,"exclusiveMinimum":true}`, `[1]`,
		`[0]`),
	Entry("const under draft 4", `{"$schema":"http://json-schema.org/draft-04/schema#","const":1}`, `[1]`, `[2]`),
	Entry("a tuple", `{"items":[{"type":"string"},{"$ref":"#/items/0"}],"additionalItems":{"type":"integer"}}`,
		`[["a","b",1]]`, `[[1],["a",1],["a","b","c"]]`),
	Entry("draft 3", `{"$schema":"http://json-schema.org/draft-03/schema#","required":true,"properties":{`+
		`"a":{"required":true,"properties":{"n":{"required":true,"divisibleBy":2}}},`+
		`"b":{"type":"any","required":false}}}`,
		`[{"a":{"n":2}},{"a":{"n":2},"b":[]}]`, `[{},{"a":{}},{"a":{"n":3}}]`),
	Entry("siblings of $ref in draft 7", `{"$schema":"http://json-schema.org/draft-07/schema#","$ref":"#n",`+
		`"maximum":1,"definitions":{"n":{"$id":"#n","type":"integer"}}}`, `[2]`, `["a"]`),
	Entry("siblings of $ref today", `{"$ref":"#/$defs/n","maximum":1,"$defs":{"n":{"type":"integer"}}}`, `[1]`, `[2]`),
	Entry("dependencies", `{"dependencies":{"a":["b"]}}`, `[{"a":1,"b":1}]`, `[{"a":1}]`),
	Entry("unset fields and named examples", `{"type":"string","enum":null,"examples":{"a":"b"}}`, `["a"]`, `[1]`),

	Entry("time", format("time"), `["14:30:00","14:30:01.000005+02:00"]`, `["25:00:00","2pm","14:30:00ZZ"]`),
	Entry("duration", format("duration"), `["PT1.5S","-PT22H","P1Y35D","PT1H5S","PT0S","P2W"]`, `["P","P1DT","1h"]`),
	Entry("email", format("email"), `["josé@例え.jp","a+b@x.com"]`, `["josé","a b@x.com","a＠x.com"]`),
	Entry("ipv6", format("ipv6"), `["::1","fe80::1%eth0"]`, `["::1%","1.2.3.4"]`),
	Entry("uri", format("uri"), `["https://a_b.com/a|b%","file:///a/b"]`, `["example.com","50%"]`),
	Entry("regex", format("regex"), `["(?P<a>\\d)\\Z"]`, `["("]`),

	Entry("named groups", pattern(`^(?P<area>\d{3})(-)(?P=area)\2$`), `["123-123-"]`, `["123-124-"]`),
	Entry("the ends of the text", pattern(`\Aa\Z`), `["a"]`, `["a\n","AaZ"]`),
	Entry("flags", pattern(`(?ias)^a.(?-i:b)$`), `["A\nb"]`, `["a-B"]`),
	Entry("comments", pattern("(?x) ^ a + # one [ or more\n b(?#the last) $"), `["aab"]`, `["a b"]`),
	Entry("an open lower bound", pattern(`^a{,2}$`), `["","aa"]`, `["aaa"]`),
	Entry("possessive repeats", pattern(`^(?:a|b)++b?c[+]+\++$`), `["abc++"]`, `["c++"]`),
	Entry("that give nothing back", pattern(`^a*+a|b`), `["b"]`, `["aa"]`),
	Entry("POSIX classes", pattern(`^[[:alpha:][:digit:]]+[[:punct:]]$`), `["a1!"]`, `["a1","é!"]`),
	Entry("properties", pattern(`^\pL\p{Han}\p{Script=Greek}$`), `["é中λ"]`, `["1中λ"]`),
	Entry("code points", pattern(`^[\x{4e00}-\x{9fff}]\U0001F600\x2e$`), `["中😀."]`, `["a😀.","中😀a"]`),
	Entry("a bracket first in a class", pattern(`^[^]]+[]x]$`), `["ab]"]`, `["]b]"]`),
	Entry("ECMAScript's own", pattern(`^(?=a)[\w-.]+\_[^][(?P<]$`), `["a-._\nP"]`, `["b_xP"]`),
	Entry("zod's emoji", pattern(`^[\p{Extended_Pictographic}\p{Emoji_Component}]+$`), `["😀"]`, `["a"]`),
)

var _ = DescribeTable("where validators disagree, the fault names what relaxes it", func(
	text, value, name, wrong string,
) {
	Expect(faults(text, value, schema.Relax{})).To(ConsistOf(
		HaveField("Got", And(ContainSubstring("validators disagree"), ContainSubstring("relax: ["+name+"]")))))
	var relax schema.Relax
	Expect(schema.ParseRelax(name, &relax)).To(BeTrue())
	Expect(faults(text, value, relax)).To(BeEmpty())
	Expect(faults(text, wrong, relax)).To(ConsistOf(HaveField("Got", wrong)))
},
	Entry("no offset", format("date-time"), `"2031-03-01T09:30:00"`, "offsets", `"2031-02-30T09:30:00"`),
	Entry("in a union", `{"anyOf":[{"type":"null"},`+format("date-time")+`]}`, `"2031-03-01T09:30:00"`, "offsets",
		`"x"`),
	Entry("no seconds", format("time"), `"14:30"`, "formats", `1430`),
	Entry("Chinese", pattern(`^\w+$`), `"北京"`, "unicode", `"北 京"`),
	Entry("in a class", pattern(`^\b[\w.-]+\d$`), `"北-京٣"`, "unicode", `"北京"`),
)

var _ = It("relaxes patterns, and nothing else", func() {
	const text = `{"properties":{"pattern":{"pattern":"^a","format":"email"}}}`
	Expect(faults(text, `{"pattern":"b@x.com"}`, schema.Relax{Patterns: true})).To(BeEmpty())
	Expect(faults(text, `{"pattern":"b"}`, schema.Relax{Patterns: true})).To(HaveLen(1))
})

var _ = DescribeTable("a mistake is placed in the schema as written", func(text, path string) {
	Expect(schema.New(jsonx.MustParse(text)).Check()).To(HaveField("Path", path))
},
	Entry("beside nullable", `{"properties":{"a":{"type":"str","nullable":true}}}`, "/properties/a/type"),
	Entry("in a tuple", `{"items":[{"type":"str"}]}`, "/items/0/type"),
	Entry("in a pattern", `{"items":{"pattern":"(?P<a"}}`, "/items/pattern"),
)

var _ = It("tells an old spelling, which a provider may refuse", func() {
	s := schema.New(jsonx.MustParse(`{"minimum":0,"exclusiveMinimum":true}`))
	Expect(s.Check()).To(Succeed())
	Expect(s.CheckAsWritten()).To(HaveField("Path", "/exclusiveMinimum"))
})
