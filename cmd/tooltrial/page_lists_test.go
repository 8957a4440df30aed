package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/kballard/go-shellquote"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/tooltrial/tooltrial/internal/testkit"
)

// cutTexts lists the elements on show whose text does not fit them.
const cutTexts = `[...document.querySelectorAll(%q)]
	.filter(e => e.scrollWidth > e.clientWidth + 1 || e.scrollHeight > e.clientHeight + 1).map(e => e.textContent)`

// headersOfLastSquare scrolls all the way, and gives what can then be seen beside the last square and above it.
const headersOfLastSquare = `(() => {
	const grid = document.getElementById("grid");
	grid.parentNode.scrollTo(1e6, 1e6);
	scrollTo(0, 1e6);
	const row = grid.rows[grid.rows.length - 1];
	const inSight = cell => {
		const box = cell.getBoundingClientRect();
		return cell.contains(document.elementFromPoint(box.x + box.width / 2, box.y + 4));
	};
	const cells = [row.cells[0], grid.tHead.lastChild.lastChild, row.lastChild];
	return cells.map(cell => inSight(cell) ? cell.innerText : "hidden").join("|");
})()`

const longName = "look_up_the_billing_history_of_a_customer_account_by_identifier_v"

// writeLongLists makes pages of 82 cases in 16 columns, with names that differ at their ends, and of the help desk.
func writeLongLists(folder string) {
	suite := "name: long\ntools:\n"
	for i := range 2 {
		suite += fmt.Sprintf("  - {name: %s%d, description: Looks it up.}\n", longName, i)
	}
	suite += "cases:\n"
	for i := 82; i > 0; i-- {
		const each = "  - {id: the customer's billing question %d, prompt: Bill %[1]d, expect: [%s%d]}\n"
		suite += fmt.Sprintf(each, i, longName, i%2)
	}
	Expect(os.WriteFile(filepath.Join(folder, "long.yaml"), []byte(suite), 0o600)).To(Succeed())
	server := Serve(Answering(func(request string) string {
		if strings.Contains(request, `1"}`) {
			return Calls(longName + "0 {}")
		}
		return Calls(longName + "1 {}")
	}))
	const counts = " --counts 2,3,4,5,6,7,8,9 --model first --model second --report long.html --base-url "
	tooltrial(folder, strings.Fields("sweep long.yaml"+counts+server.URL)...)
	tooltrial(folder, "sweep", "example:helpdesk", "--replay", "example:helpdesk-remedies", "--report", "desk.html")
}

