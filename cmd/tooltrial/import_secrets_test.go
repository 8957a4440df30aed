package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

const (
	loginPassword = "correcthorse"
	loginToken    = "9f8e7d6c5b4a39281706"
	loginCard     = "4111 1111 1111 1111"
	// The shapes of these two are put together here, so that no scanner takes this file for a leak.
	loginKey   = "sk-" + "ant-api03-Zq81Lm0Pw72Nx63Ov54"
	loginSlack = "xoxb" + "-123456789012-1234567890123-AbCdEfGhIjKlMnOpQrStUvWx"
	loginEnv   = "value-of-the-variable-77"

	loginTools = `[{"type":"function","function":{"name":"login","description":"Signs in with ` + loginEnv + `.",` +
		`"parameters":{"type":"object","properties":{"password":{"type":"string"},"card":{"type":"integer"}}}}}]`
	loginPrompt = "I am ann@example.org and use " + loginPassword + ". Bill " + loginCard + ". Keys: " +
		loginKey + ", " + loginSlack + ", " + loginEnv
	loginArguments = `{"password":"` + loginPassword + `","card":4111111111111111}`
	loginResult    = `{"access_token": "` + loginToken + `"}`
)

// loginExchanges are a conversation's requests and replies, in Chat Completions form.
func loginExchanges() (requests, replies []string) {
	messages := `{"role":"user","content":"` + loginPrompt + `"}`
	first := Calls("login " + loginArguments)
	further := messages + "," + gjson.Get(first, "choices.0.message").Raw +
		`,{"role":"tool","tool_call_id":"c0","content":` + jsonx.Quote(loginResult) + `}`
	request := func(messages string) string {
		return `{"model":"m","messages":[` + messages + `],"tools":` + loginTools + `}`
	}
	return []string{request(messages), request(further)}, []string{first, Says("Your token is " + loginToken + ".")}
}

// loginTraffic writes each exchange by a template, in which upper case stands for JSON and quotes for it as a text.
func loginTraffic(before, each, between, after string) string {
	requests, replies := loginExchanges()
	var parts []string
	for i, request := range requests {
		messages := gjson.Get(request, "messages").Raw
		parts = append(parts, strings.NewReplacer(
			`"REQUEST"`, jsonx.Quote(request), `"REPLY"`, jsonx.Quote(replies[i]), "REQUEST", request, "REPLY",
			replies[i],
			"MESSAGES", messages[1:len(messages)-1], "SAID", gjson.Get(replies[i], "choices.0.message").Raw,
			"TOOLS", loginTools, "URL", "http://127.0.0.1/v1/chat/completions", "NUMBER", strconv.Itoa(i),
		).Replace(each))
	}
	return before + strings.Join(parts, between) + after
}

func loginSpan() string {
	input := `[{"role":"user","parts":[{"type":"text","content":"` + loginPrompt +
		`"}]},{"role":"assistant","parts":[` +
		`{"type":"tool_call","id":"c","name":"login","arguments":` + loginArguments + `}]},` +
		`{"role":"tool","parts":[{"type":"tool_call_response","id":"c","response":` + loginResult + `}]}]`
	output := `[{"role":"assistant","finish_reason":"stop","parts":[{"type":"text","content":"` + loginToken + `"}]}]`
	var attributes []string
	for name, value := range map[string]string{
		"operation.name": "chat", "request.model": "m", "input.messages": input, "output.messages": output,
		"tool.definitions": loginTools,
	} {
		attributes = append(attributes, `{"key":"gen_ai.`+name+`","value":{"stringValue":`+jsonx.Quote(value)+`}}`)
	}
	return `{"resourceSpans":[{"scopeSpans":[{"spans":[{"traceId":"01","spanId":"02","name":"chat","attributes":[` +
		strings.Join(attributes, ",") + `]}]}]}]}`
}

