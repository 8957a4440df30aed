package mcp_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/mcp"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "mcp")
}

const schema = `{"type":"object","properties":{"z":{"maximum":1.0},"a":{"minimum":12345678901234567890}}}`

// script is a server in sh. It runs before at its start, and tries the arms of a case on each line before its own.
// Its one tool is described by the variable PROBE.
func script(before, arms string) mcp.Server {
	text := before + `
reply() { printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$1"; }
while read -r line; do
	id=${line#*'"id":'}; id=${id%%,*}
	case $line in ` + arms + `
	*'"initialize"'*) reply '"result":{"protocolVersion":"2024-11-05","serverInfo":{"name":"My Shop"}}';;
	*tools/list*) reply '"result":{"tools":[{"name":"a","description":"'"$PROBE"'","inputSchema":` + schema + `}]}';;
	esac
done`
	return mcp.Server{Command: []string{"sh", Write("server.sh", text)}}
}

func list(servers ...mcp.Server) ([]*tool.Definition, error) {
	options := mcp.Options{Timeout: 20 * time.Second, KeyVariables: []string{"HOUSE_PASS"}}
	return mcp.Tools(GinkgoT().Context(), servers, options)
}

func sdkServer(*http.Request) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "web"}, nil)
	server.AddTool(&sdk.Tool{Name: "a", InputSchema: json.RawMessage(schema)}, nil)
	return server
}

// demanding serves those who give this token and no other.
func demanding(token string, handler http.Handler) string {
	return Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Join(r.Header.Values("X-Token"), ",") != token {
			http.Error(w, "sign in", http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	})).URL
}

var _ = DescribeTable("a command is listed, with its schema's bytes, when it", func(before, arms string) {
	tools := Must(list(script(before, arms)))
	Expect(tool.Names(tools)).To(Equal([]string{"a"}))
	Expect(string(tools[0].Parameters)).To(Equal(schema))
},
	Entry("ignores server/discover", "", ""),
	Entry("exits on server/discover", "", `*server/discover*) exit 1;;`),
	Entry("prints a banner", `echo 'Shop {v1} is up'; echo; echo 42`, ""),
	Entry("prints a banner with no line break", `printf 'Starting... '`, ""),
	Entry("logs in JSON", `echo '{"level":"info","id":1}'`, ""),
	Entry("knows only server/discover", "", `
		*'"initialize"'*) reply '"error":{"code":-32601,"message":"no such method"}';;
		*server/discover*) reply '"result":{"supportedVersions":["2026-07-28"],"capabilities":{}}';;`),
)

var _ = DescribeTable("a server on the SSE transport is listed", func(path string) {
	address := demanding("one", sdk.NewSSEHandler(sdkServer, nil)) + path
	tools := Must(list(mcp.Server{URL: address, Headers: []string{"X-Token: one"}}))
	Expect(tools).To(HaveLen(1))
	Expect(string(tools[0].Parameters)).To(Equal(schema))
}, Entry("at the usual path", "/sse"), Entry("at another", "/events"))

var _ = DescribeTable("a command inherits", func(name string, inherited bool) {
	GinkgoT().Setenv(name, "value-0123456789")
	tools := Must(list(script("PROBE=$"+name, "")))
	seen := tools[0].Description != ""
	Expect(seen).To(Equal(inherited))
},
	EntryDescription("%s: %t"),
	Entry(nil, "OPENAI_API_KEY", false), Entry(nil, "OPENAI_CUSTOM_HEADERS", false),
	Entry(nil, "ANTHROPIC_AUTH_TOKEN", false), Entry(nil, "GEMINI_API_KEY", false), Entry(nil, "GOOGLE_API_KEY", false),
	Entry(nil, "AZURE_OPENAI_API_KEY", false), Entry(nil, "AWS_BEARER_TOKEN_BEDROCK", false),
	Entry(nil, "OPENROUTER_API_KEY", false), Entry(nil, "HOUSE_PASS", false),
	Entry(nil, "GITHUB_TOKEN", true), Entry(nil, "OLLAMA_HOST", true), Entry(nil, "DATABASE_URL", true),
)

