package anthropic_test

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/anthropic"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "anthropic")
}

var api = anthropic.API

const (
	object   = `{"type":"object"}`
	function = `{"name":"a","input_schema":` + object + `}`
)

func defined(text string) []*tool.Definition {
	var problems document.Problems
	return tool.Extract(jsonx.MustParse(text), "", problems.In(""))
}

func params(text string) (all map[string]json.RawMessage) {
	Expect(jsonx.Unmarshal([]byte(text), &all)).To(Succeed())
	return all
}

func member(r *wire.Request, path string) string { return gjson.GetBytes(r.Append(nil), path).Raw }

var _ = Describe("a request", func() {
	It("is whole, with its key in x-api-key", func() {
		r := &wire.Request{API: api, Model: "m", Stream: true, Tools: defined(function)}
		r.Say("system", "Be brief.")
		r.Say("user", "Hi")
		path, body := api.Post(r.Append(nil))
		Expect(path).To(Equal("v1/messages"))
		Expect(string(body)).To(Equal(`{"model":"m","messages":[{"role":"user","content":"Hi"}],` +
			`"tools":[` + function + `],"max_tokens":8192,"stream":true,"system":"Be brief."}`))
		Expect(api.Provider.Headers("k")).To(
			Equal(map[string]string{"x-api-key": "k", "anthropic-version": "2023-06-01"}))
		Expect(api.Provider.Headers("")).NotTo(HaveKey("x-api-key"))
	})

	DescribeTable("has a tool, also after that is written into a suite", func(text, want string) {
		read := defined(text)[0]
		Expect(string(api.EncodeTool(read))).To(Equal(want))
		Expect(string(api.EncodeTool(defined(string(tool.Bare(read)))[0]))).To(Equal(want))
	},
		Entry("in the author's spelling", `{"name":"a","parameters":{"z":1.50,"type":"object"},"strict":false}`,
			`{"name":"a","input_schema":{"z":1.50,"type":"object"}}`),
		Entry("with no arguments", `{"name":"a"}`, `{"name":"a","input_schema":{"type":"object","properties":{}}}`),
		Entry("strict", `{"name":"a","strict":true}`, `{"name":"a","input_schema":`+
			`{"type":"object","properties":{},"additionalProperties":false},"strict":true}`),
		Entry("with what it carries", `{"type":"function","function":`+function+
			`,"input_examples":[{}],"defer_loading":true,"cache_control":{"type":"ephemeral"},"async":true}`,
			`{"name":"a","input_schema":`+object+
				`,"defer_loading":true,"input_examples":[{}],"cache_control":{"type":"ephemeral"}}`),
		Entry("of Anthropic's", `{"type":"bash_20250124","name":"bash"}`, `{"type":"bash_20250124","name":"bash"}`),
	)

	It("tells tools apart by their examples, which other APIs do not get", func() {
		plain := defined(function)[0]
		shown := defined(`{"name":"a","input_schema":` + object + `,"input_examples":[{}]}`)[0]
		Expect(tool.Same(plain, shown)).To(BeFalse())
		Expect(tool.Flat.Of(shown)).To(Equal(tool.Flat.Of(plain)))
		Expect(tool.Nested.Of(shown)).To(Equal(tool.Nested.Of(plain)))
	})

	DescribeTable("has the tool choice", func(choice string, parallel *bool, given, want string) {
		r := &wire.Request{
			API: api, Tools: defined(function), ToolChoice: choice, Parallel: parallel, Params: params(given),
		}
		Expect(member(r, "tool_choice")).To(Equal(want))
	},
		Entry("left out", "", nil, `{}`, ``),
		Entry("required", "required", nil, `{}`, `{"type":"any"}`),
		Entry("named", "a", new(true), `{}`, `{"type":"tool","name":"a","disable_parallel_tool_use":false}`),
		Entry("serial", "", new(false), `{}`, `{"type":"auto","disable_parallel_tool_use":true}`),
		Entry("none", "none", new(false), `{}`, `{"type":"none"}`),
		Entry("from a parameter", "", new(false), `{"tool_choice":{"type":"any"}}`,
			`{"type":"any","disable_parallel_tool_use":true}`),
		Entry("over a parameter", "auto", nil, `{"tool_choice":{"type":"any","disable_parallel_tool_use":true}}`,
			`{"type":"auto","disable_parallel_tool_use":true}`),
	)

	DescribeTable("takes parameters", func(given, path, want string) {
		r := &wire.Request{API: api, Params: params(given), Format: &tool.Definition{Parameters: []byte(object)}}
		Expect(member(r, path)).To(Equal(want))
	},
		Entry("over the default", `{"max_tokens":5}`, "max_tokens", "5"),
		Entry("with room to think", `{"thinking":{"budget_tokens":10000}}`, "max_tokens", "18192"),
		Entry("beside the format", `{"output_config":{"effort":"low"}}`, "output_config",
			`{"effort":"low","format":{"type":"json_schema","schema":{"type":"object","additionalProperties":false}}}`),
		Entry("but no choice without tools", `{"tool_choice":{"type":"any"}}`, "tool_choice", ""),
	)

	It("has a suite's history, with the results of a turn in one message", func() {
		r := &wire.Request{API: api}
		r.Say("system", "A")
		r.Say("developer", "B")
		r.Add([]byte(`{"role":"assistant","content":null,"tool_calls":[` +
			`{"id":"1","function":{"name":"a","arguments":"{\"x\": 1.0}"}},{"id":"2","function":{"name":"a"}}]}`))
		r.Add([]byte(`{"role":"tool","tool_call_id":"1","content":"one"}`))
		r.Answer(wire.Call{ID: "2"}, "two")
		r.Say("user", "Go on")
		Expect(member(r, "system")).To(Equal(`[{"type":"text","text":"A"},{"type":"text","text":"B"}]`))
		Expect(member(r, "messages")).To(Equal(`[{"role":"assistant","content":[` +
			`{"type":"tool_use","id":"1","name":"a","input":{"x":1.0}},` +
			`{"type":"tool_use","id":"2","name":"a","input":{}}]},{"role":"user","content":[` +
			`{"type":"tool_result","tool_use_id":"1","content":"one"},` +
			`{"type":"tool_result","tool_use_id":"2","content":"two"}]},{"role":"user","content":"Go on"}]`))
	})

	It("gives a call and its result the same plain id", func() {
		r := &wire.Request{API: api}
		r.Add([]byte(`{"role":"assistant","tool_calls":[{"id":"functions.a:0","function":{"name":"a"}}]}`))
		r.Add([]byte(`{"role":"tool","tool_call_id":"functions.a:0","content":"one"}`))
		Expect(member(r, "messages.0.content.0.id")).To(
			And(MatchRegexp(`^"\w+"$`), Equal(member(r, "messages.1.content.0.tool_use_id"))))
	})

	DescribeTable("has media, which a server reads back", func(part, block string) {
		r := &wire.Request{API: api}
		r.Add([]byte(`{"role":"tool","tool_call_id":"1","content":[` + part + `]}`))
		Expect(member(r, "messages.0.content.0.content.0")).To(Equal(block))
		Expect(incoming(string(r.Append(nil))).Messages[0].Media.String()).To(Equal("[" + part + "]"))
	},
		Entry("an image", `{"type":"image_url","image_url":{"url":"data:image/png;base64,QQ=="}}`,
			`{"type":"image","source":{"type":"base64","media_type":"image/png","data":"QQ=="}}`),
		Entry("a link", `{"type":"image_url","image_url":{"url":"https://example.com/a"}}`,
			`{"type":"image","source":{"type":"url","url":"https://example.com/a"}}`),
		Entry("a PDF", `{"type":"file","file":{"filename":"f","file_data":"data:application/pdf;base64,QQ=="}}`,
			`{"type":"document","source":{"type":"base64","media_type":"application/pdf","data":"QQ=="},"title":"f"}`),
		Entry("a text", `{"type":"file","file":{"file_data":"data:text/plain;base64,QQ=="}}`,
			`{"type":"document","source":{"type":"text","media_type":"text/plain","data":"A"}}`),
	)
})