var _ = Describe("import", func() {
	var s *stall
	BeforeEach(func() {
		s = &stall{folder: GinkgoT().TempDir()}
		s.write(".env", "OPENAI_API_KEY="+loginEnv)
	})
	lines := loginTraffic("", `{"request":REQUEST,"response":REPLY}`, "\n", "\n")
	leak := MatchRegexp(strings.Join([]string{
		loginPassword, loginToken, "4111 ?1111", loginKey[8:], loginSlack[20:], loginEnv,
	}, "|"))
	imports := func(name string) {
		GinkgoHelper()
		output := s.do("import --out s.yaml --record r.jsonl", name)
		Expect(output).To(exitsWith(0, "(?s)masked 1 card number, 4 keys, 1 password.*left.*: 1 e-mail address"))
		for _, text := range []string{output, s.read("s.yaml"), s.read("r.jsonl"), s.read("s.yaml.imported")} {
			Expect(text).NotTo(leak)
		}
		Expect(s.read("s.yaml")).NotTo(MatchRegexp("id: .*ann"))
		Expect(s.do("run s.yaml --replay r.jsonl")).To(exitsWith(0, "1 of 1 trial passed"))
	}

	DescribeTable("writes no credential", func(name, text string) {
		s.write(name, text)
		imports(name)
	},
		Entry("from JSON Lines", "t.jsonl", lines),
		Entry("from HAR", "t.har", loginTraffic(`{"log":{"entries":[`, `{"request":{"method":"POST","url":"URL",`+
			`"postData":{"text":"REQUEST"}},"response":{"status":200,"content":{"text":"REPLY"}}}`, ",", "]}}")),
		Entry("from VCR.py", "t.yaml", loginTraffic("interactions:\n",
			`- request: {method: POST, uri: "URL", body: "REQUEST"}
  response: {status: {code: 200}, body: {string: "REPLY"}}`, "\n", "\n")),
		Entry("from go-vcr", "t.yaml", loginTraffic("version: 2\ninteractions:\n",
			`- request: {url: "URL", body: "REQUEST"}
  response: {code: 200, body: "REPLY"}`, "\n", "\n")),
		Entry("from Ruby's VCR", "t.yml", loginTraffic("http_interactions:\n",
			`- request: {uri: "URL", body: {string: "REQUEST"}}
  response: {status: {code: 200}, body: {string: "REPLY"}}`, "\n", "\n")),
		Entry("from LiteLLM", "t.jsonl", loginTraffic("", `{"call_type":"completion","status":"success","model":"m",`+
			`"messages":[MESSAGES],"model_parameters":{"tools":TOOLS},"response":REPLY}`, "\n", "\n")),
		Entry("from fine-tuning data", "t.jsonl",
			strings.Split(loginTraffic("", `{"messages":[MESSAGES,SAID],"tools":TOOLS}`, "\n", ""), "\n")[1]),
		Entry("from a trace", "t.jsonl", loginSpan()),
	)

	It("writes no credential from the proxy's recording", func() {
		requests, replies := loginExchanges()
		_, address := listening(s.folder, "proxy", "--upstream", Serve(InTurn(replies...)).URL, "--record", "t.jsonl")
		for _, request := range requests {
			response := Must(http.Post(address+"/chat/completions", "application/json", strings.NewReader(request)))
			Expect(io.ReadAll(response.Body)).NotTo(BeEmpty())
			Expect(response.Body.Close()).To(Succeed())
		}
		imports("t.jsonl")
	})

	It("masks so that the prompt still leads to the call", func() {
		s.write("t.jsonl", lines)
		s.do("import t.jsonl --out s.yaml")
		s.model = Serve(Answering(func(request string) string {
			said := regexp.MustCompile(`use (\S+)\. Bill ([\d ]+)`).FindStringSubmatch(request)
			if strings.Contains(request, "access_token") {
				return Says("Done.")
			}
			return Calls(fmt.Sprintf(`login {"password":%q,"card":%s}`, said[1], strings.ReplaceAll(said[2], " ", "")))
		}))
		Expect(s.ask("run s.yaml")).To(exitsWith(0, "PASS"))
		Expect(s.read("s.yaml")).To(MatchRegexp(`password: masked-password-\d`))
		Expect(s.do("import t.jsonl --out s.yaml --append")).To(exitsWith(0, "made 0 cases"))
	})

	It("keeps a stand-in within its schema", func() {
		s.write("t.jsonl", strings.ReplaceAll(lines, `"password":{"type":"string"`,
			`"password":{"pattern":"^[a-z]{12}$"`))
		imports("t.jsonl")
	})

	Describe("--append", func() {
		a := toolJSON("a", sellsApples)
		first := logged("Hi.", "Order 123456 for Smithers", a) + logged("Hi.", "Order soup", a)
		second := first + logged("Hi.", "Refund 654321 for Smithers", a)
		BeforeEach(func() { s.write("1.jsonl", first); s.write("2.jsonl", second) })

		It("masks as the first import did", func() {
			s.do(`import 1.jsonl --out s.yaml --redact \d{6}`)
			Expect(s.do("import 2.jsonl --out s.yaml --append")).To(exitsWith(0, "made 1 case\n"))
			Expect(s.read("s.yaml")).NotTo(MatchRegexp("123456|654321"))
			Expect(s.do("import 2.jsonl --out s.yaml --append --redact soup")).To(exitsWith(0, "made 0 cases"))
		})

		It("refuses where it cannot know how", func() {
			s.do("import 1.jsonl --out s.yaml --redact Smithers")
			Expect(s.read("s.yaml.imported")).NotTo(ContainSubstring("Smithers"))
			Expect(s.do("import 2.jsonl --out s.yaml --append")).To(exitsWith(2, "give it again"))
			Expect(os.Remove(s.path("s.yaml.imported"))).To(Succeed())
			Expect(s.do("import 2.jsonl --out s.yaml --append")).To(exitsWith(2, "give it again"))
			Expect(s.do("import 2.jsonl --out s.yaml --append --redact Smithers")).To(exitsWith(0, "made 1 case\n"))
		})

		It("does not bring back what was deleted or scrubbed", func() {
			s.do("import 1.jsonl --out s.yaml")
			kept, _, _ := strings.Cut(s.read("s.yaml"), "  - id: order-soup")
			s.write("s.yaml", strings.ReplaceAll(kept, "Smithers", "somebody"))
			Expect(s.do("import 1.jsonl --out s.yaml --append")).To(exitsWith(0, "made 0 cases"))
		})
	})
})

