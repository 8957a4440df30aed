package chat_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/chat"
	"github.com/tooltrial/tooltrial/internal/wire/wiretest"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "chat")
}

var events = wiretest.Stream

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

const first, second = `"index":0,"id":"a"`, `"index":1,"id":"b"`

var _ = DescribeTable("a server that bends the protocol", func(body, calls string, repairs ...string) {
	Expect(wiretest.ExpectCalls(chat.API, body, calls).Repairs).To(ConsistOf(repairs))
},
	Entry("not at all",
		stream(entry(first, "f", `{"x"`), entry(second, "g", `{}`), entry(`"index":0`, "", `:1}`)),
		`f{"x":1} g{}`),
	Entry("no index",
		stream(entry(`"id":"a"`, "f", `{"x":`), entry("", "", `1}`), entry(`"id":"b"`, "g", `{}`)),
		`f{"x":1} g{}`, "missing_index"),
	Entry("every call at index 0",
		stream(entry(first, "f", `{"x":1}`), entry(`"index":0,"id":"b"`, "f", `{"x":2}`)),
		`f{"x":1} f{"x":2}`, "shared_index"),
	Entry("an index of -1",
		stream(entry(`"index":-1,"id":"a"`, "f", ""), entry(`"index":-1`, "", `{}`)),
		`f{}`, "shifted_index"),
	Entry("the name in each chunk",
		stream(entry(first, "find", `{"q":`), entry(`"index":0`, "find", `1}`)),
		`find{"q":1}`, "name_repeated"),
	Entry("the name in pieces", stream(entry(first, "fi", ""), entry(`"index":0`, "nd", `{}`)), `find{}`),
	Entry("an empty id on later fragments",
		stream(entry(first, "f", ""), entry(`"index":0,"id":""`, "", `{}`)),
		`f{}`),
	Entry("a phantom call",
		events(delta(`{"index":0,"id":"","type":"function"}`),
			`{"choices":[{"delta":{"content":"Hi"},"finish_reason":"stop"}]}`),
		``, "phantom_call"),
	Entry("empty choices and no delta",
		events(`{"choices":[]}`, `{"choices":[{"index":0,"finish_reason":null}]}`)+stream(entry(first, "f", `{}`)),
		`f{}`),
	Entry("comments", ": wait\n\n:\n\n"+stream(entry(first, "f", `{}`)), `f{}`),
	Entry("arguments as an object",
		stream(`{"index":0,"id":"a","function":{"name":"f","arguments":{"x":1}}}`),
		`f{"x":1}`, "arguments_as_object"),
	Entry("null arguments",
		stream(`{"index":0,"id":"a","function":{"name":"now","arguments":null}}`),
		`now{}`, "empty_arguments"),
	Entry("two objects in one call, left as they are", Calls(`f {"x":1}{"x":2}`), `f{"x":1}{"x":2}`),
	Entry("the arguments twice",
		stream(entry(first, "f", `{"x":1}`), entry(`"index":0`, "", `{"x":1}`)),
		`f{"x":1}`, "arguments_repeated"),
	Entry("double encoding, left as it is", Calls(`f "{}"`), `f"{}"`),
	Entry("a cut call, never closed", stream(entry(first, "f", `{"q":"Os`)), `f{"q":"Os`),
	Entry("no id",
		stream(entry(`"index":0,"id":""`, "f", `{}`), entry(`"index":1`, "f", `{}`)),
		`f{} f{}`, "missing_id"),
	Entry("one id for two calls",
		stream(entry(first, "f", `{"x":1}`), entry(`"index":1,"id":"a"`, "f", `{"x":2}`)),
		`f{"x":1} f{"x":2}`, "duplicate_id"),
	Entry("control tokens, left in the name", Calls(`find<|channel|>commentary {}`), `find<|channel|>commentary{}`),
	Entry("an empty custom call beside the function",
		strings.Replace(Calls("f {}"), `"type"`, `"custom":{"name":"","input":""},"type"`, 1),
		`f{}`),
	Entry("a placeholder before the arguments",
		stream(entry(first, "f", `{}`), entry(`"index":0`, "", `{"x":1}`)),
		`f{"x":1}`, "placeholder_arguments"),
	Entry("an index only on later fragments",
		stream(entry(`"id":"a"`, "f", ""), entry(`"index":0`, "", `{}`)),
		`f{}`, "missing_index"),
	Entry("calls in a second choice",
		`{"choices":[{"finish_reason":"tool_calls","message":{"content":"Wait"}},`+
			gjson.Get(Calls("f {}"), "choices.0").Raw+`]}`,
		`f{}`, "calls_in_other_choice"),
	Entry("calls in a stream's second choice",
		strings.Replace(stream(entry(first, "f", `{}`)), `"index":0,"delta"`, `"index":1,"delta"`, 1),
		`f{}`, "calls_in_other_choice"),
	Entry("stop beside calls",
		strings.Replace(Calls("f {}"), `"tool_calls",`, `"stop",`, 1),
		`f{}`, "calls_without_finish"),
	Entry("tool_calls without calls",
		strings.Replace(Says("Hi"), "stop", "tool_calls", 1),
		``, "finish_without_calls"),
)

