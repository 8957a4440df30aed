package apis_test

import (
	"cmp"
	"net/http"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v4"

	"github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/anthropic"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
	"github.com/tooltrial/tooltrial/internal/wire/responses"
	"github.com/tooltrial/tooltrial/internal/wire/wiretest"
)

func recordedFile(name string) []byte {
	return testkit.Must(os.ReadFile(testkit.Shared("cassettes", "native", name)))
}

func recordedInteractions(name string) []gjson.Result {
	var cassette any
	Expect(yaml.Unmarshal(recordedFile(name), &cassette)).To(Succeed())
	return gjson.GetBytes(testkit.Must(jsonx.Marshal(cassette)), "interactions").Array()
}

func recordedBody(side gjson.Result) string {
	return cmp.Or(side.Get("parsed_body").Raw, side.Get("body.string").Str, side.Get("body").Str)
}

func expectRecorded(reply *wire.Reply, want gjson.Result) {
	found := []string{}
	for _, search := range reply.Searches {
		Expect(search.Query).NotTo(BeEmpty())
		found = append(found, search.Found...)
	}
	Expect(jsonx.Marshal(found)).To(MatchJSON(cmp.Or(want.Get("found").Raw, "[]")))
	Expect(reply.Calls).To(HaveLen(len(want.Get("calls").Array())))
	for i, call := range want.Get("calls").Array() {
		Expect(reply.Calls[i].Name).To(Equal(call.Get("name").Str))
		Expect(reply.Calls[i].Arguments).To(MatchJSON(call.Get("arguments").Raw))
	}
}

var _ = It("finds the tools and the calls of every recorded exchange, also once it is rewritten", func() {
	cassettes := map[string][]gjson.Result{}
	searching := map[string]int{}
	for line := range strings.Lines(string(recordedFile("expected.jsonl"))) {
		want := gjson.Parse(line)
		if want.Get("status").Int() != http.StatusOK {
			continue
		}
		name := want.Get("file").Str
		By(name + " " + want.Get("index").Raw)
		if cassettes[name] == nil {
			cassettes[name] = recordedInteractions(name)
		}
		exchange := cassettes[name][want.Get("index").Int()]
		api := apis.Named(want.Get("api").Str)
		body := recordedBody(exchange.Get("response"))
		reply, failure := api.Decode(http.StatusOK, body)
		Expect(failure).NotTo(HaveOccurred())
		expectRecorded(reply, want)
		if want.Get("deferred").Exists() {
			in := testkit.Must(api.Read(recordedBody(exchange.Get("request"))))
			Expect(api.RefuseRequest(in, 0)).To(BeNil())
		}
		if len(reply.Searches) == 0 {
			continue
		}
		searching[api.Name]++
		Expect(reply.Hosted).To(BeEmpty())
		for i, item := range gjson.Get(body, "output").Array() {
			Expect(reply.Turn()[i]).To(MatchJSON(item.Raw))
		}
		rewritten, _ := api.Decode(http.StatusOK, reply.Rewrite(api, strings.Clone))
		Expect(rewritten.Searches).To(Equal(reply.Searches))
		expectRecorded(rewritten, want)
	}
	Expect(searching).To(And(HaveKey("anthropic"), HaveKey("responses")))
})

func failedSearch(code string) string {
	return `{"stop_reason":"end_turn","content":[{"type":"text","text":"Looking."},` +
		`{"type":"server_tool_use","id":"s","name":"tool_search_tool_regex","input":{"pattern":"("}},` +
		`{"type":"tool_search_tool_result","tool_use_id":"s",` +
		`"content":{"type":"tool_search_tool_result_error","error_code":"` + code + `"}},{"type":"text","text":"No."}]}`
}

var _ = DescribeTable("a search that fails is an outage", func(api *wire.API, body string, class wire.Class) {
	_, failure := api.Decode(http.StatusOK, body)
	Expect(failure).To(HaveField("Class", class))
},
	Entry(nil, anthropic.API, failedSearch("unavailable"), wire.ServerError),
	Entry(nil, anthropic.API, failedSearch("execution_time_exceeded"), wire.ServerError),
	Entry(nil, anthropic.API, failedSearch("too_many_requests"), wire.RateLimited),
	Entry(nil, responses.API, `{"output":[{"type":"tool_search_call","status":"failed"}]}`, wire.ServerError),
)

var _ = Describe("a search", func() {
	It("finds nothing where the model got it wrong, and what led up to it is no answer", func() {
		reply := wiretest.ExpectCalls(anthropic.API, failedSearch("invalid_tool_input"), "")
		Expect(reply.Searches).To(Equal([]wire.Search{{Query: "("}}))
		Expect(reply).To(And(HaveField("Commentary", "Looking."), HaveField("Text", "No.")))
	})

	It("is masked with the rest of a reply", func() {
		reply := wiretest.ExpectCalls(anthropic.API, failedSearch("invalid_tool_input"), "")
		mask := strings.NewReplacer("(", "masked").Replace
		Expect(reply.ChangedBy(mask)).To(BeTrue())
		Expect(reply.Rewrite(anthropic.API, mask)).To(ContainSubstring(`{"query":"masked"}`))
	})

	It("counts where only the stream's items hold it", func() {
		const call = `{"type":"function_call","call_id":"c","name":"f","arguments":"{}"}`
		reply := wiretest.ExpectCalls(responses.API, wiretest.Stream(
			`{"type":"response.output_item.done","item":{"type":"tool_search_output","tools":[{"name":"f"}]}}`,
			`{"type":"response.output_item.done","item":`+call+`}`,
			`{"type":"response.completed","response":{"output":[`+call+`]}}`), "f{}")
		Expect(reply.Searches).To(Equal([]wire.Search{{Found: []string{"f"}}}))
	})
})

var _ = It("defers a tool once, without its cache breakpoint, and leaves the original alone", func() {
	const written = `{"name":"f","defer_loading":false,"cache_control":{"type":"ephemeral"},"input_examples":[{}]}`
	var problems document.Problems
	original := tool.Extract(wire.Object(written), "", problems.In(""))[0]
	deferred := tool.Deferred(original)
	const none = `{"type":"object","properties":{}}`
	Expect(string(anthropic.API.EncodeTool(deferred))).
		To(Equal(`{"name":"f","input_schema":` + none + `,"defer_loading":true,"input_examples":[{}]}`))
	Expect(string(responses.API.EncodeTool(deferred))).
		To(Equal(`{"type":"function","name":"f","parameters":` + none + `,"strict":false,"defer_loading":true}`))
	Expect(tool.Deferred(original)).To(BeIdenticalTo(deferred))
	Expect(anthropic.API.EncodeTool(original)).To(ContainSubstring(`"defer_loading":false,"cache_control"`))
	Expect(responses.API.EncodeTool(responses.API.SearchTool)).To(MatchJSON(`{"type":"tool_search"}`))
	Expect(anthropic.API.EncodeTool(anthropic.API.SearchTool)).
		To(MatchJSON(`{"type":"tool_search_tool_bm25_20251119","name":"tool_search_tool_bm25"}`))
})
