package anthropic_test

import (
	"cmp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/wire"
)

const (
	asked  = `{"role":"user","content":"Hi"}`
	calls  = `{"role":"assistant","content":[` + called + `]}`
	result = `{"type":"tool_result","tool_use_id":"1","content":"No","is_error":true}`
)

func incoming(document string) *wire.Incoming {
	GinkgoHelper()
	in, err := api.Read(document)
	Expect(err).NotTo(HaveOccurred())
	return in
}

func refusalOf(document string) *wire.Refusal {
	in := incoming(document)
	refusal := api.RefuseRequest(in, 0)
	for i, raw := range in.Tools {
		offered := wire.OfferedTool{Index: i, Raw: raw}
		if found := defined(raw); len(found) == 1 {
			offered.Definition = found[0]
		}
		refusal = cmp.Or(refusal, api.RefuseTool(offered))
	}
	return refusal
}

var _ = Describe("a server", func() {
	It("reads a request, and accounts for what a suite cannot hold", func() {
		in := incoming(`{"messages":[` + asked + `,` +
			`{"role":"assistant","content":[{"type":"thinking"},` + called + `]},` +
			`{"role":"user","content":[` + result + `,` + said + `]}],"system":[` + said + `],` +
			`"tool_choice":{"type":"any","disable_parallel_tool_use":true},` +
			`"output_config":{"effort":"low","format":{"type":"json_schema","schema":` + object + `}}}`)
		Expect(in.Messages).To(Equal([]wire.Message{
			{Role: "system", Text: "Hi"},
			{Role: "user", Text: "Hi"},
			{Role: "assistant", Calls: []wire.Call{{ID: "1", Name: "a", Arguments: "{}"}}},
			{Role: "tool", CallID: "1", Text: "No"},
			{Role: "user", Text: "Hi"},
		}))
		Expect(in.Unread).To(Equal([]string{"thinking", "is_error"}))
		Expect(in.ToolChoice).To(Equal("required"))
		Expect(in.Parallel).To(HaveValue(BeFalse()))
		Expect(string(in.FormatTool().Parameters)).To(Equal(object))
		Expect(in.Params["output_config"].Raw).To(Equal(`{"effort":"low"}`))
	})

	It("takes Vertex's model from the path", func() {
		const path = "/v1/projects/p/locations/l/publishers/anthropic/models/m@1:streamRawPredict"
		base, _ := api.CutEndpoint(path)
		Expect(base).To(Equal("/v1/projects/p/locations/l"))
		Expect(api.Receive(path, `{"anthropic_version":"v","stream":true}`)).To(Equal(`{"model":"m@1","stream":true}`))
	})

	DescribeTable("refuses", func(members, words string) {
		document := wire.Object(`{"model":"m","max_tokens":2000,"messages":[` + asked + `],"tools":[` + function + `]}`)
		Expect(refusalOf(document.String())).To(BeNil())
		for _, changed := range wire.Object("{" + members + "}").Members {
			document.Set(changed.Key, changed.Value)
		}
		Expect(refusalOf(document.String())).To(HaveField("Message", ContainSubstring(words)))
	},
		Entry(nil, `"max_tokens":null`, "max_tokens: Field required"),
		Entry(nil, `"seed":1`, "seed: Extra inputs"),
		Entry(nil, `"tool_choice":"auto"`, "tool_choice: Input should be an object"),
		Entry(nil, `"tool_choice":{"type":"any"},"thinking":{"type":"enabled","budget_tokens":1024}`, "forces"),
		Entry(nil, `"thinking":{"type":"enabled","budget_tokens":2000}`, "greater than"),
		Entry(nil, `"messages":[{"role":"system","content":"A"}]`, "top-level"),
		Entry(nil, `"messages":[{"role":"tool","content":"A"}]`, "Unexpected role"),
		Entry(nil, `"messages":[`+calls+`,{"role":"user","content":[`+said+`,`+result+`]}]`, "immediately after"),
		Entry(nil, `"messages":[{"role":"user","content":[`+result+`]}]`, "unexpected `tool_use_id`"),
		Entry(nil, `"tools":[`+function+`,`+function+`]`, "unique"),
		Entry(nil, `"tools":[{"name":"a.b","input_schema":`+object+`}]`, "tools.0.custom.name"),
		Entry(nil, `"tools":[{"name":"a"}]`, "input_schema: Field required"),
		Entry(nil, `"tools":[{"type":"function","name":"a"}]`, "Input tag 'function'"),
		Entry(nil, `"tools":[{"name":"a","input_schema":{"type":"object","oneOf":[{}]}}]`, "oneOf"),
		Entry(nil, `"tools":[{"name":"a","input_schema":{"type":"object","properties":{"a b":{}}}}]`, "a b"),
		Entry(nil, `"tools":[{"name":"a","strict":true,"input_schema":`+object+`}]`, "additionalProperties"),
		Entry(nil, `"tools":[{"name":"a","input_examples":[1],"input_schema":`+object+`}]`, "input_examples.0"),
		Entry(nil, `"tools":[{"name":"a","defer_loading":true,"input_schema":`+object+`}]`, "defer_loading"),
		Entry(nil, `"output_config":{"format":{"schema":`+object+`}}`, "output_config.format.schema"),
	)

	It("writes answers and errors", func() {
		out := &wire.Outgoing{
			To: &wire.Incoming{Model: "m"}, ID: "x", Text: "Hi", Usage: wire.Usage{Prompt: 9, Cached: 2, Completion: 3},
			Calls: []wire.Call{{ID: "1", Name: "a", Arguments: "{}"}, {ID: "2", Name: "a", Arguments: `{"x":`}},
		}
		Expect(api.WriteReply(out)).To(HavePrefix(`{"id":"msg_x","type":"message","role":"assistant","model":"m",` +
			`"content":[` + said + `,` + called + `,{"type":"tool_use","id":"2","name":"a","input":"{\"x\":"}],` +
			`"stop_reason":"tool_use","stop_sequence":null,"usage":{"input_tokens":7,`))
		for _, body := range []string{api.WriteReply(out), strings.Join(api.WriteStream(out), "")} {
			Expect(decoded(body)).To(
				And(HaveField("Calls", out.Calls), HaveField("Text", "Hi"), HaveField("Usage", out.Usage)))
		}
		Expect(string(api.WriteError(&wire.Refusal{Status: 429, Message: "M"}))).To(
			Equal(`{"type":"error","error":{"type":"rate_limit_error","message":"M"},"request_id":null}`))
	})
})

