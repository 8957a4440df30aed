package mcp_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/mcp"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

var _ = Describe("a client's configuration", func() {
	var project, said string
	say := func(format string, args ...any) { said += fmt.Sprintf(format, args...) + "\n" }
	none := func(string) bool { return false }
	put := func(name, text string) string {
		path := filepath.Join(project, name)
		Expect(os.MkdirAll(filepath.Dir(path), 0o700)).To(Succeed())
		Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
		return path
	}
	read := func(text string) ([]mcp.Server, error) {
		return mcp.ReadConfig(put(".vscode/mcp.json", text), none, say)
	}
	listed := func(servers ...string) ([]*tool.Definition, error) {
		configured := Must(read(`{"servers": {` + strings.Join(servers, ",") + `}}`))
		return mcp.Tools(GinkgoT().Context(), configured, mcp.Options{Timeout: 20 * time.Second, Say: say})
	}
	scripted := func(name, before string) string {
		return fmt.Sprintf(`%q: {"command": "sh", "args": [%q, "swordfish"]}`, name, script(before, "").Command[1])
	}
	BeforeEach(func() {
		project = GinkgoT().TempDir()
		said = ""
		GinkgoT().Setenv("PASS", "swordfish")
		GinkgoT().Setenv("BLANK", "")
	})

	DescribeTable("is read as it is kept by", func(text string) {
		Expect(Must(read(text))).To(ConsistOf(HaveField("Command", []string{"run", "http://a//b", "8"})))
	},
		Entry("Claude and Cursor", `{"mcpServers": {"a": {"command": "run", "args": ["http://a//b", 8]}}}`),
		Entry("VS Code", "\uFEFF{/* ours */\r\n"+`"inputs": [], "servers": {
			"a": {"type": "stdio", "command": "run", "args": ["http://a//b", "8",],},
			"b": {"command": "${input:x}", "disabled": true}}} // end`),
		Entry("VS Code's settings", `{"mcp": {"servers": {"a": {"command": "run", "args": ["http://a//b", "8"]}}}}`),
	)

	It("gives the servers of the user and of the project at hand", func() {
		servers := Must(mcp.ReadConfig(put(".claude.json", fmt.Sprintf(`{
			"mcpServers": {"a": {"command": "user"}, "b": {"command": "kept"}, "c": {"command": "off"}},
			"projects": {
				%q: {"mcpServers": {"a": {"command": "own"}}, "disabledMcpServers": ["c"]},
				"/elsewhere": {"mcpServers": {"d": {"command": "other"}}}}}`, filepath.Dir(Must(os.Getwd())))), none,
			say))
		Expect(servers).To(HaveExactElements(
			HaveField("Command", []string{"own"}), HaveField("Command", []string{"kept"})))
		Expect(said).To(ContainSubstring(`"c" is disabled`))
	})

	DescribeTable("has its variables filled in", func(written, want string) {
		GinkgoT().Setenv("HOME", "/home/u")
		put(".env", "FILED=from-file\nOWN=replaced")
		server := Must(read(`{"servers": {"a": {"command": "run", "args": ["` + written + `"],
			"envFile": "${workspaceFolder}/.env", "env": {"OWN": "its-${PASS}"}}}}`))[0]
		Expect(server.Command[1]).To(Equal(strings.ReplaceAll(want, "PROJECT", project)))
		Expect(server.Env).To(Equal([]string{"FILED=from-file", "OWN=its-swordfish"}))
	},
		EntryDescription("%s is %s"),
		Entry(nil, "${PASS} ${env:PASS} $PASS [${BLANK}]", "swordfish swordfish $PASS []"),
		Entry(nil, "${PASS:-a} ${NOT_SET:-b:c} ${BLANK:-d} ${NOT_SET:-${PASS}}", "swordfish b:c d swordfish"),
		Entry(nil, "${workspaceFolder}${/}a ${userHome}", "PROJECT/a /home/u"),
		Entry(nil, "${OWN} ${FILED}", "its-swordfish from-file"),
	)

	DescribeTable("is refused, with the place and no value, for", func(entry, want string) {
		_, err := read("{\"servers\": {\n\"a\": " + entry + "}}")
		Expect(err).To(MatchError(And(MatchRegexp(`mcp.json:2:\d+: .*`+want), Not(ContainSubstring("sword")))))
	},
		Entry("an unset variable", `{"command": "run", "env": {"A": "sword${NOT_SET}"}}`, `"a".*NOT_SET is not set`),
		Entry("an input", `{"url": "http://127.0.0.1", "headers": {"A": "${input:key}"}}`, `input:key.*env:NAME`),
		Entry("bad JSON", `{"command": swordfish}`, "not JSON"),
		Entry("nothing to start", `{"args": ["sword"]}`, "needs a command"),
		Entry("another transport", `{"type": "ws", "url": "ws://sword"}`, "stdio, http or sse"),
		Entry("arguments as text", `{"command": "run", "args": "sword"}`, "must be a list"),
		Entry("a missing folder", `{"command": "run", "cwd": "gone"}`, "not a folder"),
	)

	It("is refused where it has no server", func() {
		Expect(read(`{"tools": []}`)).Error().To(MatchError(ContainSubstring("no MCP server")))
	})

	It("has its servers listed at once, in its project, under names that APIs take", func() {
		address := demanding("swordfish", sdk.NewSSEHandler(sdkServer, nil))
		// Each script waits for the other.
		tools := Must(listed(
			scripted("my files", `touch one; until [ -e two ]; do sleep 0.05; done`),
			scripted("my-files", `touch two; until [ -e one ]; do sleep 0.05; done`),
			`"1a__b": {"type": "sse", "url": "`+address+`", "headers": {"X-Token": "${PASS}"}}`,
		))
		Expect(tool.Names(tools)).To(Equal([]string{"my-files2__a", "my-files__a", "_1a_b__a"}))
		Expect(filepath.Join(project, "one")).To(BeAnExistingFile())
		Expect(said).To(And(MatchRegexp(`"my files": sh \S+server.sh`), Not(ContainSubstring("sword"))))
	})

	It("has every server that fails named", func() {
		_, err := listed(scripted("a", `echo "bad $1" >&2; exit 1`), scripted("b", ""), `"c": {"command": "./gone"}`)
		Expect(strings.Split(err.Error(), "\n")).To(HaveExactElements(
			MatchRegexp(`server "a".*bad \[hidden]`), MatchRegexp(`server "c".*gone`),
			"to go on with the others (b), add --mcp-skip a --mcp-skip c"))
	})

	It("may have a server without tools", func() {
		empty := script("", `*tools/list*) reply '"result":{"tools":[]}';;`).Command[1]
		tools := Must(listed(scripted("a", ""), fmt.Sprintf(`"b": {"command": "sh", "args": [%q]}`, empty)))
		Expect(tool.Names(tools)).To(Equal([]string{"a__a"}))
		Expect(said).To(ContainSubstring(`"b" lists no tools`))
	})
})
