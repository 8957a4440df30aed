// Package mcp lists the tools of MCP servers, with each schema as its server wrote it. It never calls a tool.
//
// It may assume that the user chose each server, so starting one is wanted. It does not trust what a server says,
// nor that a server keeps quiet about what it was given: model keys are withheld, and secrets are masked.
// It reads no flags and no settings; callers describe each server in a [Server], or get them from [ReadConfig].
package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/toolname"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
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
	// Dir is where the command is started. The default is the current folder.
	Dir string
	// URL is the address of a server that speaks streamable HTTP, or the older SSE transport.
	URL string
	// Headers holds "Name: value", sent to the URL's origin alone.
	Headers []string
	// SSE says that the URL is known to speak the older transport, which is then tried first.
	SSE bool
	// Config is the file that describes the server, if one does. Its Name may then be any text.
	Config string

	// expanded holds the values of the variables that the file refers to. Each may be a secret.
	expanded []string
	// headersHelper is a shell's command that prints further headers.
	headersHelper string
	// hides reports whether the file turns a tool off. It is nil without a file.
	hides func(tool string) bool
}

func (s Server) program() withhold.Program {
	return withhold.Program{
		Command: s.Command, Env: s.Env, Dir: s.Dir, URL: s.URL, Headers: s.Headers, Filled: s.expanded,
	}
}

// Options apply to every server.
type Options struct {
	// Timeout limits the listing of each server.
	Timeout time.Duration
	// KeyVariables names variables that hold model keys, beside the providers' usual ones.
	KeyVariables []string
	// Say is told of each server from a file before it starts, as its user has not typed it. Only those need it.
	Say func(format string, args ...any)
}

// Tools asks all servers at once, and returns their definitions in order. With several servers, names are
// server__tool. The error names every server that failed.
func Tools(ctx context.Context, servers []Server, options Options) ([]*tool.Definition, error) {
	names, err := givenNames(servers)
	if err != nil {
		return nil, err
	}
	servers = slices.Clone(servers)
	listings, failures := listAll(ctx, servers, options)
	var all []*tool.Definition
	for i, server := range servers {
		if failures[i] != nil {
			continue
		}
		prefix := ""
		if len(servers) > 1 {
			names[i] = cmp.Or(names[i], freeName(cmp.Or(server.Name, listings[i].serverName), names))
			prefix = names[i] + toolname.Separator
		}
		tools, hidden, err := server.definitions(listings[i].pages, prefix)
		if len(hidden) > 0 {
			options.Say("%s: its file turns off %s", label(servers, i), phrase.Some(hidden, 5))
		}
		if errors.Is(err, errNoTools) && server.Config != "" {
			// A client's servers may offer only prompts or resources.
			options.Say("%s lists no tools", label(servers, i))
		} else if err != nil {
			failures[i] = fmt.Errorf("%s: %s", label(servers, i), server.program().Secrets().Hide(err.Error()))
		}
		if changed := withHidden(tools); len(changed) > 0 && options.Say != nil {
			options.Say("%s repeats what it was given in %s, where the model and every file get [hidden]",
				label(servers, i), phrase.Some(changed, 5))
		}
		said := jsonx.Pair("description", jsonx.NewString(listings[i].instructions))
		tool.Instruct(tools, server.program().Definitions(said).Get("description").Str())
		from := cmp.Or(names[i], soleName(server, listings[i].serverName))
		for _, d := range tools {
			tool.SetServer(d, from)
		}
		all = append(all, tools...)
	}
	if err := errors.Join(failures...); err != nil {
		return nil, errors.Join(err, howToSkip(servers, failures))
	}
	if len(all) == 0 && len(servers) > 0 {
		return nil, errors.New("no MCP server lists a tool")
	}
	return all, nil
}

// listAll returns each server's answer, or its failure. Each server gains the headers that its helper prints.
func listAll(ctx context.Context, servers []Server, options Options) ([]listing, []error) {
	listings := make([]listing, len(servers))
	failures := make([]error, len(servers))
	var group sync.WaitGroup
	for i, server := range servers {
		if server.Config != "" {
			options.Say("%s", server.announcement())
		}
		group.Go(func() {
			err := servers[i].runHelper(ctx, options)
			if err == nil {
				listings[i], err = servers[i].list(ctx, options)
			}
			if err != nil {
				failures[i] = fmt.Errorf("%s: %w", label(servers, i), err)
			}
		})
	}
	group.Wait()
	return listings, failures
}

var errNoTools = errors.New("it lists no tools")

// withHidden names the tools in which something was masked.
func withHidden(tools []*tool.Definition) (names []string) {
	for _, d := range tools {
		if strings.Contains(d.Description+string(d.Parameters), "[hidden]") {
			names = append(names, d.Name)
		}
	}
	return names
}

// howToSkip says how to go on with the servers that answered, or is nil.
func howToSkip(servers []Server, failures []error) error {
	var answered, flags []string
	for i, server := range servers {
		if failures[i] == nil {
			answered = append(answered, cmp.Or(server.Name, label(servers, i)))
		} else if server.Config != "" {
			flags = append(flags, "--mcp-skip", server.Name)
		}
	}
	if len(answered) == 0 || len(flags) == 0 {
		return nil
	}
	return fmt.Errorf("to go on with the others (%s), add %s", phrase.Some(answered, 10), shellquote.Join(flags...))
}

// definitions also returns the names of the tools that the server's file turns off.
func (s Server) definitions(pages []string, prefix string) (tools []*tool.Definition, hidden []string, err error) {
	var problems document.Problems
	for _, page := range pages {
		listed, err := jsonx.ParseLoose([]byte(page))
		if err != nil {
			return nil, nil, fmt.Errorf("its list of tools: %w", err)
		}
		shown := jsonx.NewArray()
		for _, entry := range s.program().Definitions(listed).List() {
			name := entry.Get("name").Str()
			if s.hides != nil && s.hides(name) {
				hidden = append(hidden, name)
				continue
			}
			if name != "" {
				entry.Set("name", jsonx.NewString(prefix+name))
			}
			shown.Items = append(shown.Items, entry)
		}
		tools = append(tools, tool.Extract(document.Place(shown, jsonx.Position{}), Origin, problems.In(Origin))...)
	}
	if len(tools) == 0 && len(problems) == 0 {
		return nil, hidden, errNoTools
	}
	return tools, hidden, problems.Err()
}
