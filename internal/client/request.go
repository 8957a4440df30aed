package client

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/tooltrial/tooltrial/internal/wire"
)

// requestsFor has openai-go make the request for each API once, to be sent with many bodies.
// Making it anew each time took a sixth of a trial's CPU.
func requestsFor(base *url.URL, key string) (map[wire.API]*http.Request, error) {
	// A literal, as NewClient would also send what it finds in the environment.
	sdk := openai.Client{Options: sdkOptions(base, key)}
	requests := map[wire.API]*http.Request{}
	for _, api := range []wire.API{wire.Chat, wire.Responses} {
		keep := option.WithMiddleware(func(request *http.Request, _ option.MiddlewareNext) (*http.Response, error) {
			// The SDK's notes on this machine are no server's business.
			maps.DeleteFunc(request.Header, func(name string, _ []string) bool { return strings.HasPrefix(name, "X-Stainless-") })
			requests[api] = request
			return nil, errors.ErrUnsupported
		})
		if err := sdk.Post(context.Background(), api.Path(), []byte("{}"), nil, keep); requests[api] == nil {
			return nil, err
		}
	}
	return requests, nil
}

func sdkOptions(base *url.URL, key string) []option.RequestOption {
	options := []option.RequestOption{option.WithBaseURL(Shown(base) + "/"), option.WithMaxRetries(0)}
	for name, values := range base.Query() {
		options = append(options, option.WithQuery(name, values[0]))
	}
	if password, given := base.User.Password(); given && key == "" {
		request := http.Request{Header: http.Header{}}
		request.SetBasicAuth(base.User.Username(), password)
		options = append(options, option.WithHeader("Authorization", request.Header.Get("Authorization")))
	}
	if key != "" {
		options = append(options, option.WithHeader("Authorization", "Bearer "+key))
		if strings.HasSuffix(base.Hostname(), ".azure.com") || base.Query().Has("api-version") {
			options = append(options, option.WithHeader("Api-Key", key))
		}
	}
	return options
}

// send goes straight to the transport, and through the client's care for redirects only where there is one.
func (c *Client) send(ctx context.Context, api wire.API, body []byte) (*http.Response, error) {
	response, err := c.http.Transport.RoundTrip(withBody(ctx, c.requests[api], body))
	if err != nil || response.StatusCode/100 != 3 {
		return response, err
	}
	response.Body.Close()
	return c.http.Do(withBody(ctx, c.requests[api], body))
}

func withBody(ctx context.Context, prepared *http.Request, body []byte) *http.Request {
	request := prepared.WithContext(ctx)
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	return request
}
