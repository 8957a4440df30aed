package apis_test

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/author/traffic"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/chat"
	"github.com/tooltrial/tooltrial/internal/wire/responses"
	"github.com/tooltrial/tooltrial/internal/wire/wiretest"
)

var _ = It("reads the calls of every real exchange, and sorts each error", func() {
	classes := map[string]wire.Class{
		"429":                   wire.RateLimited,
		"400-context":           wire.TooLarge,
		"400-bad-key":           wire.BadKey,
		"400-interleaved-calls": wire.BadRequest,
		"400-reasoning-history": wire.BadRequest,
		"error-chunk":           wire.BadRequest,
	}
	for line := range strings.Lines(Read(Shared("cassettes", "expected.jsonl"))) {
		file := gjson.Get(line, "file").Str
		fail := func(_ jsonx.Position, format string, _ ...any) { Fail(format) }
		exchanges := Must(traffic.Read(Shared("cassettes", file), fail))
		exchange := exchanges[gjson.Get(line, "index").Int()]
		Expect(exchange.API.Name).To(Equal(gjson.Get(line, "api").Str), line)
		reply, failure := exchange.API.Decode(exchange.Status, exchange.Response)
		if failure != nil {
			ending := regexp.MustCompile(`4\d\d.*|error-chunk`).FindString(strings.TrimSuffix(file, ".yaml"))
			Expect(failure.Class).To(Equal(classes[ending]), line+failure.Message)
			continue
		}
		Expect(exchange.Status == http.StatusOK || reply.Rejected != "").To(BeTrue(), line)
		want := gjson.Get(line, "calls").Array()
		Expect(reply.Calls).To(HaveLen(len(want)), line)
		for i, call := range reply.Calls {
			Expect(call.Name).To(Equal(want[i].Get("name").Str), line)
			Expect(call.Arguments).To(MatchJSON(cmp.Or(want[i].Get("arguments").String(), "{}")), line)
		}
	}
})

func FuzzDecode(f *testing.F) {
	const item = `{"type":"function_call","id":"i","call_id":"a","name":"f","arguments":"{\"x\":1}"}`
	f.Add(wiretest.Stream(
		`{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"a","function":{"arguments":"{\"x\"","name":"f"}}]}}]}`,
		`{"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":":1}"}}]}}]}`,
		`{"choices":[{"delta":{},"finish_reason":"tool_calls"}]}`,
		"[DONE]"), true)
	f.Add(Calls("f {}"), true)
	f.Add(wiretest.Stream(`{"type":"response.completed","response":{"output":[`+item+`]}}`), false)
	f.Fuzz(func(t *testing.T, body string, onChat bool) {
		api := responses.API
		if onChat {
			api = chat.API
		}
		reply, failure := api.Decode(http.StatusOK, body)
		if (reply == nil) == (failure == nil) {
			t.Fatalf("want a reply or a failure, got %v and %v", reply, failure)
		}
		_, _ = api.Read(body)
		for i := 0; reply != nil && i < len(reply.Turn()); i++ {
			if !gjson.ValidBytes(reply.Turn()[i]) {
				t.Fatalf("the turn to send back is not JSON: %s", reply.Turn()[i])
			}
		}
	})
}
