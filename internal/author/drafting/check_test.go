package drafting

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

const soundDraft = `{"kind":"direct","prompt":"Is it raining in Oslo yet?","calls":[{"city":"Oslo"}]}`

// taking checks drafts as a reply to the first request for get_weather.
func taking(job *Job, drafts string) *Result {
	w := job.begin()
	w.take(w.plan(0)[0], jsonx.MustParse("["+drafts+"]").Items)
	w.sumUp()
	return w.Result
}

var _ = Describe("a draft", func() {
	It("becomes a tagged case that expects its call", func() {
		result := taking(newJob(8), soundDraft)
		Expect(result.Cases).To(ConsistOf(HaveField("Tags", []string{ModelWritten, "direct"})))
		Expect(result.Cases[0].Fields.Get("expect").String()).To(Equal(`[{"get_weather":{"city":"Oslo"}}]`))
		Expect(result.Summary.Lines()).To(ContainElements(
			"  not covered, 1 tool: get_time", "  not covered, 1 parameter: get_weather.days",
			HavePrefix("fell short: 7 of the 8")))
	})

	DescribeTable("needs the tool that might tempt the model", func(draft, needs string) {
		Expect(taking(newJob(0), draft).Cases[0].Fields.Get("needs").String()).To(Equal(needs))
	},
		Entry(nil, `{"kind":"no-call","prompt":"I love the rain."}`, `["get_weather"]`),
		Entry(nil, `{"kind":"look-alike","prompt":"Time for a coat in Oslo?","calls":[{"city":"Oslo"}]}`,
			`["get_time"]`),
	)

	DescribeTable("is dropped and counted", func(kind, prompt, call, why string) {
		draft := `{"kind":"` + kind + `","prompt":"` + prompt + `","calls":[` + call + `]}`
		result := taking(newJob(8), soundDraft+","+draft)
		Expect(result.Cases).To(HaveLen(1))
		Expect(result.Summary.Lines()).To(ContainElement("    1 dropped: " + why))
	},
		Entry(nil, "direct", "is it raining in Oslo yet, please", `{"city":"Oslo"}`, "it is a near-duplicate"),
		Entry(nil, "direct", "Do I need a coat?", `{"city":"Atlantis"}`, "a value is not in its prompt"),
		Entry(nil, "direct", "Rain in Utopia?", `{"town":"Utopia"}`, "its arguments break the schema"),
		Entry(nil, "direct", "Report the current conditions for one named city: Ys", `{"city":"Ys"}`,
			"its prompt echoes the description"),
		Entry(nil, "direct", "Run get_weather on Camelot", `{"city":"Camelot"}`, "its prompt names the tool"),
		Entry(nil, "no-call", "Avalon", `{"city":"Avalon"}`, "it is not a well-formed case"),
	)

	It("is spare once its request has given what was needed", func() {
		result := taking(newJob(2), soundDraft+`,{"kind":"direct","prompt":"And Lima?","calls":[{"city":"Lima"}]}`)
		Expect(result.Summary.Lines()).To(ContainElement(HaveSuffix("1 dropped: it is sound, but was not needed")))
	})
})
