package retrieval

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// endpoint is a retriever that is asked by POST.
type endpoint struct {
	address *url.URL
	http    *http.Client
	timeout time.Duration
	retries int
}

func (e *endpoint) close() { e.http.CloseIdleConnections() }

// ask tries again where the status says that the server is busy. A 500 is more likely a bug, which would recur.
func (e *endpoint) ask(ctx context.Context, question []byte) (string, error) {
	for retries := 0; ; retries++ {
		status, body, err := e.post(ctx, question)
		busy := status == http.StatusTooManyRequests || status >= http.StatusBadGateway
		switch {
		case ctx.Err() != nil:
			return "", context.Cause(ctx)
		case errors.Is(err, context.DeadlineExceeded):
			return "", timedOut(e.timeout, "")
		case err != nil:
			return "", e.unreachable(err)
		case status/100 == 2:
			return body, nil
		case !busy || retries >= e.retries:
			return "", &Failure{retrieverFailed, fmt.Sprintf("status %d: %s", status, body)}
		}
		select {
		case <-time.After(100 * time.Millisecond << min(retries, 5)):
		case <-ctx.Done():
		}
	}
}

func (e *endpoint) unreachable(err error) *Failure {
	if outer, ok := errors.AsType[*url.Error](err); ok {
		err = outer.Err // the outer one quotes the address, query and all
	}
	return &Failure{string(wire.Unreachable), fmt.Sprintf("%s: %v", client.Shown(e.address), err)}
}

func (e *endpoint) post(ctx context.Context, question []byte) (status int, body string, err error) {
	ctx, cancel := context.WithTimeout(ctx, e.timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.address.String(), bytes.NewReader(question))
	if err != nil {
		return 0, "", err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "tooltrial")
	response, err := e.http.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return response.StatusCode, string(text), err
}
