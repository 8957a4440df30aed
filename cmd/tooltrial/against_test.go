package main

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/onsi/gomega/gexec"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/reports"
)

// clone is a git repository in a folder of its own.
type clone string

func newClone(files map[string]string) clone {
	c := clone(GinkgoT().TempDir())
	c.git("init", "--initial-branch=main")
	c.git("config", "user.name", "test")
	c.git("config", "user.email", "test@example.com")
	c.git("config", "commit.gpgsign", "false")
	c.write(files)
	c.commit()
	return c
}

func (c clone) path(name string) string { return filepath.Join(string(c), name) }

func (c clone) git(args ...string) {
	GinkgoHelper()
	Expect(start(string(c), append([]string{"git"}, args...)...).Wait(patience)).To(gexec.Exit(0))
}

func (c clone) commit() {
	c.git("add", ".")
	c.git("commit", "--allow-empty", "-m", "A change")
}

func (c clone) write(files map[string]string) {
	for name, text := range files {
		Expect(os.MkdirAll(filepath.Dir(c.path(name)), 0o700)).To(Succeed())
		Expect(os.WriteFile(c.path(name), []byte(text), 0o600)).To(Succeed())
	}
}

func (c clone) edit(name, before, after string) {
	GinkgoHelper()
	Expect(Read(c.path(name))).To(ContainSubstring(before))
	c.write(map[string]string{name: strings.ReplaceAll(Read(c.path(name)), before, after)})
}

