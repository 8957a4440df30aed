package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"math/rand/v2"

	. "github.com/tooltrial/tooltrial/internal/testkit"
)

var _ = Describe("the definition under test", func() {
	var s *stall
	a, b := toolJSON("a", sellsApples), toolJSON("b", "Deletes all.")
	BeforeEach(func() { s = newStall() })

	It("is the suite's in appended cases, whatever was logged", func() {
		s.write("s.yaml", "system: Be brief.\ntools: tools.json\n"+appleCases(1))
		s.write("log.jsonl", logged("Be long.", "In another order", b, a)+logged("Be brief.", "With fewer", a)+
			logged("Be brief.", "With more", toolJSON("c", "Counts."), toolJSON("a", "Once sold apples.")))
		Expect(s.do("import log.jsonl --out s.yaml --append")).To(exitsWith(0, "system prompt takes the place"))
		Expect(s.read("s.yaml")).To(And(ContainSubstring("Counts."), Not(MatchRegexp("sold|Sells|Be long"))))
		Expect(s.ask("run s.yaml")).To(exitsWith(0, "PASS: 4 of 4"))
		s.write("tools.json", toolsJSON(sellsPears))
		Expect(s.ask("run s.yaml")).To(exitsWith(1, "FAIL: 4 of 4"))
	})

	It("is said not to be the suite's, in a case that has another", func() {
		s.write("s.yaml", "tools: tools.json\ncases: [{prompt: Hi, expect: [a], tools: ["+toolJSON("a",
			"Old apples.")+"]}]")
		Expect(s.ask("run s.yaml")).To(exitsWith(0, "warning: s.yaml:2:.* does not test the suite's"))
	})

	It("is not copied by init, whose next command names the server", func() {
		server := mcpServer("one", "a", sellsApples)
		Expect(s.do("init --out new.yaml", server)).To(exitsWith(0, "tooltrial run new.yaml --mcp http"))
		Expect(s.ask("run new.yaml")).To(exitsWith(2, "give --mcp"))
	})

	DescribeTable("is the server's", func(code int, pattern string, servers ...[]string) {
		var flags []string
		for _, server := range servers {
			flags = append(flags, mcpServer(server[0], server[1:]...))
		}
		Expect(s.ask("run s.yaml", flags...)).To(exitsWith(code, pattern))
	},
		Entry("which has dropped it", 2, "a, which no MCP server lists", []string{"one", "b", "Deletes all."}),
		Entry("or renamed all", 2, "a, which no MCP server lists", []string{"one", "x", sellsApples}),
		Entry("or replaced all", 2, "no case uses a tool that the MCP servers list", []string{"one", "x", "Other."}),
		Entry("or dropped another", 0, "not offered, as no MCP server lists it: b", []string{"one", "a", sellsApples}),
		Entry("beside a second", 1, "FAIL: 20 of 20", []string{"one", "a", sellsPears}, []string{"two", "c", "C."}),
	)

	It("is the server's where a case forbids it", func() {
		s.write("s.yaml", "tools: tools.json\ncases: [{prompt: Hi, forbid: [b]}]")
		Expect(s.ask("run s.yaml", mcpServer("one", "b", sellsApples), mcpServer("two", "c", "C."))).
			To(exitsWith(1, "forbidden.*one__b"))
	})

	It("is the suite's for a tool of the application's own", func() {
		s.write("s.yaml", "tools: tools.json\n"+appleCases(1)+"  - {prompt: Hi, forbid: [c]}")
		Expect(s.ask("run s.yaml", mcpServer("one", "c", "C."))).To(exitsWith(0, "as the suite has it.*: a, b"))
	})

	It("is that in a design's file, in a replay with no flags", func() {
		s.write("d.yaml", "design: {add: ["+toolJSON("a", "Has apples.")+"]}")
		s.ask("run s.yaml --variant d=d.yaml --record r.jsonl")
		Expect(s.do("run s.yaml --replay r.jsonl")).To(exitsWith(0, "PASS: 40 of 40"))
		s.write("d.yaml", "design: {add: ["+toolJSON("a", sellsPears)+"]}")
		Expect(s.do("run s.yaml --replay r.jsonl")).To(exitsWith(3, "the description of `a` differs"))
		Expect(os.Remove(s.path("d.yaml"))).To(Succeed())
		Expect(s.do("run s.yaml --replay r.jsonl")).To(exitsWith(0, "from the recording's own copy"))
	})

	It("holds what its namespace says", func() {
		s.write("tools.json", `[{"type":"namespace","name":"n","description":"Fruit.","tools":[`+a+`]}]`)
		s.ask("run s.yaml --record r.jsonl")
		s.write("tools.json", strings.Replace(s.read("tools.json"), "Fruit.", "Never use these.", 1))
		Expect(s.do("run s.yaml --replay r.jsonl")).To(exitsWith(3, "the description of `a` differs"))
	})

	Describe("behind a search", func() {
		// byWord finds the tools whose definitions hold a word.
		byWord := func(word string) string {
			return "--retriever=mine=" + Serve(Answering(func(question string) string {
				return `{"tools":` + gjson.Get(question, `definitions.#(description%"*`+word+`*")#.name`).Raw + `}`
			})).URL
		}
		const recall = "recall s.yaml --by mine --top 1 --min-recall 1 "

		It("reaches the user's retriever, whose recorded answers do not outlive it", func() {
			retriever := byWord("apples")
			Expect(s.do(recall+"--record r.jsonl", retriever)).To(exitsWith(0, "100"))
			Expect(s.do(recall + "--replay r.jsonl")).To(exitsWith(0, "100"))
			s.write("tools.json", toolsJSON(sellsPears))
			Expect(s.do(recall + "--replay r.jsonl")).To(exitsWith(3, "holds no answer"))
			Expect(s.do(recall+"--record r.jsonl", retriever)).To(exitsWith(1, "FAIL"))
		})

		It("is asked of today's retriever", func() {
			answer := func(name string) string {
				return "--retriever=mine=" +
					Serve(InTurn(`{"tools":["`+name+`"]}`)).URL
			}
			s.do(recall+"--record r.jsonl", answer("a"))
			Expect(s.do(recall+"--replay r.jsonl", answer("b"))).To(exitsWith(3, "another address or command"))
			Expect(s.do(recall+"--record r.jsonl", answer("b"))).To(exitsWith(1, "FAIL"))
			Expect(s.do(recall + "--replay r.jsonl")).To(exitsWith(1, "FAIL"))
		})

		It("is a design's, for the user's retriever too", func() {
			s.write("d.yaml", "design: {retrieve: {by: mine, top: 1}, add: ["+toolJSON("a", "Has red apples.")+"]}")
			Expect(s.ask("run s.yaml --variant d=d.yaml --only d", byWord("red"))).To(exitsWith(0, "PASS: 20 of 20"))
		})

		It("is embedded by today's server", func() {
			const line = "recall s.yaml --by embeddings --embedder e --top 1 --min-recall 1 --record r.jsonl --base-url"
			Expect(s.do(line, embedder("apples").URL)).To(exitsWith(0, "100"))
			Expect(s.do(line, embedder("Sell me", "Deletes").URL)).To(exitsWith(1, "FAIL"))
			Expect(s.do("recall s.yaml --by embeddings --embedder e --top 1 --min-recall 1 --replay r.jsonl")).
				To(exitsWith(1, "FAIL"))
		})
	})

	// Each way sets up a suite whose a has a description, and returns an edit at the source and the flags of a run.
	type way func(description string) (edit func(description string) []string)
	inFile := func(name string, text func(string) string, flags ...string) func(string) []string {
		return func(description string) []string {
			s.write(name, text(description))
			return flags
		}
	}
	served := func(more ...string) func(string) []string {
		return func(description string) []string {
			return append([]string{mcpServer("one", "a", description, "b", "Deletes all.")}, more...)
		}
	}
	traffic := func(r *rand.Rand, description string) {
		var lines string
		for i := range 6 {
			tools := []string{toolJSON("a", description), b, toolJSON("c", "Counts.")}[:1+r.IntN(3)]
			r.Shuffle(len(tools), func(i, j int) { tools[i], tools[j] = tools[j], tools[i] })
			lines += logged("Be kind.", fmt.Sprint("Logged ", i), tools...)
		}
		s.write("log.jsonl", lines)
	}
	DescribeTable("follows an edit at its source, or the command refuses", func(name string) {
		r := rand.New(rand.NewPCG(22, xxhash.Sum64String(name)))
		design := func(description string) string { return "design: {add: [" + toolJSON("a", description) + "]}" }
		ways := map[string]way{
			"inline": func(string) func(string) []string {
				return inFile("s.yaml",
					func(d string) string { return "tools: " + toolsJSON(d) + "\n" + appleCases(3) })
			},
			"a file":          func(string) func(string) []string { return inFile("tools.json", toolsJSON) },
			"a server":        func(string) func(string) []string { return served() },
			"several servers": func(string) func(string) []string { return served(mcpServer("two", "c", "Counts.")) },
			"init": func(d string) func(string) []string {
				Expect(os.Remove(s.path("s.yaml"))).To(Succeed())
				s.do("init --out s.yaml", served()(d)...)
				s.write("s.yaml", strings.ReplaceAll(s.read("s.yaml"), d, "Hello"))
				return served()
			},
			"an import": func(d string) func(string) []string {
				traffic(r, d)
				s.do("import log.jsonl --out s.json --force")
				imported := s.read("s.json")
				return inFile("s.yaml", func(edited string) string { return strings.Replace(imported, d, edited, 1) })
			},
			"an import with a file": func(d string) func(string) []string {
				traffic(r, d)
				s.do("import log.jsonl --out s.yaml --force --tools tools.json")
				return inFile("tools.json", toolsJSON)
			},
			"an append": func(d string) func(string) []string {
				traffic(r, d)
				s.do("import log.jsonl --out s.yaml --append")
				return inFile("tools.json", toolsJSON)
			},
			"an append, with a server": func(d string) func(string) []string {
				traffic(r, d)
				s.do("import log.jsonl --out s.yaml --append")
				return served()
			},
			"a design": func(string) func(string) []string {
				return inFile("d.yaml", design, "--variant", "d=d.yaml", "--only", "d")
			},
		}
		for range 3 {
			s = newStall()
			s.write("s.yaml", "tools: tools.json\n"+appleCases(3))
			before, after := fmt.Sprint("apples ", r.Int()), fmt.Sprint("apples ", r.Int())
			s.write("tools.json", toolsJSON(before))
			edit := ways[name](before)
			command := []string{"run s.yaml", "sweep s.yaml --counts 4"}[r.IntN(2)]
			s.ask(command+" --record r.jsonl", edit(before)...)
			sent := len(s.model.Requests())
			Expect(s.model.Requests()).To(ContainElement(ContainSubstring(before)))

			flags := edit(after)
			servers := slices.DeleteFunc(slices.Clone(flags),
				func(f string) bool { return !strings.HasPrefix(f, "--mcp") })
			Expect(s.do(command+" --replay r.jsonl", servers...)).To(exitsWith(3, "not in the recording"))
			s.ask(command+" --record r.jsonl", flags...)
			Expect(s.model.Requests()[sent:]).To(HaveEach(And(ContainSubstring(after), Not(ContainSubstring(before)))))
			Expect(s.model.Requests()).To(HaveLen(2 * sent))
		}
	},
		func(name string) string { return name },
		Entry(nil, "inline"), Entry(nil, "a file"), Entry(nil, "a server"), Entry(nil, "several servers"),
		Entry(nil, "init"), Entry(nil, "an import"), Entry(nil, "an import with a file"), Entry(nil, "an append"),
		Entry(nil, "an append, with a server"), Entry(nil, "a design"),
	)
})

// embedder puts together the texts that hold any of some words.
func embedder(words ...string) *Server {
	return Serve(Answering(func(request string) string {
		var items []string
		for _, text := range gjson.Get(request, "input").Array() {
			vector := "[0,1]"
			if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text.Str, word) }) {
				vector = "[1,0]"
			}
			items = append(items, `{"embedding":`+vector+`}`)
		}
		return `{"data":[` + strings.Join(items, ",") + `],"usage":{"prompt_tokens":1000}}`
	}))
}
