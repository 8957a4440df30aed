package importer_test

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/author/importer"
	"github.com/tooltrial/tooltrial/internal/proxy"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/mockmodel"
	"github.com/tooltrial/tooltrial/suites"
	"github.com/tooltrial/tooltrial/suites/load"
)

func canonical(name, arguments string) string {
	if value, err := jsonx.Parse([]byte(cmp.Or(arguments, "{}"))); err == nil {
		arguments = value.Sorted().String()
	}
	return name + arguments
}

func replay(ctx context.Context, job *importer.Job) (*suites.Suite, []*runfile.Trial) {
	GinkgoHelper()
	job.Out = Temp("suite.yaml")
	job.Record = Temp("answers.jsonl")
	Must(job.Do(ctx))
	suite := Must(load.File(job.Out, nil))
	return suite, Must(harness.Run(ctx, &harness.Options{Replay: []string{job.Record}}, suite)).Trials
}

var _ = It("imports each real cassette, and replays exactly its calls", func(ctx SpecContext) {
	recorded, answered := map[string][]string{}, map[string]bool{}
	for line := range strings.Lines(Read(Shared("cassettes", "expected.jsonl"))) {
		file := gjson.Get(line, "file").Str
		if gjson.Get(line, "status").Int() == http.StatusOK && !strings.Contains(file, "error-chunk") {
			answered[file] = true
			for _, call := range gjson.Get(line, "calls").Array() {
				recorded[file] = append(recorded[file], canonical(call.Get("name").Str, call.Get("arguments").String()))
			}
		}
	}
	var wrong []string
	for file := range answered {
		_, trials := replay(ctx, &importer.Job{Files: []string{Shared("cassettes", file)}})
		var replayed []string
		for _, t := range trials {
			Expect(t.Error).To(BeNil(), file)
			for _, call := range t.Calls {
				replayed = append(replayed, canonical(call.Name, call.Arguments))
			}
		}
		// Identical exchanges merge, so a call may be replayed less often than it was recorded.
		distinct := func(calls []string) []string { return slices.Compact(slices.Sorted(slices.Values(calls))) }
		if want := recorded[file]; !slices.Equal(distinct(replayed), distinct(want)) || len(replayed) > len(want) {
			wrong = append(wrong, fmt.Sprintf("%s: want %v, got %v", file, want, replayed))
		}
	}
	AddReportEntry("files", len(answered))
	Expect(wrong).To(BeEmpty())
})

const mail = `{"type":"function","function":{"name":"mail",` +
	`"parameters":{"type":"object","properties":{"to":{"type":"string"},"body":{"type":"string"}}}}}`

func request(prompt string) string {
	return `{"model":"m","temperature":0,"messages":[{"role":"user","content":"` + prompt + `"}],` +
		`"tools":[` + mail + `]}`
}

func exchange(prompt, reply string) string {
	return `{"request":` + request(prompt) + `,"response":` + reply + "}\n"
}

