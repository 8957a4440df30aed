package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
	"github.com/tidwall/gjson"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/suites"
	"github.com/tooltrial/tooltrial/suites/load"
)

var _ = Describe("init with a writer", func() {
	var (
		folder string
		writer *scriptedWriter
		server *Server
	)
	at := func(name string) string { return filepath.Join(folder, name) }
	write := func(name, text string) { Expect(os.WriteFile(at(name), []byte(text), 0o600)).To(Succeed()) }
	words := func(line string) []string {
		return append(strings.Fields("init --model w --retries 0 "+line), "--base-url", server.URL)
	}
	draft := func(code int, line string) string {
		GinkgoHelper()
		session := tooltrial(folder, words(line)...)
		Expect(session).To(gexec.Exit(code))
		return string(session.Out.Contents()) + string(session.Err.Contents())
	}
	cases := func(name string, tags ...string) []*suites.Case {
		GinkgoHelper()
		return slices.DeleteFunc(Must(load.File(at(name), nil)).Cases, func(c *suites.Case) bool {
			return slices.ContainsFunc(tags, func(tag string) bool { return !slices.Contains(c.Tags, tag) })
		})
	}
	const wrongLabel = `{"kind":"direct","prompt":"Is it five o'clock in Oslo yet?","calls":[{"city":"Oslo"}]}`

	BeforeEach(func() {
		folder = GinkgoT().TempDir()
		write("tools.json", draftedTools)
		writer = &scriptedWriter{}
		server = Serve(writer)
	})

	It("drops a faulty draft, marks a doubtful one, and says so", func() {
		writer.planted.Store(wrongLabel + `,{"kind":"direct","prompt":"Need a coat?","calls":[{"city":"Atlantis"}]}`)
		Expect(draft(0, "tools.json --cases 8")).To(And(
			ContainSubstring("10 drafted, 2 dropped, 8 kept, of which 1 marked for review"),
			ContainSubstring("1 dropped: a value is not in its prompt"),
			ContainSubstring("1 marked: the second opinion disagrees")))
		Expect(Read(at("suite.yaml"))).NotTo(ContainSubstring("Atlantis"))
		Expect(Read(at("suite.yaml"))).To(ContainSubstring(`# review: the second opinion called get_time {"city":`))
		Expect(cases("suite.yaml", "model-written")).To(HaveLen(8))
		Expect(cases("suite.yaml", "review")).To(ConsistOf(HaveField("Prompt()", ContainSubstring("o'clock"))))
	})

	It("covers every parameter and value, and hides the label from the second opinion", func() {
		Expect(draft(0, "tools.json --cases 8")).NotTo(ContainSubstring("not covered"))
		findings := string(tooltrial(folder, "lint", "suite.yaml").Out.Contents())
		Expect(findings).To(And(ContainSubstring("info"), Not(MatchRegexp("uncovered|no-no-call"))))
		opinions := slices.DeleteFunc(server.Requests(), isBrief)
		Expect(opinions).To(HaveLen(8))
		for _, request := range opinions {
			Expect(gjson.Get(request, "[messages.#,tools.#.function.name,tool_choice]").Raw).
				To(Equal(`[1,["get_weather","get_time"]]`))
		}
	})

	It("gives a second opinion on a vast catalog only the most alike tools", func() {
		var others []string
		for i := range 150 {
			others = append(others, fmt.Sprintf(`{"name":"other_%d"}`, i))
		}
		write("others.json", "["+strings.Join(others, ",")+"]")
		write("suite.yaml", "tools: [others.json, tools.json]\n")
		draft(0, "tools.json --append --cases 2")
		Expect(slices.DeleteFunc(server.Requests(), isBrief)).To(HaveEach(WithTransform(func(request string) string {
			return gjson.Get(request, "tools.#.function.name").Raw
		}, MatchRegexp(`^\[("other_\d+",){1,31}"get_`))))
		Expect(cases("suite.yaml")).To(HaveLen(2))
	})

	It("tops up for what it drops, within a bound", func() {
		const same = `write_cases {"cases":[{"kind":"direct","prompt":"And Lima?","calls":[{"city":"Lima"}]}]}`
		server = Serve(InTurn(Calls(same)))
		said := draft(0, "tools.json --cases 6")
		Expect(said).To(And(ContainSubstring("topping up"), ContainSubstring("fell short: 5 of the 6 cases")))
		Expect(said).To(MatchRegexp(`not covered, 1 tool: get_`))
		Expect(len(server.Requests())).To(BeNumerically("<", 15))
	})

	It("writes the same suite whichever reply comes first, and from a replay", func() {
		draft(0, "tools.json --cases 20 --concurrency 1 --out first.yaml --record r.jsonl")
		overtaken := make(chan struct{})
		var arrivals atomic.Int64
		writer.fail(func(string) bool {
			switch arrivals.Add(1) {
			case 1:
				<-overtaken
			case 4:
				close(overtaken)
			}
			return false
		})
		draft(0, "tools.json --cases 20 --concurrency 2 --out second.yaml")
		Expect(tooltrial(folder, "init", "tools.json", "--cases", "20", "--replay", "r.jsonl")).To(gexec.Exit(0))
		Expect([]string{Read(at("second.yaml")), Read(at("suite.yaml"))}).To(HaveEach(Read(at("first.yaml"))))
	})

	It("keeps the rest where requests fail, and resumes from a recording", func() {
		draft(0, "tools.json --cases 8 --out whole.yaml")
		writer.fail(func(request string) bool {
			if isBrief(request) {
				return strings.Contains(lastMessage(request), `{"name":"get_time"`)
			}
			return strings.Contains(lastMessage(request), "kelvin")
		})
		said := draft(3, "tools.json --cases 8 --record r.jsonl")
		Expect(said).To(MatchRegexp(`(?s)not covered, 1 tool: get_time.*2 requests failed.*of the 8 cases are missing`))
		Expect(cases("suite.yaml", "review", "unchecked")).To(HaveLen(1))
		answered := len(cases("suite.yaml")) - 1
		Expect(answered).To(BeNumerically(">", 1))

		writer.fails.Store(nil)
		before := len(server.Requests())
		draft(0, "tools.json --cases 8 --record r.jsonl --out resumed.yaml")
		Expect(server.Requests()[before:]).To(HaveLen(1 + 8 - answered))
		Expect(Read(at("resumed.yaml"))).To(Equal(Read(at("whole.yaml"))))
	})

	It("keeps its drafts at a limit", func() {
		Expect(draft(3, "tools.json --cases 8 --max-calls 5")).To(ContainSubstring("the limit of 5 calls is reached"))
		Expect(cases("suite.yaml")).To(HaveLen(8))
		Expect(cases("suite.yaml", "unchecked")).To(HaveLen(5))
	})

	It("keeps the replies that are paid for after Ctrl-C", func() {
		release := make(chan struct{})
		arrived := make(chan struct{}, 1)
		writer.fail(func(string) bool {
			arrived <- struct{}{}
			<-release
			return false
		})
		session := start(folder, append([]string{"tooltrial"}, words("tools.json --cases 8 --concurrency 1")...)...)
		Eventually(arrived, patience).Should(Receive())
		session.Interrupt()
		Eventually(session.Err, patience).Should(gbytes.Say("Ctrl-C"))
		close(release)
		Expect(session.Wait(patience)).To(gexec.Exit(3))
		Expect(server.Requests()).To(HaveLen(1))
		Expect(cases("suite.yaml", "unchecked")).To(And(Not(BeEmpty()), HaveLen(len(cases("suite.yaml")))))
	})

	It("stops at a wrong key, and writes nothing", func() {
		server = Serve(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, `{"error":{"message":"Incorrect API key"}}`, http.StatusUnauthorized)
		}))
		Expect(draft(3, "tools.json --cases 100 --concurrency 1")).To(ContainSubstring("Check the key"))
		Expect(server.Requests()).To(HaveLen(1))
		Expect(at("suite.yaml")).NotTo(BeAnExistingFile())
	})

	It("forecasts the requests that it then makes, and writes nothing", func() {
		write("tooltrial.yaml", "models: {w: {prices: {input: 1, output: 2}}}")
		said := draft(0, "tools.json --cases 20 --record r.jsonl --dry-run")
		Expect(server.Requests()).To(BeEmpty())
		Expect(os.ReadDir(folder)).To(HaveLen(2))
		draft(0, "tools.json --cases 20")
		Expect(said).To(MatchRegexp(`(?s)Dry run: %d requests.*estimated cost is 0\.0`, len(server.Requests())))
	})

	It("keeps a model's text as text", func() {
		const prompt = "yes: [\x1b[2J\n- id: x\u2028# \uFFFE *a"
		quoted := `"yes: [\u001b[2J\n- id: x\u2028# \uFFFE *a"`
		server = Serve(InTurn(
			Calls(`write_cases {"cases":[{"kind":"no-call","prompt":`+quoted+`},`+
				`{"kind":"direct","prompt":`+quoted+`,"calls":[{"city":"Z\u001b[2Jed\n::error::"}]}]}`),
			Calls(`write_cases {}`), Calls("get_time {\"city\":\n\"\uFFFE\u0085\"}")))
		Expect(draft(0, "tools.json --concurrency 1")).NotTo(MatchRegexp("\x1b|\n::"))
		Expect(cases("suite.yaml", "review")).To(ConsistOf(HaveField("Prompt()", prompt)))
	})

	DescribeTable("--append keeps every byte", func(name, head, tail string) {
		write("old.csv", "prompt,tool\nWhat hour is it in Bern?,get_time\n")
		write(name, head+tail)
		writer.planted.Store(wrongLabel +
			`,{"kind":"direct","prompt":"What hour is it in Bern","calls":[{"city":"Bern"}]}`)
		said := draft(0, "--append --cases 3 --out "+name)
		Expect(said).To(And(ContainSubstring("added 3 cases"), ContainSubstring("1 dropped: it is a near-duplicate")))
		text := Read(at(name))
		Expect(text).To(And(HavePrefix(head), HaveSuffix(tail), ContainSubstring("the second opinion called get_time")))
		if strings.Contains(head, "\r\n") {
			Expect(text).NotTo(MatchRegexp("[^\r]\n"))
		}
		ofUncovered := HaveField("ID", HavePrefix("get-weather"))
		Expect(cases(name, "model-written")).To(HaveExactElements(ofUncovered, ofUncovered, Not(ofUncovered)))
	},
		Entry("of YAML from Windows", "s.yaml", "\uFEFF# mine\r\ncases:\r\n- id: get-weather-direct # taken\r\n"+
			"  prompt: What hour is it in Bern?\r\n  expect: [get_time]\r\n", "# the tools\r\ntools: tools.json\r\n"),
		Entry("of JSON", "s.json",
			`{"cases": [{"prompt": "What hour is it in Bern?", "expect": ["get_time"]}`, `], "tools": "tools.json"}`),
		Entry("after a spreadsheet", "s.yaml", "tools: tools.json\ncases:\n  - old.csv\n", ""),
	)

	DescribeTable("--append fills a suite with no cases, under its system prompt", func(name, text string) {
		write(name, text)
		draft(0, "--append --cases 2 --out "+name)
		Expect(cases(name)).To(HaveLen(2))
		Expect(server.Requests()).To(HaveEach(ContainSubstring("Be brief")))
	},
		Entry("as an empty list", "s.yaml", "cases: [] # soon\ntools: tools.json\nsystem: Be brief\n"),
		Entry("as a bare key", "s.yaml", "tools: tools.json\nsystem: Be brief\ncases:"),
		Entry("in JSON", "s.json", `{"tools": "tools.json", "system": "Be brief", "cases": []}`),
	)

	DescribeTable("refuses before it asks", func(suite, line, message string) {
		write("old.csv", "prompt,tool\nHello,none\n")
		write("s.yaml", suite)
		Expect(draft(2, line)).To(ContainSubstring(message))
		Expect(server.Requests()).To(BeEmpty())
		Expect(Read(at("s.yaml"))).To(Equal(suite))
	},
		Entry("a suite that is there", "cases: []", "tools.json --out s.yaml", "--append"),
		Entry("a spreadsheet's suite", "tools: tools.json\ncases: old.csv", "--append --out s.yaml", "`- old.csv`"),
		Entry("a spreadsheet", "", "tools.json --append --out old.csv", "not to a spreadsheet"),
		Entry("bare carriage returns", "tools: tools.json\rcases:\r- {prompt: a, expect: []}\r",
			"--append --out s.yaml", "LF or CRLF"),
		Entry("a broken suite", "tools: tools.json\ncases: [{promt: a}]", "--append --out s.yaml", "does not load"),
		Entry("tools that the suite lacks", "tools: {name: a}\ncases: [{prompt: b, expect: [a]}]",
			"tools.json --append --out s.yaml", "does not offer get_weather"),
		Entry("one name in two files", "tools: {name: get_time}", "tools.json s.yaml", "defined twice"),
		Entry("a recording over an input", "", "tools.json --record tools.json", "tools.json"),
		Entry("too many cases", "", "tools.json --cases 10001", "up to 10000"),
	)

	It("fills in templates for the mock, and labels them", func() {
		write("more.json", `[{"name": "list_orders", "description": "Show what was bought."}]`)
		session := tooltrial(folder, "init", "tools.json", "more.json", "--model", "mock", "--cases", "12")
		Expect(session).To(gexec.Exit(0))
		Expect(session.Err).To(gbytes.Say("(?s)cases expect 3 of 3 tools.*The mock cannot write"))
		Expect(Read(at("suite.yaml"))).To(ContainSubstring("tools:\n  - tools.json\n  - more.json\n"))
		Expect(cases("suite.yaml", "model-written", "mock")).To(HaveLen(12))
		Expect(tooltrial(folder, "run", "suite.yaml", "--model", "mock", "--min-pass", "0.5")).To(gexec.Exit(0))
	})

	It("gives the mock placeholders where no number is asked for", func() {
		Expect(tooltrial(folder, "init", "tools.json", "--model", "mock").Err).To(gbytes.Say("cannot write cases"))
		Expect(cases("suite.yaml", "placeholder")).To(HaveLen(2))
	})

	It("with no model, appends a placeholder for each tool that has no case", func() {
		write("suite.yaml", "tools: tools.json\ncases:\n  - {prompt: Late, expect: [get_time]}\n")
		for range 2 {
			Expect(tooltrial(folder, "init", "--append")).To(gexec.Exit(0))
			Expect(cases("suite.yaml", "placeholder")).To(ConsistOf(HaveField("ID", "get-weather")))
		}
	})
})
