package harness_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/wire/responses"
	"github.com/tooltrial/tooltrial/suites"
)

const (
	hostedTools = `tools: [{name: clock}, {type: web_search_preview}, {type: shell}, {type: tool_search},
  {type: custom, name: sql}, {type: mcp, server_label: wiki}, {type: mcp, server_label: mail}], `

	searchItem = `{"type":"web_search_call","id":"w","action":{"type":"search","query":"news"}}`
	shellItem  = `{"type":"shell_call","call_id":"s","action":{"commands":["ls"]}}`
	shellRan   = `{"type":"shell_call_output","call_id":"s","output":[]}`
	wikiItem   = `{"type":"mcp_call","id":"m","server_label":"wiki","name":"find","arguments":"{\"q\":1}"}`
	clockItem  = `{"type":"function_call","call_id":"c","name":"clock","arguments":"{}"}`
	sqlItem    = `{"type":"custom_tool_call","call_id":"q","name":"sql","input":"select 1"}`
	doneItem   = `{"type":"message","content":[{"type":"output_text","text":"Done."}]}`
	asideItem  = `{"type":"message","phase":"commentary","content":[{"type":"output_text","text":"Looking."}]}`
)

func responds(items ...string) string {
	return `{"status":"completed","output":[` + strings.Join(items, ",") + `]}`
}

func onResponses(keys string, replies ...string) (*runfile.Trial, *Server) {
	GinkgoHelper()
	server := Serve(InTurn(replies...))
	options := at(server)
	options.Models[0].API = "responses"
	return run(options, oneCase(hostedTools+keys)).Trials[0], server
}

var _ = DescribeTable("a reply on Responses, plain, streamed or redacted", func(keys, reply string, faults ...string) {
	decoded, _ := responses.API.Decode(200, reply)
	redacted := decoded.Rewrite(responses.API, func(text string) string { return text })
	streamed := chunked(`{"type":"response.completed","response":` + reply + `}`)
	for _, body := range []string{reply, streamed, redacted} {
		t, server := onResponses(keys, body)
		Expect(t.Error).To(BeNil())
		Expect(kinds(t)).To(ConsistOf(faults), body)
		Expect(server.Requests()).To(HaveLen(1))
	}
},
	Entry("a shell where no call is wanted", `expect: []`, responds(doneItem, shellItem), "extra_call"),
	Entry("a search where no call is wanted", `expect: []`, responds(searchItem, doneItem), "extra_call"),
	Entry("a tool never heard of", `expect: []`, responds(`{"type":"teleport_call"}`, doneItem), "unknown_tool"),
	Entry("an expected search", `expect: [{web_search_preview: {query: news}}], reply: Done.`,
		responds(searchItem, doneItem)),
	Entry("a search for something else", `expect: [{web_search_preview: {query: x}}]`,
		responds(searchItem, doneItem), "wrong_argument"),
	Entry("a search that does not come", `expect: [web_search_preview]`, responds(doneItem), "missing_call"),
	Entry("a function under a hosted tool's name", `expect: [shell]`,
		responds(strings.Replace(clockItem, "clock", "shell", 1)), "unknown_tool"),
	Entry("a forbidden shell", `forbid: [shell]`, responds(shellItem), "forbidden_call"),
	Entry("an ignored search", `expect: [], ignore: [web_search_preview]`, responds(searchItem, doneItem)),
	Entry("an ignored shell that the server ran", `expect: [], ignore: [shell]`,
		responds(shellItem, shellRan, doneItem)),
	Entry("an ignored search and silence", `expect: [], ignore: [web_search_preview]`,
		responds(searchItem), "empty_reply"),
	Entry("a search before structured output", `expect: [web_search_preview], response_schema: {type: object}`,
		responds(searchItem, strings.Replace(doneItem, "Done.", "{}", 1))),
	Entry("a search under tool_choice required", `expect: [web_search_preview], tool_choice: required`,
		responds(searchItem, doneItem)),
	Entry("an MCP server's tool", `expect: [{wiki: {name: find, arguments: {q: 1}}}]`, responds(wikiItem, doneItem)),
	Entry("another MCP server's", `expect: [mail]`, responds(wikiItem, doneItem), "wrong_tool"),
	Entry("a tool search and the call", `expect: [clock]`,
		responds(`{"type":"tool_search_call","execution":"server"}`, `{"type":"tool_search_output"}`, clockItem)),
	Entry("a list of MCP tools", `expect: []`, responds(`{"type":"mcp_list_tools"}`, doneItem)),
	Entry("the words in commentary", `reply: {$contains: looking}`, responds(asideItem, doneItem), "wrong_reply"),
	Entry("the words after commentary", `reply: Done.`, responds(asideItem, doneItem)),
	Entry("commentary alone", `expect: []`, responds(asideItem), "empty_reply"),
	Entry("a call in commentary", `expect: []`,
		responds(strings.Replace(asideItem, "Looking.", "clock()", 1), doneItem), "call_in_text"),
)

