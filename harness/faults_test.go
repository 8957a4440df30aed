package harness_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/mockmodel"
	"github.com/tooltrial/tooltrial/reports"
)

func refusing(status int, body string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	})
}

var _ = Describe("a faulty server", func() {
	It("changes no verdict while its faults pass", func() {
		faults := mockmodel.Faults{Seed: 1, RateLimit: 0.07, ServerError: 0.07, Cut: 0.06}
		options := at(Serve(mockmodel.New(&mockmodel.Options{Faults: faults})))
		options.Retries = nil
		options.Repeat = 5
		options.Concurrency = 64
		options.Models[0].Stream = true
		clean := mock()
		clean.Repeat = 5
		trials := run(options, example("shop"), example("chains")).Trials
		Expect(verdicts(trials)).To(Equal(verdicts(run(clean, example("shop"), example("chains")).Trials)))
		Expect(trials).To(ContainElement(HaveField("Retries", BeNumerically(">", 0))))
	})

	DescribeTable("gives an error, never an abstention", func(body, kind string) {
		t := trial(`expect: []`, body)
		Expect([]any{t.Status, t.Error.Kind, scores(t)}).To(Equal([]any{runfile.Error, kind, "----"}))
	},
		Entry("for no choices", `{"choices":[]}`, "broken_reply"),
		Entry("for an error under status 200", `{"error":{"code":502,"message":"busy"}}`, "server_error"),
		Entry("for an error as the finish reason",
			strings.Replace(Says("Hel"), "stop", "network_error", 1), "server_error"),
		Entry("for an error as a field of a stream",
			`data: {"choices":[{"delta":{"content":"Hel"}}]}`+"\n\nerror: {\"code\":500}\n\ndata: [DONE]\n\n",
			"server_error"),
		Entry("for a page of HTML", `<html>Welcome</html>`, "broken_reply"),
		Entry("for a stream that breaks off", `data: {"choices":[{"delta":{"content":"Hel"}}]}`+"\n\n", "broken_reply"),
	)

	It("fails the model for a call that the server itself rejects", func() {
		server := Serve(refusing(400, `{"error":{"code":"tool_use_failed","message":"Failed to call a function."}}`))
		Expect(kinds(run(at(server), oneCase(`expect: []`)).Trials[0])).To(ContainElement("rejected_call"))
	})

	DescribeTable("stops the run within a few requests, with advice", func(status int, body, advice string) {
		server := Serve(refusing(status, body))
		options := at(server)
		options.Retries = nil
		options.Concurrency = 2
		options.Repeat = 10
		_, err := harness.Run(context.Background(), options, example("shop"))
		Expect(err).To(MatchError(ContainSubstring(advice)))
		Expect(len(server.Requests())).To(BeNumerically("<=", 4))
	},
		Entry("a bad key", 401, `{"error":{"message":"Incorrect API key"}}`, "Check the key"),
		Entry("no quota", 429, `{"error":{"code":"insufficient_quota","message":"Pay."}}`, "out of quota"),
		Entry("an unknown model", 404, `{"error":{"code":"model_not_found","message":"No."}}`, "model's name"),
		Entry("a server without tool calls", 400,
			`{"error":{"message":"auto tool choice requires --enable-auto-tool-choice"}}`, "not set up"),
		Entry("a rejected parameter", 400,
			`{"error":{"param":"temperature","message":"Unsupported value"}}`, "drop that parameter"),
	)

	It("never shows a key that it echoes", func() {
		const key = "sk-test-0123456789abcdef"
		refuses := refusing(400, `{"error":{"message":"bad `+key+`"}}`)
		for _, handler := range []http.Handler{refuses, InTurn(Says("Your key is " + key))} {
			options := at(Serve(handler))
			options.Models[0].APIKey = key
			options.Record = Temp("r.jsonl")
			var file bytes.Buffer
			Expect(run(options, oneCase(`expect: []`)).Send(runfile.Writer(&file))).To(Succeed())
			Expect(file.String() + Read(options.Record)).NotTo(ContainSubstring(key))
		}
	})

	It("does not carry a key through a redirect to another server", func() {
		var seen atomic.Value
		seen.Store("")
		other := Serve(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			seen.Store(r.Header.Get("Authorization"))
		}))
		options := at(Serve(http.RedirectHandler(other.URL+"/chat/completions", http.StatusTemporaryRedirect)))
		options.Models[0].APIKey = "sk-test-0123456789abcdef"
		result, _ := harness.Run(context.Background(), options, oneCase(`expect: []`))
		Expect(result.Trials[0].Status).To(Equal(runfile.Error))
		Expect(seen.Load()).To(BeEmpty())
	})

	It("is not allowed a compressed reply that passes the limit", func() {
		bomb := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
			defer packed.Close()
			_, _ = packed.Write(make([]byte, wire.MaxBody+1))
		})
		Expect(run(at(Serve(bomb)), oneCase(`expect: []`)).Trials[0].Error.Kind).To(Equal("oversized_reply"))
	})

	It("is given up on after the time-out", func() {
		options := at(Serve(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })))
		options.Timeout = 20 * time.Millisecond
		Expect(run(options, oneCase(`expect: []`)).Trials[0].Error.Kind).To(Equal("timeout"))
	})
})

var _ = Describe("a limit", func() {
	stopped := func(change func(*harness.Options)) (*Server, *reports.Report) {
		server := Serve(mockmodel.New(nil))
		options := at(server)
		change(options)
		result, err := harness.Run(context.Background(), options, example("shop"))
		Expect(errors.Is(err, context.Canceled)).To(BeFalse())
		Expect(err).To(MatchError(ContainSubstring("stopped early")))
		return server, Must(Must(reports.Of(result)).Report(nil))
	}

	It("on calls is exact, and the run is marked as partial", func() {
		server, report := stopped(func(o *harness.Options) { o.MaxCalls = 7 })
		Expect(server.Requests()).To(HaveLen(7))
		Expect(report.Verdict).To(And(HaveField("Status", "incomplete"), HaveField("Partial", true)))
		Expect(report.Cells[0].Trials).To(Equal(7))
	})

	It("on cost stops the run", func() {
		server, _ := stopped(func(o *harness.Options) {
			o.Models[0].Prices = &runfile.Prices{Input: 1000, Output: 1000}
			o.MaxCost = 2
			o.Concurrency = 1
		})
		Expect(len(server.Requests())).To(BeNumerically("~", 3, 1))
	})
})
