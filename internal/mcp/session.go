package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

const (
	maxPages = 10_000
	// shownOutput is how many characters of a failed server's own words an error quotes.
	shownOutput = 1000
)

// A session opens with `initialize` up to this version of the protocol, and with `server/discover` after it.
// The older way is tried first: many older servers hang or exit on a method that they do not know, whereas a newer
// one answers `initialize`, if only with an error.
const (
	olderProtocol  = "2025-11-25"
	newestProtocol = ""
)

// attempt is one way to open a session.
type attempt struct {
	transport sdk.Transport
	protocol  string
}

// listing is what a server answered.
type listing struct {
	serverName, instructions string
	// pages holds each page's list of tools, as JSON.
	pages []string
}

// list returns the server's answer, or an error that holds none of its secrets.
func (s Server) list(ctx context.Context, options Options) (listing, error) {
	timeout := cmp.Or(options.Timeout, DefaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("timed out: no list of tools within %v", timeout))
	defer cancel()

	heard := new(capture)
	output := new(capture).begin()
	var name string
	var err error
	if s.URL != "" {
		name, err = s.askOverHTTP(ctx, heard)
	} else {
		name, err = s.askCommand(ctx, options.KeyVariables, heard, output)
	}
	if err == nil {
		return listing{serverName: name, instructions: heard.instructions(), pages: heard.pages()}, nil
	}

	secrets := s.program().Secrets()
	message := secrets.Hide(cmp.Or(context.Cause(ctx), err).Error())
	if said := output.String(); said != "" {
		// Hiding comes first, as clipping could cut a secret in two.
		message += "; it wrote: " + phrase.Clip(secrets.Hide(said), shownOutput)
	}
	return listing{}, errors.New(message)
}

// handshakeError is a failure to open a session, after which another way may work.
type handshakeError struct{ error }

func (e handshakeError) Unwrap() error { return e.error }

// ask requests every page, and returns the server's own name.
// The SDK would sort and round what is in the pages, so they are taken from the transport.
func (a attempt) ask(ctx context.Context) (serverName string, err error) {
	self := &sdk.Implementation{Name: "tooltrial", Version: "1"}
	client := sdk.NewClient(self, &sdk.ClientOptions{Capabilities: &sdk.ClientCapabilities{}})
	session, err := client.Connect(ctx, a.transport, &sdk.ClientSessionOptions{ProtocolVersion: a.protocol})
	if err != nil {
		return "", handshakeError{err}
	}
	defer session.Close()
	if info := session.InitializeResult().ServerInfo; info != nil {
		serverName = info.Name
	}
	seen := map[string]bool{}
	cursor := ""
	for !seen[cursor] && len(seen) < maxPages {
		seen[cursor] = true
		page, err := session.ListTools(ctx, &sdk.ListToolsParams{Cursor: cursor})
		if cursor == "" && hasNoTools(session, err) {
			return serverName, nil
		}
		if err != nil || page.NextCursor == "" {
			return serverName, err
		}
		cursor = page.NextCursor
	}
	return "", fmt.Errorf("its pages repeat, or pass the limit of %d", maxPages)
}

// hasNoTools reports whether a server that claims no tools has answered that it cannot list any.
func hasNoTools(session *sdk.ClientSession, err error) bool {
	claimed := session.InitializeResult().Capabilities
	answer, answered := errors.AsType[*jsonrpc.Error](err)
	return answered && answer.Code == jsonrpc.CodeMethodNotFound && claimed != nil && claimed.Tools == nil
}
