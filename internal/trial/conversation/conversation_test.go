package conversation_test

import (
	"context"
	"net/http"
	"slices"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/model/client"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/suites"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "conversation")
}

// play plays one case against a server, and returns the requests that it got.
func play(keys string, handler http.Handler) (*runfile.Trial, []string) {
	server := Serve(handler)
	clients := map[string]client.Config{"m": {BaseURL: server.URL, Timeout: asker.DefaultTimeout}}
	player := conversation.Player{Asker: Must(asker.Open(context.Background(), asker.Config{Clients: clients}))}
	defer player.Asker.Close()
	suite := Suite("system: Be brief.\ntools: [{name: look}, {name: buy}]\ncases: [{prompt: Hi, " + keys + "}]")
	trials := Must(plan.New([]*suites.Suite{suite}, plan.Settings{Models: []*runfile.Model{{Name: "m"}}}))
	trial := Must(player.Play(context.Background(), slices.Collect(trials.Jobs())[0]))
	return trial, server.Requests()
}

const chain = "steps: [{expect: [look], results: {look: three}}, {expect: []}, {user: Yes., expect: [buy]}]"

var _ = Describe("a conversation", func() {
	It("sends each result and each further message after all that came before", func() {
		trial, requests := play(chain, InTurn(Calls("look {}"), Says("Buy?"), Calls("buy {}")))
		Expect(trial.Status).To(Equal(runfile.Pass))
		Expect(gjson.Get(requests[2], "messages.#.role").Value()).
			To(HaveExactElements("system", "user", "assistant", "tool", "assistant", "user"))
		Expect(gjson.Get(requests[2], "messages.3.content").Str).To(Equal("three"))
	})

	It("asks nothing after a step that failed", func() {
		trial, requests := play(chain, InTurn(Calls("buy {}")))
		Expect(trial.Status).To(Equal(runfile.Fail))
		Expect(requests).To(HaveLen(1))
	})

	It("answers an ignored call, and judges what follows it", func() {
		trial, requests := play("expect: [buy], ignore: [look]", InTurn(Calls("look {}"), Calls("buy {}")))
		Expect(trial.Status).To(Equal(runfile.Pass))
		Expect(requests).To(HaveLen(2))
	})

	It("fails a model that never stops looking", func() {
		trial, requests := play("expect: [buy], ignore: [look], max_rounds: 3", InTurn(Calls("look {}")))
		Expect(trial.Faults).To(ContainElement(HaveField("Kind", runfile.TooManyRounds)))
		Expect(requests).To(HaveLen(3))
	})

	It("has no verdict where the server gave no answer, even if no call was wanted", func() {
		trial, _ := play("expect: []", http.NotFoundHandler())
		Expect(trial.Status).To(Equal(runfile.Error))
	})
})
