package execute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/settings"
	"github.com/tooltrial/tooltrial/internal/mcp"
	"github.com/tooltrial/tooltrial/internal/system/process"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Servers is what the command line says about MCP servers. The zero value is none, and has no tools.
type Servers struct {
	Timeout time.Duration
	// Files names the configurations of MCP clients, whose servers join those of --mcp.
	Files []string
	// Skip names servers of those files that are left out.
	Skip []string
	// Config returns the value of --config, whose keys are withheld from servers too. It may be nil.
	Config func() string

	written []ServerFlags
	// early holds what stands before the first --mcp.
	early ServerFlags
}

// ServerFlags is one --mcp, and the flags that follow it. Errors never quote them, as any may hold a secret.
type ServerFlags struct {
	target string
	Name   string
	// Headers holds "Name: value", and Env holds NAME or NAME=VALUE.
	Headers, Env []string
}

// Add begins another server, given as a command or a URL. An empty target, as from an unset variable, is none.
func (s *Servers) Add(target string) {
	s.written = append(s.written, ServerFlags{target: target})
}

// Last returns the server that a flag at this point of the command line belongs to.
func (s *Servers) Last() *ServerFlags {
	if len(s.written) == 0 {
		return &s.early
	}
	return &s.written[len(s.written)-1]
}

// Given reports whether there is any server.
func (s *Servers) Given() bool {
	hasTarget := func(flags ServerFlags) bool { return flags.target != "" }
	return len(s.Files) > 0 || slices.ContainsFunc(s.written, hasTarget)
}

// tools lists those of every server.
func (s *Servers) tools(ctx context.Context, say Say) ([]*tool.Definition, error) {
	servers, err := s.resolve()
	if err != nil {
		return nil, err
	}
	configured, err := s.configured(say)
	if err != nil {
		return nil, err
	}
	servers = append(servers, configured...)
	if len(servers) == 0 && len(s.Files) > 0 {
		return nil, errors.New("--mcp-skip leaves no server")
	}
	options := mcp.Options{Timeout: s.Timeout, Say: say}
	if slices.ContainsFunc(servers, func(server mcp.Server) bool { return server.URL == "" || server.Config != "" }) {
		config := ""
		if s.Config != nil {
			config = s.Config()
		}
		options.KeyVariables, err = settings.KeyVariables(config)
		if err != nil {
			return nil, err
		}
	}
	return mcp.Tools(ctx, servers, options)
}

func (s *Servers) configured(say Say) ([]mcp.Server, error) {
	var names []string
	skip := func(name string) bool {
		names = append(names, name)
		return slices.Contains(s.Skip, name)
	}
	var servers []mcp.Server
	for _, path := range s.Files {
		listed, err := mcp.ReadConfig(path, skip, say)
		if err != nil {
			return nil, err
		}
		servers = append(servers, listed...)
	}
	for _, name := range s.Skip {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("--mcp-skip: no --mcp-config has a server named %q%s", name,
				phrase.Suggest(name, names))
		}
	}
	return servers, nil
}

func (s *Servers) resolve() ([]mcp.Server, error) {
	several := len(s.written) > 1
	stray := s.early.Name != "" || len(s.early.Headers) > 0 || len(s.early.Env) > 0
	if stray && len(s.written) == 0 && len(s.Files) > 0 {
		return nil, errors.New("--header, --mcp-env and --mcp-name are for --mcp; with --mcp-config, edit the file")
	}
	if stray && len(s.written) == 0 {
		return nil, errors.New("--header, --mcp-env and --mcp-name are for --mcp; " +
			"a model gets its headers from `headers` in tooltrial.yaml")
	}
	if stray && several {
		return nil, errors.New("with several servers, put --header, --mcp-env and --mcp-name after their own --mcp")
	}
	var servers []mcp.Server
	for _, flags := range s.written {
		if flags.target == "" {
			continue
		}
		flags.Name = cmp.Or(flags.Name, s.early.Name)
		flags.Headers = slices.Concat(s.early.Headers, flags.Headers)
		flags.Env = slices.Concat(s.early.Env, flags.Env)
		server, err := flags.server()
		switch {
		case err != nil:
			return nil, err
		case server.URL != "" && len(server.Env) > 0:
			return nil, errors.New("--mcp-env is for a command, and its --mcp is a URL")
		case several && server.URL == "" && len(server.Headers) > 0:
			return nil, errors.New("--header is for a URL, and the --mcp before it is a command")
		}
		servers = append(servers, server)
	}
	return servers, nil
}

func (f ServerFlags) server() (mcp.Server, error) {
	server := mcp.Server{Name: f.Name, Headers: f.Headers}
	for _, variable := range f.Env {
		if !strings.Contains(variable, "=") {
			value, set := os.LookupEnv(variable)
			if !set {
				return server, errors.New("--mcp-env names a variable that is not set; write NAME or NAME=VALUE")
			}
			variable += "=" + value
		}
		server.Env = append(server.Env, variable)
	}
	if scheme, _, _ := strings.Cut(strings.ToLower(f.target), "://"); scheme == "http" || scheme == "https" {
		server.URL = f.target
		return server, nil
	}
	words, err := process.Words(f.target)
	if err != nil {
		return server, fmt.Errorf("--mcp: %w", err)
	}
	if process.Assigns(words) {
		return server, errors.New("--mcp: the command is run without a shell; set a variable with --mcp-env")
	}
	server.Command = words
	return server, nil
}
