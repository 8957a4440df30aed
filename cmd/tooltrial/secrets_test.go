package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// planted is in every secret, followed by where that one was put.
const planted = "PLANTED"

const (
	plantedSuite = `
tools: [{name: a, description: Does a.}, {name: b, description: Does b.}]
cases: [{id: one, prompt: Do a., expect: a}]`
	plantedConfig = `
models:
  named:
    base_url: "%s"
    api_key_env: OTHER_KEY
    params: {user: PLANTED-yaml-user, extra: {list: [PLANTED-yaml-list], api_key: PLANTED-yaml-key}}`
	// plantedServer is an MCP server that fails, after it has told all that it was given.
	plantedServer = `echo "cannot start: $* $SERVER_TOKEN $OPENAI_API_KEY" >&2; exit 1`
)

// plantedAddress puts a secret in each part of a server's URL that can hold one.
func plantedAddress(server *Server, place string) string {
	host := strings.TrimSuffix(strings.TrimPrefix(server.URL, "http://"), "/v1")
	address := "http://*-user:*-password@" + host + "/*-path/v1?auth=*-auth&q=*-query"
	return strings.ReplaceAll(address, "*", planted+"-"+place)
}

// plantedFlags holds values for each flag that can carry a secret.
func plantedFlags(model, tools *Server) map[string][]string {
	return map[string][]string{
		"base-url": {plantedAddress(model, "flag")},
		"upstream": {plantedAddress(model, "upstream0123456789")},
		"param": {"api_key=PLANTED-param", `odd="PLANTED/odd é"`, "pin=PLANTED",
			`extra_body={"top_k":5,"headers":{"X-Who":"PLANTED-nested"}}`},
		"mcp": {plantedAddress(tools, "mcp"),
			"sh server.sh --api-key PLANTED-option --token=PLANTED-joined postgresql://u:PLANTED-db@localhost/db"},
		"header":  {"Authorization: Bearer PLANTED-header", "X-Who: PLANTED-who"},
		"mcp-env": {"SERVER_TOKEN=PLANTED-mcp-env"},
		"app":     {"sh server.sh --api-key PLANTED-option postgresql://u:PLANTED-db@localhost/db"},
		"redact":  {"PLANTED-[a-z]+"},

		"embedder": {plantedAddress(model, "embedder")},
		"retriever": {"web=" + plantedAddress(model, "retriever"),
			"script=sh server.sh --api-key PLANTED-option postgresql://u:PLANTED-db@localhost/db"},
	}
}

// echo returns all that a request holds besides the conversation. Its pin, a short text, is returned apart.
func echo(r *http.Request) (all, pin string) {
	body, _ := io.ReadAll(r.Body)
	var members map[string]json.RawMessage
	_ = json.Unmarshal(body, &members)
	delete(members, "messages")
	delete(members, "tools")
	pin = cmp.Or(string(members["pin"]), "null")
	delete(members, "pin")
	settings, _ := json.Marshal(members)
	return fmt.Sprint(r.URL, " ", r.Header, " ", string(settings)), pin
}

// echoing is a model that calls the wrong tool, or else fails with a status, and repeats what it was sent.
func echoing(status int) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		all, pin := echo(r)
		said := jsonx.Quote("invalid tools in " + all)
		w.WriteHeader(status)
		if status != http.StatusOK {
			fmt.Fprintf(w, `{"error":{"message":%s},"pin":%s}`, said, pin)
			return
		}
		fmt.Fprintf(w, `{"pin":%s,"choices":[{"finish_reason":"tool_calls","message":{"content":%s,
			"tool_calls":[{"id":"1","type":"function","function":{"name":"b","arguments":"{}"}}]}}]}`, pin, said)
	})
}

func listingTools() http.Handler {
	server := sdk.NewServer(&sdk.Implementation{Name: "listing", Version: "1"}, nil)
	server.AddTool(&sdk.Tool{Name: "c", Description: "Does c.", InputSchema: map[string]string{"type": "object"}}, nil)
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil)
}

