package apis_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/author/traffic"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/chat"
	"github.com/tooltrial/tooltrial/internal/wire/responses"
)

func events(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }

func delta(entries string) string {
	return `{"choices":[{"index":0,"delta":{"tool_calls":[` + entries + `]}}]}`
}

const finish = `{"choices":[{"index":0,"delta":{},"finish_reason":"tool_calls"}]}`

// stream puts each entry of tool_calls in a chunk of its own.
func stream(entries ...string) string {
	var chunks []string
	for _, entry := range entries {
		chunks = append(chunks, delta(entry))
	}
	return events(append(chunks, finish, "[DONE]")...)
}

func entry(head, name, arguments string) string {
	function := `"arguments":` + jsonx.Quote(arguments)
	if name != "" {
		function += `,"name":"` + name + `"`
	}
	return `{` + strings.TrimPrefix(head+`,"function":{`, ",") + function + `}}`
}

func callsOf(reply *wire.Reply) string {
	var calls []string
	for _, call := range reply.Calls {
		calls = append(calls, call.Name+call.Arguments)
	}
	return strings.Join(calls, " ")
}

func decode(body string) *wire.Reply {
	GinkgoHelper()
	api := chat.API
	if strings.Contains(body, `"response.`) {
		api = responses.API
	}
	reply, failure := api.Decode(http.StatusOK, body)
	Expect(failure).NotTo(HaveOccurred(), body)
	return reply
}

const (
	first, second = `"index":0,"id":"a"`, `"index":1,"id":"b"`
	item          = `{"type":"function_call","id":"i","call_id":"a","name":"f","arguments":"{\"x\":1}"}`
)

