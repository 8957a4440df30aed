package main

import (
	"github.com/spf13/pflag"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/execute"
	"github.com/tooltrial/tooltrial/internal/mcp"
)

// inOrder is a flag whose meaning depends on its place in the line. Its value may be a secret, so it is never shown,
// and is checked later: pflag would quote a value that it refused.
type inOrder func(value string)

func (inOrder) Type() string   { return "string" }
func (inOrder) String() string { return "" }

func (take inOrder) Set(value string) error {
	take(value)
	return nil
}

func mcpFlags(f *pflag.FlagSet, servers *execute.Servers) {
	header := func(value string) { servers.Last().Headers = append(servers.Last().Headers, value) }
	variable := func(value string) { servers.Last().Env = append(servers.Last().Env, value) }
	name := func(value string) { servers.Last().Name = value }

	f.Var(inOrder(servers.Add), "mcp", "take tools from an MCP server, given as a `COMMAND` or a URL; repeatable")
	f.Var(inOrder(header), "header", "a `HEADER` for the --mcp before it, as 'Name: value'; repeatable")
	f.Var(inOrder(variable), "mcp-env", "pass a variable to the --mcp before it, as `NAME[=VALUE]`; repeatable")
	f.Var(inOrder(name), "mcp-name", "the `NAME` in NAME__tool for the --mcp before it (default the server's own)")
	f.StringArrayVar(&servers.Files, "mcp-config", nil,
		"take tools from the MCP servers in a client's `FILE`, starting its commands; repeatable")
	f.StringArrayVar(&servers.Skip, "mcp-skip", nil, "leave out the server of this `NAME` in --mcp-config; repeatable")
	f.DurationVar(&servers.Timeout, "mcp-timeout", mcp.DefaultTimeout, "the time allowed for listing a server's tools")
	servers.Config = func() string {
		path, _ := f.GetString("config") // a command that asks no model has no such flag
		return path
	}
}

// listingFlags are mcpFlags for a command that asks no model, where --timeout can mean only a server's or a program's.
func listingFlags(f *pflag.FlagSet, servers *execute.Servers) {
	mcpFlags(f, servers)
	f.DurationVar(&servers.Timeout, "timeout", mcp.DefaultTimeout, "the time allowed for a server or a program")
}
