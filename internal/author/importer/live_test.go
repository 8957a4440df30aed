package importer_test

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"io"
	"net/http"
	"strings"

	"github.com/andybalholm/brotli"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/internal/author/importer"
	"github.com/tooltrial/tooltrial/internal/proxy"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/suites/load"
)

const (
	flat     = `{"type":"function","name":"f","parameters":{"type":"object","properties":{}}}`
	offered  = `"tools":[` + flat + `]`
	called   = `{"id":"r1","output":[{"type":"function_call","call_id":"c","name":"f","arguments":"{}"}]}`
	answered = `{"id":"r2","output":[{"type":"message","content":[{"type":"output_text","text":"Done."}]}]}`
	returned = `"input":[{"type":"function_call_output","call_id":"c","output":"{\"n\": 3}"}],` + offered
)

func pair(members, reply string) string {
	return `{"request":{"model":"m",` + members + `},"response":` + reply + "}\n"
}

func packed[W io.WriteCloser](open func(io.Writer) W, text string) []byte {
	var data bytes.Buffer
	w := open(&data)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return data.Bytes()
}

func inBase64(data []byte) string {
	return `{"body":{"base64_string":"` + base64.StdEncoding.EncodeToString(data) + `"}}`
}

var _ = DescribeTable("a live run of an import sends", func(ctx SpecContext, traffic, path, want string) {
	job := &importer.Job{Files: []string{Write("t.jsonl", traffic)}, Out: Temp("suite.yaml")}
	Must(job.Do(ctx))
	server := Serve(InTurn(called, answered))
	options := &harness.Options{Models: []harness.Model{{Name: "m", BaseURL: server.URL, API: "responses"}}}
	Must(harness.Run(ctx, options, Must(load.File(job.Out, nil))))
	Expect(gjson.Get("["+strings.Join(server.Requests(), ",")+"]", path).String()).To(Equal(want))
},
	Entry("the logged result",
		pair(`"input":"Go",`+offered, called)+pair(`"previous_response_id":"r1",`+returned, answered),
		"1.input.2.output", `{"n": 3}`),
	Entry("a stored conversation's turns",
		pair(`"conversation":"k","input":"Go",`+offered, called)+pair(`"conversation":{"id":"k"},`+returned, answered),
		"1.input.2.output", `{"n": 3}`),
	Entry("no inherited instructions",
		pair(`"instructions":"Old","input":"Go"`, answered)+
			pair(`"previous_response_id":"r2","input":"On",`+offered, called),
		"0.input.#.content", `["Go","Done.","On"]`),
	Entry("only the allowed tools",
		pair(`"input":"Go","tools":[`+flat+`,{"type":"function","name":"g"}],`+
			`"tool_choice":{"type":"allowed_tools","mode":"required",`+
			`"tools":[{"type":"function","name":"f"}]}`, called),
		"0.[tool_choice,tools.#.name]", `["required",["f"]]`),
	Entry("a namespace's tools",
		pair(`"input":"Go","tools":[{"type":"namespace","name":"n",`+offered+`}]`, called), "0.tools.0.name", "f"),
	Entry("the echoed strict",
		pair(`"input":"Go",`+offered, `{"tools":[{"name":"f","strict":true}],`+called[1:]), "0.tools.0.strict", "true"),
	Entry("what a brotli body held",
		pair(`"input":"Go",`+offered, inBase64(packed(brotli.NewWriter, called))), "0.tools.0.name", "f"),
	Entry("what a deflate body held",
		pair(`"input":"Go",`+offered, inBase64(packed(zlib.NewWriter, called))), "0.tools.0.name", "f"),
	Entry("the tools of a LiteLLM record",
		`{"messages":[{"role":"user","content":"Go"}],"model_parameters":{`+offered+`},"response":`+Calls("f {}")+`}`,
		"0.tools.0.name", "f"),
)

var _ = DescribeTable("import names what is not traffic", func(ctx SpecContext, name, text, want string) {
	summary, err := (&importer.Job{Files: []string{Write(name, text)}, Out: Temp("suite.yaml")}).Do(ctx)
	Expect(err).To(HaveOccurred())
	said := err.Error()
	if summary != nil {
		said += strings.Join(summary.Lines(), "\n")
	}
	Expect(said).To(ContainSubstring(want))
},
	Entry(nil, "t.json", "", "the file is empty"),
	Entry(nil, "t.json", `{"mcpServers":{}}`, "MCP servers"),
	Entry(nil, "t.yaml", "providers: [a]", "promptfoo"),
	Entry(nil, "t.har", `{"log":{"entries":[{"request":{"method":"POST","url":"/v1/responses"}}]}}`, "no body"),
)

var _ = It("records a brotli reply through the proxy, and keeps no credential", func(_ SpecContext) {
	upstream := Serve(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "br")
		_, _ = w.Write(packed(brotli.NewWriter, called))
	}))
	traffic := Temp("traffic.jsonl")
	recorder := Must(proxy.Record(upstream.URL, traffic, GinkgoWriter.Printf))
	body := `{"model":"m","input":"Go","api_key":"hush","extra":{"headers":{"X":"hush"}},` + offered + `}`
	response := Must(http.Post(Serve(recorder).URL+"/responses", "application/json", strings.NewReader(body)))
	Must(io.ReadAll(response.Body))
	Expect(response.Body.Close()).To(Succeed())
	Expect(recorder.Close()).To(Succeed())
	Expect(upstream.Requests()).To(ConsistOf(body))
	Expect(Read(traffic)).To(And(ContainSubstring("function_call"), Not(ContainSubstring("hush"))))
})