var _ = DescribeTable("a server that bends the protocol",
	func(body, calls string, repairs ...string) {
		reply := decode(body)
		Expect(callsOf(reply)).To(Equal(calls))
		Expect(reply.Repairs).To(ConsistOf(repairs))
		ids := map[string]bool{"": true}
		for _, call := range reply.Calls {
			ids[call.ID] = true
		}
		Expect(ids).To(HaveLen(len(reply.Calls) + 1))
	},
	Entry("not at all", stream(entry(first, "f", `{"x"`), entry(second, "g", `{}`), entry(`"index":0`, "", `:1}`)), `f{"x":1} g{}`),
	Entry("no index", stream(entry(`"id":"a"`, "f", `{"x":`), entry("", "", `1}`), entry(`"id":"b"`, "g", `{}`)), `f{"x":1} g{}`, "missing_index"),
	Entry("every call at index 0", stream(entry(first, "f", `{"x":1}`), entry(`"index":0,"id":"b"`, "f", `{"x":2}`)), `f{"x":1} f{"x":2}`, "shared_index"),
	Entry("an index of -1", stream(entry(`"index":-1,"id":"a"`, "f", ""), entry(`"index":-1`, "", `{}`)), `f{}`, "shifted_index"),
	Entry("the name in each chunk", stream(entry(first, "find", `{"q":`), entry(`"index":0`, "find", `1}`)), `find{"q":1}`, "name_repeated"),
	Entry("the name in pieces", stream(entry(first, "fi", ""), entry(`"index":0`, "nd", `{}`)), `find{}`),
	Entry("an empty id on later fragments", stream(entry(first, "f", ""), entry(`"index":0,"id":""`, "", `{}`)), `f{}`),
	Entry("a phantom call", events(delta(`{"index":0,"id":"","type":"function"}`), `{"choices":[{"delta":{"content":"Hi"},"finish_reason":"stop"}]}`), ``, "phantom_call"),
	Entry("empty choices and no delta", events(`{"choices":[]}`, `{"choices":[{"index":0,"finish_reason":null}]}`)+stream(entry(first, "f", `{}`)), `f{}`),
	Entry("comments", ": wait\n\n:\n\n"+stream(entry(first, "f", `{}`)), `f{}`),
	Entry("arguments as an object", stream(`{"index":0,"id":"a","function":{"name":"f","arguments":{"x":1}}}`), `f{"x":1}`, "arguments_as_object"),
	Entry("null arguments", stream(`{"index":0,"id":"a","function":{"name":"now","arguments":null}}`), `now{}`, "empty_arguments"),
	Entry("two objects in one call, left as they are", Calls(`f {"x":1}{"x":2}`), `f{"x":1}{"x":2}`),
	Entry("the arguments twice", stream(entry(first, "f", `{"x":1}`), entry(`"index":0`, "", `{"x":1}`)), `f{"x":1}`, "arguments_repeated"),
	Entry("double encoding, left as it is", Calls(`f "{}"`), `f"{}"`),
	Entry("a cut call, never closed", stream(entry(first, "f", `{"q":"Os`)), `f{"q":"Os`),
	Entry("no id", stream(entry(`"index":0,"id":""`, "f", `{}`), entry(`"index":1`, "f", `{}`)), `f{} f{}`, "missing_id"),
	Entry("one id for two calls", stream(entry(first, "f", `{"x":1}`), entry(`"index":1,"id":"a"`, "f", `{"x":2}`)), `f{"x":1} f{"x":2}`, "duplicate_id"),
	Entry("control tokens, left in the name", Calls(`find<|channel|>commentary {}`), `find<|channel|>commentary{}`),
	Entry("an empty custom call beside the function", strings.Replace(Calls("f {}"), `"type"`, `"custom":{"name":"","input":""},"type"`, 1), `f{}`),
	Entry("a placeholder before the arguments", stream(entry(first, "f", `{}`), entry(`"index":0`, "", `{"x":1}`)), `f{"x":1}`, "placeholder_arguments"),
	Entry("an index only on later fragments", stream(entry(`"id":"a"`, "f", ""), entry(`"index":0`, "", `{}`)), `f{}`, "missing_index"),
	Entry("calls in a second choice", `{"choices":[{"finish_reason":"tool_calls","message":{"content":"Wait"}},`+gjson.Get(Calls("f {}"), "choices.0").Raw+`]}`, `f{}`, "calls_in_other_choice"),
	Entry("calls in a stream's second choice", strings.Replace(stream(entry(first, "f", `{}`)), `"index":0,"delta"`, `"index":1,"delta"`, 1), `f{}`, "calls_in_other_choice"),
	Entry("a final output with one of two calls", events(`{"type":"response.output_item.done","output_index":0,"item":`+item+`}`,
		`{"type":"response.output_item.done","output_index":1,"item":{"type":"function_call","call_id":"b","name":"g","arguments":"{}"}}`,
		`{"type":"response.completed","response":{"output":[`+item+`]}}`), `f{"x":1} g{}`, "empty_final_output"),
	Entry("stop beside calls", strings.Replace(Calls("f {}"), `"tool_calls",`, `"stop",`, 1), `f{}`, "calls_without_finish"),
	Entry("tool_calls without calls", strings.Replace(Says("Hi"), "stop", "tool_calls", 1), ``, "finish_without_calls"),
	Entry("an empty final output", events(`{"type":"response.output_item.done","output_index":0,"item":`+item+`}`,
		`{"type":"response.completed","response":{"status":"completed","output":[]}}`), `f{"x":1}`, "empty_final_output"),
	Entry("an item never closed", events(`{"type":"response.function_call_arguments.delta","item_id":"i","output_index":0,"delta":"{\"x\":"}`,
		`{"type":"response.completed","response":{"output":[`+item+`]}}`), `f{"x":1}`, "item_never_closed"),
)

var _ = DescribeTable("what is no answer", func(api *wire.API, body string, class wire.Class) {
	_, failure := api.Decode(http.StatusOK, body)
	Expect(failure).To(HaveField("Class", class))
},
	Entry("an error inside a choice", chat.API, `{"choices":[{"finish_reason":"error","error":{"code":429,"message":"slow"}}]}`, wire.RateLimited),
	Entry("an error after some calls", chat.API, events(delta(entry(first, "f", `{}`)), `{"error":{"code":502,"message":"busy"}}`), wire.ServerError),
	Entry("a chat stream with no end", chat.API, events(delta(entry(first, "f", `{}`))), wire.BrokenReply),
	Entry("a Responses stream with no end", responses.API, events(`{"type":"response.output_item.done","item":`+item+`}`), wire.BrokenReply),
	Entry("an empty body", chat.API, "", wire.BrokenReply),
)

var _ = DescribeTable("a refusal", func(status int, message string, class wire.Class) {
	_, failure := chat.API.Decode(status, `{"error":{"message":"`+message+`"}}`)
	Expect(failure).To(HaveField("Class", class))
},
	Entry("of too many tools", 400, "Invalid 'tools': array too long.", wire.TooLarge),
	Entry("of a long name, which no lower count mends", 400, "Invalid 'tools[3].function.name': string too long.", wire.BadRequest),
	Entry("of more than a minute's tokens", 429, "Request too large for this model", wire.TooLarge),
	Entry("of one prompt", 403, "Your input was flagged", wire.BadRequest),
)