var _ = DescribeTable("a request is Anthropic's", func(members string, want bool) {
	Expect(api.OwnsRequest(gjson.Parse("{" + members + "}"))).To(Equal(want))
},
	Entry("by its tools", `"messages":[],"tools":[`+function+`]`, true),
	Entry("by its blocks", `"messages":[`+calls+`]`, true),
	Entry("by its system prompt", `"messages":[],"system":"A","max_tokens":1`, true),
	Entry("not as plain text", `"messages":[`+asked+`],"max_tokens":1`, false),
	Entry("not as training data", `"messages":[],"system":"A"`, false),
	Entry("not with Chat's calls", `"messages":[{"tool_calls":[]}],"tools":[`+function+`]`, false),
)

var _ = DescribeTable("a text is Anthropic's reply, with so many calls,", func(text string, want int) {
	body, owned := api.AsReply(text)
	Expect(owned).To(BeTrue())
	Expect(decoded(body)).To(And(HaveField("Calls", HaveLen(want)), HaveField("UnknownEnding", "")))
},
	Entry("whole", message("end_turn", said), 0),
	Entry("streamed", events(started, ended("tool_use"), stopped), 1),
	Entry("with every member of each union, as Go marshals it", message("tool_use",
		`{"type":"text","text":"Hi","id":"","name":"","input":null,"toolset_name":"","citations":null}`,
		`{"type":"tool_use","text":"","id":"1","name":"a","input":{},"toolset_name":"","citations":null}`), 1),
	Entry("as it is sent back", calls, 1),
	Entry("in an agent's log", `{"type":"assistant","message":`+calls+`}`, 1),
	Entry("as blocks", "["+said+","+called+"]", 1),
	Entry("as one block", called, 1),
)

var _ = DescribeTable("a text is another API's", func(text string) {
	_, owned := api.AsReply(text)
	Expect(owned).To(BeFalse())
},
	Entry(nil, `{"role":"assistant","content":"Hi"}`),
	Entry(nil, `{"message":{"role":"assistant","content":[{"type":"thinking"}]},"stop_reason":null}`),
	Entry(nil, `{"type":"message","role":"assistant","content":[{"type":"output_text"}]}`),
	Entry(nil, events(`{"choices":[{"delta":{"content":"\"type\":\"message_start\""}}]}`)),
)
