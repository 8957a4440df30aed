package harness_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/suites"
)

var _ = Describe("a recording with designs", func() {
	const billing = "cases: [{id: bill, prompt: Send a bill, expect: [invoice]}]"
	var path string
	BeforeEach(func() { path = Temp("answers.jsonl") })

	record := func(options harness.Options, all ...*suites.Suite) {
		options.Models = mock().Models
		options.Record = path
		Must(harness.Run(context.Background(), &options, all...))
	}
	replay := func(options harness.Options, all ...*suites.Suite) *runfile.Run {
		options.Replay = []string{path}
		ran, _ := harness.Run(context.Background(), &options, all...)
		return ran
	}
	one := func(text string) []harness.Design { return []harness.Design{design("d", text)} }
	judged := HaveEach(HaveField("Error", BeNil()))

	DescribeTable("owes the variant that its last run passed over", func(first, second string) {
		designs := one("{system: Be brief., rename: {invoice: bill}}")
		record(harness.Options{Designs: designs, Only: []string{first}}, Suite(desk+billing))
		record(harness.Options{Designs: designs, Only: []string{second}}, Suite(desk+billing))
		Expect(replay(harness.Options{}, Suite(desk+billing)).Trials).To(And(HaveLen(2), judged))
		edited := replay(harness.Options{}, Suite(desk+"system: New.\n"+billing))
		Expect(edited.Trials).To(ContainElement(And(HaveField("Variant", "base"), HaveField("Status", runfile.Error))))
	}, Entry(nil, "base", "d"), Entry(nil, "d", "base"))

	It("says that an earlier run's variant is no longer replayed", func() {
		record(harness.Options{Designs: one("{system: Old.}")}, Suite(desk+billing))
		edited := Suite(desk + "cases: [{id: bill, prompt: Send the bill, expect: [invoice]}]")
		record(harness.Options{}, edited)
		planned := Must(harness.NewPlan(&harness.Options{Replay: []string{path}}, edited))
		defer planned.Close()
		Expect(planned.Header.Warnings).To(ConsistOf(ContainSubstring("variant d is not")))
	})

	Describe("keeps through pruning", func() {
		other := func() *suites.Suite {
			return Suite("name: other\ntools: [{name: ping}]\ncases: [{id: z, prompt: Hello, expect: []}]")
		}

		It("a design that was written for several suites", func() {
			both := harness.Options{Designs: one("{rename: {invoice: bill, ping: pong}}")}
			record(both, Suite(desk+billing), other())
			record(harness.Options{Prune: true}, Suite(desk+billing))
			Expect(replay(both, Suite(desk+billing), other()).Trials).To(And(HaveLen(4), judged))
		})

		It("a design whose name another suite's has", func() {
			first := harness.Options{Designs: one("{rename: {invoice: bill}}")}
			record(first, Suite(desk+billing))
			record(harness.Options{Designs: one("{rename: {ping: pong}}")}, other())
			record(harness.Options{Prune: true}, Suite(desk+billing))
			Expect(replay(first, Suite(desk+billing)).Trials).To(And(HaveLen(2), judged))
		})

		It("a design that no longer fits", func() {
			first := harness.Options{Designs: one("{remove: [help]}")}
			record(first, Suite(desk+billing))
			wider := desk + "cases: [{id: bill, prompt: Send a bill, expect: [invoice]}, {prompt: Why, expect: [help]}]"
			record(harness.Options{Prune: true}, Suite(wider))
			Expect(replay(first, Suite(desk+billing)).Trials).To(And(HaveLen(2), judged))
		})

		It("a count at which the suite's floor could not be judged alone", func() {
			suite := Suite(desk + `require: {pass: 0}
cases: [{prompt: Send a bill, expect: [invoice]}, {prompt: Forecast, expect: [weather], needs: [tides, help]}]`)
			record(harness.Options{Counts: []int{2, 3}, Repeat: 3, Designs: one("{map: {help: {tides: {}}}}")}, suite)
			record(harness.Options{Prune: true}, suite)
			Expect(replay(harness.Options{Sweep: true}, suite).Trials).To(And(HaveLen(18), judged))
		})
	})
})
