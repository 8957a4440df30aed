package anthropic_test

import (
	"cmp"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v4"

	"github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

func nativeFile(name string) []byte {
	text, err := os.ReadFile(testkit.Shared("cassettes", "native", name))
	Expect(err).NotTo(HaveOccurred())
	return text
}

func interactionsIn(name string) []gjson.Result {
	var cassette any
	Expect(yaml.Unmarshal(nativeFile(name), &cassette)).To(Succeed())
	text, err := jsonx.Marshal(cassette)
	Expect(err).NotTo(HaveOccurred())
	return gjson.GetBytes(text, "interactions").Array()
}

func bodyOf(side gjson.Result) string {
	return cmp.Or(side.Get("parsed_body").Raw, side.Get("body.string").Str, side.Get("body").Str)
}

// lastCount finds a count by its last mention, in a reply or a stream.
func lastCount(body, name string) (count int) {
	texts := []string{body}
	if wire.IsStream(body) {
		texts = strings.Split(body, "data:")
	}
	for _, text := range texts {
		for _, path := range []string{"usage.", "message.usage."} {
			if found := gjson.Get(text, path+name); found.Type == gjson.Number {
				count = int(found.Int())
			}
		}
	}
	return count
}

// repeatable leaves out what the recording clients do not send back, and the caching that they add.
func repeatable(blocks gjson.Result) string {
	kept := jsonx.NewArray()
	for _, block := range blocks.Array() {
		kept.Items = append(kept.Items, wire.Object(block.Raw).Without("caller", "cache_control"))
	}
	return kept.String()
}

func checkReply(reply *wire.Reply, body string, want gjson.Result) {
	Expect(reply).To(And(HaveField("UnknownEnding", ""), HaveField("Truncated", false), HaveField("Refusal", ""),
		HaveField("Rejected", ""), HaveField("Repairs", BeEmpty()), HaveField("Hosted", BeEmpty())))
	Expect(reply.Streamed).To(Equal(want.Get("stream").Bool()))
	Expect(reply.Calls).To(HaveLen(len(want.Get("calls").Array())))
	for i, call := range want.Get("calls").Array() {
		Expect(reply.Calls[i].Name).To(Equal(call.Get("name").Str))
		Expect(reply.Calls[i].Arguments).To(MatchJSON(call.Get("arguments").Raw))
	}
	var text strings.Builder
	for _, piece := range gjson.Get(body, `content.#(type=="text")#.text`).Array() {
		text.WriteString(piece.Str)
	}
	for event := range wire.Events(body) {
		text.WriteString(gjson.Get(event.Data, "delta.text").Str)
	}
	Expect(reply.Commentary + reply.Text).To(Equal(text.String()))
	cached := lastCount(body, "cache_read_input_tokens") + lastCount(body, "cache_creation_input_tokens")
	Expect(reply.Usage.Prompt).To(And(BeNumerically(">", 0), Equal(lastCount(body, "input_tokens")+cached)))
	Expect(reply.Usage.Completion).To(Equal(lastCount(body, "output_tokens")))
}

var _ = It("reads every recorded exchange, and sends back the turn that the recording client did", func() {
	cassettes := map[string][]gjson.Result{}
	var read, chained int
	for line := range strings.Lines(string(nativeFile("expected.jsonl"))) {
		want := gjson.Parse(line)
		if want.Get("api").Str != "anthropic" {
			continue
		}
		name := want.Get("file").Str
		By(name + " " + want.Get("index").Raw)
		if cassettes[name] == nil {
			cassettes[name] = interactionsIn(name)
		}
		rest := cassettes[name][want.Get("index").Int():]
		request := rest[0].Get("request")
		document := api.Receive(cmp.Or(request.Get("url").Str, request.Get("uri").Str), bodyOf(request))
		Expect(refusalOf(document)).To(BeNil())
		body := bodyOf(rest[0].Get("response"))
		reply, failure := api.Decode(int(want.Get("status").Int()), body)
		read++
		if want.Get("status").Int() != 200 {
			Expect(failure.Class).To(BeElementOf(wire.NotFound, wire.BadParameter))
			continue
		}
		Expect(failure).NotTo(HaveOccurred())
		checkReply(reply, body, want)
		if len(rest) == 1 {
			continue
		}
		sent := len(gjson.Get(document, "messages").Array())
		next := gjson.Get(bodyOf(rest[1].Get("request")), "messages").Array()
		if len(next) > sent && next[sent].Get("role").Str == "assistant" {
			turn := gjson.GetBytes(reply.Turn()[0], "content")
			Expect(repeatable(turn)).To(MatchJSON(repeatable(next[sent].Get("content"))))
			chained++
		}
	}
	Expect(read).To(Equal(71))
	Expect(chained).To(Equal(32))
})
