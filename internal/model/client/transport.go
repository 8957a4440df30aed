package client

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"

	"github.com/tooltrial/tooltrial/internal/wire"
)

const maxRedirects = 5

// NewTransport returns a transport that keeps every connection that it has opened.
func NewTransport() *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns = 0
	transport.MaxIdleConnsPerHost = 1 << 14
	transport.WriteBufferSize = 96 << 10
	return transport
}

// NewHTTP returns an HTTP client that keeps its connections, limits the size of
// every body, and follows a redirect only within the same scheme, host and port.
func NewHTTP() *http.Client {
	return &http.Client{Transport: limitedTransport{NewTransport()}, CheckRedirect: checkRedirect}
}

func checkRedirect(next *http.Request, before []*http.Request) error {
	first := before[0]
	sameServer := next.URL.Host == first.URL.Host && next.URL.Scheme == first.URL.Scheme
	visited := slices.ContainsFunc(before, func(r *http.Request) bool { return r.URL.String() == next.URL.String() })
	if !sameServer || visited || next.Method != first.Method || len(before) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

var errOversized = fmt.Errorf("the reply is larger than the limit of %d MiB", wire.MaxBody>>20)

// limitedTransport limits every body after it is unpacked.
type limitedTransport struct{ *http.Transport }

func (t limitedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.Transport.RoundTrip(request)
	if err == nil {
		response.Body = &limitedBody{ReadCloser: response.Body, left: wire.MaxBody}
	}
	return response, err
}

type limitedBody struct {
	io.ReadCloser
	left int
}

func (b *limitedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.left -= n
	if b.left < 0 {
		return 0, errOversized
	}
	return n, err
}

// handlerTransport asks a handler with no socket between.
type handlerTransport struct{ http.Handler }

func (t handlerTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	recorder := &httptest.ResponseRecorder{Code: http.StatusOK, Body: new(bytes.Buffer)}
	t.ServeHTTP(recorder, request)
	if err := request.Context().Err(); err != nil {
		return nil, err
	}
	return recorder.Result(), nil
}
