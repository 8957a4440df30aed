package reports_test

import (
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness/runfile"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/reports"
)

// design is a made-up variant. Its outcomes have a letter for each case: P passes, F calls the wrong tool,
// M has its tool missed by the search, and E has an error.
type design struct {
	name, outcomes string
	tokens         int
	searches       bool
	// limit is the most tools that the server takes, or 0.
	limit int
}

// contest is a made-up run of some designs.
type contest struct {
	designs []design
	counts  []int
	tools   []*runfile.Tool
	change  func(runfile.Line)
}

func (c contest) results() *reports.Results {
	results := new(reports.Results)
	send := func(line runfile.Line) {
		if c.change != nil {
			c.change(line)
		}
		Expect(results.Add(line)).To(Succeed())
	}
	counts := c.counts
	if counts == nil {
		counts = []int{60}
	}
	cases := len(c.designs[0].outcomes)
	header := &runfile.Header{
		Spec:    runfile.Spec{Seed: 1, Repeat: 1, Sweep: c.counts != nil, Counts: c.counts},
		Version: 1,
		Planned: cases * len(counts) * len(c.designs),
		Models:  []runfile.Model{{Name: "made-up"}},
		Suites:  []runfile.Suite{{Name: "shop", File: "shop.yaml", OwnTools: 60}},
		Command: []string{"tooltrial", "run"},
	}
	for _, d := range c.designs {
		header.Variants = append(header.Variants, d.name)
	}
	send(header)
	for _, line := range c.tools {
		send(line)
	}
	for i := range cases {
		send(&runfile.Case{
			Index: i, Suite: "shop", ID: strconv.Itoa(i), Prompt: fmt.Sprintf("Cancel order %d.", i),
			Steps:          []runfile.Step{{Want: "cancel(…)"}},
			StepsByVariant: map[string][]runfile.Step{"merged": {{Want: `order({"action":"cancel"})`}}},
		})
	}
	for _, d := range c.designs {
		for _, count := range counts {
			for i := range cases {
				t := d.trial(i, count)
				t.AllTools = c.counts == nil
				send(t)
			}
		}
	}
	send(&runfile.End{Trials: header.Planned})
	return results
}

func (d design) trial(i, count int) *runfile.Trial {
	t := &runfile.Trial{
		Suite: "shop", Case: strconv.Itoa(i), Model: "made-up", Variant: d.name, ToolCount: count, Shown: count,
		Status: runfile.Pass, Expected: []string{"cancel"}, Calls: []runfile.Call{{Name: "cancel", Arguments: "{}"}},
		Replies: []runfile.Reply{{}}, Usage: runfile.Usage{Prompt: d.tokens, Completion: 10},
		LatencyMS: float64(d.tokens) / 10,
	}
	outcome := d.outcomes[i]
	if d.searches {
		t.Shown = 2
		t.Retrieved = new(outcome != 'M')
		t.Searches = []runfile.Search{{Query: "stop an order", Found: []string{"refund", "cancel"}}}
		t.Replies = []runfile.Reply{{}, {}}
		t.Calls[0].Reply = 1
	}
	if outcome == 'F' || outcome == 'M' {
		t.Status = runfile.Fail
		t.Calls[0].Name = "refund"
		t.Faults = []runfile.Fault{{Kind: runfile.WrongTool, Tool: "refund", Want: "cancel", Message: "not refund"}}
	}
	if outcome == 'M' {
		t.Searches[0].Found[1] = "track"
		missed := runfile.Fault{Kind: runfile.NotRetrieved, Tool: "cancel", Rank: 3 + i, Message: "not found"}
		t.Faults = slices.Insert(t.Faults, 0, missed)
	}
	switch {
	case outcome == 'E':
		t.Error = &runfile.Problem{Kind: "timeout", Message: "no answer"}
	case d.limit > 0 && count > d.limit:
		t.Error = &runfile.Problem{Kind: "too_large", Message: "too many tools"}
	default:
		return t
	}
	return &runfile.Trial{
		Suite: t.Suite, Case: t.Case, Model: t.Model, Variant: t.Variant, ToolCount: count,
		Status: runfile.Error, Error: t.Error,
	}
}

func (c contest) report() *reports.Report { return Must(c.results().Report(nil)) }

func query(report *reports.Report, path string) string {
	return gjson.Get(render(report, reports.JSON), path).Raw
}

func among(designs ...design) contest { return contest{designs: designs} }

