// Package toolname joins and parts the names that tools have where several MCP servers are offered: server__tool.
// It assumes that a server's name has no two underscores in a row and does not end in one; a tool's own name may.
package toolname

import "strings"

// Separator stands between a server's name and its tool's.
const Separator = "__"

// OfClient starts the name of a tool that an MCP client has of its own, such as its shell.
const OfClient = "client:"

// Split returns the server that a name holds, or "", and the tool's own name.
func Split(name string) (server, bare string) {
	server, bare, _ = strings.Cut(name, Separator)
	if server == "" || bare == "" {
		return "", name
	}
	// Claude Code writes mcp__server__tool.
	if inner, own, _ := strings.Cut(bare, Separator); server == "mcp" && inner != "" && own != "" {
		return inner, own
	}
	return server, bare
}

// Server returns the server that a name holds, or "".
func Server(name string) string {
	server, _ := Split(name)
	return server
}

// Bare returns a name without its server.
func Bare(name string) string {
	_, bare := Split(name)
	return bare
}
