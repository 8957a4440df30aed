package diagnose_test

import (
	"context"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/internal/diagnose"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/suites"
)

var _ = Describe("tuning the shop example, with one description spoiled,", func() {
	const original = "Check whether a product is in stock, and how many units are left. 查询商品的库存，是否有货。"
	spoiled := func() *suites.Suite {
		return Suite(strings.Replace(Read(Root("suites", "examples", "shop.yaml")), original, "Gets data.", 1))
	}

	// tune has a scripted writer reword check_inventory, given its brief, and returns the outcome and every brief.
	tune := func(ctx context.Context, reword func(brief string) string) (*diagnose.Tuned, *diagnose.Tuning, []string) {
		writer := Serve(Answering(func(request string) string {
			brief := gjson.Get(request, "messages.0.content").Str
			if !strings.HasPrefix(brief, "Rewrite the description of the tool check_inventory") {
				return Says("")
			}
			return Calls(`rewrite_description {"description":` + jsonx.Quote(reword(brief)) + `}`)
		}))
		models := []harness.Model{{Name: harness.Mock}, {Name: "writer", BaseURL: writer.URL}}
		options := &harness.Options{Models: models}
		x := Must(harness.NewExperiment("tune", diagnose.DefaultRepeat, options, spoiled()))
		Expect(x.Start(ctx)).To(Succeed())
		defer x.Close()
		tuning := Must(diagnose.Split(x.Jobs, x.Seed, diagnose.DefaultRounds))
		return Must(tuning.Run(x, GinkgoWriter.Printf)), tuning, writer.Requests()
	}

	It("accepts a real improvement, judged on prompts that the writer never saw", func(ctx SpecContext) {
		tuned, tuning, briefs := tune(ctx, func(string) string { return original })
		Expect(tuned.Verdict).To(Equal(diagnose.Better), tuned.Reason)
		Expect(tuned.Diff()).To(And(MatchRegexp(`\n- .*Gets data`), MatchRegexp(`\n\+ .*in stock`)))
		for _, job := range tuning.HeldOut {
			Expect(briefs).NotTo(ContainElement(ContainSubstring(job.Prompt())))
		}
	})

	It("rejects a rewrite that only fits the cases it saw", func(ctx SpecContext) {
		tuned, _, _ := tune(ctx, func(brief string) string {
			_, failures, _ := strings.Cut(brief, "What went wrong")
			oddWords := regexp.MustCompile(`sold out|units|left|有货`).FindAllString(failures, -1)
			return "Gets data: " + strings.Join(oddWords, ", ")
		})
		Expect(tuned.Search.After.Passes).To(BeNumerically(">", tuned.Search.Before.Passes))
		Expect(tuned).To(And(HaveField("Verdict", diagnose.NotBetter), HaveField("Reason", ContainSubstring("chance"))))
	})

	It("rejects a rewrite that gains but steals calls", func(ctx SpecContext) {
		tuned, _, _ := tune(ctx, func(string) string { return original + " Say hello, and thanks for today." })
		Expect(tuned.Search.After.Passes).To(BeNumerically(">", tuned.Search.Before.Passes))
		Expect(tuned).To(And(HaveField("Verdict", diagnose.NotBetter), HaveField("Reason", ContainSubstring("steals"))))
	})
})