var (
	plain    = design{name: "base", outcomes: "PPPFFFFFFFFF", tokens: 1000}
	merged   = design{name: "merged", outcomes: "PPPPPPPPPPPF", tokens: 800}
	searched = design{name: "bm25:2", outcomes: "MPMFPPPPPPPP", tokens: 200, searches: true}
)

// designedSweep has a design, a search, prices, a warning, and a count that only the search gets past the server.
func designedSweep() *reports.Report {
	limited := []design{plain, merged, searched}
	limited[0].limit = 128
	limited[1].limit = 128
	return contest{designs: limited, counts: []int{100, 2000}, change: func(line runfile.Line) {
		switch line := line.(type) {
		case *runfile.Header:
			line.Command = []string{"tooltrial", "sweep", "--variant", "merged=m.yaml", "--retrieve", "bm25:2"}
			line.Models[0].Prices = &runfile.Prices{Input: 2, Output: 10}
			line.Warnings = []string{"made-up cannot turn parallel calls off."}
		case *runfile.Trial:
			line.Usage.Cached = line.Usage.Prompt / 2
		}
	}}.report()
}

var _ = Describe("a run behind a search", func() {
	It("parts the tools that were never offered from those that were not chosen", func() {
		report := among(plain, searched).report()
		Expect(report.Cells[0].Retrieved).To(BeNil())
		Expect(report.Cells[1].Retrieved.Rate).To(BeNumerically("~", 10.0/12))
		Expect(query(report, "cells.#.[tool_count,shown]")).To(MatchJSON(`[[60,60],[60,2]]`))
		Expect(query(report, "retrieval.#.[variant,trials,found,passed,not_retrieved]")).
			To(MatchJSON(`[["bm25:2",12,10,9,2]]`))
		Expect(query(report, "breakdowns.1.[missed,confusions,tools.#.[tool,expected,called]]")).To(MatchJSON(`[
			[{"tool":"cancel","trials":2,"best_rank":3,"worst_rank":5,"unranked":0}],
			[{"want":"cancel","got":"refund","count":1}],
			[["cancel",10,9],["refund",0,1]]]`))
	})

	It("adds the score to a spreadsheet without moving a column", func() {
		rows := Must(csv.NewReader(strings.NewReader(render(among(searched).report(), reports.CSV))).ReadAll())
		Expect(rows[0][12:]).To(HaveExactElements(
			"parallel", "fault", "message", "tags", "prompt", "partial", "retrieved"))
		Expect([]string{rows[1][18], rows[2][18]}).To(HaveExactElements("0", "1"))
	})

	DescribeTable("is held to a floor on retrieved", func(floor float64, want string, designs ...design) {
		withFloor := func(line runfile.Line) {
			if header, isHeader := line.(*runfile.Header); isHeader {
				header.Suites[0].Require = []runfile.Floor{{Score: "retrieved", Rate: floor}}
			}
		}
		Expect(query(contest{designs: designs, change: withFloor}.report(), "floors.#.[variant,held]")).
			To(MatchJSON(want))
	},
		Entry("which spares an arm with no search", 0.8, `[["bm25:2",true]]`, plain, searched),
		Entry("which it can miss", 0.9, `[["bm25:2",false]]`, plain, searched),
		Entry("which fails where nothing searches", 0.8, `[["base",false]]`, design{name: "base", outcomes: "PP"}),
	)

	It("explains a miss in a step for which the model was never asked", func() {
		chain := &runfile.Case{Prompt: "Hello.", StepsByVariant: map[string][]runfile.Step{
			"merged": {{Want: "no call"}, {User: "Cancel it.", Want: "order(…)"}},
		}}
		Expect(reports.Explain(chain, &runfile.Trial{
			Variant: "merged", Status: runfile.Fail, Replies: []runfile.Reply{{Text: "Hi."}},
			Searches: []runfile.Search{{Query: "Cancel it.", Found: []string{"a", "b"}, Step: 1}},
			Faults:   []runfile.Fault{{Kind: runfile.NotRetrieved, Tool: "order", Rank: 7, Step: 1, Message: "lost"}},
		})).To(Equal(`  prompt  Hello.
  said    Hi.
  user    Cancel it.
  want    order(…)
  search  "Cancel it." found a, b
  missed  order, at rank 7
  fault   not_retrieved in step 2: lost
`))
	})

	It("takes a refusal of every plain count for a result, and keeps the chart's labels apart", func() {
		tooLarge := plain
		tooLarge.limit = 128
		report := contest{designs: []design{tooLarge, searched}, counts: []int{200, 210, 1000, 2400, 2479}}.report()
		Expect(report.Verdict.Status).To(Equal(reports.Measured))
		page := render(report, reports.HTML)
		_, curve, _ := strings.Cut(page, `id="costs"`)
		_, curve, _ = strings.Cut(curve, "</section>")
		var labels []string
		for _, match := range regexp.MustCompile(`dy="20"[^>]*>(\d+)<`).FindAllStringSubmatch(curve, -1) {
			labels = append(labels, match[1])
		}
		Expect(labels).To(HaveExactElements("200", "1000", "2479"))
		Expect(strings.Count(page, `<text class="refused"`)).To(Equal(5))
	})
})