var _ = Describe("a chain on Responses", func() {
	sentLast := func(server *Server) string { return gjson.Get(server.Requests()[1], "input|@reverse|0").Raw }

	It("takes no stop at the client's tool search for abstention", func() {
		t, _ := onResponses(`expect: []`, responds(doneItem, `{"type":"tool_search_call","execution":"client"}`))
		Expect(kinds(t)).To(ConsistOf("empty_reply"))
	})

	It("refuses to expect a tool search", func() {
		_, err := suites.Parse("s.yaml", []byte(`{`+hostedTools+`cases: [{prompt: a, expect: [tool_search]}]}`), nil)
		Expect(err).To(MatchError(ContainSubstring("not a call")))
	})

	It("sends no result for a call that the server ran", func() {
		t, server := onResponses(`steps: [{expect: [web_search_preview, clock]}, {expect: []}]`,
			responds(searchItem, clockItem), responds(doneItem))
		Expect(t.Status).To(Equal(runfile.Pass))
		Expect(gjson.Get(server.Requests()[1], "input.#.type").Raw).
			To(MatchJSON(`["web_search_call","function_call","function_call_output"]`))
		Expect(t.Calls).To(HaveExactElements(HaveField("Result", BeNil()), HaveField("Result", Not(BeNil()))))
	})

	It("answers a shell as a shell", func() {
		t, server := onResponses(`expect: [], ignore: [shell], results: {shell: a.txt}`,
			responds(shellItem), responds(doneItem))
		Expect(t.Status).To(Equal(runfile.Pass))
		Expect(sentLast(server)).To(MatchJSON(`{"type":"shell_call_output","call_id":"s",
			"output":[{"stdout":"a.txt","stderr":"","outcome":{"type":"exit","exit_code":0}}]}`))
	})

	It("answers a custom tool as a custom tool", func() {
		_, server := onResponses(`steps: [{expect: [sql], results: {sql: one}}, {expect: []}]`,
			responds(sqlItem), responds(doneItem))
		Expect(sentLast(server)).To(MatchJSON(`{"type":"custom_tool_call_output","call_id":"q","output":"one"}`))
	})

	It("sends a custom call in the opening messages as one", func() {
		server := Serve(InTurn(responds(doneItem)))
		options := at(server)
		options.Models[0].API = "responses"
		run(options, Suite(`{`+hostedTools+`cases: [{expect: [], messages: [{role: user, content: hi},
  {role: assistant, tool_calls: [{id: q, type: custom, custom: {name: sql, input: select 1}}]},
  {role: tool, tool_call_id: q, content: one}]}]}`))
		Expect(gjson.Get(server.Requests()[0], "input.1").Raw).To(MatchJSON(sqlItem))
		Expect(gjson.Get(server.Requests()[0], "input.2.type").Str).To(Equal("custom_tool_call_output"))
	})
})

var _ = DescribeTable("a recording that holds a chain in its older form has a gap", func(name string) {
	path := Root("harness", "testdata", "older-chains", name)
	suite := Suite(Read(path + ".yaml"))
	trials := run(&harness.Options{Replay: []string{path + ".jsonl"}}, suite).Trials
	Expect(trials).To(HaveEach(And(HaveField("Error.Kind", "not_recorded"), HaveField("Replies", HaveLen(1)))))
},
	Entry("with a custom tool's result as a function's, and none for a shell", "responses"),
	Entry("with no streamed thinking", "chat"),
)
