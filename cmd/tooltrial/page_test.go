package main

import (
	"path/filepath"
	"strings"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/tooltrial/tooltrial/internal/testkit"
)

// has matches a text that holds all of the parts.
func has(parts ...string) OmegaMatcher {
	var all []OmegaMatcher
	for _, part := range parts {
		all = append(all, ContainSubstring(part))
	}
	return And(all...)
}

// unlinkedRates lists the overview's tables in which a pass rate leads nowhere.
const unlinkedRates = `[...document.querySelectorAll("#overview table")].filter(table => {
	const column = [...table.tHead.rows[0].cells].findIndex(cell => cell.textContent === "pass");
	return column >= 0 && [...table.tBodies[0].rows].some(row => !row.cells[column].querySelector("a"));
}).map(table => table.outerHTML)`

// wrongLinks follows each link of the overview to trials. It lists those that find none, or not as many as they say.
const wrongLinks = `(() => {
	const links = [...document.querySelectorAll('#overview a[href^="#view=trials"]')];
	const byAddress = Map.groupBy(links, link => link.getAttribute("href"));
	const wrong = [...byAddress].flatMap(([address, alike]) => {
		history.replaceState(null, "", address);
		dispatchEvent(new Event("hashchange"));
		const [trials, cases] = document.getElementById("shown").textContent.match(/\d+/g) ?? [];
		return alike.filter(link => {
			const count = link.textContent.match(/^(\d+)( trial|$)/)?.[1];
			if (count) return count !== (address.includes("against=smallest") ? cases : trials);
			return !trials && !address.includes("change=flipped");
		});
	});
	return links.length < 20 ? "too few links" : wrong.map(link => link.outerHTML).join("\n");
})()`

