package harness_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/mockmodel"
	"github.com/tooltrial/tooltrial/reports"
	"github.com/tooltrial/tooltrial/suites"
	"github.com/tooltrial/tooltrial/suites/load"
)

// offeredIn returns the names of the tools in a chat request.
func offeredIn(request string) (names []string) {
	for _, name := range gjson.Get(request, "tools.#.function.name").Array() {
		names = append(names, name.Str)
	}
	return names
}

// sweep returns the tools of each request, in the order of the plan.
func sweep(suite *suites.Suite, change func(*harness.Options)) (sets [][]string) {
	GinkgoHelper()
	server := Serve(InTurn(Says("Hello.")))
	options := at(server)
	options.Concurrency = 1
	change(options)
	run(options, suite)
	for _, request := range server.Requests() {
		sets = append(sets, offeredIn(request))
	}
	return sets
}

func counts(all ...int) func(*harness.Options) { return func(o *harness.Options) { o.Counts = all } }

func example(name string) *suites.Suite { return Must(load.File("example:"+name, nil)) }

func mock() *harness.Options { return &harness.Options{Models: []harness.Model{{Name: harness.Mock}}} }

// verdicts returns what must not depend on how a run was carried out.
func verdicts(trials []*runfile.Trial) (all []string) {
	for _, t := range trials {
		var calls []string
		for _, call := range t.Calls {
			calls = append(calls, call.Name+call.Arguments)
		}
		all = append(all, fmt.Sprint(t.Suite, t.Case, t.Variant, t.ToolCount, t.Repeat,
			t.Status, scores(t), kinds(t), calls))
	}
	return slices.Sorted(slices.Values(all))
}

var _ = Describe("a sweep", func() {
	DescribeTable("offers exact, nested sets that hold the needed tool", func(pick string) {
		random := rand.New(rand.NewPCG(3, 4))
		for range 20 {
			levels := []int{1 + random.IntN(3), 4, 5 + random.IntN(20), 30 + random.IntN(150)}
			sets := sweep(oneCase(wantParis+", exclude: [notes]"), func(o *harness.Options) {
				o.Counts = levels
				o.Seed = new(random.Int64())
				o.Pick = pick
			})
			for i, set := range sets {
				Expect(slices.Compact(slices.Sorted(slices.Values(set)))).To(HaveLen(levels[i]))
				Expect(set).To(And(ContainElement("weather"), Not(ContainElement("notes"))))
				if i > 0 {
					isNew := func(name string) bool { return !slices.Contains(sets[i-1], name) }
					Expect(slices.DeleteFunc(slices.Clone(set), isNew)).To(Equal(sets[i-1]))
				}
			}
			Expect(sets[1]).To(ContainElements("clock", "any"), "the suite's own tools come before any distractor")
		}
	}, Entry("at random", "random"), Entry("by similarity", "similar"))

	It("puts the needed tool in every position equally often, at every count", func() {
		const repeats = 1000
		levels := []int{2, 5, 20}
		positions := map[int][]float64{}
		repeated := func(o *harness.Options) {
			o.Counts = levels
			o.Repeat = repeats
		}
		for _, set := range sweep(oneCase(wantParis), repeated) {
			if positions[len(set)] == nil {
				positions[len(set)] = make([]float64, len(set))
			}
			positions[len(set)][slices.Index(set, "weather")]++
		}
		for _, n := range levels {
			chiSquare := stat.ChiSquare(positions[n], slices.Repeat([]float64{repeats / float64(n)}, n))
			Expect(distuv.ChiSquared{K: float64(n - 1)}.Survival(chiSquare)).To(BeNumerically(">", 0.001))
		}
	})

	It("leaves a case's request alone when another case is added", func() {
		two := Suite(toolsYAML +
			"cases: [{id: new, prompt: hi, expect: [clock]}, {id: c, prompt: hello, " + wantParis + "}]")
		Expect(sweep(two, counts(30))[1]).To(Equal(sweep(oneCase(wantParis), counts(30))[0]))
	})

	It("keeps the choice, the order and the built-in distractors on which recordings depend", func() {
		server := Serve(InTurn(Says("Hello.")))
		options := at(server)
		options.Counts = []int{4 + len(oneCase(wantParis).Distractors())}
		run(options, oneCase(wantParis))
		Expect(fmt.Sprintf("%x", sha256.Sum256([]byte(server.Requests()[0])))).
			To(Equal("ddc084903b7df880d15f76b97737d3cd337e8653cc5cab845fe1af907d676850"))
		Expect(sweep(oneCase(wantParis), counts(7))[0]).To(Equal([]string{
			"notes", "clock", "any", "dim_lights", "weather", "blur_faces", "register_pet_microchip",
		}))
	})

	It("adds the most confusable tool first when asked to", func() {
		suite := oneCase(wantParis)
		twin := &suites.Tool{Name: "forecast", Description: "Get the weather forecast for a city."}
		suite = suite.WithDistractors(append(slices.Clone(suite.Distractors()), twin))
		similar := func(o *harness.Options) {
			o.Counts = []int{5}
			o.Pick = "similar"
		}
		Expect(sweep(suite, similar)[0]).To(ContainElement("forecast"))
	})

	It("refuses a count above the pool, and names the pool's size", func() {
		options := mock()
		options.Counts = []int{1000}
		Expect(harness.Run(context.Background(), options, oneCase(wantParis))).Error().
			To(MatchError(ContainSubstring("221")))
	})

	It("shows a count that the server refuses for its size, without calling the run incomplete", func() {
		options := at(Serve(mockmodel.New(&mockmodel.Options{MaxTools: 10})))
		options.Counts = []int{5, 20}
		report := Must(Must(reports.Of(run(options, example("shop")))).Report(nil))
		Expect(report.Verdict.Status).To(Equal("measured"))
		Expect(report.Cells[1].Refused).To(BeTrue())
	})

	It("gives a variant the same sets, with only its definition replaced", func() {
		server := Serve(InTurn(Says("Hello.")))
		options := at(server)
		options.Concurrency = 1
		options.Counts = []int{10}
		clock := &suites.Tool{Name: "clock", Description: "Say the hour."}
		options.Variants = []harness.Variant{{Name: "v", Tools: []*suites.Tool{clock}}}
		run(options, oneCase(wantParis))
		reworded := strings.Replace(server.Requests()[0], "Tell the time.", "Say the hour.", 1)
		Expect(server.Requests()[1]).To(Equal(reworded))
	})
})

