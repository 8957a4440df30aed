package mcp

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tooltrial/tooltrial/internal/model/client"
)

var errOtherOrigin = errors.New("it asks for messages at another origin than its own, where none are sent")

// askOverHTTP tries each way that a server at a URL may speak, until one opens a session.
func (s Server) askOverHTTP(ctx context.Context, heard *capture) (string, error) {
	address, err := url.Parse(s.URL)
	if err != nil || address.Host == "" {
		return "", errors.New("its URL is not valid")
	}
	header, err := parseHeaders(s.Headers)
	if err != nil {
		return "", err
	}
	web := client.NewHTTP()
	listener := &httpListener{next: web.Transport, origin: address, header: header, heard: heard}
	web.Transport = listener

	streamable := &sdk.StreamableClientTransport{
		Endpoint: s.URL, HTTPClient: web, MaxRetries: -1, DisableStandaloneSSE: true,
	}
	sse := attempt{&sdk.SSEClientTransport{Endpoint: s.URL, HTTPClient: web}, olderProtocol}
	attempts := []attempt{{streamable, olderProtocol}, {streamable, newestProtocol}, sse}
	if s.SSE || path.Base(address.Path) == "sse" {
		// Some SSE servers answer a POST with their endless stream, so their usual path is taken at its word.
		attempts = []attempt{sse, attempts[0], attempts[1]}
	}

	var firstErr error
	for _, attempt := range attempts {
		name, err := attempt.ask(ctx)
		if refusal := listener.refusal.Load(); err != nil && refusal != nil {
			return "", s.signInError(*refusal)
		}
		if _, failed := errors.AsType[handshakeError](err); !failed || errors.Is(err, errOtherOrigin) {
			return name, err
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return "", firstErr
}

func parseHeaders(lines []string) (http.Header, error) {
	header := http.Header{}
	for _, line := range lines {
		name, value, found := strings.Cut(line, ":")
		if !found {
			return nil, errors.New(`a header is written "Name: value"`)
		}
		header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	return header, nil
}

// httpListener signs requests and keeps replies. It sits below the SDK, whose HTTP connection cannot be wrapped.
type httpListener struct {
	next   http.RoundTripper
	origin *url.URL
	header http.Header
	heard  *capture
	// refusal holds the headers of a reply with status 401.
	refusal atomic.Pointer[http.Header]
}

func (l *httpListener) RoundTrip(request *http.Request) (*http.Response, error) {
	// An SSE server names the address for messages itself, and could name anyone's.
	if request.URL.Scheme != l.origin.Scheme || !strings.EqualFold(request.URL.Host, l.origin.Host) {
		return nil, errOtherOrigin
	}
	request = request.Clone(request.Context())
	maps.Copy(request.Header, l.header)
	response, err := l.next.RoundTrip(request)
	if err == nil && response.StatusCode == http.StatusOK {
		response.Body = readCloser{io.TeeReader(response.Body, l.heard.begin()), response.Body}
	}
	if err == nil && response.StatusCode == http.StatusUnauthorized {
		l.refusal.Store(&response.Header)
	}
	return response, err
}

type readCloser struct {
	io.Reader
	io.Closer
}
