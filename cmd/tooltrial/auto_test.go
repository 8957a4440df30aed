package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness/runfile"
	. "github.com/tooltrial/tooltrial/internal/testkit"
)

func always(chance float64) func(asking) float64 { return func(asking) float64 { return chance } }

// failing is a model that passes all but these requests.
func failing(fails func(asking) bool) func(asking) float64 {
	return func(a asking) float64 {
		if fails(a) {
			return 0
		}
		return 1
	}
}

var _ = Describe("--repeat auto", func() {
	const cases = 40
	var model *chanceModel
	var server *Server
	var plain, reworded, baseline, out string
	auto := []string{"--repeat", "auto", "--margin", "0.1"}

	ask := func(chance func(asking) float64, args ...string) decided {
		GinkgoHelper()
		model.become(chance)
		return decide(against(server.URL, args...)...)
	}
	gate := func(chance func(asking) float64, suite string, args ...string) decided {
		GinkgoHelper()
		return ask(chance, slices.Concat([]string{"run", suite, "--baseline", baseline, "--out", out}, auto, args)...)
	}
	seventhWhenReworded := failing(func(a asking) bool { return a.number == 7 && a.reworded })

	BeforeEach(func() {
		model = new(chanceModel)
		server = Serve(model)
		plain = numberedSuite(cases, "plain")
		reworded = numberedSuite(cases, "reworded")
		baseline = Temp("baseline.jsonl")
		out = Temp("out.jsonl")
		ask(always(1), "run", plain, "--out", baseline)
	})

	It("holds after one round where nothing changed, and is then the default of a run against that", func() {
		d := gate(always(1), plain)
		Expect(d.code).To(Equal(0))
		Expect(d.Decision).To(Equal("holds"))
		Expect(d.reasons()).To(ContainSubstring("a loss of 10 points on these cases is ruled out"))
		Expect(model.count()).To(Equal(cases))
		Expect(ask(always(1), "run", plain, "--baseline", out).Decision).To(Equal("holds"))
		Expect(model.count()).To(Equal(cases))
	})

	It("confirms a broken case on both sides, keeps that out of the rates, and leaves the baseline alone", func() {
		stored := Read(baseline)
		before := len(server.Requests())
		d := gate(seventhWhenReworded, reworded)
		Expect(d.code).To(Equal(1))
		Expect(d.Decision).To(Equal("worse"))
		Expect(d.reasons()).To(ContainSubstring("c7 (9/9 → 0/8) broke beyond doubt"))
		Expect(d.Cells[0].Trials).To(Equal(cases))
		Expect(d.Cells[0].Pass.Rate).To(Equal(0.975))
		Expect(Read(baseline)).To(Equal(stored))

		isSeventh := func(request string) bool { return strings.Contains(request, `"case 7"`) }
		original := server.Requests()[slices.IndexFunc(server.Requests(), isSeventh)]
		again := slices.DeleteFunc(server.Requests()[before:], func(request string) bool { return request != original })
		Expect(again).To(HaveLen(1), "the baseline's very request, to see that the model is still the same")
		Expect(strings.Count(Read(out), `{"type":"confirmation"`)).To(Equal(model.count() - cases))
		Expect(Must(runfile.Load(out)).Trials).To(HaveLen(cases))

		By("giving the same verdict from the files")
		Expect(decide("report", "--check", out).code).To(Equal(1))
		Expect(decide("compare", baseline, out).reasons()).To(Equal(d.reasons()))

		By("not lending it to another baseline")
		other := Temp("other.jsonl")
		ask(always(1), "run", plain, "--out", other, "--repeat", "2")
		d = decide("compare", other, out)
		Expect(d.Decision).To(Equal("undecided"))
		Expect(d.Notes).To(ContainElement(ContainSubstring("not against this baseline")))
	})

	It("asks the baseline's side with its own system prompt and parameters", func() {
		suite := Write("s.yaml", "system: reworded\n"+Read(plain))
		before := len(server.Requests())
		Expect(gate(seventhWhenReworded, suite, "--param", "top_p=0.5").Decision).To(Equal("worse"))
		asToday := func(request string) bool { return strings.Contains(request, "reworded") }
		earlier := slices.DeleteFunc(server.Requests()[before:], asToday)
		Expect(earlier).To(HaveLen(8))
		Expect(earlier).NotTo(ContainElement(ContainSubstring("top_p")))
	})

	DescribeTable("finds a case that the model itself has come to fail", func(suite *string) {
		d := gate(failing(func(a asking) bool { return a.number == 7 }), *suite)
		Expect(d.code).To(Equal(1))
		Expect(d.Decisions[0].Broken).To(ConsistOf(HaveField("Case", "c7")))
	}, Entry("with the same requests", &plain), Entry("with other requests", &reworded))

	It("says better of a clear gain, with fixed repeats too", func() {
		ask(failing(func(a asking) bool { return a.number < 12 }), "run", plain, "--out", baseline)
		d := gate(always(1), plain)
		Expect(d.code).To(Equal(0))
		Expect(d.Decision).To(Equal("better"))
		fixed := ask(always(1), "run", plain, "--baseline", baseline)
		Expect(fixed.reasons()).To(MatchRegexp(`baseline: better\. .*p = 0\.00024`))
	})

	It("is undecided at --max-calls, asks nothing that cannot decide, and resumes and replays", func() {
		tight := []string{"--margin", "0.03"} // which takes three rounds
		d := gate(always(1), plain, append(tight, "--max-calls", "100")...)
		Expect(d.code).To(Equal(3))
		Expect(d.Decision).To(Equal("undecided"))
		Expect(d.reasons()).To(ContainSubstring("the next round needs 40 calls, and --max-calls leaves 20"))
		Expect(model.count()).To(Equal(2 * cases))
		Expect(decide("report", "--check", out).code).To(Equal(3))

		recording := Temp("answers.jsonl")
		tight = append(tight, "--record", recording)
		d = gate(always(1), plain, append(tight, "--max-calls", "100")...)
		Expect(d.Decision).To(Equal("undecided"))
		Expect(d.complaints).To(ContainSubstring("To resume"))
		Expect(gate(always(1), plain, tight...).Decision).To(Equal("holds"))
		Expect(model.count()).To(Equal(3*cases - 100))

		d = decide("run", plain, "--baseline", baseline, "--replay", recording)
		Expect(d.Decisions).To(ConsistOf(And(HaveField("Decision", "holds"), HaveField("Repeats", 3))))
		Expect(decide("run", plain, "--replay", recording, "--repeat", "3").Cells[0].Trials).To(Equal(3 * cases))
	})

	It("is undecided at --max-cost, and where the first round is cut short", func() {
		config := Write("tooltrial.yaml", fmt.Sprintf(
			"models: {m: {base_url: %s, prices: {input: 1000, output: 1000}}}", server.URL))
		model.become(always(1))
		d := decide("run", plain, "--model", "m", "--config", config, "--baseline", baseline, "--repeat", "auto",
			"--margin", "0.01", "--max-cost", "8")
		Expect(d.code).To(Equal(3), d.complaints)
		Expect(d.Decision).To(Equal("undecided"))
		Expect(model.count()).To(BeNumerically(">", cases))

		d = gate(always(1), plain, "--max-calls", "30")
		Expect(d.code).To(Equal(3))
		Expect(d.Decision).To(Equal("undecided"))
	})

	It("replays the confirmations of both sides", func() {
		recording := Temp("answers.jsonl")
		live := gate(seventhWhenReworded, reworded, "--record", recording, "--prune")
		replayed := decide("run", reworded, "--baseline", baseline, "--replay", recording)
		Expect(replayed.code).To(Equal(1))
		Expect(replayed.Decisions).To(Equal(live.Decisions))
	})

	It("compares the very same replies exactly, and asks no further", func() {
		recording := Temp("answers.jsonl")
		ask(always(0.8), "run", plain, "--out", baseline, "--record", recording)
		d := decide("run", plain, "--baseline", baseline, "--replay", recording, "--repeat", "auto")
		Expect(d.Decision).To(Equal("holds"))
		Expect(d.reasons()).To(ContainSubstring("The model was not asked again"))
	})

	DescribeTable("never holds without an answer", func(answers int) {
		asked := 0
		d := gate(func(a asking) float64 {
			if a.number != 7 {
				return 1
			}
			asked++
			return float64(min(answers-asked, 0))
		}, plain)
		Expect(d.code).To(Equal(3))
		Expect(d.Decision).To(Equal("undecided"))
		Expect(d.reasons()).To(ContainSubstring("1 trial ended in an error"))
	}, Entry("in a round", 0), Entry("to a confirmation", 1))

	It("passes a case that is tipped as written, and calls it fragile", func() {
		d := gate(failing(func(a asking) bool { return a.number == 7 && a.reworded && !a.varied }), reworded)
		Expect(d.code).To(Equal(0))
		Expect(d.Verdict.Reasons[0]).To(Equal("39 of 40 trials passed; 1 fragile case"))
	})

	DescribeTable("puts an added case to the baseline's side", func(description string, alsoBefore bool, code int) {
		added := failing(func(a asking) bool { return a.number == cases && (a.reworded || alsoBefore) })
		d := gate(added, numberedSuite(cases+1, description))
		Expect(d.code).To(Equal(code), d.reasons())
		Expect(strings.Contains(d.reasons(),
			"1 added or edited case failing on both sides (c40)")).To(Equal(alsoBefore))
	},
		Entry("and passes if nothing else changed", "plain", true, 0),
		Entry("and passes if it fails there too", "reworded", true, 0),
		Entry("and fails if the edit broke it", "reworded", false, 1),
	)

	It("takes another tool choice for another request", func() {
		ask(always(1), "run", plain, "--out", baseline, "--repeat", "10")
		chosen := Write("s.yaml", "tool_choice: auto\n"+Read(plain))
		Expect(gate(failing(func(a asking) bool { return a.number == 7 && !a.varied }), chosen).code).To(Equal(0))
		Expect(gate(failing(func(a asking) bool { return a.number == 7 }), chosen).code).To(Equal(1))
	})

	It("fails an edited case that broke, though the baseline cannot be asked for it", func() {
		edited := strings.Replace(Read(plain), "case 7, expect: [a]", "case 7, expect: [{a: {}}]", 1)
		Expect(gate(seventhWhenReworded, Write("s.yaml", "system: reworded\n"+edited)).code).To(Equal(1))
	})

	It("asks the baseline's model at today's address, and goes on without it once that is gone", func() {
		ask(always(1), "run", plain, "--out", baseline, "--repeat", "10")
		model.become(failing(func(a asking) bool { return a.number == 7 }))
		retired := Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body := Must(io.ReadAll(r.Body))
			r.Body = io.NopCloser(bytes.NewReader(body))
			if gjson.GetBytes(body, "model").Str == "m" {
				http.Error(w, `{"error":{"code":"model_not_found","message":"gone"}}`, http.StatusNotFound)
				return
			}
			model.ServeHTTP(w, r)
		}))
		d := decide(append([]string{"run", plain, "--baseline", baseline, "--model", "next", "--base-url", retired.URL},
			auto...)...)
		Expect(d.code).To(Equal(1), d.reasons())
		Expect(d.Decisions[0].Broken).To(ConsistOf(HaveField("Case", "c7")))
		Expect(retired.Requests()).To(ContainElement(ContainSubstring(`"model":"m"`)))
	})

	It("gives a case with no base side three repeats, and is worse where it fails them", func() {
		d := gate(failing(func(a asking) bool { return a.number == cases }), withNewTool(cases))
		Expect(d.code).To(Equal(1))
		Expect(d.Decision).To(Equal("worse"))
		Expect(d.reasons()).To(ContainSubstring("c40 (0/3 passed)"))
		Expect(d.Cells[0].Pass.Rate).To(BeNumerically("~", 40.0/41), "each case weighs the same")
	})

	It("decides each variant by itself, and gives the worst", func() {
		variant := func(name, description string) string {
			return name + "=" + Write(name+".json", fmt.Sprintf(`[{"name":"a","description":%q}]`, description))
		}
		d := ask(seventhWhenReworded, append([]string{"run", plain, "--min-pass", "0",
			"--variant", variant("harmless", "other"), "--variant", variant("harmful", "reworded")}, auto...)...)
		Expect(d.code).To(Equal(0))
		Expect(d.Decision).To(Equal("worse"))
		Expect(d.Decisions).To(HaveExactElements(HaveField("Decision", "holds"), HaveField("Decision", "worse")))
	})

	It("gives its decisions in the tables, with the baseline's row once", func() {
		variant := "harmless=" + Write("harmless.json", `[{"name":"a","description":"other"}]`)
		args := against(server.URL, slices.Concat([]string{"run", plain, "--baseline", baseline}, auto)...)
		report := string(tooltrial(".", append(args, "--variant", variant)...).Out.Contents())
		Expect(report).To(MatchRegexp(`\n m / harmless +100.0% .*\] +holds `))
		Expect(report).To(MatchRegexp(`\n harmless +100.0% .*\] +holds `))
		Expect(report).To(ContainSubstring(`"Holds": a loss of 10 points is ruled out.`))
		Expect(report).NotTo(ContainSubstring("not shown"))
		Expect(strings.Count(report, "m (baseline)")).To(Equal(1))
	})

	It("decides between counts, and asks on only at those in doubt", func() {
		crowded := failing(func(a asking) bool { return a.tools == 8 && a.number < 20 })
		d := ask(crowded, "sweep", plain, "--counts", "2,4,8", "--repeat", "auto", "--margin", "0.05")
		Expect(d.Budgets[0].Sentence).To(MatchRegexp(`^holds at 4 tools .*, dropped at 8`))
		Expect(d.Decisions).To(HaveExactElements(HaveField("Repeats", 2), HaveField("Repeats", 1)))
		Expect(d.Cells).To(HaveEach(HaveField("Trials", cases)), "variations are in no rate")
	})

	It("asks no list of a shared draw that the baseline lacks", func() {
		sweep := []string{"sweep", plain, "--counts", "4", "--draw", "shared"}
		ask(always(1), append(sweep, "--out", baseline, "--repeat", "2")...)
		d := ask(always(1), append(sweep, "--baseline", baseline, "--repeat", "auto", "--margin", "0.02")...)
		Expect(d.code).To(Equal(3))
		Expect(d.reasons()).To(ContainSubstring("cannot make up for a baseline of 2 repeats"))
		Expect(model.count()).To(Equal(2 * cases))
	})

	DescribeTable("is refused before any request", func(message string, args ...string) {
		if len(args) > 0 {
			args = append(args, "--baseline", baseline, "--out", out)
		}
		d := ask(always(1), slices.Concat([]string{"run", plain}, auto, args)...)
		Expect(d.code).To(Equal(2))
		Expect(d.complaints).To(ContainSubstring(message))
		Expect(model.count()).To(BeZero())
	},
		Entry("with nothing to compare", "needs something to compare"),
		Entry("in a shard", "goes with no --shard", "--shard", "1/2"),
		Entry("in a batch", "goes with no batch", "--batch-out", "unwritten.jsonl"),
	)
})
