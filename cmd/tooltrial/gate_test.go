package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
	"github.com/tidwall/gjson"

	. "github.com/tooltrial/tooltrial/internal/testkit"
)

var _ = Describe("a gate", func() {
	var folder string
	write := func(name, text string) {
		Expect(os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600)).To(Succeed())
	}
	// suite writes 20 cases, each with the id and further keys that a function gives.
	suite := func(head string, keys func(i int) string) {
		text := head + "\ntools: [{name: a}, {name: b}, {name: c}]\ncases:\n"
		for i := range 20 {
			text += fmt.Sprintf("  - {prompt: Case %d, %s}\n", i, keys(i))
		}
		write("s.yaml", text)
	}
	expectsA := func(i int) string { return fmt.Sprintf("id: c%d, expect: [a]", i) }
	// against runs a command against a server that calls b where isBad says so, and else a.
	against := func(isBad func(request string) bool, line string) *gexec.Session {
		server := Serve(Answering(func(request string) string {
			if isBad(request) {
				return Calls("b {}")
			}
			return Calls("a {}")
		}))
		return tooltrial(folder, append(strings.Fields(line), "--model", "m", "--base-url", server.URL)...)
	}
	good := func(string) bool { return false }
	bad := func(string) bool { return true }
	command := func(line string) *gexec.Session { return tooltrial(folder, strings.Fields(line)...) }
	ends := func(code int, pattern string) OmegaMatcher { return And(gexec.Exit(code), gbytes.Say("%s", pattern)) }

	BeforeEach(func() {
		folder = GinkgoT().TempDir()
		suite("", expectsA)
	})

	It("on passing is not lifted by a floor on another score", func() {
		suite("require: {valid: 0.99}", expectsA)
		Expect(against(bad, "run s.yaml")).To(ends(1, "FAIL: 20 of 20 trials failed"))
		Expect(against(bad, "sweep s.yaml --counts 3")).To(ends(0, "0 of 20 trials passed; no pass mark was set"))
	})

	It("fails merged shards as it fails the whole run", func() {
		against(bad, "run s.yaml --shard 1/2 --out 1.jsonl")
		against(bad, "run s.yaml --shard 2/2 --out 2.jsonl")
		Expect(command("report 1.jsonl 2.jsonl")).To(ends(1, "FAIL"))
	})

	It("is applied to one whole file by report --check, and else is said to be left", func() {
		against(bad, "run s.yaml --out run.jsonl")
		Expect(command("report run.jsonl")).To(ends(0, "MEASURED: 0 of 20 trials passed; not judged: 20 trials"))
		Expect(command("report --check run.jsonl")).To(ends(1, "FAIL"))
	})

	It("that was a baseline is remembered for report --check", func() {
		against(good, "run s.yaml --out good.jsonl")
		Expect(against(bad, "run s.yaml --min-pass 0 --baseline good.jsonl --out bad.jsonl")).To(gexec.Exit(1))
		Expect(command("report --check bad.jsonl")).To(ends(1, "FAIL: m against the baseline"))
		Expect(command("report bad.jsonl")).To(ends(0, "MEASURED"))
		Expect(against(good, "run s.yaml --baseline good.jsonl --out same.jsonl")).To(gexec.Exit(0))
		Expect(command("report --check same.jsonl")).To(ends(0, "PASS"))
	})

	It("refuses a shard that could never be judged", func() {
		Expect(against(bad, "run s.yaml --shard 1/2 --min-pass 0.9")).To(gexec.Exit(2))
		suite("require: 0.9", expectsA)
		Expect(against(bad, "run s.yaml --shard 1/2").Err).To(gbytes.Say("needs --out"))
	})

	It("holds a count that the baseline lacks to the rule for new cases, and counts what the run lacks", func() {
		at21 := func(request string) bool { return gjson.Get(request, "tools.#").Int() == 21 }
		against(good, "sweep s.yaml --counts 3,20 --out base.jsonl")
		Expect(against(at21, "sweep s.yaml --counts 3,21 --baseline base.jsonl")).To(ends(1, "100.0. → 50.0."))
		Expect(against(good, "sweep s.yaml --counts 3,21 --baseline base.jsonl")).
			To(ends(0, `PASS: .*lacks 20 trials of the baseline \(the count 20\)`))
		Expect(against(good, "sweep s.yaml --baseline base.jsonl --case c1")).To(ends(0, `PASS: .*lacks 38 .*19 cases`))
	})

	DescribeTable("pairs cases, and shows their fall", func(keys func(i int) string) {
		against(good, "run s.yaml --repeat 5 --out base.jsonl")
		suite("", keys)
		Expect(against(good, "run s.yaml --baseline base.jsonl")).To(ends(1, `100.0. → 80.0., -20.0`))
	},
		Entry("whose expectation was edited", func(i int) string {
			return fmt.Sprintf("id: c%d, expect: [%c]", i, "caaaa"[i%5])
		}),
		Entry("that were also all renamed", func(i int) string {
			return fmt.Sprintf("id: new%d, expect: [%c]", i, "caaaa"[i%5])
		}),
	)

	Describe("on a sweep whose cases need more tools than its smallest count", func() {
		large := func(request string) bool { return !strings.Contains(request, "Case 0") }
		BeforeEach(func() {
			suite("", func(i int) string { return expectsA(i) + ", needs: " + []string{"a", "[b, c]"}[min(i, 1)] })
		})

		It("runs them where they fit, outside the curve", func() {
			session := against(large, "sweep s.yaml --counts 2,20 --min-pass 1 --format json")
			Expect(session).To(gexec.Exit(1))
			Expect(gjson.GetBytes(session.Out.Contents(), "[cells.#.pass.rate,verdict.account.planned]").Raw).
				To(MatchJSON("[[1,1],21]"))
			Expect(against(large, "sweep s.yaml --counts 2 --min-pass 1")).To(gexec.Exit(2))
		})

		It("cannot be passed afterwards", func() {
			Expect(against(large, "sweep s.yaml --counts 2,20 --out run.jsonl")).To(ends(0, "not judged: .*19 cases"))
			Expect(command("report run.jsonl --min-pass 1")).To(ends(3, "19 cases that the sweep did not run"))
		})
	})

	It("is not held by a count that the server refused", func() {
		server := Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.ContentLength > 2000 {
				http.Error(w, "too many tools", http.StatusBadRequest)
				return
			}
			fmt.Fprint(w, Calls("a {}"))
		}))
		sweep := "sweep s.yaml --counts 3,40 --model m --base-url " + server.URL
		Expect(command(sweep + " --out base.jsonl")).To(ends(0, "20 trials that the server refused"))
		Expect(command(sweep + " --min-pass 0.5")).To(ends(1, "cannot hold the floor"))
		Expect(command(sweep + " --baseline base.jsonl")).To(ends(0, "PASS: .*20 trials that the server refused"))
	})

	It("on a tag covers it however a spreadsheet spells it", func() {
		write("cases.csv",
			"prompt,tool,tags,owner\nCase 0,a,payments,x\nCase 1,a,Payments,x\nCase 2,a,payments refunds,x\n")
		write("s.yaml", "{tools: [{name: a}, {name: b}], cases: cases.csv, require: {pass: 0, tags: {payments: 1}}}")
		for _, prompt := range []string{"Case 1", "Case 2"} {
			session := against(func(request string) bool { return strings.Contains(request, prompt) }, "run s.yaml")
			Expect(session).To(gexec.Exit(1))
			Expect(session.Err).To(gbytes.Say(`cases.csv:1:4: the column "owner" is not read`))
		}
		Expect(against(good, "run s.yaml --tag payments")).To(ends(0, "3 of 3 trials"))
	})

	It("says how many answers were stored ones, and claims no power without asking", func() {
		against(good, "run s.yaml --repeat 3 --out base.jsonl")
		against(good, "run s.yaml --repeat 2 --record answers.jsonl")
		gated := "run s.yaml --record answers.jsonl --baseline base.jsonl"
		Expect(against(good, gated)).To(ends(0, "PASS: .*40 of 60 answers were stored ones"))
		session := against(bad, gated)
		Expect(session).To(ends(0, "PASS: .*60 of 60 answers were stored ones"))
		Expect(string(session.Out.Contents())).NotTo(ContainSubstring("could have seen"))
	})

	It("says which distractors a sweep skips for their names", func() {
		write("more.json", `[{"name":"a","description":"Another."},{"name":"d"},{"name":"e"}]`)
		write("most.json", `[{"name":"d","description":"Another."},{"name":"e"}]`)
		session := against(good, "sweep s.yaml --counts 4 --distractors more.json,most.json")
		Expect(session).To(ends(0, "skipped 2 distractors, .*: a, d"))

		session = against(good, "sweep s.yaml --counts 1,all --distractors more.json,most.json")
		Expect(session).To(ends(0, "MEASURED"))
		Expect(string(session.Out.Contents())+string(session.Err.Contents())).NotTo(ContainSubstring("skipped"),
			"no count reaches the distractors")
	})

	It("writes a report over an older one, and over nothing else", func() {
		for _, name := range []string{"x.json", "x.csv", "x.md", "x.txt", "x.html", "x.xml"} {
			Expect(command("run s.yaml --model mock --min-pass 0 --report " + name)).To(gexec.Exit(0))
			Expect(command("run s.yaml --model mock --min-pass 0 --report " + name)).To(gexec.Exit(0))
			write(name, `{"cases": []}`)
			Expect(command("run s.yaml --model mock --min-pass 0 --report " + name)).To(gexec.Exit(2))
			Expect(Read(filepath.Join(folder, name))).To(Equal(`{"cases": []}`))
		}
	})

	DescribeTable("prints no line that a CI runner obeys", func(name string) {
		write("s.yaml",
			fmt.Sprintf(`{tools: [{name: %q}], cases: [{id: %[1]q, prompt: Hello, expect: [%[1]q]}]}`, name))
		for _, line := range []string{"run s.yaml --model mock -v", "run s.yaml --model mock --format markdown",
			"run s.yaml --model mock --format json", "run s.yaml --model mock --format csv", "lint s.yaml",
			"lint s.yaml --format json", "explain s.yaml --model mock", "tools s.yaml",
			"run s.yaml --model mock --tag " + name} {
			session := command(line)
			printed := string(session.Out.Contents()) + string(session.Err.Contents())
			Expect(printed).To(And(ContainSubstring("error"), Not(MatchRegexp(`(?m)^\s*::|##(vso)?\[`))), line)
		}
	},
		Entry("as GitHub's", "::error::x"),
		Entry("as its older ones", "##[error]x"),
		Entry("as Azure's", "##vso[error]x"),
	)
})
