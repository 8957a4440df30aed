package main

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	. "github.com/tooltrial/tooltrial/internal/testkit"
)

// wrongFigures follows each link of the overview that holds a figure, and lists those that the list does not bear out.
const wrongFigures = `(() => {
	const links = [...document.querySelectorAll('#overview a[href^="#view=trials"]')];
	const wrong = links.flatMap(link => {
		const address = link.getAttribute("href");
		const values = Object.fromEntries(new URLSearchParams(address.slice(1)));
		history.replaceState(null, "", address);
		dispatchEvent(new Event("hashchange"));
		const said = document.getElementById("shown").textContent.replace(/(\d),(\d)/g, "$1$2");
		const says = pattern => new RegExp("(^| )" + pattern).test(said);
		const count = n => {
			if (values.change) return says(n + " " + values.change);
			if (values.status === "flaky") return says(n + " flaky");
			if (values.wanted) return says("wanted " + n + " time");
			if (values.called) return says("called " + n + " time");
			const trials = Number.parseInt(said);
			return trials === Number(n) || Boolean(values.got) && trials < Number(n) && says("count calls");
		};
		const rate = n => {
			if (values.wanted || values.called) return says((values.wanted ? "recall " : "precision ") + n);
			return says("rate is " + n) || Boolean(values.tag || values.position) && says("it is " + n);
		};
		if (values.finding) {
			const extent = link.closest("li").textContent.slice(link.textContent.length);
			const [, cases, trials = cases] = extent.match(/(\d+) cases?(?:, (\d+) (?:of \d+ )?trials)?/);
			return says(trials + " trials? of " + cases + " case") ? [] : [[extent, address, said]];
		}
		const kinds = [
			[/(\d+\.\d%)/, rate],
			[/^([+-]\d+\.\d) \[/, n => said.includes("that is " + n + " points")],
			[/^(\d+)(?: trials? |$)/, count],
			[/more, of (\d+)/, n => !values.change && !values.status || count(n)],
			[/^(\S+ ×\d+)/, n => said.includes(n)],
			[/got worse: (.*)/, names => / more$/.test(names) || says("of " + names.split(", ").length + " case")],
		];
		const [pattern, holds] = kinds.find(([pattern]) => pattern.test(link.textContent)) ?? [];
		return !pattern || holds(link.textContent.match(pattern)[1]) ? [] : [[link.textContent, address, said]];
	});
	return links.length < 40 ? "too few links" : wrong.join("\n");
})()`

const erraticTools = 8

// erraticModel is right, wrong, doubled or unreadable by the seed, the request and how often that has come.
func erraticModel(seed uint64) func(request string) string {
	var lock sync.Mutex
	times := map[string]int{}
	return func(request string) string {
		lock.Lock()
		defer lock.Unlock()
		times[request]++
		hash := fnv.New64()
		fmt.Fprint(hash, times[request], request)
		random := rand.New(rand.NewPCG(seed, hash.Sum64()))
		right := strings.Fields(gjson.Get(request, "messages.@reverse.0.content").Str)[0]
		offered := gjson.Get(request, "tools.#.function.name").Array()
		other := offered[random.IntN(len(offered))].Str + ` {"n":1}`
		answers := []string{"unreadable", Says("No."), Calls(other), Calls(other, other), Calls(right + ` {"n":2}`)}
		if at := random.IntN(12); at < len(answers) {
			return answers[at]
		}
		return Calls(right + ` {"n":1}`)
	}
}

// writeSeededSuite writes a suite, its tools, and the same in other words.
func writeSeededSuite(folder string, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 0))
	suite := "name: chance\ntools: tools.yaml\nrequire: {selection: 0.1, tags: {t0: 0.1}}\ncases:\n"
	for i := range 25 + random.IntN(15) {
		tool := fmt.Sprint("tool_", random.IntN(erraticTools))
		expect := "{" + tool + ": {n: 1}}"
		if random.IntN(8) == 0 {
			expect = ""
		}
		suite += fmt.Sprintf("  - {id: c%d, tags: [t%d], prompt: %s %[1]d, expect: [%[4]s]}\n", i, i%3, tool, expect)
	}
	tools := ""
	for i := range erraticTools {
		const parameters = "{type: object, properties: {n: {type: integer}}}"
		tools += fmt.Sprintf("- {name: tool_%d, description: Does it., parameters: %s}\n", i, parameters)
	}
	other := strings.Replace(tools, "Does it", "Does that", 2)
	for name, text := range map[string]string{"suite.yaml": suite, "tools.yaml": tools, "other.yaml": other} {
		Expect(os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600)).To(Succeed())
	}
}

var _ = Describe("a figure of the HTML report", Ordered, ContinueOnFailure, func() {
	var b *browser
	BeforeAll(func() { b = browserForSpecs() })

	for seed := range uint64(2) {
		DescribeTable(fmt.Sprint("is what its link leads to, with seed ", seed), func(lines ...string) {
			folder := GinkgoT().TempDir()
			writeSeededSuite(folder, seed)
			server := Serve(Answering(erraticModel(seed)))
			for _, line := range lines {
				line += " suite.yaml --model m --retries 0 --report page.html --base-url " + server.URL
				tooltrial(folder, strings.Fields(line)...)
			}
			b.open(filepath.Join(folder, "page.html"), "")
			Expect(b.value(wrongFigures)).To(BeEmpty())
			Expect(b.troublesSoFar()).To(BeEmpty())
		},
			Entry("in a plain run", "run --repeat 3"),
			Entry("in a sweep", "sweep --counts 3,6,8 --repeat 2 --variant other=other.yaml"),
			Entry("with designs", "run --repeat 2 --variant other=other.yaml --retrieve bm25:2"),
			Entry("with a baseline", "run --repeat 2 --variant other=other.yaml --out before.jsonl",
				"run --variant other=other.yaml --baseline before.jsonl"),
		)
	}
})
