package main

import (
	"context"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/execute"
	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/settings"
	"github.com/tooltrial/tooltrial/internal/diagnose"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/reports"
)

var _ = Describe("a bare replay", func() {
	DescribeTable("has the spec of the recorded run", func(command, flags string) {
		s := newStall()
		specOf := func(file string) string {
			return gjson.Get(s.read(file), "[counts,pick,draw,seed,repeat,auto,margin,cases,tags,planned]").Raw
		}
		s.do(command + " example:shop --model mock --record a.jsonl --out live.jsonl " + flags)
		Expect(s.do(command + " example:shop --replay a.jsonl --out again.jsonl")).To(MatchRegexp("^[01]: "))
		Expect(specOf("again.jsonl")).To(Equal(specOf("live.jsonl")))
	},
		Entry(nil, "run", "--tag parallel --repeat 2 --seed 0"),
		Entry(nil, "sweep", "--case s* --counts 5,9 --pick similar --draw shared --margin 0.2"),
	)

	It("counts the cases that the recorded run left out, and asks for all once a whole run is recorded", func() {
		s := newStall()
		s.ask("run s.yaml --record a.jsonl --case c1")
		Expect(s.do("run s.yaml --replay a.jsonl")).To(exitsWith(0, "leaves out 19 cases"))
		s.ask("run s.yaml --record a.jsonl")
		s.ask("run s.yaml --record a.jsonl --case c2")
		Expect(s.do("run s.yaml --replay a.jsonl")).To(exitsWith(0, "20 of 20"))
	})

	Describe("is not narrowed", func() {
		var s *stall
		BeforeEach(func() {
			s = newStall()
			s.write("s.yaml", s.read("s.yaml")+"  - {id: bad, prompt: Delete all., expect: [b]}\n")
		})

		DescribeTable("by the last of several selections", func(first, firstFile, files string) {
			s.ask("run s.yaml --record " + firstFile + first)
			s.ask("run s.yaml --record a.jsonl --case c1")
			Expect(s.do("run s.yaml --replay a.jsonl" + files)).To(exitsWith(1, "1 of "))
		},
			Entry(nil, " --case bad", "a.jsonl", ""), Entry(nil, " --case *", "a.jsonl", ""),
			Entry(nil, "", "b.jsonl", " --replay b.jsonl --replay a.jsonl"),
			Entry(nil, " --case bad", "b.jsonl", " --replay b.jsonl"),
		)

		It("under a baseline that the recorded run did not have", func() {
			s.ask("run s.yaml --out base.jsonl")
			s.ask("run s.yaml --record a.jsonl --case c1")
			Expect(s.do("run s.yaml --replay a.jsonl --baseline base.jsonl")).To(HavePrefix("3: "))
		})

		It("to the counts of its last run, where only an earlier one had a variant", func() {
			s.write("v.json", toolJSON("a", sellsPears))
			s.ask("sweep s.yaml --record a.jsonl --counts 3 --variant v=v.json --only v")
			s.ask("sweep s.yaml --record a.jsonl --counts 2")
			Expect(s.do("sweep s.yaml --replay a.jsonl --min-pass 0.5")).To(exitsWith(1, "m / v"))
		})
	})

	It("is not widened by an earlier try of one case", func() {
		s := newStall()
		s.write("v.json", toolJSON("a", sellsPears))
		s.ask("run s.yaml --record a.jsonl --case c1 --variant v=v.json")
		s.ask("run s.yaml --record a.jsonl")
		Expect(s.do("run s.yaml --replay a.jsonl")).To(exitsWith(0, "20 of 20"))
	})

	It("does not gate by the margin of a run that decided nothing", func() {
		s := newStall()
		s.ask("run s.yaml --out base.jsonl")
		s.ask("run s.yaml --record a.jsonl --margin 0.6")
		s.do("run s.yaml --replay a.jsonl --baseline base.jsonl --repeat auto --out new.jsonl")
		Expect(gjson.Get(s.read("new.jsonl"), "auto.margin").Num).To(Equal(0.05))
	})

	It("asks two models in rounds again", func() {
		s := newStall()
		s.ask("run s.yaml --model other --repeat auto --margin 0.3 --record a.jsonl")
		s.do("run s.yaml --replay a.jsonl --out new.jsonl")
		Expect(gjson.Get(s.read("new.jsonl"), "auto.margin").Num).To(Equal(0.3))
	})

	DescribeTable("of an experiment prints what the experiment did", func(command, flags string) {
		s := newStall()
		output := func(more string) string {
			words := strings.Fields(command + " example:shop --format json " + more)
			return string(tooltrial(s.folder, words...).Out.Contents())
		}
		live := output("--model mock --record a.jsonl " + flags)
		Expect(live).To(ContainSubstring(`"mock"`))
		Expect(output("--replay a.jsonl")).To(Equal(live))
	},
		Entry(nil, "explain", "--case s* --budget 7 --counts 20"),
		Entry(nil, "tune", "--rounds 1"),
	)
})

var _ = It("commands that share a workspace share its limits and its recording", func() {
	s := newStall()
	s.write("tools.json", toolsJSON(sellsPears))
	sources := execute.Sources{Suites: []string{s.path("s.yaml")}}
	sources.Models = settings.Flags{Names: []string{"m"}, BaseURL: s.model.URL}
	sources.MaxCalls = 30
	sources.Record = s.path("a.jsonl")
	ctx, say := context.Background(), GinkgoWriter.Printf
	w := Must(sources.Open(ctx, say))
	defer w.Close()

	Expect(Must(execute.Run{}.Do(ctx, w, say)).Report.Verdict.Status).To(Equal(reports.Failed))
	Expect(Must(execute.Explain{}.Do(ctx, w, say)).Cases).To(ContainElement(HaveField("Outcome", diagnose.Unfinished)))
	Expect(s.model.Requests()).To(HaveLen(30))
	Expect(Must(execute.Run{}.Do(ctx, w, say)).Report.Cells[0].Errors).To(BeZero())
})