var _ = It("reads the same calls from any fragments, under any mixture of quirks", func() {
	random := rand.New(rand.NewPCG(1, 2))
	arguments := []string{`{}`, `{"a":{"a":{}}}`, `{"city":"北京 \"}{\" 😀"}`, `{"n":[1,1,1,11]}`}
	often := func() bool { return random.IntN(3) == 0 }
	for range 3000 {
		var entries, want []string
		indexing, repeatName, emptyID, repeatID := random.IntN(4), often(), often(), often()
		for i := range 1 + random.IntN(3) {
			name, text := []string{"f", "get_weather"}[random.IntN(2)], arguments[random.IntN(len(arguments))]
			index := []string{fmt.Sprintf(`"index":%d,`, i), fmt.Sprintf(`"index":%d,`, i+1), `"index":0,`, ``}[indexing]
			id := fmt.Sprintf(`"id":"c%d"`, i)
			want = append(want, name+text)
			for rest := []rune(text); len(rest) > 0; {
				cut := random.IntN(len(rest) + 1)
				entries, rest = append(entries, entry(strings.TrimSuffix(index+id, ","), name, string(rest[:cut]))), rest[cut:]
				if !repeatName {
					name = ""
				}
				if emptyID {
					id = `"id":""`
				} else if !repeatID {
					id = ""
				}
			}
		}
		body := stream(entries...)
		if often() {
			body = strings.ReplaceAll(strings.ReplaceAll(body, "\n\n", "\n\n: alive\n\n"), "\n", "\r\n")
		}
		Expect(callsOf(decode(body))).To(Equal(strings.Join(want, " ")), body)
	}
})

var _ = It("reads the calls of every real exchange, and sorts each error", func() {
	classes := map[string]wire.Class{
		"429": wire.RateLimited, "400-context": wire.TooLarge, "400-bad-key": wire.BadKey, "400-interleaved-calls": wire.BadRequest,
		"400-reasoning-history": wire.BadRequest, "error-chunk": wire.BadRequest,
	}
	for line := range strings.Lines(Read(Shared("cassettes", "expected.jsonl"))) {
		file := gjson.Get(line, "file").Str
		exchanges := Must(traffic.Read(Shared("cassettes", file), func(_ jsonx.Position, format string, _ ...any) { Fail(format) }))
		exchange := exchanges[gjson.Get(line, "index").Int()]
		Expect(exchange.API.Name).To(Equal(gjson.Get(line, "api").Str), line)
		reply, failure := exchange.API.Decode(exchange.Status, exchange.Response)
		if failure != nil {
			ending := regexp.MustCompile(`4\d\d.*|error-chunk`).FindString(strings.TrimSuffix(file, ".yaml"))
			Expect(failure.Class).To(Equal(classes[ending]), line+failure.Message)
			continue
		}
		Expect(exchange.Status == http.StatusOK || reply.Rejected != "").To(BeTrue(), line)
		want := gjson.Get(line, "calls").Array()
		Expect(reply.Calls).To(HaveLen(len(want)), line)
		for i, call := range reply.Calls {
			Expect(call.Name).To(Equal(want[i].Get("name").Str), line)
			Expect(call.Arguments).To(MatchJSON(cmp.Or(want[i].Get("arguments").String(), "{}")), line)
		}
	}
})

func FuzzDecode(f *testing.F) {
	f.Add(stream(entry(first, "f", `{"x"`), entry(`"index":0`, "", `:1}`)), true)
	f.Add(Calls("f {}"), true)
	f.Add(events(`{"type":"response.completed","response":{"output":[`+item+`]}}`), false)
	f.Fuzz(func(t *testing.T, body string, onChat bool) {
		api := responses.API
		if onChat {
			api = chat.API
		}
		reply, failure := api.Decode(http.StatusOK, body)
		if (reply == nil) == (failure == nil) {
			t.Fatalf("want a reply or a failure, got %v and %v", reply, failure)
		}
		_, _ = api.Read(body)
		for i := 0; reply != nil && i < len(reply.Turn()); i++ {
			if !gjson.ValidBytes(reply.Turn()[i]) {
				t.Fatalf("the turn to send back is not JSON: %s", reply.Turn()[i])
			}
		}
	})
}