var _ = DescribeTable("the API lacks", func(tools, given, message, words string, fatal bool) {
	r := &wire.Request{API: api, Tools: defined(tools), Params: params(given), ToolChoice: "required"}
	Expect(api.Lacks(r, []json.RawMessage{[]byte(`{"role":"user","content":"Hi"}`), []byte(message)})).To(
		ConsistOf(And(HaveField("Message", ContainSubstring(words)), HaveField("Fatal", fatal))))
},
	Entry("forcing with thinking", function, `{"thinking":{"type":"enabled"}}`, `{}`, "thinking", true),
	Entry("OpenAI's tools", `[{"type":"web_search"},{"type":"web_search_20250305"}]`, `{}`, `{}`, "web_search", true),
	Entry("a way to a deferred tool", `{"name":"a","defer_loading":true}`, `{}`, `{}`, "defer_loading", false),
	Entry("audio", function, `{}`, `{"content":[{"type":"input_audio"}]}`, "audio", true),
	Entry("TIFF", function, `{}`, `{"content":[{"type":"image_url","image_url":"data:image/tiff;base64,"}]}`,
		"JPEG", true),
	Entry("broken arguments", function, `{}`, `{"tool_calls":[{"function":{"arguments":"{"}}]}`, "arguments", true),
	Entry("speakers", function, `{}`, `{"role":"user","name":"Ann"}`, "speaker", false),
	Entry("late instructions", function, `{}`, `{"role":"system"}`, "system message", false),
)
