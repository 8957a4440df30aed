package tune_test

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/diagnose/tune"
	"github.com/tooltrial/tooltrial/internal/runs"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/workspace"
	"github.com/tooltrial/tooltrial/suites"
)

var _ = Describe("tuning the shop example, with one description spoiled,", func() {
	const original = "Check whether a product is in stock, and how many units are left. " +
		"查询商品的库存，是否有货。"
	spoiled := func() *suites.Suite {
		return Suite(strings.Replace(Read(Root("suites", "examples", "shop.yaml")), original, "Gets data.", 1))
	}

	// reworded has a scripted writer reword check_inventory, given its brief, and returns the outcome and every brief.
	reworded := func(ctx context.Context, reword func(brief string) string) (*tune.Tuned, *tune.Tuning, []string) {
		writer := Serve(Answering(func(request string) string {
			brief := gjson.Get(request, "messages.0.content").Str
			if !strings.HasPrefix(brief, "Rewrite the description of the tool check_inventory") {
				return Says("")
			}
			return Calls(`rewrite_description {"description":` + jsonx.Quote(reword(brief)) + `}`)
		}))
		w := &workspace.Workspace{Suites: []*suites.Suite{spoiled()}}
		w.Models = []workspace.Model{{Name: workspace.Mock}}
		w.Writer = &workspace.Model{Name: "writer", BaseURL: writer.URL}
		x := Must(runs.NewExperiment(context.Background(), w, "tune", plan.Settings{}))
		tuning := Must(tune.Split(x.Experiment, tune.Options{Rounds: tune.DefaultRounds, Say: GinkgoWriter.Printf}))
		var tuned *tune.Tuned
		Expect(x.Run(ctx, func() { tuned = Must(tuning.Run()) })).To(Succeed())
		return tuned, tuning, writer.Requests()
	}

	expectUnseen := func(tuning *tune.Tuning, requests []string) {
		sentIn := func(job plan.Job) bool { return strings.Contains(strings.Join(requests, ""), job.Prompt()) }
		Expect(tuning.Search).To(ContainElement(Satisfy(sentIn)))
		Expect(tuning.HeldOut).NotTo(ContainElement(Satisfy(sentIn)))
	}

	It("accepts a real improvement, judged on prompts that the writer never saw", func(ctx SpecContext) {
		tuned, tuning, briefs := reworded(ctx, func(string) string { return original })
		Expect(tuned.Verdict).To(Equal(tune.Better), tuned.Reason)
		Expect(tuned.Files().Diff).To(And(MatchRegexp(`\n- .*Gets data`), MatchRegexp(`\n\+ .*in stock`)))
		expectUnseen(tuning, briefs)
	})

	It("keeps those prompts from the writer in every round", func(ctx SpecContext) {
		_, tuning, briefs := reworded(ctx, func(brief string) string { return fmt.Sprint("Wording ", len(brief)) })
		Expect(len(briefs)).To(BeNumerically(">", tune.DefaultRounds))
		expectUnseen(tuning, briefs)
	})

	It("rejects a rewrite that only fits the cases it saw", func(ctx SpecContext) {
		tuned, _, _ := reworded(ctx, func(brief string) string {
			_, failures, _ := strings.Cut(brief, "and did not:")
			oddWords := regexp.MustCompile(`sold out|units|left|有货`).FindAllString(failures, -1)
			return "Gets data: " + strings.Join(oddWords, ", ")
		})
		Expect(tuned.Search.After.Passes).To(BeNumerically(">", tuned.Search.Before.Passes))
		Expect(tuned).To(And(HaveField("Verdict", tune.NotBetter), HaveField("Reason", ContainSubstring("chance"))))
	})

	It("rejects a rewrite that gains but steals calls", func(ctx SpecContext) {
		tuned, _, _ := reworded(ctx, func(string) string { return original + " Say hello, and thanks for today." })
		Expect(tuned.Search.After.Passes).To(BeNumerically(">", tuned.Search.Before.Passes))
		Expect(tuned).To(And(HaveField("Verdict", tune.NotBetter), HaveField("Reason", "it breaks greeting")))
	})
})
