package document

import (
	"bytes"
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
			"give the tool definitions that your application makes from it, or its MCP server with --mcp"
	case root.At("/log/entries") != nil:
		return "a HAR capture of traffic",
			"if it was saved with its bodies, tooltrial import FILE --out suite.yaml makes a suite from it"
	case root.First("providers", "targets") != nil && root.First("prompts", "tests", "defaultTest") != nil,
		root.Get("prompts") != nil && root.Get("tests") != nil:
		return "a promptfoo configuration",
			"put the list under its provider's config.tools in a file, and tooltrial init FILE starts a suite from that"
	case root.First("tools", "functions", "name") == nil && listsServers(root):
		return "a list of MCP servers to start",
			"give it with --mcp-config, or one server's command or URL with --mcp"
	}
	return "", ""
}

func listsServers(root *jsonx.Value) bool {
	if root.First("mcpServers", "mcp_servers", "context_servers") != nil || root.At("/mcp/servers") != nil {
		return true
	}
	return slices.ContainsFunc(root.First("servers", "mcp").Fields(), func(server jsonx.Member) bool {
		return server.Value.First("command", "url") != nil
	})
}
