// Package mcp lists the tools of an MCP server. It never calls one.
package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tooltrial/tooltrial/internal/client"
	"github.com/tooltrial/tooltrial/internal/document"
	"github.com/tooltrial/tooltrial/internal/jsonx"
	"github.com/tooltrial/tooltrial/internal/lexical"
	"github.com/tooltrial/tooltrial/internal/tool"
)

// Origin stands for the file of a definition that a server listed.
const Origin = "mcp"

// DefaultTimeout leaves time for a server that is installed on first use.
const DefaultTimeout = time.Minute

const maxPages = 10_000

// Server is an MCP server. The zero value is none, and has no tools.
type Server struct {
	// Target is a command, which is run without a shell, or the URL of a streamable HTTP server.
	Target string
	// Headers holds "Name: value", for signing in over HTTP.
	Headers []string
	// Timeout limits the whole listing.
	Timeout time.Duration
}

// Tools returns the server's definitions, each schema as the server wrote it.
func (s Server) Tools(ctx context.Context) ([]*tool.Definition, error) {
	if s.Target == "" {
		return nil, nil
	}
	timeout := cmp.Or(s.Timeout, DefaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("timed out: no list of tools within %v", timeout))
	defer cancel()
	heard, complaints := new(capture), new(capture).begin()
	transport, secrets, err := s.transport(ctx, heard, complaints)
	if err == nil {
		err = list(ctx, transport)
	}
	if err != nil {
		message := cmp.Or(context.Cause(ctx), err).Error()
		if said := complaints.String(); said != "" {
			message += "; it wrote: " + lexical.Clip(said, 1000)
		}
		return nil, errors.New("the MCP server: " + secrets.Mask(message))
	}
	return definitions(heard.pages())
}

func (s Server) transport(ctx context.Context, heard *capture, complaints *text) (sdk.Transport, client.Secrets, error) {
	if address, err := url.Parse(s.Target); err == nil && (address.Scheme == "http" || address.Scheme == "https") {
		web := client.NewHTTP()
		listener := &httpListener{web.Transport, http.Header{}, heard}
		var values []string
		for _, header := range s.Headers {
			name, value, found := strings.Cut(header, ":")
			if !found {
				return nil, nil, errors.New(`a header is written "Name: value"`)
			}
			listener.header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
			values = append(values, strings.Fields(value)...)
		}
		web.Transport = listener
		return &sdk.StreamableClientTransport{Endpoint: s.Target, HTTPClient: web, MaxRetries: -1, DisableStandaloneSSE: true}, client.SecretsOf(address, values...), nil
	}
	line := s.Target
	if runtime.GOOS == "windows" {
		line = strings.ReplaceAll(line, `\`, `/`)
	}
	words, err := shellquote.Split(line)
	if err != nil || len(words) == 0 {
		return nil, nil, errors.New("the command is empty, or a quote in it is left open")
	}
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Stderr, command.WaitDelay = complaints, time.Second
	return stdioListener{&sdk.CommandTransport{Command: command, TerminateDuration: time.Second}, heard}, nil, nil
}

// list asks for every page. The SDK would sort and round what is in them, so they are taken from the transport.
func list(ctx context.Context, transport sdk.Transport) error {
	session, err := sdk.NewClient(&sdk.Implementation{Name: "tooltrial", Version: "1"}, &sdk.ClientOptions{Capabilities: &sdk.ClientCapabilities{}}).Connect(ctx, transport, nil)
	if err != nil {
		return err
	}
	defer session.Close()
	seen := map[string]bool{}
	for cursor := ""; !seen[cursor] && len(seen) < maxPages; {
		seen[cursor] = true
		page, err := session.ListTools(ctx, &sdk.ListToolsParams{Cursor: cursor})
		if err != nil || page.NextCursor == "" {
			return err
		}
		cursor = page.NextCursor
	}
	return fmt.Errorf("its pages repeat, or pass the limit of %d", maxPages)
}

func definitions(pages []string) ([]*tool.Definition, error) {
	var tools []*tool.Definition
	var problems document.Problems
	for _, page := range pages {
		listed, err := jsonx.ParseLoose([]byte(page))
		if err != nil {
			return nil, fmt.Errorf("the MCP server's list of tools: %w", err)
		}
		tools = append(tools, tool.Extract(document.Place(listed, jsonx.Position{}), Origin, problems.In(Origin))...)
	}
	if len(tools) == 0 && len(problems) == 0 {
		return nil, errors.New("the MCP server lists no tools")
	}
	return tools, problems.Err()
}