var _ = Describe("the HTML report in a browser", Ordered, ContinueOnFailure, func() {
	var b *browser
	var folder string
	open := func(name, fragment string) { b.open(filepath.Join(folder, name+".html"), fragment) }
	openTrial := func(name, filters string) {
		open(name, "view=trials&"+filters)
		b.click(".trials a", "")
	}
	// A key takes three round trips, so all but the last two are pasted.
	typeIn := func(text string) {
		b.value(`document.getElementById("find").select()`)
		Must(chromedp.Call(b.tab, input.InsertText, input.InsertTextParams{Text: text[:len(text)-2]}))
		b.do(chromedp.KeyEvent(text[len(text)-2:]))
	}

	BeforeAll(func() {
		b = browserForSpecs()
		folder = GinkgoT().TempDir()
		writeReports(folder)
	})
	BeforeEach(func() { b.do(chromedp.EmulateViewport(1200, 800)) })
	AfterEach(func() {
		if b != nil {
			Expect(b.troublesSoFar()).To(BeEmpty())
		}
	})

	DescribeTableSubtree("leads from the verdict to a definition's file and line",
		func(follow func(b *browser, selector, text string)) {
			It("in a sweep", func() {
				open("sweep", "")
				follow(b, "#chart a", "6 tools")
				b.sees("#shown").Should(HavePrefix("16 trials of 16 cases"))
				follow(b, ".trials a", "city-0")
				b.sees(".facts").Should(has("6 tools", "desk.yaml:4"))
				b.sees(".definitions .side:first-child").Should(has("Wanted", "tools.yaml:1", vagueWording))
				b.sees(".definitions .side:last-child").Should(has("Called", "tools.yaml:6", "Search recent news"))
				follow(b, ".definitions a", "get_weather")
				b.sees("#tools").Should(And(
					has("tools.yaml:1", "tokens", "precision", "recall"),
					MatchRegexp(`Who takes its calls[^W]*search_news\s+16`)))
			})

			It("in a comparison", func() {
				open("worse", "")
				b.sees("#chart .legend").Should(has("m (baseline)"))
				b.sees("#leads li").Should(has("search_news was called in place of get_weather", "tools.yaml:6"))
				follow(b, ".comparison a", "city-0")
				follow(b, ".trials a", "broke")
				b.sees(".answers .side:first-child").Should(has("pass", "baseline", `get_weather({"city":"Bergen"})`))
				b.sees(".answers .side:last-child").Should(has("fail", `search_news({"query":"sky"})`))
				b.sees("dialog .removed").Should(has(clearWording))
				b.sees("dialog .added").Should(has(vagueWording))
				b.sees("dialog .definition:has(.diff)").Should(has("tools.yaml:1"))
			})

			It("in a run with designs", func() {
				open("designs", "")
				b.sees("#verdict .advice").Should(HavePrefix("Ship clear:"))
				follow(b, "#costs a", "m / clear")
				follow(b, ".trials a", "city-0")
				b.sees(".definitions").Should(has("clear.yaml:1", clearWording))
				b.sees("dialog .removed").Should(has(vagueWording))
				b.sees("#command").Should(And(has("--case city-0", "--only clear"), Not(has("bm25"))))
			})
		},
		Entry("by mouse", (*browser).click),
		Entry("by keyboard alone", (*browser).enter),
	)

	DescribeTable("links each rate, to a list that has trials and bears out any count", func(name string) {
		open(name, "")
		Expect(b.value(unlinkedRates)).To(BeEmpty())
		Expect(b.value(wrongLinks)).To(BeEmpty())
	},
		Entry("in a sweep", "sweep"),
		Entry("with a baseline, a search and rounds", "auto"),
		Entry("with servers", "servers"),
	)

	It("gives a sweep's two answers, and sets a case that it lost beside the smallest count", func() {
		open("sweep", "")
		b.sees("#verdict .advice").Should(HavePrefix("Accuracy is 12% with 3 tools"))
		b.sees("#overview").Should(has("on these 16 cases, against 3 tools:", "for prompts like these, within 5"))
		b.click(`a[href$="against=smallest&change=broke"]`, "1")
		b.click(".trials a", "crowd")
		b.sees(".answers").Should(MatchRegexp(`(?s)pass m · 3 tools.*fail m · 6 tools`))
		b.sees(".newcomers").Should(HavePrefix("Not among the 3 tools"))
		b.sees(".definitions .side:last-child").Should(has("a built-in distractor"))
	})

	It("gives the decisions of asking in rounds", func() {
		open("auto", "")
		b.sees("#overview").Should(MatchRegexp(`(?s)Decisions.*\nm\tthe baseline\t[^\n]*worse`))
	})

	It("leads from a server to its definition, and from a search to what it missed", func() {
		open("servers", "")
		b.click(`a[href$="loser=sky&taker=town"]`, "8")
		b.click(".trials a", "")
		b.sees(".definitions").Should(MatchRegexp(`(?s)Wanted.*the server sky.*Called.*the server town`))
		open("designs", "")
		b.click("summary", "bm25:1: by tool")
		b.click(`a[href$="fault=not_retrieved&at=get_weather"]`, "")
		b.click(".trials a", "")
		b.sees("dialog").Should(has("not_retrieved", "tools.yaml:1"))
	})

	It("gives a command that runs the one variant's trial", func() {
		openTrial("designs", "case=city-0&variant=clear")
		b.sees("#command").ShouldNot(BeEmpty())
		rerun := tooltrial(folder, strings.Fields(b.value(`document.getElementById("command").textContent`))[1:]...)
		Expect(string(rerun.Out.Contents())).To(has("PASS: 1 of 1 trial"))
	})

	It("finds every trial with a fault, words apart, and words deep in a prompt", func() {
		open("sweep", "view=trials")
		typeIn("extra_call")
		b.sees("#shown").Should(HavePrefix("4 trials of 2 cases"))
		typeIn("city-3 search_news")
		b.sees("#shown").Should(HavePrefix("2 trials of 1 case"))
		typeIn("table ")
		b.sees("#shown").Should(HavePrefix("4 trials of 2 cases"))
		typeIn("ZEPPELIN")
		b.sees(".trials").Should(HavePrefix("✗ fail\nlong"))
	})

	It("combines filters in the address, and goes Back with the form and the rows agreeing", func() {
		open("sweep", "view=trials&tag=sky&count=6&status=fail&tool=search_news&fault=wrong_tool")
		b.sees("#shown").Should(HavePrefix("8 trials"))
		typeIn("city-2")
		b.sees("#shown").Should(HavePrefix("1 trial "))
		b.do(chromedp.SendKeys("#filter-status", "p"))
		b.sees("#shown").Should(Equal("No trial matches."))
		Expect(b.value("location.hash")).To(has("q=city-2", "status=pass", "tag=sky"))
		b.value("history.back()")
		b.sees("#shown").Should(HavePrefix("1 trial "))
		b.value("history.back()")
		b.sees("#shown").Should(HavePrefix("8 trials"))
		Expect(b.value(`["find", "filter-status"].map(id => document.getElementById(id).value)`)).To(Equal(",fail"))
	})

	It("marks the wrong argument, and not another that holds its value", func() {
		openTrial("sweep", "case=inside")
		b.sees(".turn.is-got mark").Should(Equal(`"guests":2`))
		b.sees(".parameters mark").Should(Equal("guests"))
	})

	It("gives an enum's numbers as numbers", func() {
		openTrial("sweep", "case=odd")
		b.sees(".steps").Should(has("want one of [2,4,6], got 5"))
		b.sees(".parameters").Should(has("guests 2 | 4 | 6"))
	})

	It("shows an extra call as extra", func() {
		open("sweep", "")
		b.sees(".heat").Should(And(has("(extra call)"), Not(MatchRegexp(`(?m)^\(no call\)\s+\d`))))
		b.click(`.heat a[aria-label^="wanted (extra call), got search_news"]`, "4")
		b.sees("#shown").Should(HavePrefix("4 trials"))
	})

	It("shows the end of a long prompt, and its middle on request", func() {
		openTrial("sweep", "case=long")
		b.sees("#trial-body").Should(And(has("So what is new?"), Not(has("zeppelin"))))
		b.click(".turn button", "")
		b.sees("#trial-body").Should(has("zeppelin"))
	})

	It("numbers the steps, and marks the one that failed", func() {
		openTrial("sweep", "case=chain")
		b.sees(".steps").Should(MatchRegexp(`(?s)Step 1 ✓ pass.*Step 2 ✗ fail.*missing_call.*Step 3 not reached`))
	})

	It("calls a clear improvement better", func() {
		open("better", "")
		b.sees("#verdict").Should(And(has("better"), Not(MatchRegexp(`p = 1\b`))))
	})

	It("gives a tool's page its lint findings, and whose calls it takes", func() {
		open("sweep", "view=tools")
		b.sees("#tools").Should(MatchRegexp(`search_news\s+tools.yaml:6\s+23\s+24\s`))
		b.click("#tools a", "search_news")
		b.sees(".findings").Should(has("parameter-description", "query"))
		b.sees("#tools").Should(MatchRegexp(`(?s)Whose calls it takes.*get_weather\s+16`))
	})

	It("explains the grid's signs, moves by arrows, and gives the focus back", func() {
		open("sweep", "view=cases")
		b.sees(".key").Should(has("~ flaky", "! an error"))
		b.value(`document.querySelector("#grid a").focus()`)
		b.do(chromedp.KeyEvent(kb.ArrowRight), chromedp.KeyEvent(kb.ArrowDown))
		b.pressEnter()
		b.sees("dialog").Should(has("city-1", "6 tools"))
		b.do(chromedp.KeyEvent(kb.Escape))
		b.soon("location.hash").Should(Equal("#view=cases"))
		b.soon("document.activeElement.ariaLabel").Should(HavePrefix("city-1, m, 6 tools"))
	})

	It("fits a phone, and keeps Copy and Close within reach", func() {
		b.do(chromedp.EmulateViewport(360, 560))
		open("designs", "")
		Expect(b.value("document.documentElement.scrollWidth <= 360")).To(Equal("true"))
		openTrial("designs", "case=long&variant=clear")
		b.sees("#command").ShouldNot(BeEmpty())
		Expect(b.value(`(() => {
			const body = document.getElementById("trial-body");
			body.scrollTop = body.scrollHeight;
			const onTop = button => {
				const box = button.getBoundingClientRect();
				return document.elementFromPoint(box.right - 8, box.bottom - 8) === button;
			};
			navigator.clipboard.writeText = async text => { window.copied = text; };
			const buttons = [...document.querySelectorAll("#copy, #close")];
			return [body.scrollTop > 0, body.scrollWidth <= 360, ...buttons.map(onTop)];
		})()`)).To(Equal("true,true,true,true"))
		b.click("#copy", "")
		b.soon("window.copied").Should(HavePrefix("tooltrial run desk.yaml --case long"))
		b.click("#close", "")
		b.sees("dialog").Should(BeEmpty())
	})

	DescribeTable("prints every column", func(view string) {
		const sheet = 700
		media := func(name string) {
			Must(chromedp.Call(b.tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: name}))
		}
		cut := `[...document.querySelectorAll("td, th")].some(cell => cell.getBoundingClientRect().right > innerWidth)`
		b.do(chromedp.EmulateViewport(sheet, 900))
		open("wide", "view="+view)
		Expect(b.value(cut)).To(Equal("true"), "on a screen of that width, the tables scroll")
		b.value(`dispatchEvent(new Event("beforeprint"))`)
		media("print")
		defer media("")
		Expect(b.value(cut)).To(Equal("false"))
	}, Entry("of the scores", "overview"), Entry("of the grid", "cases"))

	It("keeps users' and models' text as text", func() {
		openTrial("sweep", "q=throw")
		b.sees("dialog").Should(has("<img src=x", "</script><script>throw 1", "<script>throw 2"))
		open("sweep", "view=tool&name=search_news")
		b.sees(".description").Should(has("<img src=x"))
		open("sweep", "view=trials&want=<img src=x>&trial=constructor")
		b.sees("#chips").Should(has("<img src=x>"))
		Expect(b.value("document.images.length")).To(Equal("0"))
		Expect(b.troublesSoFar()).To(BeEmpty())
		b.value(`console.error("a probe")`)
		Eventually(b.troubles, patience).Should(Receive(), "an error would have been noticed")
	})
})
