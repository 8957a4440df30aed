// Package mcp lists the tools of MCP servers, with each schema as its server wrote it. It never calls a tool.
//
// It may assume that the user chose each server, so starting one is wanted. It does not trust what a server says,
// nor that a server keeps quiet about what it was given: model keys are withheld, and errors are cleaned of secrets.
// It reads no flags and no settings; callers describe each server in a [Server].
package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Origin stands for the file of a definition that a server listed.
const Origin = "mcp"

// DefaultTimeout leaves time for a server that is installed on first use.
const DefaultTimeout = time.Minute

// Server says how to reach one server: by Command or by URL.
type Server struct {
	// Name prefixes its tools where there are several servers. The default is the name that it gives itself.
	Name string
	// Command is a program and its arguments, which is run without a shell.
	Command []string
	// Env holds NAME=VALUE, set for the command over what it inherits.
	Env []string
	// URL is the address of a server that speaks streamable HTTP, or the older SSE transport.
	URL string
	// Headers holds "Name: value", sent to the URL's origin alone.
	Headers []string
}

// Options apply to every server.
type Options struct {
	// Timeout limits the listing of each server.
	Timeout time.Duration
	// KeyVariables names variables that hold model keys, beside the providers' usual ones.
	KeyVariables []string
}

// Tools returns the definitions of the servers, in order. With several servers, names are server__tool.
func Tools(ctx context.Context, servers []Server, options Options) ([]*tool.Definition, error) {
	taken, err := givenNames(servers)
	if err != nil {
		return nil, err
	}
	var all []*tool.Definition
	for i, server := range servers {
		listed, err := server.list(ctx, options)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", label(servers, i), err)
		}
		prefix := ""
		if len(servers) > 1 {
			name := cmp.Or(server.Name, freeName(listed.serverName, taken))
			taken = append(taken, name)
			prefix = name + "__"
		}
		tools, err := definitions(listed.pages, prefix)
		if err != nil {
			return nil, fmt.Errorf("%s: %s", label(servers, i), secretsOf(server).hide(err.Error()))
		}
		all = append(all, tools...)
	}
	return all, nil
}

// label names a server in an error by its place, as its command or URL may hold a secret.
func label(servers []Server, index int) string {
	if len(servers) == 1 {
		return "the MCP server"
	}
	return fmt.Sprintf("MCP server %d of %d", index+1, len(servers))
}

var notInToolName = regexp.MustCompile(`[^a-zA-Z0-9_-]+`)

func givenNames(servers []Server) ([]string, error) {
	var names []string
	for i, server := range servers {
		switch {
		case notInToolName.MatchString(server.Name):
			return nil, fmt.Errorf("%s: a name is letters, digits, underscores and hyphens", label(servers, i))
		case slices.Contains(names, server.Name):
			return nil, fmt.Errorf("two MCP servers are named %s", server.Name)
		case server.Name != "":
			names = append(names, server.Name)
		}
	}
	return names, nil
}

// freeName fits a server's own name to a tool's, and numbers it if it is taken.
func freeName(own string, taken []string) string {
	base := cmp.Or(strings.Trim(notInToolName.ReplaceAllString(own, "-"), "-"), "server")
	name := base
	for number := 2; slices.Contains(taken, name); number++ {
		name = base + strconv.Itoa(number)
	}
	return name
}

func definitions(pages []string, prefix string) ([]*tool.Definition, error) {
	var tools []*tool.Definition
	var problems document.Problems
	for _, page := range pages {
		listed, err := jsonx.ParseLoose([]byte(page))
		if err != nil {
			return nil, fmt.Errorf("its list of tools: %w", err)
		}
		for _, entry := range listed.List() {
			if name := entry.Get("name").Str(); name != "" {
				entry.Set("name", jsonx.NewString(prefix+name))
			}
		}
		tools = append(tools, tool.Extract(document.Place(listed, jsonx.Position{}), Origin, problems.In(Origin))...)
	}
	if len(tools) == 0 && len(problems) == 0 {
		return nil, errors.New("it lists no tools")
	}
	return tools, problems.Err()
}
