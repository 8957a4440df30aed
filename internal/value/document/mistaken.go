package document

import (
	"bytes"
	"path/filepath"
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Mistaken names a file that people give in place of what is wanted, and says what to do with it.
// It is nil for any other file. root is the parsed text, or nil.
func Mistaken(file string, text []byte, root *jsonx.Value, wanted string) error {
	if isBlank(text) {
		return Problem{File: file, Message: "the file is empty, and should be " + wanted +
			"; if a command wrote it, see whether that failed (tooltrial init writes a suite to start from)"}
	}
	what, advice := identify(root)
	if !root.Is(jsonx.Object) && !root.Is(jsonx.Array) {
		what, advice = identifyText(file, text)
	}
	if what == "" {
		return nil
	}
	return Problem{File: file, Message: "this is " + what + ", not " + wanted + "; " + advice}
}

// isBlank reports whether text has nothing but space, comments and YAML's opening line.
func isBlank(text []byte) bool {
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		if len(line) > 0 && line[0] != '#' && string(line) != "---" {
			return false
		}
	}
	return true
}

func identify(root *jsonx.Value) (what, advice string) {
	switch {
	case root.Get("cases") != nil:
		return "", ""
	case root.First("openapi", "swagger") != nil && root.First("info", "paths") != nil:
		return "an OpenAPI document",
			"test what is generated from it: its MCP server with --mcp 'python server.py', where that calls " +
				"FastMCP.from_openapi or the like, or the agent that loads it with --app 'python agent.py'"
	case root.At("/log/entries") != nil:
		return "a HAR capture of traffic",
			"if it was saved with its bodies, tooltrial import FILE --out suite.yaml makes a suite from it"
	case root.First("providers", "targets") != nil && root.First("prompts", "tests", "defaultTest") != nil,
		root.Get("prompts") != nil && root.Get("tests") != nil:
		return "a promptfoo configuration",
			"put the list under its provider's config.tools in a file, and tooltrial init FILE starts a suite from that"
	case root.First("manifest_version", "dxt_version") != nil && root.Get("server") != nil:
		return "the manifest of an MCP server, which lacks its tools' parameters",
			"give the server's command with --mcp"
	case root.First("eval_cases", "evalCases", "eval_set_id") != nil:
		return "a set of test cases for another harness", "tooltrial import makes a suite from the traces of its run"
	case !root.First("tools", "functions").Is(jsonx.Array) && root.First(schemaKeys...) == nil && listsServers(root):
		return serverList, serverAdvice
	}
	return "", ""
}

const (
	serverList   = "a list of MCP servers to start"
	serverAdvice = "give it with --mcp-config, or one server's command or URL with --mcp"
)

var schemaKeys = []string{"parameters", "inputSchema", "input_schema"}

// identifyText names a file that is no JSON or YAML, and was not meant to be. The parser's advice would mislead.
func identifyText(file string, text []byte) (what, advice string) {
	first, rest, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n"))
	switch {
	case bytes.HasPrefix(first, []byte("{")) && jsonx.Valid(first) && bytes.HasPrefix(rest, []byte("{")):
		return "JSON Lines", "if it is a log of requests, tooltrial import FILE --out suite.yaml makes a suite from it"
	case bytes.Contains(text, []byte("[mcp_servers.")):
		return serverList, serverAdvice
	case HasExtension(file, ".py", ".ts", ".tsx", ".js", ".mjs", ".go", ".java", ".cs", ".rs", ".rb"):
		return "source code",
			"give its command: with --mcp if it is an MCP server, or with --app if it is an agent"
	case HasExtension(file, ".json", ".yaml", ".yml") || bytes.HasPrefix(first, []byte("{")) ||
		filepath.Ext(file) == "":
		return "", ""
	}
	return "a text in another format than JSON or YAML", "tooltrial init writes files to start from"
}

func listsServers(root *jsonx.Value) bool {
	if root.First("mcpServers", "mcp_servers", "context_servers") != nil || root.At("/mcp/servers") != nil {
		return true
	}
	isServer := func(server jsonx.Member) bool { return server.Value.First("command", "url") != nil }
	isPlugins := len(root.Fields()) > 0 && isServer(root.Members[0])
	return isPlugins || slices.ContainsFunc(root.First("servers", "mcp").Fields(), isServer)
}
