package mcp

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/document"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// capture holds texts as they arrive, up to a limit on them all. It is safe for concurrent use.
type capture struct {
	mutex sync.Mutex
	texts []*text
	size  int
}

type text struct {
	of      *capture
	content strings.Builder
}

// begin starts another text.
func (c *capture) begin() *text {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.texts = append(c.texts, &text{of: c})
	return c.texts[len(c.texts)-1]
}

func (t *text) Write(p []byte) (int, error) {
	t.of.mutex.Lock()
	defer t.of.mutex.Unlock()
	if t.of.size += len(p); t.of.size > document.MaxBytes {
		return 0, fmt.Errorf("it sent more than the limit of %d MiB", document.MaxBytes>>20)
	}
	return t.content.Write(p)
}

func (t *text) String() string {
	t.of.mutex.Lock()
	defer t.of.mutex.Unlock()
	return strings.TrimSpace(t.content.String())
}

// pages returns each list of tools among the texts, which are messages or streams of them.
func (c *capture) pages() []string {
	c.mutex.Lock()
	texts := c.texts
	c.mutex.Unlock()
	var pages []string
	add := func(message string) {
		if tools := gjson.Get(message, "result.tools"); tools.IsArray() {
			pages = append(pages, tools.Raw)
		}
	}
	for _, text := range texts {
		if strings.HasPrefix(text.String(), "{") {
			add(text.String())
			continue
		}
		for event := range wire.Events(text.String()) {
			add(event.Data)
		}
	}
	return pages
}

type stdioListener struct {
	sdk.Transport
	heard *capture
}

func (l stdioListener) Connect(ctx context.Context) (sdk.Connection, error) {
	connection, err := l.Transport.Connect(ctx)
	return heardConnection{connection, l.heard}, err
}

type heardConnection struct {
	sdk.Connection
	heard *capture
}

func (c heardConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	if response, answers := message.(*jsonrpc.Response); answers && err == nil {
		_, err = fmt.Fprintf(c.heard.begin(), `{"result":%s}`, []byte(response.Result))
	}
	return message, err
}

// httpListener sits below the SDK, whose HTTP connection cannot be wrapped.
type httpListener struct {
	http.RoundTripper
	header http.Header
	heard  *capture
}

func (l *httpListener) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	maps.Copy(request.Header, l.header)
	response, err := l.RoundTripper.RoundTrip(request)
	if err == nil && response.StatusCode == http.StatusOK {
		response.Body = struct {
			io.Reader
			io.Closer
		}{io.TeeReader(response.Body, l.heard.begin()), response.Body}
	}
	return response, err
}
