package gemini_test

import (
	"encoding/json"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

const (
	loose  = `{"name":"f","description":"F.","parameters":{"type":"object","properties":{"b_c":{"maximum":1.50}}}}`
	strict = `{"name":"f","strict":true}`
)

func request(tools, params string) *wire.Request {
	r := &wire.Request{API: api, Model: "m", Tools: extract("[" + tools + "]"), Params: map[string]json.RawMessage{}}
	for _, member := range jsonx.MustParse("{" + params + "}").Members {
		r.Params[member.Key] = member.Value.Append(nil)
	}
	return r
}

var _ = Describe("a request", func() {
	It("has the author's schema, and no model or stream in its body", func() {
		r := request(loose+`,{"type":"google_search"},{"name":"g"}`, "")
		r.Model = "models/m"
		r.Stream = true
		r.Say("system", "Be brief.")
		r.Say("user", "hi")
		path, body := api.Post(r.Append(nil))
		Expect(path).To(Equal("v1beta/models/m:streamGenerateContent?alt=sse"))
		Expect(string(body)).To(Equal(`{"contents":[` + hello + `],"tools":[{"googleSearch":{}},` +
			`{"functionDeclarations":[{"name":"f","description":"F.","parametersJsonSchema":` +
			`{"type":"object","properties":{"b_c":{"maximum":1.50}}}},{"name":"g"}]}],` +
			`"systemInstruction":{"parts":[{"text":"Be brief."}]},` +
			`"toolConfig":{"includeServerSideToolInvocations":true}}`))
	})

	DescribeTable("names its model in the path", func(model, want string) {
		path, _ := api.Post([]byte(`{"model":` + jsonx.Quote(model) + `}`))
		Expect(path).To(Equal("v1beta/" + want + ":generateContent"))
	},
		Entry(nil, "models/x", "models/x"),
		Entry(nil, "tunedModels/x", "tunedModels/x"),
		Entry(nil, "../a b?c#d", "models/..%2Fa%20b%3Fc%23d"),
	)

	DescribeTable("says its tool choice", func(tools, choice, params, want string) {
		r := request(tools, params)
		r.ToolChoice = choice
		Expect(gjson.Get(sent(r), "toolConfig.functionCallingConfig").Raw).To(Equal(want))
	},
		Entry(nil, loose, "", "", ""),
		Entry(nil, loose, "auto", "", `{"mode":"AUTO"}`),
		Entry(nil, strict, "none", "", `{"mode":"NONE"}`),
		Entry(nil, strict, "required", "", `{"mode":"ANY"}`),
		Entry(nil, loose, "f", "", `{"mode":"ANY","allowedFunctionNames":["f"]}`),
		Entry(nil, strict, "", "", `{"mode":"VALIDATED"}`),
		Entry(nil, "", "none", `"toolConfig":{"functionCallingConfig":{"mode":"ANY"}}`, ""),
		Entry(nil, loose, "", `"tool_config":{"function_calling_config":{"mode":"ANY"}}`, `{"mode":"ANY"}`),
		Entry(nil, loose, "none", `"toolConfig":{"functionCallingConfig":{"mode":"ANY"}}`, `{"mode":"NONE"}`),
	)

	DescribeTable("puts parameters where Gemini has them", func(params, want string) {
		Expect(sent(request("", params))).To(MatchJSON(`{"contents":[]` + want + `}`))
	},
		Entry(nil, `"temperature":0,"max_tokens":9,"top_p":1,"stop":"x"`,
			`,"generationConfig":{"temperature":0,"maxOutputTokens":9,"topP":1,"stopSequences":["x"]}`),
		Entry(nil, `"seed":1,"top_k":2,"generation_config":{"top_k":3}`, `,"generationConfig":{"seed":1,"topK":3}`),
		Entry(nil, `"reasoning_effort":"low"`, `,"generationConfig":{"thinkingConfig":{"thinkingLevel":"low"}}`),
		Entry(nil, `"reasoning_effort":"none"`, `,"generationConfig":{"thinkingConfig":{"thinkingBudget":0}}`),
		Entry(nil, `"temperature":null,"parallel_tool_calls":true`, ""),
		Entry(nil, `"labels":{"a_b":"c"}`, `,"labels":{"a_b":"c"}`),
	)

	It("merges structured output with the user's generationConfig", func() {
		r := request("", `"generationConfig":{"seed":1,"responseSchema":{}}`)
		r.Format = &tool.Definition{Name: "out", Parameters: []byte(`{"type":"object"}`)}
		Expect(gjson.Get(sent(r), "generationConfig").Raw).To(Equal(
			`{"seed":1,"responseMimeType":"application/json","responseJsonSchema":{"type":"object"}}`))
	})

	It("signs a suite's earlier calls, and sends their results by name, in order, in one turn", func() {
		r := request("", "")
		r.Add([]byte(`{"role":"assistant","content":null,"tool_calls":[` +
			`{"id":"1","function":{"name":"f","arguments":"{\"a\":1}"}},{"id":"2","function":{"name":"g"}}]}`))
		r.Add([]byte(`{"role":"tool","tool_call_id":"2","content":"sunny"}`))
		r.Add([]byte(`{"role":"tool","tool_call_id":"1","content":"{\"b\":2}"}`))
		r.Say("user", "hi")
		Expect(sent(r)).To(Equal(`{"contents":[{"role":"model","parts":[` +
			`{"functionCall":{"name":"f","args":{"a":1},"id":"1"},` +
			`"thoughtSignature":"skip_thought_signature_validator"},` +
			`{"functionCall":{"name":"g","args":{},"id":"2"}}]},{"role":"user","parts":[` +
			`{"functionResponse":{"name":"f","id":"1","response":{"b":2}}},` +
			`{"functionResponse":{"name":"g","id":"2","response":{"output":"sunny"}}}]},` + hello + `]}`))
	})

	const signed = `{"functionCall":{"name":"f","args":{"a":1}},"thoughtSignature":"c2ln"}`
	const thought = `{"text":"hm","thought":true}`
	DescribeTable("sends a turn back unchanged, and no id that was not given", func(body string) {
		reply := decoded(body)
		r := request("", "")
		r.AddTurn(reply)
		for i, result := range []string{"[1]", "2"} {
			r.Answer(reply.Calls[i], result)
		}
		Expect(sent(r)).To(Equal(`{"contents":[{"role":"model","parts":[` + thought + "," + signed + "," + callPart +
			`]},{"role":"user","parts":[{"functionResponse":{"name":"f","response":{"output":[1]}}},` +
			`{"functionResponse":{"name":"f","response":{"output":"2"}}}]}]}`))
	},
		Entry("whole", answer(thought+","+signed+","+callPart, "STOP")),
		Entry("streamed", stream(answer(thought+","+signed, ""), answer(callPart, ""), answer(`{"text":""}`, "STOP"))),
	)

	DescribeTable("carries media", func(part, want string) {
		r := request("", "")
		r.Add([]byte(`{"role":"user","content":[` + part + `]}`))
		Expect(gjson.Get(sent(r), "contents.0.parts.0").Raw).To(Equal(want))
	},
		Entry(nil, `{"type":"image_url","image_url":{"url":"data:image/png;base64,AA=="}}`,
			`{"inlineData":{"mimeType":"image/png","data":"AA=="}}`),
		Entry(nil, `{"type":"image_url","image_url":{"url":"https://example.com/a.PNG?b"}}`,
			`{"fileData":{"mimeType":"image/png","fileUri":"https://example.com/a.PNG?b"}}`),
		Entry(nil, `{"type":"file","file":{"filename":"a.csv","file_data":"AA=="}}`,
			`{"inlineData":{"mimeType":"text/csv","data":"AA=="}}`),
	)

	DescribeTable("names what it lacks", func(tools, params, messages, says string, fatal bool) {
		var list []json.RawMessage
		Expect(jsonx.Unmarshal([]byte("["+messages+"]"), &list)).To(Succeed())
		Expect(api.Lacks(request(tools, params), list)).To(HaveExactElements(
			And(HaveField("Message", ContainSubstring(says)), HaveField("Fatal", fatal))))
	},
		Entry(nil, loose+`,{"type":"url_context"}`, `"parallel_tool_calls":false`, "", "parallel calls", false),
		Entry(nil, strict+`,{"name":"g","strict":true}`, "", "", "VALIDATED", false),
		Entry(nil, `{"type":"web_search"}`, "", "", "web_search", true),
		Entry(nil, `{"type":"file_search","vector_store_ids":["v"]}`, "", "", "file_search", true),
		Entry(nil, `{"type":"custom","name":"sql"}`, "", "", "sql", true),
		Entry(nil, "", "", `{"role":"user","content":"a"},{"role":"system","content":"b"}`, "system prompt", false),
		Entry(nil, "", "", `{"role":"user","content":[{"type":"file","file":{"file_id":"x"}}]}`, `"file"`, true),
		Entry(nil, "", "", `{"role":"assistant","tool_calls":[{"function":{"arguments":"{"}}]}`, "JSON object", true),
	)

	It("signs in with Google's header", func() {
		Expect(api.Provider.Headers("k")).To(Equal(map[string]string{"x-goog-api-key": "k"}))
		Expect(api.Provider.Headers("")).To(BeEmpty())
	})
})
