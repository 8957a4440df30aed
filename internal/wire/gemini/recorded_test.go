package gemini_test

import (
	"regexp"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// recorded is an exchange of a cassette.
type recorded struct{ url, request, response string }

func recordedAt(cassette gjson.Result, index int64) recorded {
	first := func(v gjson.Result, paths ...string) string {
		for _, path := range paths {
			if found := v.Get(path); found.Exists() {
				return found.String()
			}
		}
		return ""
	}
	entry := cassette.Get("interactions." + strconv.FormatInt(index, 10))
	return recorded{
		url:      first(entry, "request.uri", "request.url"),
		request:  first(entry, "request.parsed_body", "request.body"),
		response: first(entry, "response.parsed_body", "response.body.string", "response.body"),
	}
}

// chunks splits a response without the codec.
func (x recorded) chunks() []gjson.Result {
	if !strings.HasPrefix(x.response, "data: ") {
		return []gjson.Result{gjson.Parse(x.response)}
	}
	var chunks []gjson.Result
	for _, data := range strings.Split("\n"+x.response, "\ndata: ")[1:] {
		chunks = append(chunks, gjson.Parse(data))
	}
	return chunks
}

var signature = regexp.MustCompile(`"thoughtSignature":\s*"([^"]*)"`)

func signaturesIn(text string) (found []string) {
	for _, match := range signature.FindAllStringSubmatch(text, -1) {
		found = append(found, strings.NewReplacer("-", "+", "_", "/").Replace(match[1]))
	}
	return found
}

func expectRequest(x recorded, want gjson.Result) {
	in := received(x.url, x.request)
	Expect(objection(in)).To(BeEmpty())
	Expect(in.Stream).To(Equal(want.Get("stream").Bool()))
	names := []any{}
	for _, d := range extract("[" + strings.Join(in.Tools, ",") + "]") {
		if tool.IsFunction(d) {
			names = append(names, d.Name)
		}
	}
	Expect(names).To(Equal(want.Get("tools").Value()))
}

func expectReply(x recorded, reply *wire.Reply, want gjson.Result) {
	calls := want.Get("calls").Array()
	Expect(reply.Calls).To(HaveLen(len(calls)))
	for i, call := range calls {
		Expect(reply.Calls[i].Name).To(Equal(call.Get("name").Str))
		Expect(reply.Calls[i].Arguments).To(MatchJSON(call.Get("arguments").Raw))
	}
	var text string
	var last gjson.Result
	for _, chunk := range x.chunks() {
		for _, part := range chunk.Get("candidates.0.content.parts").Array() {
			if !part.Get("thought").Bool() {
				text += part.Get("text").Str
			}
		}
		last = chunk
	}
	Expect(reply.Text).To(Equal(text))
	total := last.Get("usageMetadata.totalTokenCount").Int()
	Expect(reply.Usage.Prompt + reply.Usage.Completion).To(BeEquivalentTo(total))
	reason := last.Get("candidates.0.finishReason").Str
	sorted := map[string]string{"STOP": "whole", "MAX_TOKENS": "truncated", "SAFETY": "refused"}
	Expect(outcome(200, x.response)).To(Equal(sorted[reason]))
	Expect(reply.Repairs).To(BeEmpty())
}

// expectSignatures returns how many signatures the next request sent back, if it continues the conversation.
func expectSignatures(x, next recorded, reply *wire.Reply) int {
	r := request("", "")
	r.AddTurn(reply)
	ours := signaturesIn(sent(r))
	Expect(ours).To(Equal(signaturesIn(x.response)))
	turns := gjson.Get(x.request, "contents.#").Raw
	turn := gjson.Get(next.request, "contents."+turns)
	if turn.Get("role").Str != "model" {
		return 0
	}
	theirs := signaturesIn(turn.Raw)
	for _, one := range theirs {
		Expect(ours).To(ContainElement(one))
	}
	return len(theirs)
}

var _ = It("reads every recorded exchange, and sends back the signatures that its client did", func() {
	cassettes := map[string]gjson.Result{}
	var exchanges, signatures int
	for line := range strings.Lines(testkit.Read(testkit.Shared("cassettes", "native", "expected.jsonl"))) {
		want := gjson.Parse(line)
		if want.Get("api").Str != "gemini" {
			continue
		}
		exchanges++
		file := want.Get("file").Str
		index := want.Get("index").Int()
		By(file + " " + want.Get("index").Raw)
		if !cassettes[file].Exists() {
			cassette := testkit.Must(document.Read(testkit.Shared("cassettes", "native", file)))
			cassettes[file] = gjson.Parse(cassette.String())
		}
		x := recordedAt(cassettes[file], index)
		expectRequest(x, want)
		if status := int(want.Get("status").Int()); status != 200 {
			Expect(outcome(status, x.response)).To(Equal("not_found"))
			continue
		}
		reply := decoded(x.response)
		expectReply(x, reply, want)
		signatures += expectSignatures(x, recordedAt(cassettes[file], index+1), reply)
	}
	Expect(exchanges).To(Equal(57))
	Expect(signatures).To(BeNumerically(">", 10))
})
