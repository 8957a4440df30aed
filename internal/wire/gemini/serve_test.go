package gemini_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/wire"
)

const address = "/v1beta/models/gemini-3-pro:generateContent"

func received(path, body string) *wire.Incoming {
	GinkgoHelper()
	in, err := api.Read(api.Receive(path, body))
	Expect(err).NotTo(HaveOccurred())
	return in
}

// objection returns what a server says against a request, or "".
func objection(in *wire.Incoming) string {
	if refusal := api.RefuseRequest(in, 0); refusal != nil {
		return refusal.Message
	}
	for i, raw := range in.Tools {
		offered := wire.OfferedTool{Index: i, Raw: raw}
		if found := extract(raw); len(found) == 1 {
			offered.Definition = found[0]
		}
		if refusal := api.RefuseTool(offered); refusal != nil {
			return refusal.Message
		}
	}
	return ""
}

func asking(members string) string { return `{"contents":[` + hello + `],` + members + `}` }

func declaring(declarations string) string {
	return asking(`"tools":[{"functionDeclarations":[` + declarations + `]}]`)
}

func numbered(count int) string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprintf(`{"name":"f%d"}`, i)
	}
	return strings.Join(names, ",")
}

func answering(calls, results string) string {
	return `{"contents":[` + hello + `,{"role":"model","parts":[` + calls + `]},{"parts":[` + results + `]}]}`
}