var _ = Describe("a secret", func() {
	var folder string
	var inputs []string

	write := func(name, text string) {
		inputs = append(inputs, name)
		Expect(os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600)).To(Succeed())
	}
	leaks := func(text string) []string { return regexp.MustCompile(planted+`[\w/-]*`).FindAllString(text, -1) }
	// check looks through what a command has printed, and every file that has been written.
	check := func(session *gexec.Session) string {
		GinkgoHelper()
		output := string(session.Out.Contents()) + string(session.Err.Contents())
		Expect(leaks(output)).To(BeEmpty(), "in the output of %v", session.Command.Args[:2])
		Expect(output).NotTo(ContainSubstring("unknown flag"))
		for _, file := range Must(os.ReadDir(folder)) {
			if !slices.Contains(inputs, file.Name()) {
				Expect(leaks(Read(filepath.Join(folder, file.Name())))).To(BeEmpty(), "in %s", file.Name())
			}
		}
		return output
	}
	try := func(line string, flags ...[]string) string {
		GinkgoHelper()
		return check(tooltrial(folder, append(strings.Fields(line), slices.Concat(flags...)...)...))
	}
	given := func(name string, values ...string) (words []string) {
		for _, value := range values {
			words = append(words, "--"+name, value)
		}
		return words
	}

	BeforeEach(func() {
		folder = GinkgoT().TempDir()
		inputs = nil
		write("s.yaml", plantedSuite)
		write("server.sh", plantedServer)
		for name := range strings.FieldsSeq(`OPENAI_API_KEY OPENAI_ADMIN_KEY OPENAI_ORG_ID OPENAI_PROJECT_ID
			ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN GEMINI_API_KEY GOOGLE_API_KEY`) {
			GinkgoT().Setenv(name, planted+"-"+name)
		}
	})

	It("is planted in every flag that is not listed as harmless", func() {
		carriers := plantedFlags(&Server{}, &Server{})
		for _, command := range rootCommand(terminal{}).Commands() {
			command.Flags().VisitAll(func(flag *pflag.Flag) {
				if !isHarmless(flag) {
					Expect(slices.Collect(maps.Keys(carriers))).To(ContainElement(flag.Name),
						"plant a secret in --%s here, or add it to harmlessFlags", flag.Name)
				}
			})
		}
	})

	It("in a program's command reaches no output", func() {
		Expect(try("run s.yaml --model mock --out run.jsonl --record rec.jsonl --report r.html",
			given("app", plantedFlags(&Server{}, &Server{})["app"]...))).To(ContainSubstring("cannot start"))
	})

	It("is withheld from a flag that nobody has thought about", func() {
		command := &cobra.Command{Use: "run"}
		command.Flags().String("novel", "", "")
		command.Flags().Int("count", 0, "")
		Expect(command.ParseFlags([]string{"--novel", planted, "--count", "3"})).To(Succeed())
		Expect(strings.Join(wholeLine(command, nil), " ")).To(Equal("tooltrial run --count 3 --novel WITHHELD"))
	})

	DescribeTable("in a provider's own variable reaches no output", func(model string) {
		server := Serve(echoing(http.StatusUnauthorized))
		output := try("run s.yaml -v --retries 0 --out run.jsonl --record rec.jsonl --report r.html",
			given("model", model), given("base-url", server.URL))
		Expect(output).To(ContainSubstring("[key]"))
	}, Entry(nil, "anthropic:m"), Entry(nil, "gemini:m"))

	DescribeTable("in a model's flags reaches no output", func(status int) {
		model := Serve(echoing(status))
		flags := plantedFlags(model, model)
		ask := slices.Concat(given("base-url", flags["base-url"]...), given("param", flags["param"]...),
			given("model", "m"), given("retries", "0"))
		reports := given("report", "r.json", "r.md", "r.xml", "r.html", "r.csv")

		Expect(try("run s.yaml -v --out run.jsonl --record rec.jsonl", ask, reports)).To(ContainSubstring("[key]"))
		Expect(model.Requests()).
			To(ConsistOf(And(ContainSubstring("PLANTED-param"), ContainSubstring("PLANTED-nested"))))
		try("sweep s.yaml --counts 2 --format json --out sweep.jsonl", ask)
		try("explain s.yaml --budget 4 --record lab.jsonl", ask)
		try("tune s.yaml --rounds 1 --repeat 1 --record lab.jsonl", ask)
		try("init s.yaml --out drafted.yaml", ask[:len(ask)-2])
		if status == http.StatusOK {
			Expect(try("report run.jsonl -v")).To(ContainSubstring("--param api_key=WITHHELD"))
			try("compare run.jsonl run.jsonl")
			Expect(try("run s.yaml --replay rec.jsonl --prune-all --out again.jsonl")).To(ContainSubstring("FAIL"))
			try("import rec.jsonl --out imported.yaml --record imported.jsonl", given("redact", flags["redact"]...))
		}
	},
		Entry("when the model answers", http.StatusOK),
		Entry("when the request is refused", http.StatusBadRequest),
		Entry("when the key is", http.StatusUnauthorized),
	)

	DescribeTable("in the environment, .env or tooltrial.yaml reaches no output", func(status int) {
		model := Serve(echoing(status))
		write(".env", "OPENAI_API_KEY=PLANTED-file-key\nOTHER_KEY=PLANTED-other-key\n"+
			"OPENAI_BASE_URL='"+plantedAddress(model, "file")+"'\n")
		write("tooltrial.yaml", fmt.Sprintf(plantedConfig, plantedAddress(model, "yaml")))
		try("run s.yaml -v --model m --model named --retries 0 --out run.jsonl --record rec.jsonl")
		GinkgoT().Setenv("OPENAI_BASE_URL", plantedAddress(model, "variable"))
		try("run s.yaml -v --model m --retries 0 --out other.jsonl")
		Expect(model.Requests()).To(HaveLen(3))
	},
		Entry("when the model answers", http.StatusOK),
		Entry("when the server fails", http.StatusInternalServerError),
	)

	It("reaches no message about a mistake", func() {
		for _, flags := range [][]string{
			given("param", "PLANTED-no-name"), given("param", "PLANTED0padded=="),
			given("param", "key=PLANTED and more"),
			given("base-url", "PLANTED-no-url"), given("base-url", "http://u:PLANTED%zz@127.0.0.1:1/v1"),
			given("base-url", "http://127.0.0.1:1/PLANTED-unreachable?q=PLANTED-query"),
		} {
			try("run s.yaml --model m --retries 0", given("base-url", "http://127.0.0.1:1/v1"), flags)
		}
		write("tooltrial.yaml", "models: {m: {api_key: PLANTED-a, api_key_env: PLANTED-b, base_url: PLANTED-c}}")
		Expect(try("run s.yaml --model m")).To(ContainSubstring("tooltrial.yaml:1"))
	})

	It("is left out of a batch, where it is a credential", func() {
		try("run s.yaml --model mock --batch-out batch.jsonl --param api_key=PLANTED-key --param user=somebody")
		Expect(Read(filepath.Join(folder, "batch.jsonl"))).To(ContainSubstring(`"user":"somebody"`))
	})

	It("in an MCP server's flags reaches no output", func() {
		good := plantedFlags(&Server{}, Serve(listingTools()))
		bad := plantedFlags(&Server{}, Serve(echoing(http.StatusForbidden)))
		headers := given("header", good["header"]...)
		listed := slices.Concat(given("mcp", good["mcp"][0]), headers)
		try("sweep s.yaml --model mock --counts 3 --out run.jsonl", listed)
		Expect(Read(filepath.Join(folder, "run.jsonl"))).To(ContainSubstring("X-Who: WITHHELD"))
		for _, command := range []string{"tools", "lint", "init --out listed.yaml"} {
			try(command, listed)
		}
		Expect(try("tools", given("mcp", bad["mcp"][0]), headers)).To(ContainSubstring("MCP server"))
		Expect(try("lint", given("mcp", bad["mcp"][1]), given("mcp-env", bad["mcp-env"]...))).
			To(ContainSubstring("cannot start"))
	})

	It("in a client's configuration reaches no output", func() {
		GinkgoT().Setenv("WHO", planted+"-variable")
		web := `"web": {"url": "` + plantedAddress(Serve(listingTools()), "mcp") + `", "headers": {"X-Who": "${WHO}"}}`
		write("good.json", `{"mcpServers": {`+web+`}}`)
		write("bad.json", `{"mcpServers": {`+web+`, "local": {"command": "sh",
			"args": ["server.sh", "--api-key", "PLANTED-option", "${WHO}"], "env": {"SERVER_TOKEN": "PLANTED-env"}}}}`)
		write("torn.json", `{"mcpServers": PLANTED}`)
		try("sweep s.yaml --model mock --counts 3 --out run.jsonl --mcp-config good.json")
		Expect(Read(filepath.Join(folder, "run.jsonl"))).To(ContainSubstring(`"--mcp-config","good.json"`))
		Expect(try("tools --mcp-config bad.json")).To(MatchRegexp(`"local": sh server.sh(?s:.*)"local".*cannot start`))
		Expect(try("lint --mcp-config torn.json")).To(ContainSubstring("torn.json:1:16"))
	})

	It("in a retriever's flags reaches no output", func() {
		server := Serve(echoing(http.StatusForbidden))
		flags := plantedFlags(server, server)
		Expect(try("recall s.yaml --record rec.jsonl", given("retriever", flags["retriever"]...))).
			To(And(ContainSubstring("status 403"), ContainSubstring("cannot start")))
		Expect(try("recall s.yaml --embedder e --record rec.jsonl", given("base-url", flags["base-url"]...))).
			To(ContainSubstring("the embedder e: status 403"))
		Expect(try("recall s.yaml", given("embedder", flags["embedder"]...))).To(ContainSubstring("a model's name"))
		for _, slip := range []string{"PLANTED0padded==", plantedAddress(server, "unnamed"), "a=PLANTED-program"} {
			try("recall s.yaml", given("retriever", slip))
		}
	})

	DescribeTable("that passes through the proxy reaches no output", func(status int) {
		model := Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			said := fmt.Sprint("invalid tools at ", r.URL, r.Header)
			w.WriteHeader(status)
			if status == http.StatusOK {
				fmt.Fprint(w, Says(said))
			} else {
				fmt.Fprintf(w, `{"error":{"message":%s}}`, jsonx.Quote(said))
			}
		}))
		upstream := plantedFlags(model, model)["upstream"][0]
		proxy, address := listening(folder, "proxy", "--upstream", upstream, "--record", "traffic.jsonl")
		tooltrial(folder, "run", "s.yaml", "--model", "m", "--base-url", address)
		check(proxy.Interrupt().Wait(patience))
		Expect(Read(filepath.Join(folder, "traffic.jsonl"))).To(ContainSubstring("invalid tools at"))
	},
		Entry("when the model answers", http.StatusOK),
		Entry("when the request is refused", http.StatusBadRequest),
	)
})
