package score_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/trial/score"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/suites"
)

var _ = DescribeTable("a merged tool", func(keys, arguments string, want ...string) {
	design := Must(suites.ParseDesign("d.yaml", []byte(`
design:
  add: {name: order, parameters: {properties: {action: {enum: [status, cancel, null], default: status}}}}
  map: {status: {order: {action: status}}, cancel: {order: {action: cancel}}}`)))
	suite := Suite("distractors: []\ntools: [{name: status}, {name: cancel}]\ncases: [{prompt: p, " + keys + "}]")
	c := Must(design.Translate(suite))[0].Suite.Cases[0]
	reply := calls("order " + arguments)
	verdict := Must(score.Step(c.Steps[0], c.Tools, []*wire.Reply{reply}))
	var got []string
	for _, fault := range verdict.Faults {
		got = append(got, string(fault.Kind))
	}
	if verdict.Again {
		got = append(got, "again")
	}
	Expect(got).To(ConsistOf(want))
	Expect(score.Ignored(c.Steps[0], c.Tools, reply.Calls[0])).To(Equal(verdict.Again))
},
	Entry("passes with the right action", "expect: [cancel]", `{"action":"cancel"}`),
	Entry("passes with it by default", "expect: [status]", `{}`),
	Entry("fails with the wrong action", "expect: [cancel]", `{"action":"status"}`, "wrong_argument"),
	Entry("fails with that by default", "expect: [cancel]", `{}`, "wrong_argument"),
	Entry("is free with another action", "forbid: [cancel]", `{"action":"status"}`),
	Entry("is forbidden with its action", "forbid: [cancel]", `{"action":"cancel"}`, "forbidden_call"),
	Entry("is forbidden by default", "forbid: [status]", `{"action":null}`, "forbidden_call"),
	Entry("is forbidden where another action is expected", "expect: [status], forbid: [cancel]",
		`{"action":"cancel"}`, "forbidden_call", "missing_call"),
	Entry("is forbidden if it cannot be read", "forbid: [cancel]", `{"action":"can`,
		"malformed_json", "forbidden_call"),
	Entry("is ignored with its action", "expect: [cancel], ignore: [status]", `{"action":"status"}`, "again"),
	Entry("is judged with another", "expect: [], ignore: [status]", `{"action":"cancel"}`, "extra_call"),
	Entry("is judged if it cannot be read", "expect: [], ignore: [status]", `{`, "malformed_json", "extra_call"),
)
