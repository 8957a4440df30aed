package answers_test

import (
	"context"
	"os"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/model/answers"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/suites"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "answers")
}

var _ = Describe("a file of answers", func() {
	DescribeTable("tells a failed request from a choice not to call", func(members string, bfcl, failed bool) {
		file := Must(answers.Read([]string{Write("a.jsonl", `{"id":"x",`+members+`}`)}, bfcl))
		answer := Must(file.Ask(context.Background(), asker.Question{Case: "x", Request: new(wire.Request)}))
		Expect(answer.Failure != nil).To(Equal(failed))
	},
		Entry(nil, `"result":[],"error":"timeout"`, false, true),
		Entry(nil, `"result":"","error":{"code":500}`, false, true),
		Entry(nil, `"result":null,"exception":"Timeout"`, false, true),
		Entry(nil, `"calls":[],"status":"timed_out"`, false, true),
		Entry(nil, `"calls":[],"status_code":429`, false, true),
		Entry(nil, `"calls":[],"status":"ok","error":null,"errors":[ ]`, false, false),
		Entry(nil, `"result":[],"error":"timeout"`, true, false),
	)

	Describe("for two suites with a case of one id", func() {
		var all []*suites.Suite
		BeforeEach(func() {
			const rest = "\ntools: [{name: a}]\ncases: [{id: x, prompt: Hello., expect: []}]"
			all = []*suites.Suite{Suite("name: first" + rest), Suite("name: second" + rest)}
		})

		DescribeTable("serves only the one that it names", func(text string) {
			file := Must(answers.Read([]string{Write("a.json", text)}, false, all...))
			ask := func(suite *suites.Suite) *wire.Failure {
				q := asker.Question{Case: "x", Of: suite.Cases[0], Request: new(wire.Request)}
				return Must(file.Ask(context.Background(), q)).Failure
			}
			Expect(ask(all[0])).To(HaveField("Class", answers.NoAnswer))
			Expect(ask(all[1])).To(Succeed())
		},
			Entry("by suite", "\uFEFF"+`{"suite":"second","id":"x","calls":[]}`+"\r\n"),
			Entry("by its id, in a list", "[\n"+`{"id":"y","calls":[]},`+"\n"+`{"id":"second/x","calls":[]}]`),
		)

		DescribeTable("is refused with the line", func(text, message string) {
			_, err := answers.Read([]string{Write("a.jsonl", text)}, false, all...)
			Expect(err).To(MatchError(ContainSubstring(message)))
		},
			Entry("that is ambiguous", "\n"+`{"id":"x",`+"\n"+`"calls":[]}`+"\n",
				`:2:1: "x" is a case of the suite "first"`),
			Entry("that answers again", `{"id":"first/x","calls":[]}`+"\n"+`{"suite":"first","id":"x","calls":[]}`,
				":2:1: a second answer"),
			Entry("that is cut off", `{"id":"y","calls":[]}`+"\n"+`{"id":`, ":2:1: the JSON ends"),
			Entry("that is no JSON", `{"id":"y","calls":[]}`+"\n\noops\n", ":3:1: invalid character"),
		)
	})

	It("is refused unread when it is too large", func() {
		path := Write("a.jsonl", "not JSON")
		Expect(os.Truncate(path, 513<<20)).To(Succeed())
		_, err := answers.Read([]string{path}, false)
		Expect(err).To(MatchError(ContainSubstring("limit of 512 MiB")))
	})
})
