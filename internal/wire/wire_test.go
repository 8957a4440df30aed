package wire_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/wire"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "wire")
}

func saying(message string) string { return `{"error":{"message":"` + message + `"}}` }

var _ = DescribeTable("Classify", func(status int, body string, class wire.Class) {
	Expect(wire.Classify(status, body).Class).To(Equal(class))
},
	Entry("a spent quota, under a rate limit's status", 429, `{"error":{"code":"insufficient_quota"}}`, wire.NoQuota),
	Entry("a rate limit", 429, saying("Slow down"), wire.RateLimited),
	Entry("a code in the body of a 200", 200, `{"error":{"code":429}}`, wire.RateLimited),
	Entry("a bad key", 401, "", wire.BadKey),
	Entry("a bad key under 400, in a list", 400, "["+saying("API key not valid")+"]", wire.BadKey),
	Entry("a server without tool calls", 500, saying("tools param requires --jinja flag"), wire.NotSetUp),
	Entry("an unknown model", 400, saying("The model x does not exist"), wire.NotFound),
	Entry("a gateway's page", 502, "<html>Bad Gateway</html>", wire.ServerError),
	Entry("a parameter", 400, `{"error":{"param":"temperature"}}`, wire.BadParameter),
	Entry("a part of the case", 400, `{"error":{"param":"messages[0]"}}`, wire.BadRequest),
)

var _ = DescribeTable("EndingOf", func(reason string, ending wire.Ending) {
	Expect(wire.EndingOf(reason)).To(Equal(ending))
},
	Entry("no reason", "", wire.EndWhole),
	Entry("calls", "tool_calls", wire.EndWhole),
	Entry("a token limit", "length", wire.EndCutShort),
	Entry("a filter, dressed up", "content_filter: prohibited_content", wire.EndCensored),
	Entry("a call that the server could not parse", "malformed_function_call", wire.EndBotched),
	Entry("an abort", "abort", wire.EndAbandoned),
	Entry("any error", "network_error", wire.EndAbandoned),
	Entry("a word that only starts like a whole one", "stop_early", wire.EndUnknown),
)

var _ = DescribeTable("Events", func(body string, want ...string) {
	var found []string
	for event := range wire.Events(body) {
		found = append(found, event.Name+"|"+event.Data)
	}
	Expect(found).To(Equal(want))
},
	Entry("with names, which do not carry over", "event: a\ndata: 1\n\ndata: 2\n\n", "a|1", "|2"),
	Entry("with any line end", "data: a\r\n\r\ndata: b\r\rdata: c\n\n", "|a", "|b", "|c"),
	Entry("after a byte order mark, with no space or last blank line", "\uFEFFdata:1", "|1"),
	Entry("among comments and other fields", ": wait\n\nid: 7\nretry: 1\ndata: 1\n\n", "|1"),
	Entry("over several lines", "data: {\ndata: }\n\n", "|{\n}"),
	Entry("with no blank line between", "data: {}\ndata: []\n", "|{}", "|[]"),
	Entry("with an error as a field", "data: 1\nerror:{}\n", "|1", "error|{}"),
	Entry("with an error as a bare line", `{"error":"busy"}`, `error|{"error":"busy"}`),
)