var _ = Describe("import", func() {
	const call = `mail {"to":"ops","body":"The build is green again"}`

	DescribeTable("reads traffic", func(ctx SpecContext, name, text string) {
		job := &importer.Job{Files: []string{Write(name, text)}}
		suite, trials := replay(ctx, job)
		Expect(fmt.Sprint(suite.Cases[0].Steps[0].Expect)).
			To(Equal(`[[mail({"to":"ops","body":{"$any":true,"$was":"The build is green again"}})]]`))
		Expect(trials).To(ConsistOf(And(HaveField("Status", runfile.Pass), HaveField("Imported", true))))
	},
		Entry("as JSON Lines, merging duplicates", "t.jsonl",
			exchange("Tell ops", Calls(call))+exchange("Tell ops", Calls(call))),
		Entry("beside a record that no suite could hold", "t.jsonl",
			strings.Replace(exchange("Hi", Says("Hi")), `"user"`, `"User"`, 1)+exchange("Tell ops", Calls(call))),
		Entry("as HAR", "t.har", `{"log":{"entries":[{"request":{"method":"POST",`+
			`"url":"http://127.0.0.1/v1/chat/completions","postData":{"text":`+jsonx.Quote(request("Tell ops"))+`}},`+
			`"response":{"status":200,"content":{"text":`+jsonx.Quote(Calls(call))+`}}}]}}`),
		Entry("as fine-tuning data", "t.jsonl",
			`{"tools":[`+mail+`],"messages":[{"role":"user","content":"Tell ops"},`+
				gjson.Get(Calls(call), "choices.0.message").Raw+`]}`),
	)

	It("makes a failing case of a call that breaks its schema", func(ctx SpecContext) {
		traffic := Write("t.jsonl", exchange("Tell ops", Calls(`mail {"to":1}`)))
		_, trials := replay(ctx, &importer.Job{Files: []string{traffic}})
		Expect(trials).To(ConsistOf(HaveField("Status", runfile.Fail)))
	})

	It("masks text in both files, also where a stream split it", func(ctx SpecContext) {
		chunk := func(text, end string) string {
			return `data: {"choices":[{"delta":{"tool_calls":[{"index":0,"id":"a",` +
				`"function":{"name":"mail","arguments":` + jsonx.Quote(text) + `}}]}` + end + "}]}\n\n"
		}
		streamed := jsonx.Quote(chunk(`{"to":"4111`, "") + chunk(`2222"}`, `,"finish_reason":"tool_calls"`))
		traffic := Write("t.jsonl", exchange("Tell 41112222", streamed))
		job := &importer.Job{Files: []string{traffic}, Redact: []string{`\d{8}`}}
		_, trials := replay(ctx, job)
		Expect(trials).To(ConsistOf(HaveField("Status", runfile.Pass)))
		Expect(Read(job.Out) + Read(job.Record)).NotTo(Or(ContainSubstring(`4111`), ContainSubstring(`2222`)))
	})

	It("samples over the tools", func(ctx SpecContext) {
		var traffic strings.Builder
		traffic.WriteString(exchange("Hello", Says("Hi.")))
		for i := range 20 {
			traffic.WriteString(exchange(fmt.Sprint("Tell ", i), Calls(call)))
		}
		suite, _ := replay(ctx, &importer.Job{Files: []string{Write("t.jsonl", traffic.String())}, Sample: 2})
		Expect(suite.Cases).To(And(HaveLen(2), ContainElement(Satisfy((*suites.Case).ExpectsNoCall))))
	})

	DescribeTable("turns proxied conversations into cases with steps", func(ctx SpecContext, api string, stream bool) {
		traffic, chains := Temp("traffic.jsonl"), Must(load.File("example:chains", nil))
		recorder := Must(proxy.Record(Serve(mockmodel.New(nil)).URL, traffic, GinkgoWriter.Printf))
		through := func(p *proxy.Proxy) *runfile.Trial {
			defer p.Close()
			model := harness.Model{Name: "m", BaseURL: Serve(p).URL, API: api, Stream: stream}
			model.APIKey = "sk-test-0123456789"
			options := &harness.Options{Models: []harness.Model{model}, Cases: []string{"stock-price-order"}}
			return Must(harness.Run(ctx, options, chains)).Trials[0]
		}
		Expect(through(recorder).Status).To(Equal(runfile.Pass))
		Expect(Read(traffic)).NotTo(ContainSubstring("sk-test"))
		Expect(through(Must(proxy.Replay([]string{traffic}, GinkgoWriter.Printf))).Status).To(Equal(runfile.Pass))
		suite, trials := replay(ctx, &importer.Job{Files: []string{traffic}})
		Expect(suite.Cases).To(ConsistOf(HaveField("Steps", HaveLen(6))))
		Expect(trials).To(ConsistOf(And(HaveField("Status", runfile.Pass), HaveField("Calls", HaveLen(3)))))
	},
		Entry("on Chat Completions", "chat", false),
		Entry("streamed", "chat", true),
		Entry("on Responses, streamed", "responses", true),
	)
})