var _ = Describe("the HTML report of a larger run", Ordered, ContinueOnFailure, func() {
	var b *browser
	var folder string
	open := func(name, fragment string) { b.open(filepath.Join(folder, name+".html"), fragment) }
	count := func(selector string) string {
		return b.value(fmt.Sprintf("document.querySelectorAll(%q).length", selector))
	}

	BeforeAll(func() {
		b = browserForSpecs()
		folder = GinkgoT().TempDir()
		writeLongLists(folder)
	})
	BeforeEach(func() { b.do(chromedp.EmulateViewport(1200, 800)) })
	AfterEach(func() {
		if b != nil {
			Expect(b.troublesSoFar()).To(BeEmpty())
		}
	})

	DescribeTable("keeps a square's case and column in sight", func(width int) {
		b.do(chromedp.EmulateViewport(int64(width), 700))
		open("long", "view=cases")
		b.click(".more button", "")
		Expect(b.value(headersOfLastSquare)).To(MatchRegexp(`(?s)^the customer's .*\|second\n9\*\|[✓✗]$`))
		Expect(b.value(fmt.Sprintf(cutTexts, "#grid th div:not(.prompt)"))).To(BeEmpty())
	}, Entry("on a phone", 390), Entry("on a desk", 1200))

	DescribeTable("prints every row, or says what it leaves out", func(name, view, rows, printed, note string) {
		open(name, "view="+view)
		b.value(`dispatchEvent(new Event("beforeprint"))`)
		media := func(name string) {
			Must(chromedp.Call(b.tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: name}))
		}
		media("print")
		defer media("")
		Expect(count(rows)).To(MatchRegexp(printed))
		b.sees(".more").Should(MatchRegexp(note))
		b.sees("button").Should(BeEmpty())
		Expect(b.value(fmt.Sprintf(cutTexts, "main th div, .prompt"))).To(BeEmpty())
		b.value(`dispatchEvent(new Event("afterprint"))`)
		Expect(count(rows)).To(Equal("50"))
	},
		Entry("of Cases", "long", "cases", "#grid tbody tr", "^82$", "^$"),
		Entry("of Tools", "desk", "tools", "#tools tbody tr", "^5[1-9]$", "^$"),
		Entry("of Trials", "desk", "trials", ".trials li", "^840$", "^$"),
		Entry("of too many", "long", "trials", ".trials li", "^1000$", "^The last 312 of 1,312 rows are left out"),
	)

	It("says that a design removed a tool, and pairs only what it renamed", func() {
		open("desk", "view=trials&variant=merged&case=no-call-2")
		b.click(".trials a", "")
		b.sees("dialog").Should(And(has("get_user (removed: "), Not(has("get_user →"))))
		open("desk", "view=trials&variant=merged&tool=get_report&status=pass&q=csat")
		b.click(".trials a", "")
		b.sees("dialog").Should(has("get_csat → get_report"))
	})

	It("gives one command for the trials shown", func() {
		rerun := func() string {
			words := Must(shellquote.Split(b.value(`document.querySelector(".rerun pre").textContent`)))
			run := filepath.Join(GinkgoT().TempDir(), "run.jsonl")
			tooltrial(folder, append(words[1:], "--out", run)...)
			return fmt.Sprint(strings.Count(Read(run), `"type":"trial"`))
		}
		open("desk", "view=trials&case=get-customer-1&tool=get_user&fault=wrong_tool")
		b.sees("#shown").Should(HavePrefix(rerun() + " trials of 1 case"))
		b.sees(".rerun").Should(And(has("--only base --only rewritten"), Not(has("merged")), Not(has("also"))))
		open("desk", "view=trials&tool=get_user&fault=wrong_tool")
		b.sees(".rerun .aside").Should(HavePrefix("It also runs"))
		told := `["#shown", ".rerun .aside"].map(s => +document.querySelector(s).textContent.match(/\d+/))`
		Expect(b.value(told + ".reduce((a, b) => a + b)")).To(Equal(rerun()))
		open("long", "view=trials&case=the customer's billing question 7")
		b.sees(".rerun").Should(has(`--case 'the customer'\''s billing question 7' --model first --model second ` +
			"--counts 2,3,4,5,6,7,8,9 "))
	})

	It("goes Back to the row that was open", func() {
		const row = ".trials li:nth-child(131) a"
		open("desk", "view=trials")
		b.click(".more button", "")
		b.click(".more button", "")
		b.click(row, "")
		b.click(".definitions h3 a", "")
		b.sees("#tools").ShouldNot(BeEmpty())
		b.value("history.back()")
		b.click("#close", "")
		b.soon(`(e => e === document.activeElement && e.getBoundingClientRect().top > 0 &&
			e.getBoundingClientRect().bottom < innerHeight)(document.querySelector("` + row + `"))`).
			Should(Equal("true"))
	})

	It("gives a design a verdict that agrees with its interval, and its cost in time", func() {
		open("desk", "")
		b.click(".comparison summary", "embeddings")
		b.sees(".comparison[open]").Should(And(
			has("A gain is suggested, but not shown.", "+15.1 [+3.1, +27.0]", "needs p ≤ 0.005", "s (+99%)"),
			Not(MatchRegexp("(?i)no difference"))))
		b.sees("#overview").Should(has("+15.1 [+3.1, +27.0]\tborderline"))
	})

	It("shows long names whole in the heat map", func() {
		b.do(chromedp.EmulateViewport(390, 700))
		open("long", "")
		b.sees(".heat").Should(has(longName+"0", longName+"1"))
		Expect(b.value(fmt.Sprintf(cutTexts, ".heat th span, .scroll:has(.heat)"))).To(BeEmpty())
	})

	It("does not scroll sideways at 320 px", func() {
		b.do(chromedp.EmulateViewport(320, 600))
		for _, name := range []string{"desk", "long"} {
			for _, view := range []string{"overview", "trials&status=fail", "cases", "tools", "tool&name=get_user"} {
				open(name, "view="+view)
				Expect(b.value("document.documentElement.scrollWidth <= 320")).To(Equal("true"), name+" "+view)
			}
		}
	})

	It("sorts the menu of cases", func() {
		open("long", "view=trials")
		numbers := `[...document.getElementById("filter-case").options].map(o => o.value.replace(/\D+/, ""))`
		Expect(b.value(numbers)).To(HavePrefix(",1,2,3,4,5,6,7,8,9,10,11,"))
	})

	It("marks as broken only the failures of a case that broke", func() {
		writeSeededSuite(folder, 1)
		line := "run suite.yaml --model m --repeat 3 --retries 0 --variant other=other.yaml --report broke.html"
		tooltrial(folder, append(strings.Fields(line), "--base-url", Serve(Answering(erraticModel(1))).URL)...)
		open("broke", "view=trials&change=broke")
		Expect(count(".trials a:has(.pass)")).NotTo(Equal("0"))
		Expect(count(".trials a:has(.broke)")).To(Equal(count(".trials a:has(.fail)")))
	})
})
