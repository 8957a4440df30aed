package conversation_test

import (
	"context"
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
	"github.com/tooltrial/tooltrial/internal/trial/offer"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "conversation")
}

// echoing adds a tool that is named after each thing that it sees.
type echoing struct{ offer.List }

func (e echoing) AfterMessage(_ context.Context, text string) (offer.Offer, error) {
	return echoing{append(slices.Clip(e.List), &tool.Definition{Name: text})}, nil
}

func (e echoing) AfterCalls(ctx context.Context, calls []wire.Call) (offer.Offer, error) {
	return e.AfterMessage(ctx, "called_"+calls[0].Name)
}

var _ = It("shows the offer each message and call, and sends what it then holds", func(ctx SpecContext) {
	c := Suite(`
tools: [{name: a}]
cases:
  - prompt: first
    steps: [{expect: a}, {user: second, expect: a}]
`).Cases[0]
	server := Serve(InTurn(Calls("a {}")))
	clients := map[string]client.Config{"m": {BaseURL: server.URL, Timeout: asker.DefaultTimeout}}
	player := conversation.Player{Asker: Must(asker.Open(ctx, asker.Config{Clients: clients}))}
	defer player.Asker.Close()
	job := plan.Job{Case: &plan.Case{Case: c}, Model: &runfile.Model{Name: "m"}, Offer: echoing{c.Tools}}
	Expect(player.Play(ctx, job)).To(HaveField("Status", runfile.Pass))

	var offered []string
	for _, request := range server.Requests() {
		offered = append(offered, gjson.Get(request, "tools.#.function.name").Raw)
	}
	Expect(offered).To(Equal([]string{`["a","first"]`, `["a","first","called_a","second"]`}))
})