var _ = DescribeTable("what a failed command wrote is shown without", func(argument, printed string) {
	server := script(`echo "refused: $1 $PASSED" '`+printed+`' >&2; exit 1`, "")
	server.Command = append(server.Command, argument)
	server.Env = []string{"PASSED=swordfish-too"}
	_, err := list(server)
	Expect(err).To(MatchError(And(ContainSubstring("it wrote: refused"), Not(ContainSubstring("sword")))))
},
	Entry("an argument", "swordfish", ""),
	Entry("a flag's value", "--auth=swordfish", "swordfish"),
	Entry("a password in a URL", "postgresql://u:sword%2Ffish@127.0.0.1/db", "sword/fish"),
	Entry("a header in an argument", "Authorization: Bearer swordfish", "swordfish"),
	Entry("a value in JSON", `{"key":"sword-1"}`, "sword-1"),
	Entry("a secret where the text is clipped", "x", strings.Repeat(".", 972)+"swordfish-too"),
)

var _ = DescribeTable("a variable that a server repeats in a description", func(variable, want string) {
	name, _, _ := strings.Cut(variable, "=")
	server := script(`PROBE="uses $`+name+`"`, "")
	server.Env = []string{variable}
	Expect(Must(list(server))[0].Description).To(Equal("uses " + want))
},
	Entry("is masked under a secret's name", "SHOP_TOKEN=tok-12", "[hidden]"),
	Entry("and under any other", "SHOP=correct-horse-battery", "[hidden]"),
	Entry("and as a connection string", "DB=postgres://u:s3cr3t@127.0.0.1/db", "postgres://u:[hidden]@127.0.0.1/db"),
	Entry("stays if it is a plain word", "STAGE=production", "production"),
	Entry("or a folder", "ROOT=/dev/null", "/dev/null"),
)

var _ = Describe("servers", func() {
	It("get a key that is passed, and no copy of one that is not", func() {
		GinkgoT().Setenv("OPENAI_API_KEY", "sk-0123456789abcdef")
		GinkgoT().Setenv("COPY", "Bearer sk-0123456789abcdef")
		server := script(`PROBE="${#COPY} and ${#OPENAI_API_KEY} characters"`, "")
		server.Env = []string{"OPENAI_API_KEY=its-own"}
		Expect(Must(list(server))[0].Description).To(Equal("0 and 7 characters"))
	})

	It("each get their own headers, and prefix their tools", func() {
		handler := sdk.NewStreamableHTTPHandler(sdkServer, nil)
		tools := Must(list(
			mcp.Server{URL: demanding("one", handler), Headers: []string{"X-Token: one"}},
			mcp.Server{URL: demanding("", handler)},
			mcp.Server{URL: demanding("two", handler), Headers: []string{"X-Token: two"}, Name: "crm"},
			script("", ""),
		))
		Expect(tool.Names(tools)).To(Equal([]string{"web__a", "web2__a", "crm__a", "My-Shop__a"}))
	})

	It("cannot send the headers on to another origin", func() {
		other := Serve(http.NotFoundHandler())
		pointing := Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprintf(w, "event: endpoint\ndata: %s\n\n", other.URL)
			Expect(http.NewResponseController(w).Flush()).To(Succeed())
			<-r.Context().Done()
		}))
		_, err := list(mcp.Server{URL: pointing.URL + "/sse", Headers: []string{"X-Token: one"}})
		Expect(err).To(MatchError(ContainSubstring("another origin")))
		Expect(other.Requests()).To(BeEmpty())
	})

	It("cannot put the secrets of a URL or a header into an error", func() {
		echoing := Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.WriteHeader(http.StatusBadRequest)
			said := "refused " + r.URL.String() + " " + r.URL.Query().Get("auth") + " " + r.Header.Get("X-Token")
			fmt.Fprintf(w, `{"jsonrpc":"2.0","id":1,"error":{"code":1,"message":%q}}`, said)
		}))
		_, err := list(mcp.Server{URL: echoing.URL + "/sword1/mcp?auth=sword%2B2", Headers: []string{"X-Token: sword"}})
		Expect(err).To(MatchError(And(ContainSubstring("refused"), Not(ContainSubstring("sword")))))
	})
})
