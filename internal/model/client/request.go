package client

import (
	"context"
	"encoding/base64"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/tooltrial/tooltrial/internal/wire"
)

// newSDK returns a literal, as openai.NewClient would also send what it finds in the environment.
func newSDK(base *url.URL, key string, web *http.Client) openai.Client {
	root := url.URL{Scheme: base.Scheme, Host: base.Host, Path: base.Path + "/"}
	options := []option.RequestOption{
		option.WithBaseURL(root.String()),
		option.WithHTTPClient(web),
		// We retry ourselves, so that waiting is not counted as latency.
		option.WithMaxRetries(0),
		option.WithMiddleware(withoutTelemetry),
	}
	for name, values := range base.Query() {
		options = append(options, option.WithQuery(name, values[0]))
	}
	for name, value := range credentialHeaders(base, key) {
		if value != "" {
			options = append(options, option.WithHeader(name, value))
		}
	}
	return openai.Client{Options: options}
}

func credentialHeaders(base *url.URL, key string) map[string]string {
	account := accountOf(base)
	headers := map[string]string{"OpenAI-Organization": account.Organization, "OpenAI-Project": account.Project}
	if key == "" {
		if token := basicToken(base); token != "" {
			headers["Authorization"] = "Basic " + token
		}
		return headers
	}
	headers["Authorization"] = "Bearer " + key
	if strings.HasSuffix(base.Hostname(), ".azure.com") || base.Query().Has("api-version") {
		headers["Api-Key"] = key
	}
	return headers
}

// basicToken returns an address's user and password as a header carries them, or "".
func basicToken(address *url.URL) string {
	password, given := address.User.Password()
	if !given {
		return ""
	}
	return base64.StdEncoding.EncodeToString([]byte(address.User.Username() + ":" + password))
}

// withoutTelemetry drops the SDK's notes on this machine, which are no server's business.
func withoutTelemetry(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
	maps.DeleteFunc(request.Header, func(name string, _ []string) bool {
		return strings.HasPrefix(name, "X-Stainless-")
	})
	return next(request)
}

// send posts our own bytes, as the SDK's types would sort a schema's properties.
func (c *Client) send(ctx context.Context, api *wire.API, document []byte) (*http.Response, error) {
	path, body := api.Post(document)
	var response *http.Response
	err := c.sdk.Post(ctx, path, body, &response)
	if response == nil || errors.Is(err, errOversized) {
		return nil, err
	}
	// The SDK makes an error of a refusal, but leaves its status and body, which say more.
	return response, nil
}