var _ = Describe("a server", func() {
	const signed = `{"functionCall":{"name":"f"},"thoughtSignature":"c2ln"}`
	const result = `{"functionResponse":{"name":"f","response":{"output":"x"}}}`

	DescribeTable("finds the base of an endpoint", func(path, want string) {
		base, found := api.CutEndpoint(path)
		Expect(found).To(Equal(want != path))
		Expect(base).To(Equal(want))
	},
		Entry(nil, address, ""),
		Entry(nil, "http://v1/g/v1beta/models/a/b:streamGenerateContent", "http://v1/g"),
		Entry(nil, "https://h/v1beta1/projects/p/locations/l/publishers/google/models/m:generateContent", "https://h"),
		Entry(nil, "/v1beta/models/m:countTokens", "/v1beta/models/m:countTokens"),
	)

	DescribeTable("makes a document of a request", func(path, body, want string) {
		Expect(api.Receive(path, body)).To(Equal(want))
		Expect(api.Receive("", want)).To(Equal(want))
	},
		Entry("by its whole URL", "https://h/v1beta/models/a%20b:streamGenerateContent?alt=sse&key=k", `{}`,
			`{"model":"a b","stream":true}`),
		Entry("with single items for lists", "", `{"model":"models/m","contents":{"parts":{"text":"a"}}}`,
			`{"model":"m","contents":[{"parts":[{"text":"a"}]}]}`),
		Entry("in snake_case", "", `{"tools":[{"google_search":{},"function_declarations":`+
			`[{"name":"f","parameters_json_schema":{"a_b":null}}]}]}`,
			`{"tools":[{"googleSearch":{}},{"name":"f","parametersJsonSchema":{"a_b":null}}]}`),
		Entry("unless it is no JSON", address, `{"a`, `{"a`),
	)

	It("tells its requests from the others'", func() {
		Expect(api.OwnsRequest(gjson.Parse(declaring("")))).To(BeTrue())
		Expect(api.OwnsRequest(gjson.Parse(`{"messages":[],"input":"contents"}`))).To(BeFalse())
	})

	It("reads schemas of Gemini's dialect as JSON Schema", func() {
		const given = `{"type":"object","properties":{"a_b":{"type":"ARRAY","max_items":"3","nullable":true}}}`
		const want = `{"type":"object","properties":{"a_b":{"type":["array","null"],"maxItems":3}}}`
		in := received(address, declaring(`{"name":"f","parameters":`+given+`}`))
		Expect(string(extract(in.Tools[0])[0].Parameters)).To(Equal(want))
		in = received(address, asking(`"generationConfig":{"seed":1,"responseSchema":`+given+`}`))
		Expect(string(in.FormatTool().Parameters)).To(Equal(want))
		Expect(in.Params["generationConfig"].Raw).To(Equal(`{"seed":1}`))
	})

	It("pairs calls and results that have no ids by position", func() {
		second := `{"function_response":{"name":"f","response":{"a_b":1}}}`
		Expect(received(address, answering(signed+","+callPart, result+","+second)).Messages[1:]).To(Equal(
			[]wire.Message{
				{Role: "assistant", Calls: []wire.Call{
					{ID: "call10001", Name: "f", Arguments: "{}"}, {ID: "call10002", Name: "f", Arguments: `{"a":1}`},
				}},
				{Role: "tool", CallID: "call10001", Text: "x"},
				{Role: "tool", CallID: "call10002", Text: `{"a_b":1}`},
			}))
	})

	It("reads an image as a suite holds it", func() {
		in := received(address, `{"contents":[{"parts":[{"inline_data":{"mime_type":"image/png","data":"-_"}}]}]}`)
		Expect(in.Messages[0].Media.String()).To(Equal(
			`[{"type":"image_url","image_url":{"url":"data:image/png;base64,+/"}}]`))
	})

	DescribeTable("refuses", func(body, says string) {
		Expect(objection(received(address, body))).To(ContainSubstring(says))
	},
		Entry("no contents", `{}`, "contents is not specified"),
		Entry("no parts", `{"contents":[{"parts":[]}]}`, "must not be empty"),
		Entry("a role", `{"contents":[{"role":"assistant","parts":[{"text":"a"}]}]}`, "valid role"),
		Entry("a field", asking(`"temperature":0`), `Unknown name "temperature"`),
		Entry("a name", declaring(`{"name":"1f"}`), "Invalid function name"),
		Entry("a name twice", declaring(`{"name":"f"},{"name":"f"}`), "Duplicate"),
		Entry("513 functions", declaring(numbered(513)), "At most 512"),
		Entry("strict", declaring(strict), `Unknown name "strict"`),
		Entry("a keyword", declaring(`{"name":"f","parameters":{"properties":{"a":{"const":1}}}}`), `"const"`),
		Entry("two types", declaring(`{"name":"f","parameters":{"type":["object","null"]}}`), "one type"),
		Entry("a number", declaring(`{"name":"f","parameters":{"properties":{"a":{"enum":[1]}}}}`), "TYPE_STRING"),
		Entry("a root", declaring(`{"name":"f","parametersJsonSchema":{"type":"string"}}`), "type object"),
		Entry("two schemas", declaring(`{"name":"f","parameters":{},"parametersJsonSchema":{}}`), "both"),
		Entry("a choice alone", asking(`"toolConfig":{"functionCallingConfig":{}}`), "without function_declarations"),
		Entry("a mode", asking(`"toolConfig":{"functionCallingConfig":{"mode":"ALL"}}`), `"ALL"`),
		Entry("too few results", answering(signed+","+callPart, result), "number of function response parts"),
		Entry("too many results", answering(signed, result+","+result), "number of function response parts"),
		Entry("a bare result", answering(signed, `{"functionResponse":{"name":"f","response":"x"}}`), "an object"),
		Entry("a lost signature", answering(callPart, result), "thought_signature"),
	)

	DescribeTable("takes", func(body string) { Expect(objection(received(address, body))).To(BeEmpty()) },
		Entry("512 functions", declaring(numbered(512))),
		Entry("JSON Schema", declaring(`{"name":"a.b:c","parametersJsonSchema":{"additionalProperties":false}}`)),
		Entry("Gemini's own tools", asking(`"tools":[{"googleSearch":{}},{"fileSearch":{"topK":1}}]`)),
	)

	It("writes an answer that is known for the mock's, whole or streamed", func() {
		out := &wire.Outgoing{
			To: &wire.Incoming{Model: "m"}, ID: wire.MockPrefix, Text: "a", Usage: wire.Usage{Prompt: 2, Completion: 1},
			Calls: []wire.Call{{ID: "1", Name: "f", Arguments: "{}"}},
		}
		Expect(api.WriteReply(out)).To(Equal(`{"candidates":[{"content":{"parts":[{"text":"a"},` +
			`{"functionCall":{"name":"f","args":{},"id":"1"},` +
			`"thoughtSignature":"c2tpcF90aG91Z2h0X3NpZ25hdHVyZV92YWxpZGF0b3I="}],"role":"model"},` +
			`"finishReason":"STOP","index":0}],"usageMetadata":{"promptTokenCount":2,"candidatesTokenCount":1,` +
			`"totalTokenCount":3},"modelVersion":"m","responseId":"tooltrialmock"}`))
		events := api.WriteStream(out)
		reply := decoded(strings.Join(events, ""))
		Expect(reply.FromMock()).To(BeTrue())
		Expect(reply.Calls).To(Equal(out.Calls))
		Expect(outcome(200, strings.Join(events[:len(events)-1], ""))).To(Equal("broken_reply"))
		out.Calls[0].Arguments = `{"a":`
		Expect(outcome(200, api.WriteReply(out))).To(Equal("rejected"))
	})

	It("writes an error as Google does", func() {
		Expect(string(api.WriteError(&wire.Refusal{Status: 429, Message: "Slow."}))).To(Equal(
			`{"error":{"code":429,"message":"Slow.","status":"RESOURCE_EXHAUSTED"}}`))
	})
})
