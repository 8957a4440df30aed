package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/tooltrial/tooltrial/internal/testkit"
)

var _ = Describe("what was paid for", func() {
	var s *stall
	BeforeEach(func() { s = newStall() })
	// withRoomFor runs a command that can write files of so many blocks of 512 bytes.
	withRoomFor := func(blocks int, line string) string {
		return ended(start(s.folder, "sh", "-c", fmt.Sprint("ulimit -f ", blocks, "; tooltrial ", line)).Wait(patience))
	}

	It("is not pruned where it was asked with other distractors", func() {
		s.write("more.json", "["+toolJSON("x", "X.")+","+toolJSON("y", "Y.")+"]")
		const sweep = "sweep s.yaml --counts 4 --distractors more.json"
		s.ask(sweep + " --record r.jsonl")
		s.ask("run s.yaml --record r.jsonl")
		Expect(s.ask("run s.yaml --record r.jsonl --prune")).To(exitsWith(0, "pruned 0 exchanges"))
		Expect(s.do(sweep + " --replay r.jsonl")).To(exitsWith(0, "20 of 20"))
		s.write("tools.json", toolsJSON("Has apples."))
		Expect(s.ask("run s.yaml --record r.jsonl --prune")).To(exitsWith(0, "pruned 20 exchanges"))
	})

	It("nor with a server, nor without one", func() {
		server := mcpServer("one", "a", "Has live apples.", "b", "Deletes all.")
		s.ask("run s.yaml --record r.jsonl", server)
		Expect(s.ask("run s.yaml --record r.jsonl --prune")).To(exitsWith(0, "pruned 0 exchanges"))
		Expect(s.ask("run s.yaml --record r.jsonl --prune", server)).To(exitsWith(0, "pruned 0 exchanges"))
		Expect(s.model.Requests()).To(HaveLen(40))
	})

	Describe("in a finished run file", func() {
		var finished string
		BeforeEach(func() {
			s.ask("run s.yaml --out b.jsonl")
			finished = s.read("b.jsonl")
		})
		AfterEach(func() { Expect(s.read("b.jsonl")).To(Equal(finished)) })

		It("outlasts a limit, and the new trials are kept beside it", func() {
			Expect(s.ask("run s.yaml --max-calls 5 --out b.jsonl")).To(exitsWith(3, "b.jsonl.partial holds this one"))
			Expect(s.do("report b.jsonl.partial")).To(exitsWith(3, "5 of"))
			Expect(s.ask("run s.yaml --max-calls 2 --out b.jsonl")).To(exitsWith(3, "b.jsonl.partial-2"))
		})

		It("outlasts a server that goes down", func() {
			s.model = Serve(InTurn(Calls("a {}"), "{"))
			Expect(s.ask("run s.yaml --retries 0 --out b.jsonl")).To(exitsWith(3, "was not replaced"))
		})

		It("outlasts a full disk", func() {
			Expect(withRoomFor(12, "run s.yaml --model mock --out b.jsonl")).NotTo(HavePrefix("0"))
		})

		It("outlasts a kill", func() {
			model := Serve(Answering(callsApples))
			session := start(s.folder, "tooltrial", "run", "s.yaml", "--model", "m", "--base-url", model.URL,
				"--rpm", "240", "--repeat", "100", "--out", "b.jsonl")
			Eventually(model.Requests, patience).Should(HaveLen(3))
			session.Kill().Wait(patience)
			Expect(s.read("b.jsonl.partial")).To(ContainSubstring(`"type":"trial"`))
		})
	})

	It("is replaced by a finished run, and by one that got further", func() {
		s.ask("run s.yaml --max-calls 2 --out b.jsonl")
		s.ask("run s.yaml --max-calls 5 --out b.jsonl")
		Expect(strings.Count(s.read("b.jsonl"), `"type":"trial"`)).To(Equal(5))
		s.ask("run s.yaml --case c1 --out b.jsonl")
		Expect(strings.Count(s.read("b.jsonl"), `"type":"trial"`)).To(Equal(1))
		Expect(filepath.Glob(s.path("b.jsonl.*"))).To(BeEmpty())
	})

	It("leaves no torn file on a full disk", func() {
		Expect(withRoomFor(1, "init --out new.yaml")).To(HavePrefix("2"))
		Expect(s.path("new.yaml")).NotTo(BeAnExistingFile())
		s.write("s.yaml", Read(Root("testdata", "v1-added", "vague.yaml")))
		Expect(withRoomFor(0, "tune s.yaml --model mock --out tuned.json")).To(exitsWith(2, "too large"))
		Expect(s.path("tuned.json")).NotTo(BeAnExistingFile())
	})

	DescribeTable("keeps a commented-out case in one piece", func(commented string) {
		s.write("s.yaml", appleCases(1)+commented+"# The tools.\ntools: tools.json\n")
		Expect(s.do("init --append --out s.yaml")).To(exitsWith(0, "added 1 case"))
		Expect(s.read("s.yaml")).To(And(ContainSubstring(commented),
			HaveSuffix("]\n# The tools.\ntools: tools.json\n")))
	},
		Entry(nil, "  # - id: old\n#     prompt: Hi\n#     expect: []\n"),
		Entry(nil, "  - prompt: Hi\n    expect: []\n#    needs: [a]\n"),
	)

	Describe("with an embedder", func() {
		var vectors *Server
		const line = "run s.yaml --retrieve embeddings:1 --only embeddings:1 "
		BeforeEach(func() {
			vectors = embedder("apples")
			s.write("tooltrial.yaml", fmt.Sprintf("embedder: e\nmodels:\n  m: {prices: {input: 1, output: 1}}\n"+
				"  e: {base_url: %q, prices: {input: 1000, output: 0}}", vectors.URL))
		})

		It("stays under the limit on calls", func() {
			Expect(s.ask(line + "--max-calls 1")).To(exitsWith(3, "the limit of 1 call"))
			Expect(slices.Concat(vectors.Requests(), s.model.Requests())).To(HaveLen(1))
		})

		It("stays under the limit on cost", func() {
			Expect(s.ask(line + "--max-cost 3.5")).To(exitsWith(3, "the limit of 3.5"))
			Expect(vectors.Requests()).To(HaveLen(3))
		})

		It("is in a dry run, and in the cost", func() {
			Expect(s.ask(line + "--dry-run")).To(exitsWith(0, "Dry run: 41 requests"))
			Expect(vectors.Requests()).To(BeEmpty())
			Expect(s.ask(line)).To(exitsWith(0, "The embedder e took 21 requests and 21000 tokens, which cost 21"))
		})
	})
})
