package suites_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/trial/score"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/suites"
)

func oneOf(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

// randomSuite has the tools t0 to t3, each with the parameters a and b.
func randomSuite(r *rand.Rand) *suites.Suite {
	text := "distractors: []\ntools:\n"
	for i := range 4 {
		text += fmt.Sprintf("- {name: t%d, parameters: {properties: {a: {}, b: {default: 1}}, required: [a]}}\n", i)
	}
	text += "cases:\n"
	for i := range 5 {
		t := r.Perm(4)
		arguments := oneOf(r, "", "{a: 1}", "{b: 1}", "{a: 2, $only: true}", "{$exact: {a: 1, b: 2}}",
			"{$not: {a: 1}}", "{$oneOf: [{a: 2}, {b: 2}]}")
		text += fmt.Sprintf("- {id: c%d, prompt: p, forbid: [t%d], ignore: [t%d]%s}\n", i, t[0], t[1],
			oneOf(r, "", ", expect: []", fmt.Sprintf(", expect: [{t%d: %s}]", t[2], arguments)))
	}
	return Suite(text)
}

func designOf(text string) *suites.Design {
	return Must(suites.ParseDesign("d.yaml", []byte("design: {"+text+"}")))
}

var _ = Describe("on random suites", func() {
	var r *rand.Rand
	BeforeEach(func() { r = rand.New(rand.NewPCG(1, 2)) })

	It("an empty design changes nothing", func() {
		for range 10 {
			suite := randomSuite(r)
			t := Must(designOf("").Translate(suite))[0]
			Expect(t.Suite.Cases).To(Equal(suite.Cases))
			Expect(slices.Equal(t.Offered(t.Suite.Cases[0], suite.Tools), suite.Tools)).To(BeTrue())
			Expect(t.Changed()).To(BeEmpty())
		}
	})

	It("a pure rename leaves every verdict of a model that follows it", func() {
		passed := 0
		for range 15 {
			suite := randomSuite(r)
			names := r.Perm(6)
			var renames []string
			for i := range 4 {
				renames = append(renames, fmt.Sprintf("t%d: t%d, t%[1]d.a: b, t%[1]d.b: a", i, names[i]))
			}
			t := Must(designOf("rename: {" + strings.Join(renames, ", ") + "}").Translate(suite))[0]
			for trial := range 100 {
				var before, after wire.Reply
				for range 1 + r.IntN(2) {
					called := r.IntN(4)
					arguments := oneOf(r, `{"a":1}`, `{"a":2}`, `{"b":1}`, `{"a":1,"b":2}`, `{`)
					swapped := strings.NewReplacer("a", "b", "b", "a").Replace(arguments)
					before.Calls = append(before.Calls, wire.Call{Name: fmt.Sprint("t", called), Arguments: arguments})
					renamed := fmt.Sprint("t", names[called])
					after.Calls = append(after.Calls, wire.Call{Name: renamed, Arguments: swapped})
				}
				old, c := suite.Cases[trial%5], t.Suite.Cases[trial%5]
				want := Must(score.Step(old.Steps[0], old.Tools, []*wire.Reply{&before}))
				got := Must(score.Step(c.Steps[0], t.Offered(c, old.Tools), []*wire.Reply{&after}))
				Expect(got.Scores).To(Equal(want.Scores))
				Expect(got.Again).To(Equal(want.Again))
				Expect(got.Faults == nil).To(Equal(want.Faults == nil))
				if want.Faults == nil {
					passed++
				}
			}
		}
		Expect(passed).To(BeNumerically("~", 750, 700), "some of the 1500 must pass, and some fail")
	})

	It("a design is refused, or keeps every case with all that it checks", func() {
		accepted := 0
		for range 40 {
			suite := randomSuite(r)
			t := r.Perm(4)
			design := designOf(fmt.Sprintf(`add: [{name: m, parameters: {properties: {k: {}, a: {}, b: {}}}}],
        remove: [t%d, t%d], map: {t%[1]d: {m: {k: 1}}, t%[3]d: {m: {k: 2}}}`, t[0], t[r.IntN(2)], t[2]))
			all, err := design.Translate(suite)
			if err != nil {
				Expect(err).To(MatchError(ContainSubstring("which is removed")))
				continue
			}
			accepted++
			Expect(all[0].Suite.Cases).To(HaveLen(len(suite.Cases)))
			for i, c := range all[0].Suite.Cases {
				old := suite.Cases[i]
				checked := append(slices.Concat(c.Steps[0].Expect...), c.Steps[0].Forbidden()...)
				Expect(c.ID).To(Equal(old.ID))
				want := len(slices.Concat(old.Steps[0].Expect...)) + len(old.Steps[0].Forbid)
				if len(old.Steps[0].Expect) == 0 {
					want++ // the calls of m that no map accounts for
				}
				Expect(checked).To(HaveLen(want))
				for _, call := range checked {
					Expect(tool.Names(all[0].Offered(c, old.Needs))).To(ContainElement(call.Tool))
				}
			}
		}
		Expect(accepted).To(BeNumerically(">", 10))
	})
})