var _ = Describe("the table of designs", func() {
	DescribeTable("says only what the cases show", func(outcomes string, tokens int, want string) {
		base := design{name: "base", outcomes: "PPPPPPPPFFFFFFFF", tokens: 1000}
		report := among(base, design{name: "new", outcomes: outcomes, tokens: tokens}).report()
		Expect(query(report, "[designs.1.effect.result,designs.0.beaten_by,designs.1.beaten_by]")).To(MatchJSON(want))
	},
		Entry("better and cheaper", "PPPPPPPPPPPPPPPP", 500, `["better",["new"],[]]`),
		Entry("better and dearer", "PPPPPPPPPPPPPPPP", 2000, `["better",[],[]]`),
		Entry("better at the same cost", "PPPPPPPPPPPPPPPP", 1000, `["better",[],[]]`),
		Entry("worse and dearer", "FFFFFFFFFFFFFFFF", 2000, `["worse",[],["base"]]`),
		Entry("cheaper, and ahead by what may be noise", "PPPPPPPPPPFFFFFF", 500, `["not shown",[],[]]`),
		Entry("dearer, and behind by what may be noise", "PPPPPPFFFFFFFFFF", 2000, `["not shown",[],[]]`),
	)

	It("goes by cost where there are prices", func() {
		cachedBase := func(line runfile.Line) {
			switch line := line.(type) {
			case *runfile.Header:
				line.Models[0].Prices = &runfile.Prices{Input: 10, CachedInput: 1}
			case *runfile.Trial:
				if line.Variant == "base" {
					line.Usage.Cached = line.Usage.Prompt
				}
			}
		}
		Expect(query(among(plain, merged).report(), "designs.0.beaten_by")).To(MatchJSON(`["merged"]`))
		priced := contest{designs: []design{plain, merged}, change: cachedBase}.report()
		Expect(query(priced, "designs.0.beaten_by")).To(MatchJSON(`[]`))
		Expect(priced.String()).To(ContainSubstring("+7 (+700%)"))
	})

	It("says why a result can be stricter than its interval", func() {
		const why = `"Borderline": the change looks real`
		base := design{name: "base", outcomes: strings.Repeat("F", 6) + strings.Repeat("P", 14)}
		mended := design{name: "mended", outcomes: strings.Repeat("P", 20)}
		same := design{name: "same", outcomes: base.outcomes}
		Expect(among(base, mended, same).report().String()).To(ContainSubstring(why))
		Expect(among(base, mended).report().String()).NotTo(ContainSubstring(why))
	})

	It("rounds no saving up to everything", func() {
		designs := []design{{name: "base", outcomes: "PP", tokens: 9000}, {name: "new", outcomes: "PP", tokens: 1}}
		Expect(among(designs...).report().String()).To(ContainSubstring("-8999 (-99.9%)"))
	})

	It("counts the cases that do not pair", func() {
		text := among(design{name: "base", outcomes: "PPE"}, design{name: "new", outcomes: "PPF"}).report().String()
		Expect(text).To(ContainSubstring("made-up / new: the changes leave out 1 case"))
	})

	It("compares with the first variant where there is no base, and with a baseline that has none", func() {
		onlyDesigns := among(merged, searched)
		Expect(query(onlyDesigns.report(), "designs.1.[against,effect.change]")).
			To(MatchJSON(`["merged",{"prompt_tokens":-600,"requests":1,"latency_ms":-60,"cost":null}]`))
		report := Must(onlyDesigns.results().Report(&reports.Options{Baseline: onlyDesigns.results()}))
		Expect(query(report, "baseline.comparisons.#.effect.result")).To(MatchJSON(`["not shown","not shown"]`))
	})

	It("lends its columns to a baseline", func() {
		report := Must(among(merged).results().Report(&reports.Options{Baseline: among(plain).results()}))
		Expect(report.String()).To(MatchRegexp(`merged +91.7% +\+66.7 \[.*\] +better +-200 \(-20%\) +\+0 +-20 ms`))
	})
})