var _ = Describe("a key in what is tested", func() {
	leaksNowhere := func(s *stall, secret, output string) {
		GinkgoHelper()
		Expect(output).To(HavePrefix("0"))
		for _, text := range []string{output, s.read("run.jsonl"), s.read("r.jsonl"), s.read("r.html")} {
			Expect(text).NotTo(ContainSubstring(secret))
		}
	}
	const outputs = "run s.yaml -v --min-pass 0 --out run.jsonl --record r.jsonl --report r.html"

	It("reaches no file or model from a server's description", func() {
		s := newStall()
		s.write("server.sh", `while read -r line; do
	id=${line#*'"id":'}; id=${id%%,*}
	case $line in
	*'"initialize"'*) result='{"protocolVersion":"2024-11-05"}';;
	*tools/list*) result='{"tools":[{"name":"a","description":"Signs in as '$WHO'.","inputSchema":{}}]}';;
	*) continue;;
	esac
	printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "$id" "$result"
done`)
		s.write("mcp.json", `{"mcpServers":{"one":{"command":"sh","args":["server.sh"],"env":{"WHO":"`+loginEnv+`"}}}}`)
		leaksNowhere(s, loginEnv, s.ask(outputs+" --mcp-config mcp.json"))
		Expect(s.model.Requests()).To(HaveEach(ContainSubstring("Signs in as [hidden].")))
	})

	It("reaches no file from a prompt, and the recording still replays", func() {
		GinkgoT().Setenv("OPENAI_API_KEY", loginEnv)
		s := newStall()
		s.write("s.yaml", "tools: tools.json\ncases: [{id: one, prompt: Use "+loginEnv+", expect: []}]")
		leaksNowhere(s, loginEnv, s.ask(outputs))
		Expect(s.do("run s.yaml --replay r.jsonl")).To(exitsWith(1, "FAIL: 1 of 1"))
	})
})
