package main

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"

	. "github.com/tooltrial/tooltrial/internal/testkit"
)

// afterRepeat passes each request so many times, and never again.
func afterRepeat(passes int) func(asking) float64 {
	asked := map[asking]int{}
	return failing(func(a asking) bool {
		asked[a]++
		return asked[a] > passes
	})
}

var _ = Describe("--repeat auto passes nothing that it has not seen", func() {
	const cases = 40
	var model *chanceModel
	var server *Server
	var plain, reworded, baseline, recording string

	ask := func(chance func(asking) float64, args ...string) decided {
		GinkgoHelper()
		model.become(chance)
		return decide(against(server.URL, args...)...)
	}
	gating := func(suite string, args ...string) []string {
		return append([]string{"run", suite, "--baseline", baseline, "--repeat", "auto", "--margin", "0.2"}, args...)
	}
	seventh := failing(func(a asking) bool { return a.number == 7 })

	BeforeEach(func() {
		model = new(chanceModel)
		server = Serve(model)
		plain = numberedSuite(cases, "plain")
		reworded = numberedSuite(cases, "reworded")
		baseline = Temp("baseline.jsonl")
		recording = Temp("answers.jsonl")
		ask(always(1), "run", plain, "--out", baseline)
	})

	It("in the later lists of a shared draw", func() {
		shared := []string{"--counts", "4", "--draw", "shared", "--concurrency", "1", "--margin", "0.2"}
		ask(always(1), append([]string{"sweep", plain, "--repeat", "3", "--out", baseline}, shared...)...)
		rounds := append([]string{"sweep", reworded, "--repeat", "auto", "--baseline", baseline}, shared...)
		Expect(ask(afterRepeat(2), rounds...).Decision).To(Equal("worse"))
		Expect(ask(always(1), rounds...).reasons()).To(ContainSubstring("and their lists of tools is ruled out"))
		Expect(model.count()).To(Equal(3 * cases))
	})

	It("in the later lists of a shared draw within one run", func() {
		variant := "v=" + Write("v.json", `[{"name":"a","description":"other"}]`)
		d := ask(always(1), "sweep", plain, "--counts", "4", "--draw", "shared", "--variant", variant,
			"--repeat", "auto", "--margin", "0.2")
		Expect(d.Decisions).To(ConsistOf(And(HaveField("Decision", "holds"), HaveField("Repeats", 4))))
	})

	It("in the later repeats of a recording", func() {
		const opening = "name: s\ntools: [{name: a}, {name: b}]\ncases:\n- id: c0\n  prompt: case 0\n"
		loose := Write("s.yaml", opening+"  expect_any: [[a], [b]]")
		strict := Write("s.yaml", opening+"  expect: [a]")
		ask(afterRepeat(3), "run", loose, "--repeat", "5", "--concurrency", "1",
			"--out", baseline, "--record", recording)
		d := decide(gating(strict, "--replay", recording)...)
		Expect(d.code).To(Equal(1))
		Expect(d.reasons()).To(ContainSubstring("2 trials went from pass to fail"))
		Expect(decide(gating(loose, "--replay", recording)...).Decision).To(Equal("holds"))
	})

	It("in the replay of some cases", func() {
		Expect(ask(seventh, gating(plain, "--case", "c*", "--record", recording)...).code).To(Equal(1))
		Expect(decide("run", plain, "--baseline", baseline, "--case", "c*", "--replay", recording).code).To(Equal(1))
	})

	It("after the command that fills a recording's gaps", func() {
		ask(always(1), gating(plain, "--record", recording)...)
		replay := []string{"run", reworded, "--baseline", baseline, "--replay", recording}
		session := tooltrial(".", replay...)
		Expect(session).To(gexec.Exit(3))
		fill := suggested.FindStringSubmatch(string(session.Out.Contents()))[1]
		model.become(seventh)
		Expect(start(".", "sh", "-c", fill+" --base-url "+server.URL).Wait(patience)).To(gexec.Exit(1), fill)
		Expect(decide(replay...).code).To(Equal(1))
	})

	It("where a limit cuts off the repeats of a new case", func() {
		d := ask(always(1), gating(withNewTool(cases), "--max-calls", "41")...)
		Expect(d.code).To(Equal(3))
		Expect(d.Decision).To(Equal("undecided"))
		Expect(d.reasons()).To(ContainSubstring("2 trials of new or edited cases went unasked"))
	})

	It("against another baseline than its own", func() {
		out := Temp("out.jsonl")
		ask(seventh, gating(plain, "--out", out)...)
		other := Temp("other.jsonl")
		ask(always(1), "run", plain, "--repeat", "2", "--out", other)
		d := decide("compare", other, out)
		Expect(d.code).To(Equal(3))
		Expect(d.reasons()).To(ContainSubstring("not against this baseline"))
	})

	It("in JUnit", func() {
		junit := Temp("junit.xml")
		ask(always(1), gating(plain, "--margin", "0.01", "--max-calls", "50", "--report", junit)...)
		Expect(Read(junit)).To(MatchRegexp(`<error message="[^"]*undecided`))
	})

	It("between variants, where the last line counts what is undecided", func() {
		variant := "v=" + Write("v.json", `[{"name":"a","description":"other"}]`)
		args := against(server.URL, "run", plain, "--variant", variant, "--repeat", "auto", "--max-calls", "90")
		report := string(tooltrial(".", args...).Out.Contents())
		Expect(report).To(ContainSubstring("--max-calls"))
		Expect(report).To(ContainSubstring("PASS: 80 of 80 trials passed; undecided: 1 comparison"))
	})
})
