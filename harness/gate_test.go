package harness_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/reports"
)

var _ = Describe("Gate", func() {
	gate := func(ctx SpecContext, reply string, change func(*harness.Options)) *reports.Report {
		options := at(Serve(InTurn(reply)))
		change(options)
		return Must(harness.Gate(ctx, options, Suite("{tools: [{name: a}], cases: [{prompt: Hi, expect: [a]}]}")))
	}

	It("wants every trial to pass, or as many as its floor", func(ctx SpecContext) {
		Expect(gate(ctx, Calls("a {}"), func(*harness.Options) {}).Verdict.Status).To(Equal(reports.Passed))
		Expect(gate(ctx, Says("No."), func(*harness.Options) {}).Verdict.Status).To(Equal(reports.Failed))
		floor := func(o *harness.Options) { o.MinPass = new(0.0) }
		Expect(gate(ctx, Says("No."), floor).Verdict.Status).NotTo(Equal(reports.Failed))
	})

	It("refuses a floor out of range before any request", func(ctx SpecContext) {
		server := Serve(InTurn(Says("No.")))
		options := at(server)
		options.MinPass = new(90.0)
		Expect(harness.Gate(ctx, options, oneCase("expect: []"))).Error().To(HaveOccurred())
		Expect(server.Requests()).To(BeEmpty())
	})

	It("follows a baseline that is given once, and fails against it", func(ctx SpecContext) {
		options := at(Serve(InTurn(Calls("a {}"))))
		options.Repeat = 12
		options.Seed = new(int64(0))
		baseline := run(options, Suite("{tools: [{name: a}], cases: [{prompt: Hi, expect: [a]}]}"))
		report := gate(ctx, Says("No."), func(o *harness.Options) {
			o.Baseline = baseline.Send
			o.MinPass = new(0.0)
		})
		Expect(report.Cells[0].Trials).To(Equal(12))
		Expect(report.Verdict.Status).To(Equal(reports.Failed))
	})
})
