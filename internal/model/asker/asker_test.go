package asker_test

import (
	"context"
	"encoding/json"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/mockmodel"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "asker")
}

func model(server *Server, key, user string) []harness.Model {
	params := map[string]json.RawMessage{"api_key": []byte(jsonx.Quote(key)), "user": []byte(jsonx.Quote(user))}
	return []harness.Model{{Name: "m", BaseURL: server.URL, Params: params}}
}

func trial(options harness.Options) *runfile.Trial {
	GinkgoHelper()
	return Must(harness.Run(context.Background(), &options, Suite(Read("testdata/suite.yaml")))).Trials[0]
}

// The recordings in testdata were written by a release that stored real parameters, and any 400.
var _ = Describe("a recording", func() {
	DescribeTable("serves a rotated credential, and no other setting", func(fixture string) {
		server := Serve(InTurn(Calls("a {}")))
		path := Temp("r.jsonl")
		if fixture != "" {
			path = Write("r.jsonl", Read(fixture))
			Expect(trial(harness.Options{Replay: []string{path}}).Status).To(Equal(runfile.Pass))
		}
		trial(harness.Options{Record: path, Models: model(server, "first-credential", "somebody")})
		trial(harness.Options{Record: path, Models: model(server, "second-credential", "somebody")})
		Expect(server.Requests()).To(HaveLen(1))
		Expect(trial(harness.Options{Replay: []string{path}}).Status).To(Equal(runfile.Pass))

		other := model(server, "second-credential", "another")
		missing := trial(harness.Options{Replay: []string{path}, Models: other})
		Expect(missing.Error.Message).To(ContainSubstring("`user` was another"))
		Expect(missing.Error.Message).NotTo(MatchRegexp("credential|somebody"))
		trial(harness.Options{Record: path, Models: other})
		Expect(server.Requests()[1:]).To(ConsistOf(HaveSuffix(`"api_key":"second-credential","user":"another"}`)))
		Expect(Read(path)).NotTo(MatchRegexp("second-credential|another"))
	},
		Entry("when it is new", ""),
		Entry("when it holds the real values", "testdata/real-params.jsonl"),
	)

	It("has a passing 400 replaced by an answer", func() {
		server := Serve(InTurn(Calls("a {}")))
		path := Write("r.jsonl", Read("testdata/passing-400.jsonl"))
		Expect(trial(harness.Options{Replay: []string{path}}).Status).To(Equal(runfile.Error))
		trial(harness.Options{Record: path, Models: []harness.Model{{Name: "m", BaseURL: server.URL}}})
		Expect(trial(harness.Options{Replay: []string{path}}).Status).To(Equal(runfile.Pass))
	})

	It("counts as stored only what it held before the run", func() {
		path := Temp("r.jsonl")
		clients := map[string]client.Config{"m": {Handler: mockmodel.New(nil), Timeout: asker.DefaultTimeout}}
		for _, wantStored := range []int{0, 2} {
			file := Must(recording.Extend(path))
			a := Must(asker.Open(context.Background(), asker.Config{Clients: clients, Recording: file}))
			q := asker.Question{Model: &runfile.Model{Name: "m"}, Case: "one"}
			q.Request = asker.NewRequest(q.Model)
			q.Say("user", "Hello.")
			Must(a.Ask(context.Background(), q))
			Must(a.Ask(context.Background(), q))
			answers, stored := a.Counts()
			Expect([]int{answers, stored}).To(Equal([]int{2, wantStored}))
			Expect(file.Close()).To(Succeed())
		}
	})
})

var _ = It("masks no withheld text that the model has from its prompt", func() {
	server := Serve(InTurn(Calls(`a {"who":"Ada Lovelace"}`)))
	suite := Suite("tools: [{name: a}]\ncases: [{id: one, prompt: Greet Ada Lovelace., expect: a}]")
	run := Must(harness.Run(context.Background(), &harness.Options{Models: model(server, "", "Ada Lovelace")}, suite))
	Expect(run.Trials[0].Calls[0].Arguments).To(ContainSubstring("Ada Lovelace"))
})
