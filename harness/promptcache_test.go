package harness_test

import (
	"encoding/json"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/mockmodel"
	"github.com/tooltrial/tooltrial/reports"
)

var _ = Describe("a cache breakpoint", func() {
	const (
		plain    = `{name: a}, {name: b}, {name: c}`
		short    = `{"type":"ephemeral"}`
		long     = `{"type":"ephemeral","ttl":"1h"}`
		marked   = `, cache_control: {type: ephemeral, ttl: 1h}}`
		block    = `{"type":"text","text":"Be brief.","cache_control":` + short + `}`
		oneCase  = "]\ncases: [{prompt: Hello., expect: []}]\n"
		byServer = "retrieve: {top: 1, mode: provider, always: [b]}"
	)
	type setup struct{ api, draw, tools, more, param, value string }

	// marks lists each sent tool's breakpoint, or "-".
	DescribeTable("goes", func(s setup, marks ...string) {
		server := Serve(mockmodel.New(nil))
		options := sharedSweep(server, harness.AllTools)
		options.Draw = s.draw
		options.Models[0].API = s.api
		options.Record = Temp("recording.jsonl")
		if s.param != "" {
			options.Models[0].Params = map[string]json.RawMessage{s.param: []byte(s.value)}
		}
		suite := Suite("tools: [" + s.tools + oneCase + s.more)
		Expect(run(options, suite).Trials).To(HaveEach(HaveField("Error", BeNil())))

		var sent []string
		for _, t := range gjson.Get(server.Requests()[0], "tools").Array() {
			if mark := t.Get("cache_control"); mark.Exists() {
				sent = append(sent, mark.Raw)
			} else {
				sent = append(sent, "-")
			}
		}
		Expect(sent).To(Equal(marks))
		replay := &harness.Options{Sweep: true, Replay: []string{options.Record}}
		Expect(run(replay, suite).Trials).To(HaveEach(HaveField("Error", BeNil())))
	},
		Entry("on Anthropic's last tool", setup{api: "anthropic", draw: "shared", tools: plain}, "-", "-", short),
		Entry("nowhere by default", setup{api: "anthropic", tools: plain}, "-", "-", "-"),
		Entry("to no other API", setup{api: "chat", draw: "shared", tools: plain}, "-", "-", "-"),
		Entry("before the deferred tools", setup{api: "anthropic", draw: "shared", tools: plain, more: byServer},
			"-", short, "-", "-"),
		Entry("not on what a search of ours finds for one case",
			setup{api: "anthropic", draw: "shared", tools: plain, more: "retrieve: {top: 1, always: [a, b, c]}"},
			"-", "-", "-"),
		Entry("not over the user's own", setup{api: "anthropic", draw: "shared", tools: "{name: a" + marked}, long),
		Entry("with the life of a longer one that follows",
			setup{api: "anthropic", draw: "shared", tools: plain, param: "cache_control", value: long}, "-", "-", long),
		Entry("nowhere where the user has all four",
			setup{api: "anthropic", draw: "shared", tools: plain, param: "system",
				value: "[" + strings.Repeat(block+",", 3) + block + "]"}, "-", "-", "-"),
	)
})

var _ = Describe("a sweep's forecast", func() {
	prices := &runfile.Prices{Input: 1e6, CachedInput: 1e5, Output: 2e6}
	forecast := func(model harness.Model, counts ...int) []runfile.Forecast {
		model.Name = "m"
		model.BaseURL = Serve(InTurn("")).URL
		options := &harness.Options{Models: []harness.Model{model}, Counts: counts, Draw: "shared"}
		p := Must(harness.NewPlan(options, sameTools(10)))
		DeferCleanup(p.Close)
		return Must(p.Forecast())
	}

	It("has one list written to Anthropic's cache and read nine times, and nothing cached by default", func() {
		withWrites := *prices
		withWrites.CacheWrite = 1.25e6
		draws := forecast(harness.Model{API: "anthropic", Prices: &withWrites}, 80)[0].ByDraw
		Expect(draws.Own.Usage.Cached + draws.Own.Usage.CacheWritten).To(BeZero())
		u := draws.Shared.Usage
		list := u.CacheWritten
		Expect(list).To(BeNumerically(">", 1000))
		Expect(u.Cached).To(Equal(9 * list))
		want := float64(u.Prompt-10*list) + 1.25*float64(list) + 0.1*float64(9*list) + 2*float64(u.Completion)
		Expect(*draws.Shared.Cost).To(BeNumerically("~", want, 1e-6))
	})

	It("has no figure for a list that only some of Anthropic's models cache", func() {
		Expect(forecast(harness.Model{API: "anthropic", Prices: prices}, 30)[0].ByDraw).To(BeNil())
	})

	It("counts nothing as cached of a list under every minimum", func() {
		Expect(forecast(harness.Model{Prices: prices}, 3)[0].ByDraw.Shared.Usage.Cached).To(BeZero())
	})

	It("shows both draws in text and JSON, with the cells by count", func() {
		cells := forecast(harness.Model{Prices: prices}, 10, 20, 30, 40)
		var text, document strings.Builder
		Expect(reports.WriteForecast(&text, cells, reports.Text)).To(Succeed())
		Expect(reports.WriteForecast(&document, cells, reports.JSON)).To(Succeed())

		total := gjson.Parse(document.String())
		Expect(total.Get("cells.#.tool_count|@ugly").Raw).To(Equal("[10,20,30,40]"))
		own := total.Get("by_draw.own.estimated_cost").Float()
		shared := total.Get("by_draw.shared.estimated_cost").Float()
		Expect(shared).To(BeNumerically("<", own/3))
		Expect(text.String()).To(MatchRegexp(`--draw own +\d+ +\d+ +%.4f`, own))
		Expect(text.String()).To(MatchRegexp(`--draw shared \(this run\) +\d+ +\d+ +%.4f`, shared))
		Expect(text.String()).To(ContainSubstring("This is an estimate"))
	})
})
