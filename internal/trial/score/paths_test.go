package score_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/trial/score"
	"github.com/tooltrial/tooltrial/internal/wire"
)

var _ = DescribeTable("a fault names its argument, and shows values as JSON has them",
	func(schema, expected, arguments, path, want string) {
		suite := Suite("tools: [{name: t, parameters: {type: object, " + schema + "}}]\n" +
			"cases: [{prompt: hello, expect: [{t: " + expected + "}]}]")
		replies := []*wire.Reply{calls("t " + arguments)}
		verdict := Must(score.Step(suite.Cases[0].Steps[0], suite.Tools, replies))
		Expect(verdict.Faults).To(ConsistOf(And(HaveField("Path", path), HaveField("Want", want))))
	},
	Entry("an enum of numbers", `properties: {a: {enum: [1, 2.50, 12345678901234567890]}}`, `{}`, `{"a":3}`,
		"/a", `one of [1,2.50,12345678901234567890]`),
	Entry("a mixed enum", `properties: {a: {enum: [1, "1", true, null, [2], {b: 3}]}}`, `{}`, `{"a":3}`,
		"/a", `one of [1,"1",true,null,[2],{"b":3}]`),
	Entry("a constant number", `properties: {a: {const: 7}}`, `{}`, `{"a":"7"}`, "/a", `7`),
	Entry("a constant boolean", `properties: {a: {const: false}}`, `{}`, `{"a":true}`, "/a", `false`),
	Entry("a constant null", `properties: {a: {const: null}}`, `{}`, `{"a":0}`, "/a", `null`),
	Entry("alternatives", `properties: {a: {anyOf: [{const: 1}, {const: 2}]}}`, `{}`, `{"a":3}`, "/a", `1 or 2`),
	Entry("one that another requires", `properties: {a: {}, b: {}}, dependentRequired: {a: [b]}`, `{}`, `{"a":1}`,
		"/b", "a value (it is required with a)"),
	Entry("a refused name", `propertyNames: {maxLength: 2}, additionalProperties: true`, `{}`, `{"a":1,"long":1}`,
		"/long", "a name that propertyNames allows"),
	Entry("$exact", `properties: {a: {}, b: {}}`, `{$exact: {a: 1, b: 2}}`, `{"a":1,"b":1}`, "/b", `2`),
	Entry("$exact, with a key too many", `properties: {a: {}, b: {}}`, `{$exact: {a: 1}}`, `{"a":1,"b":1}`,
		"/b", `nothing`),
	Entry("$oneOf", `properties: {a: {}, b: {}}`, `{$oneOf: [{a: 5, b: 5}, {a: 1, b: 2}]}`, `{"a":1,"b":1}`,
		"/b", `2 (for one of [{"a":5,"b":5},{"a":1,"b":2}])`),
	Entry("$not", `properties: {a: {}, b: {}}`, `{$not: {b: 1}}`, `{"a":1,"b":1}`, "/b", `anything but 1`),
)
