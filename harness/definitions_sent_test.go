package harness_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/mockmodel"
)

var _ = Describe("a suite's definitions", func() {
	It("are sent as they stand at each run", func() {
		const parameters = `{"type":"object","properties":{"n":{"type":"number","nullable":true}}}`
		suite := Suite("tools: [{name: a, description: Old., parameters: " + parameters + "}]\n" +
			"cases: [{prompt: a, expect: [a]}]")
		server := Serve(InTurn(Calls(`a {"n":null}`)))
		Expect(run(at(server), suite).Trials[0].Status).To(BeEquivalentTo("pass"))
		suite.Tools[0].Description = "New."
		run(at(server), suite)
		sent := gjson.Get(server.Requests()[1], "tools.0.function")
		Expect(sent.Get("description").Str).To(Equal("New."))
		Expect(sent.Get("parameters").Raw).To(Equal(parameters))
	})

	It("never pass a call whose schema cannot be read", func() {
		suite := Suite("tools: [{name: a, parameters: {type: str}}, {name: b}]\ncases: [{prompt: a, forbid: [b]}]")
		Expect(run(at(Serve(InTurn(Calls("a {}")))), suite).Trials[0].Status).To(BeEquivalentTo("error"))
	})

	It("may be a catalog of real servers' tools", func() {
		suite := Suite("tools: " + jsonx.Quote(Shared("retrieval", "catalog.json")) +
			"\ncases: [{prompt: List my container registries, expect: [azure__acr_registry_list]}]")
		Expect(suite.Warnings()).To(BeEmpty())
		options := at(Serve(mockmodel.New(&mockmodel.Options{AnySchema: true})))
		options.Counts = []int{5, len(suite.Tools)}
		Expect(run(options, suite).Trials).To(HaveExactElements(
			HaveField("Status", BeEquivalentTo("pass")), HaveField("Status", Not(BeEquivalentTo("error")))))
	})
})
