package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"encoding/json"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/onsi/gomega/gexec"

	. "github.com/tooltrial/tooltrial/internal/testkit"
)

// stall is a folder with the tools a and b in tools.json, and a suite of cases that expect a.
// Its model calls the first tool whose description speaks of apples.
type stall struct {
	folder string
	model  *Server
}

const (
	sellsApples = "Sells apples."
	sellsPears  = "Sells pears."
)

func toolJSON(name, description string) string {
	return fmt.Sprintf(`{"name":%q,"description":%q,"parameters":{"type":"object","properties":{}}}`, name, description)
}

func toolsJSON(describeA string) string {
	return "[" + toolJSON("a", describeA) + "," + toolJSON("b", "Deletes all.") + "]"
}

func appleCases(count int) string {
	text := "cases:\n"
	for i := range count {
		text += fmt.Sprintf("  - {id: c%d, prompt: Sell me %d apples., expect: [a]}\n", i, i)
	}
	return text
}

func callsApples(request string) string {
	for _, t := range gjson.Get(request, "tools.#.function").Array() {
		if strings.Contains(t.Get("description").Str, "apples") {
			return Calls(t.Get("name").Str + " {}")
		}
	}
	return Says("We have none.")
}

func newStall() *stall {
	files := map[string]string{"tools.json": toolsJSON(sellsApples), "s.yaml": "tools: tools.json\n" + appleCases(20)}
	return &stall{folder: folderWith(files), model: Serve(Answering(callsApples))}
}

func (s *stall) path(name string) string { return filepath.Join(s.folder, name) }

func (s *stall) write(name, text string) {
	Expect(os.WriteFile(s.path(name), []byte(text), 0o600)).To(Succeed())
}

func (s *stall) read(name string) string { return Read(s.path(name)) }

// ended is a command's exit code, then a colon, and all that it printed.
func ended(session *gexec.Session) string {
	return fmt.Sprintf("%d: %s%s", session.ExitCode(), session.Err.Contents(), session.Out.Contents())
}

func exitsWith(code int, pattern string) OmegaMatcher {
	return And(HavePrefix(strconv.Itoa(code)+": "), MatchRegexp(pattern))
}

func (s *stall) do(line string, more ...string) string {
	GinkgoHelper()
	return ended(tooltrial(s.folder, append(strings.Fields(line), more...)...))
}

// ask is do with the stall's model.
func (s *stall) ask(line string, more ...string) string {
	GinkgoHelper()
	return s.do(line, append(more, "--model", "m", "--base-url", s.model.URL)...)
}

// mcpServer lists tools, each given as its name and then its description, and returns the flag for it.
func mcpServer(name string, tools ...string) string {
	server := sdk.NewServer(&sdk.Implementation{Name: name}, nil)
	for pair := range slices.Chunk(tools, 2) {
		schema := json.RawMessage(`{"type":"object","properties":{}}`)
		server.AddTool(&sdk.Tool{Name: pair[0], Description: pair[1], InputSchema: schema}, nil)
	}
	return "--mcp=" + Serve(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil)).URL
}

// logged is a line of traffic in which a model calls a.
func logged(system, prompt string, tools ...string) string {
	var wrapped []string
	for _, t := range tools {
		wrapped = append(wrapped, `{"type":"function","function":`+t+`}`)
	}
	return fmt.Sprintf(`{"request":{"model":"m","messages":[{"role":"system","content":%q},`+
		`{"role":"user","content":%q}],"tools":[%s]},"response":%s}`+"\n",
		system, prompt, strings.Join(wrapped, ","), Calls("a {}"))
}
