package mockmodel_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/tidwall/gjson"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/mockmodel"
)

const (
	weather = `{"type":"function","function":{"name":"get_weather",` +
		`"description":"Get the weather in a city. 查询城市的天气。","parameters":{"type":"object",` +
		`"properties":{"city":{"type":"string"}},"required":["city"]}}}`
	timer = `{"type":"function","function":{"name":"set_timer",` +
		`"description":"Start a timer for some minutes.","parameters":{"type":"object",` +
		`"properties":{"minutes":{"type":"integer"}},"required":["minutes"]}}}`
)

func post(handler http.Handler, body string) (status int, reply string) {
	response := Must(http.Post(Serve(handler).URL+"/chat/completions", "application/json", strings.NewReader(body)))
	defer response.Body.Close()
	return response.StatusCode, string(Must(io.ReadAll(response.Body)))
}

func request(prompt, rest string) string {
	return `{"model":"m","messages":[{"role":"user","content":` + jsonx.Quote(prompt) + `}],` + rest + `}`
}

func callsFor(options *mockmodel.Options, body string) (calls []string) {
	status, reply := post(mockmodel.New(options), body)
	Expect(status).To(Equal(http.StatusOK), reply)
	for _, call := range gjson.Get(reply, "choices.0.message.tool_calls.#.function").Array() {
		calls = append(calls, call.Get("name").Str+call.Get("arguments").Str)
	}
	return calls
}

const both = `"tools":[` + weather + `,` + timer + `]`

var _ = DescribeTable("the mock", func(prompt, rest string, calls ...string) {
	Expect(callsFor(nil, request(prompt, rest))).To(HaveExactElements(calls))
},
	Entry("fills arguments from the prompt", "Start a timer for 12 minutes", both, `set_timer{"minutes":12}`),
	Entry("splits a list", "How is the weather in Lima and Quito?", both, `get_weather{"city":"Lima"}`,
		`get_weather{"city":"Quito"}`),
	Entry("splits two requests", "Get the weather in Lima, and set a timer for 5 minutes", both,
		`get_weather{"city":"Lima"}`, `set_timer{"minutes":5}`),
	Entry("reads Chinese", "成都和西安今天天气怎么样？", both, `get_weather{"city":"成都"}`, `get_weather{"city":"西安"}`),
	Entry("abstains", "Tell me a story", both),
	Entry("is let down by a vague description", "How is the weather in Lima?",
		`"tools":[{"type":"function","function":{"name":"lookup","description":"Gets data."}}]`),
	Entry("obeys none", "How is the weather in Lima?", both+`,"tool_choice":"none"`),
	Entry("obeys a forced tool", "Wait 3",
		both+`,"tool_choice":{"type":"function","function":{"name":"set_timer"}}`, `set_timer{"minutes":3}`),
	Entry("obeys a ban on parallel calls", "How is the weather in Lima and Quito?",
		both+`,"parallel_tool_calls":false`, `get_weather{"city":"Lima"}`),
)

var _ = DescribeTable("the mock refuses, as OpenAI does,", func(body, param string) {
	status, reply := post(mockmodel.New(&mockmodel.Options{MaxTools: 2}), body)
	Expect(status).To(Equal(http.StatusBadRequest))
	Expect(gjson.Get(reply, "error.type").Str).To(Equal("invalid_request_error"))
	Expect(gjson.Get(reply, "error.param").Str).To(HavePrefix(param))
},
	Entry("a bad name", request("a", strings.Replace(both, "set_timer", "set timer", 1)), "tools[1].function.name"),
	Entry("a broken strict schema", request("a", strings.Replace(both, `"name"`, `"strict":true,"name"`, 1)),
		"tools[0].function.parameters"),
	Entry("a result with no call",
		`{"model":"m","messages":[{"role":"user","content":"a"},{"role":"tool","tool_call_id":"x",`+
			`"content":"1"}]}`, "messages"),
	Entry("too many tools",
		request("a", `"tools":[`+weather+`,`+timer+`,`+strings.Replace(timer, "set_", "x_", 1)+`]`), "tools"),
)

var _ = Describe("the mock", func() {
	It("follows a script in place of its ranking", func() {
		script := Must(mockmodel.ParseScript("rules.yaml", []byte(`[{when: tea, calls: [{set_timer: {minutes: 4}}]}]`)))
		Expect(callsFor(&mockmodel.Options{Script: script}, request("Make tea", both))).
			To(ConsistOf(`set_timer{"minutes":4}`))
		Expect(callsFor(&mockmodel.Options{Script: script}, request("The weather in Lima", both))).To(BeEmpty())
	})

	It("injects the same faults for the same seed, at about their rate", func() {
		statuses := func(seed uint64) (all []int) {
			handler := mockmodel.New(&mockmodel.Options{Faults: mockmodel.Faults{Seed: seed, RateLimit: 0.3}})
			for range 200 {
				status, _ := post(handler, request("a", both))
				all = append(all, status)
			}
			return all
		}
		Expect(statuses(1)).To(And(Equal(statuses(1)), Not(Equal(statuses(2)))))
		Expect(strings.Count(fmt.Sprint(statuses(1)), "429")).To(BeNumerically("~", 60, 20))
	})

	It("lists a model to openai-go", func(ctx SpecContext) {
		client := openai.NewClient(option.WithBaseURL(Serve(mockmodel.New(nil)).URL), option.WithAPIKey("none"))
		Expect(Must(client.Models.List(ctx)).Data).To(ContainElement(HaveField("ID", "mock")))
	})
})

func ExampleNew() {
	server := httptest.NewServer(mockmodel.New(nil))
	defer server.Close()
	client := openai.NewClient(option.WithBaseURL(server.URL), option.WithAPIKey("none"))
	reply, err := client.Chat.Completions.New(context.Background(), openai.ChatCompletionNewParams{
		Model:    "mock",
		Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage("What time is it?")},
		Tools: []openai.ChatCompletionToolUnionParam{
			openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{Name: "get_time",
				Description: openai.String("Tell the time.")}),
		},
	})
	if err == nil {
		fmt.Println(reply.Choices[0].Message.ToolCalls[0].Function.Name)
	}
	// Output: get_time
}
