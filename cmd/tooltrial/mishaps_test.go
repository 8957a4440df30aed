package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/internal/author/importer"
	. "github.com/tooltrial/tooltrial/internal/testkit"
)

var _ = Describe("a mishap", func() {
	const suite = `{tools: [{name: a}, {name: b}], cases: [{id: c, prompt: Hello, expect: [a]}]}`
	var folder string
	BeforeEach(func() { folder = filepath.Dir(Write("s.yaml", suite)) })
	asking := func(server *Server, line string) []string {
		return append(strings.Fields(line), "--model", "m", "--base-url", server.URL)
	}

	It("of one Ctrl-C loses no reply that takes three seconds more", func() {
		arrived := make(chan struct{}, 1)
		server := Serve(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			arrived <- struct{}{}
			time.Sleep(3 * time.Second)
			fmt.Fprint(w, Calls("a {}"))
		}))
		session := start(folder, asking(server, "tooltrial run s.yaml --record r.jsonl")...)
		Eventually(arrived, patience).Should(Receive())
		session.Interrupt().Wait(patience)
		Expect(tooltrial(folder, "run", "s.yaml", "--replay", "r.jsonl")).To(gexec.Exit(0))
	})

	It("of an expired key leaves the baseline as it was", func() {
		const line = "run s.yaml --out base.jsonl"
		Expect(tooltrial(folder, asking(Serve(InTurn(Calls("a {}"))), line)...)).To(gexec.Exit(0))
		baseline := Read(filepath.Join(folder, "base.jsonl"))
		expired := Serve(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, `{"error":{"message":"The key has expired"}}`, http.StatusUnauthorized)
		}))
		session := tooltrial(folder, asking(expired, line)...)
		Expect(Read(filepath.Join(folder, "base.jsonl"))).To(Equal(baseline))
		Expect(session).To(gexec.Exit(3))
		Expect(string(session.Err.Contents())).To(ContainSubstring("base.jsonl was not replaced"))
	})

	It("of a refused count fails a floor", func() {
		server := Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.ContentLength > 2000 {
				http.Error(w, "too many tools", http.StatusBadRequest)
				return
			}
			fmt.Fprint(w, Calls("a {}"))
		}))
		Expect(tooltrial(folder, asking(server, "sweep s.yaml --counts 3,40 --min-pass 0.5")...)).To(gexec.Exit(1))
	})

	It("of a tool named like a CI runner's command starts no line of the report", func() {
		path := Write("named.yaml", `
tools: [{name: "::error::x", parameters: {type: object, required: [n]}}, {name: b}]
cases: [{prompt: One, expect: ["::error::x"]}, {prompt: Two, expect: [b]}]`)
		for _, reply := range []string{Calls("b {}"), Calls("::error::x {}"), Says("No.")} {
			session := tooltrial(folder, append(asking(Serve(InTurn(reply)), "run -v"), path)...)
			Expect(session).To(gexec.Exit(1))
			Expect(string(session.Out.Contents())).To(And(ContainSubstring("error"), Not(MatchRegexp(`(?m)^\s*::`))))
		}
	})

	type reader func(ctx SpecContext, path string) error
	DescribeTable("of a file past the limit costs little memory", func(ctx SpecContext, read reader) {
		path := Write("huge.jsonl", "not JSON")
		Expect(os.Truncate(path, 513<<20)).To(Succeed())
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := read(ctx, path)
		runtime.ReadMemStats(&after)
		Expect(after.TotalAlloc - before.TotalAlloc).To(BeNumerically("<", 64<<20))
		Expect(err).To(MatchError(ContainSubstring("MiB")))
	},
		Entry("as answers", func(ctx SpecContext, path string) error {
			_, err := harness.Run(ctx, &harness.Options{Answers: []string{path}}, Suite(suite))
			return err
		}),
		Entry("as traffic", func(ctx SpecContext, path string) error {
			job := importer.Job{Files: []string{path}, Out: Temp("suite.yaml")}
			_, err := job.Do(ctx)
			return err
		}),
	)
})

var _ = It("sends a description that was edited in Go between two runs", func(ctx SpecContext) {
	suite := Suite(`{tools: [{name: a, description: Old.}], cases: [{prompt: Hello, expect: [a]}]}`)
	server := Serve(InTurn(Calls("a {}")))
	options := &harness.Options{Models: []harness.Model{{Name: "m", BaseURL: server.URL}}}
	Must(harness.Run(ctx, options, suite))
	suite.Tools[0].Description = "New."
	Must(harness.Run(ctx, options, suite))
	Expect(server.Requests()).To(HaveExactElements(ContainSubstring(`"Old."`), ContainSubstring(`"New."`)))
})