var _ = DescribeTable("what is no answer", func(body string, class wire.Class) {
	_, failure := chat.API.Decode(http.StatusOK, body)
	Expect(failure).To(HaveField("Class", class))
},
	Entry("an error inside a choice",
		`{"choices":[{"finish_reason":"error","error":{"code":429,"message":"slow"}}]}`, wire.RateLimited),
	Entry("an error after some calls",
		events(delta(entry(first, "f", `{}`)), `{"error":{"code":502,"message":"busy"}}`), wire.ServerError),
	Entry("a stream with no end", events(delta(entry(first, "f", `{}`))), wire.BrokenReply),
	Entry("an empty body", "", wire.BrokenReply),
)

var _ = It("reads the same calls from any fragments, under any mixture of quirks", func() {
	random := rand.New(rand.NewPCG(1, 2))
	arguments := []string{`{}`, `{"a":{"a":{}}}`, `{"city":"北京 \"}{\" 😀"}`, `{"n":[1,1,1,11]}`}
	often := func() bool { return random.IntN(3) == 0 }
	for range 3000 {
		var entries, want []string
		indexing := random.IntN(4)
		repeatName := often()
		emptyID := often()
		repeatID := often()
		for i := range 1 + random.IntN(3) {
			name := []string{"f", "get_weather"}[random.IntN(2)]
			text := arguments[random.IntN(len(arguments))]
			indexes := []string{fmt.Sprintf(`"index":%d,`, i), fmt.Sprintf(`"index":%d,`, i+1), `"index":0,`, ``}
			id := fmt.Sprintf(`"id":"c%d"`, i)
			want = append(want, name+text)
			for rest := []rune(text); len(rest) > 0; {
				cut := random.IntN(len(rest) + 1)
				head := strings.TrimSuffix(indexes[indexing]+id, ",")
				entries = append(entries, entry(head, name, string(rest[:cut])))
				rest = rest[cut:]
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
		wiretest.ExpectCalls(chat.API, body, strings.Join(want, " "))
	}
})

var _ = DescribeTable("a refusal", func(status int, message string, class wire.Class) {
	_, failure := chat.API.Decode(status, `{"error":{"message":"`+message+`"}}`)
	Expect(failure).To(HaveField("Class", class))
},
	Entry("of too many tools", 400, "Invalid 'tools': array too long.", wire.TooLarge),
	Entry("of a long name, which no lower count mends",
		400, "Invalid 'tools[3].function.name': string too long.", wire.BadRequest),
	Entry("of more than a minute's tokens", 429, "Request too large for this model", wire.TooLarge),
	Entry("of one prompt", 403, "Your input was flagged", wire.BadRequest),
)