var _ = DescribeTable("a schema reaches the server with its order and numbers intact", func(api string) {
	random := rand.New(rand.NewPCG(5, 6))
	numbers := []string{"1.0", "1e3", "12345678901234567890", "0.10", "-0", "1E-7"}
	for range 30 {
		var properties []string
		for _, i := range random.Perm(6) {
			number := numbers[random.IntN(len(numbers))]
			property := fmt.Sprintf(`"p%d":{"maximum":%s,"description":"<é&\n>","type":"number"}`, i, number)
			properties = append(properties, property)
		}
		schema := `{"properties":{` + strings.Join(properties, ",") + `},"type":"object"}`
		text := `{"tools":[{"name":"t","parameters":` + schema + `}],"cases":[{"prompt":"p","expect":[]}]}`
		server := Serve(mockmodel.New(nil))
		options := at(server)
		options.Models[0].API = api
		run(options, Must(suites.Parse("s.json", []byte(text), nil)), Must(suites.Parse("t.yaml", []byte(text), nil)))
		Expect(server.Requests()).To(HaveEach(ContainSubstring(`"parameters":` + schema + `,"strict":false`)))
	}
}, Entry("on Chat Completions", "chat"), Entry("on Responses", "responses"))

var _ = It("gives the examples the same verdicts on both APIs, streamed or not", func() {
	all := Must(load.Paths([]string{Root("suites", "examples")}, nil))
	want := verdicts(run(mock(), all...).Trials)
	Expect(len(want)).To(BeNumerically(">=", 100))
	server := Serve(mockmodel.New(nil))
	models := []harness.Model{{API: "chat", Stream: true}, {API: "responses"}, {API: "responses", Stream: true}}
	for _, model := range models {
		model.Name = "m"
		model.BaseURL = server.URL
		trials := run(&harness.Options{Models: []harness.Model{model}}, all...).Trials
		Expect(verdicts(trials)).To(Equal(want))
		Expect(trials).To(HaveEach(And(HaveField("Repairs", BeEmpty()), HaveField("Mock", true))))
		timed := func(t *runfile.Trial) bool { return t.FirstCallMS > 0 }
		Expect(slices.ContainsFunc(trials, timed)).To(Equal(model.Stream))
	}
})
