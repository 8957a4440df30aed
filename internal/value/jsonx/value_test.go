package jsonx_test

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "jsonx")
}

var _ = DescribeTable("a value is written as it was read", func(text string) {
	Expect(jsonx.MustParse(text).String()).To(Equal(text))
},
	Entry("its keys in order", `{"b":1,"a":{"d":[],"c":null}}`),
	Entry("its numbers as spelled", `[1.0,1e3,-0,12345678901234567890123]`),
	Entry("its text without needless escapes", `"<北京>&\n"`),
)

var _ = DescribeTable("Parse refuses", func(text string, column int, reason string) {
	_, err := jsonx.Parse([]byte(text))
	Expect(err).To(MatchError(ContainSubstring(reason)))
	Expect(err).To(HaveField("Column", int32(column)))
},
	Entry("a repeated key", `{"é":1,"é":2}`, 8, "given twice"),
	Entry("an unfinished value", `[1,`, 4, "ends before"),
	Entry("a second value", `1 2`, 3, "more text"),
	Entry("a huge exponent", `[1e1001]`, 2, "exponent"),
	Entry("deep nesting", strings.Repeat("[", 300), 201, "nested deeper"),
)

var _ = DescribeTable("Equal", func(a, b string, want bool) {
	Expect(jsonx.Equal(jsonx.MustParse(a), jsonx.MustParse(b))).To(Equal(want))
},
	Entry("takes numbers by value", `100`, `1.0e2`, true),
	Entry("tells a number from its text", `1`, `"1"`, false),
	Entry("ignores the order of keys", `{"a":1,"b":2}`, `{"b":2,"a":1}`, true),
	Entry("tells null from absent", `{"a":null}`, `{}`, false),
	Entry("heeds the order of items", `[1,2]`, `[2,1]`, false),
)

var _ = DescribeTable("a source is left alone by", func(derive func(*jsonx.Value) *jsonx.Value, want string) {
	const source = `{"b":{"z":"x","a/":[7]},"a":1}`
	v := jsonx.MustParse(source)
	Expect(derive(v).String()).To(Equal(want))
	Expect(v.String()).To(Equal(source))
},
	Entry("Sorted", (*jsonx.Value).Sorted, `{"a":1,"b":{"a/":[7],"z":"x"}}`),
	Entry("Without", func(v *jsonx.Value) *jsonx.Value { return v.Without("b") }, `{"a":1}`),
	Entry("At", func(v *jsonx.Value) *jsonx.Value { return v.At(jsonx.Child("/b", "a/") + "/0") }, `7`),
)

var _ = It("lets a repeated key keep its first place and last value in ParseLoose", func() {
	Expect(jsonx.ParseLoose([]byte(`{"a":1,"b":2,"a":3}`))).To(HaveField("String()", `{"a":3,"b":2}`))
})