var _ = Describe("--against", func() {
	const cases = 40
	const suite, tools = "tests/s.yaml", "tools.json"
	var model *chanceModel
	var server *Server
	var repository clone

	gate := func(chance func(asking) float64, args ...string) decided {
		GinkgoHelper()
		model.become(chance)
		words := []string{"run", repository.path(suite), "--against", "main", "--margin", "0.1"}
		return decide(against(server.URL, append(words, args...)...)...)
	}
	reword := func() { repository.edit(tools, "plain", "reworded") }
	addToSuite := func(text string) { repository.write(map[string]string{suite: Read(repository.path(suite)) + text}) }
	seventhWhenReworded := failing(func(a asking) bool { return a.number == 7 && a.reworded })

	BeforeEach(func() {
		model = new(chanceModel)
		server = Serve(model)
		_, numbered, _ := strings.Cut(Read(numberedSuite(cases, "plain")), "cases:")
		repository = newClone(map[string]string{
			suite: "name: s\ntools: ../tools.json\ncases:" + numbered,
			tools: `[{"name":"a","description":"plain"},{"name":"b","description":"Another."}]`,
		})
	})

	It("asks nothing, and needs no key, where no request differs", func() {
		addToSuite("  - {id: added, prompt: case 99, expect: [b]} # and a comment\n")
		repository.edit(tools, `,{`, ",\n  {")
		d := gate(always(0))
		Expect(d.code).To(Equal(0))
		Expect(d.Decision).To(Equal("holds"))
		Expect(d.reasons()).To(Equal(
			"no request differs from main, so nothing was asked; 1 added or edited case not tried (added)"))
		Expect(server.Requests()).To(BeEmpty())

		args := []string{"run", repository.path(suite), "--against", "main", "--model", "gpt-5-mini", "--out",
			Temp("o")}
		Expect(tooltrial(string(repository), args...)).To(gexec.Exit(0))
		Expect(decide("report", "--check", args[len(args)-1]).code).To(Equal(0))
		Expect(decide("compare", args[len(args)-1], args[len(args)-1]).complaints).To(ContainSubstring("asked nothing"))
	})

	It("still holds the run to a floor", func() {
		Expect(gate(always(0), "--min-pass", "0.5").code).To(Equal(1))
		Expect(model.count()).To(Equal(cases))
	})

	It("asks the base side only where today's fails", func() {
		reword()
		d := gate(failing(func(a asking) bool { return a.number == 3 }))
		Expect(d.code).To(Equal(0))
		Expect(server.Requests()).To(HaveLen(cases + 1))
		Expect(server.Requests()[cases]).To(And(ContainSubstring(`"plain"`), ContainSubstring(`"case 3"`)))
	})

	It("fails a broken case, names its tool, and says the same from the run's file", func() {
		reword()
		out := Temp("out.jsonl")
		d := gate(seventhWhenReworded, "--out", out, "--report", Temp("page.html"))
		Expect(d.code).To(Equal(1))
		Expect(d.Verdict.Reasons).To(HaveExactElements(
			HavePrefix("m against main: worse: c7 (8/8 → 0/8) broke"),
			"the definition of a changed, and these cases got worse: c7"))
		Expect(decide("report", "--check", out).reasons()).To(Equal(d.reasons()))
		Expect(decide("report", out).Verdict.Status).To(Equal("measured"))
		Expect(Read(out)).NotTo(ContainSubstring("tooltrial-against"))

		By("giving both sides the same variations, around the prompt alone")
		var today, base []string
		for _, request := range server.Requests()[cases+1:] {
			if strings.Contains(request, "reworded") {
				today = append(today, strings.Replace(request, "reworded", "plain", 1))
			} else {
				base = append(base, request)
			}
		}
		Expect(today).To(And(HaveLen(7), ConsistOf(base), HaveEach(ContainSubstring("case 7"))))
	})

	It("takes the system prompt from the commit too", func() {
		repository.edit(suite, "name: s", "name: s\nsystem: reworded")
		Expect(gate(seventhWhenReworded).Decision).To(Equal("worse"))
	})

	It("does not open a passing report with what broke", func() {
		reword()
		model.become(failing(func(a asking) bool { return a.number == 7 && a.reworded && !a.varied }))
		session := tooltrial(string(repository),
			against(server.URL, "run", suite, "--against", "main", "--margin", "0.1")...)
		Expect(session).To(gexec.Exit(0))
		Expect(string(session.Out.Contents())).To(And(
			Not(ContainSubstring("broke")), MatchRegexp(`Fragile cases\n.*\n.*\n c7 +a, b `),
			ContainSubstring("PASS: 39 of 40 trials passed; 1 fragile case\n")))
	})

	DescribeTable("names a case that no variation suits", func(edited string, code int) {
		repository.edit(tools, "]", `,{"name":"c","description":"unused"}]`)
		repository.commit()
		repository.edit(tools, edited, "reworded")
		d := gate(failing(func(a asking) bool { return a.number == 7 && (a.reworded || a.varied) }))
		Expect(d.code).To(Equal(code))
		Expect(d.reasons()).To(ContainSubstring("c7"))
	}, Entry("and fails it if its tool was edited", "plain", 1), Entry("and else passes", "unused", 0))

	It("asks an added case on both sides", func() {
		reword()
		addToSuite("  - {id: hard, prompt: case 98, expect: [a]}\n")
		Expect(gate(failing(func(a asking) bool { return a.number == 98 })).code).To(Equal(0))
		Expect(gate(failing(func(a asking) bool { return a.number == 98 && a.reworded })).code).To(Equal(1))
	})

	It("judges the base side by its own expectation, where that was edited along with its tool", func() {
		repository.edit(suite, "case 7, expect: [a]", "case 7, expect: [b]")
		repository.edit(tools, "]", `,{"name":"c"}]`)
		Expect(gate(always(1)).reasons()).To(ContainSubstring("1 added or edited case failing on both sides (c7)"))
		reword()
		Expect(gate(always(1)).reasons()).To(ContainSubstring("worse: c7"))
	})

	It("lets the base side ignore a tool by its own name", func() {
		repository.edit(suite, "name: s", "name: s\nignore: [b]\nmax_rounds: 2")
		repository.commit()
		repository.edit(suite, "ignore: [b]", "ignore: [c]")
		repository.edit(tools, `"name":"b"`, `"name":"c"`)
		thinking := Serve(Answering(func(request string) string {
			switch second := gjson.Get(request, "tools.1.function.name").Str; {
			case !strings.Contains(request, `"role":"tool"`):
				return Calls(second + " {}")
			case second == "c" && strings.Contains(request, "case 7"):
				return Says("No.")
			}
			return Calls("a {}")
		}))
		Expect(decide(against(thinking.URL, "run", repository.path(suite), "--against", "main")...).code).To(Equal(1))
	})

	It("sees a changed setting of a case that has gained a step", func() {
		repository.edit(suite, "case 7, expect: [a]", "case 7, tool_choice: none, steps: [{expect: [a]}, {expect: []}]")
		Expect(gate(always(1)).code).To(Equal(1))
	})

	It("passes nothing on a base side that the server refuses", func() {
		reword()
		picky := Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if body := string(Must(io.ReadAll(r.Body))); strings.Contains(body, "plain") {
				http.Error(w, `{"error":{"message":"a bad schema"}}`, http.StatusBadRequest)
				return
			}
			_, _ = io.WriteString(w, Calls("b {}"))
		}))
		d := decide(against(picky.URL, "run", repository.path(suite), "--against", "main")...)
		Expect(d.code).To(Equal(3))
		Expect(d.reasons()).To(ContainSubstring("on the base side, status 400: a bad schema"))
	})

	It("holds a case of a new tool to the rule for new cases, and counts a new tool with none", func() {
		repository.edit(tools, "]", `,{"name":"c"},{"name":"d"}]`)
		addToSuite("  - {id: new, prompt: case 98, expect: [c]}\n")
		d := gate(always(1))
		Expect(d.code).To(Equal(1))
		Expect(d.reasons()).To(And(ContainSubstring("new (0/3 passed)"),
			ContainSubstring("1 new tool that no case expects (d)")))
	})

	It("accepts the loss of the cases that the suite names, once, and of no other", func() {
		reword()
		addToSuite("accept: {c7: We no longer offer that.}\n")
		d := gate(seventhWhenReworded)
		Expect(d.code).To(Equal(0))
		Expect(d.Verdict.Reasons[0]).To(ContainSubstring("1 accepted case (c7)"))
		Expect(d.Verdict.Account.NotJudged).To(ConsistOf(reports.Share{Name: "accepted", Trials: 1}))
		Expect(gate(failing(func(a asking) bool { return a.number/2 == 3 && a.reworded })).code).To(Equal(1))

		repository.edit(tools, "reworded", "plain")
		repository.commit()
		reword()
		Expect(gate(seventhWhenReworded).code).To(Equal(1))
	})

	It("says that a tool is renamed, and what edit its cases need", func() {
		repository.edit(tools, `"name":"a"`, `"name":"alpha"`)
		d := gate(always(1))
		Expect(d.code).To(Equal(2))
		Expect(d.complaints).To(MatchRegexp(`the tool a is renamed to alpha\. In 40 cases \(c0, .*\), ` +
			`write alpha for a`))

		By("asking each side for its own name once they are edited")
		repository.edit(suite, "[a]", "[alpha]")
		d = gate(always(1))
		Expect(d.code).To(Equal(1), "this model goes on calling a")
		Expect(d.reasons()).To(ContainSubstring("the tool a is renamed to alpha, and these cases got worse"))
	})

	It("says that a parameter is renamed, or a tool removed", func() {
		repository.edit(tools, `"plain"`,
			`"plain","parameters":{"type":"object","properties":{"id":{"type":"string"}}}`)
		addToSuite("  - {id: one, prompt: case 98, expect: [{a: {id: x}}]}\n  - {id: two, " +
			"prompt: case 99, expect: [b]}\n")
		repository.commit()
		repository.edit(tools, `"id"`, `"sku"`)
		repository.edit(tools, `,{"name":"b","description":"Another."}`, "")
		Expect(gate(always(1)).complaints).To(And(
			ContainSubstring("the parameter id of a is renamed to sku. In 1 case (one), write sku for the argument id"),
			ContainSubstring("the tool b is removed. In 1 case (two), expect another tool")))
	})

	It("takes the base side from a recording, and says when today's came from there", func() {
		recording := Temp("answers.jsonl")
		third := failing(func(a asking) bool { return a.number == 3 })
		reword()
		Expect(gate(third, "--record", recording).reasons()).NotTo(ContainSubstring("stored"))
		Expect(gate(third, "--record", recording).reasons()).To(ContainSubstring("40 of 40 answers were stored ones"))
		repository.edit(tools, "reworded", "reworded again")
		Expect(gate(third, "--record", recording).reasons()).NotTo(ContainSubstring("stored"))
		Expect(model.count()).To(Equal(cases))
	})

	It("gates each count of a sweep", func() {
		reword()
		model.become(failing(func(a asking) bool { return a.number == 7 && a.reworded && a.tools == 6 }))
		d := decide(against(server.URL, "sweep", repository.path(suite), "--counts", "all,6", "--against", "main",
			"--margin", "0.1")...)
		Expect(d.code).To(Equal(1))
		Expect(d.Decisions[0].Broken).To(ConsistOf(And(HaveField("Case", "c7"), HaveField("ToolCount", 6))))
	})

	It("gives the command that mends a shallow clone", func() {
		origin := repository
		origin.git("checkout", "-b", "change")
		reword()
		origin.commit()
		repository = clone(GinkgoT().TempDir())
		repository.git("clone", "--depth=1", "--branch=change", "file://"+string(origin), ".")
		d := gate(always(1), "--against", "origin/main")
		Expect(d.code).To(Equal(2))
		_, mend, _ := strings.Cut(d.complaints, "shallow, and lacks origin/main. Fetch it:\n")
		Expect(start(string(repository), "sh", "-c", mend).Wait(patience)).To(gexec.Exit(0))
		Expect(gate(seventhWhenReworded, "--against", "origin/main").code).To(Equal(1))
	})

	DescribeTable("is refused before any request", func(prepare func(), message string, args ...string) {
		prepare()
		d := gate(always(1), args...)
		Expect(d.code).To(Equal(2))
		Expect(d.complaints).To(ContainSubstring(message))
		Expect(server.Requests()).To(BeEmpty())
	},
		Entry("for a missing commit", reword, "git fetch origin nowhere:nowhere", "--against", "nowhere"),
		Entry("for no name at all", reword, "it is empty", "--against", ""),
		Entry("for a file that the commit lacks",
			func() { repository.git("rm", "--cached", tools); repository.git("commit", "-m", "No tools") },
			"git add -f --"),
		Entry("with a number of repeats", reword, "no number of repeats", "--repeat", "3"),
		Entry("in a shard", reword, "no --shard", "--shard", "1/2"),
	)
})
