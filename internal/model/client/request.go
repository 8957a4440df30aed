package client

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/internal/wire"
)

func sdkOptions(base *url.URL, config Config, web *http.Client) []option.RequestOption {
	root := url.URL{Scheme: base.Scheme, Host: base.Host, Path: base.Path + "/"}
	options := []option.RequestOption{
		option.WithBaseURL(root.String()),
		option.WithHTTPClient(web),
		// We retry ourselves, so that waiting is not counted as latency.
		option.WithMaxRetries(0),
		option.WithMiddleware(withoutTelemetry, withPlainBody),
	}
	for name, values := range base.Query() {
		options = append(options, option.WithQuery(name, values[0]))
	}
	for name, value := range headersFor(base, config, bearerHeaders(base, config.Key)) {
		options = append(options, option.WithHeader(name, value))
	}
	return options
}

func bearerHeaders(base *url.URL, key string) map[string]string {
	if key == "" {
		return nil
	}
	headers := map[string]string{"Authorization": "Bearer " + key}
	if strings.HasSuffix(base.Hostname(), ".azure.com") || base.Query().Has("api-version") {
		headers["Api-Key"] = key
	}
	return headers
}

// headersFor returns the headers of a request, given those by which its API signs in.
func headersFor(base *url.URL, config Config, signIn map[string]string) map[string]string {
	headers := map[string]string{}
	if token := withhold.BasicToken(base); token != "" {
		headers["Authorization"] = "Basic " + token
	}
	for name, value := range signIn {
		headers[http.CanonicalHeaderKey(name)] = value
	}
	maps.Copy(headers, config.Headers)
	maps.DeleteFunc(headers, func(_, value string) bool { return value == "" })
	return headers
}

// withoutTelemetry drops the SDK's notes on this machine, which are no server's business.
func withoutTelemetry(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
	maps.DeleteFunc(request.Header, func(name string, _ []string) bool {
		return strings.HasPrefix(name, "X-Stainless-")
	})
	return next(request)
}

// withPlainBody takes the SDK's wrapper off the body. net/http then sees that it is in memory, and sends it in one
// write with the headers, which saves an eighth of a trial's CPU.
func withPlainBody(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
	body, err := request.GetBody()
	if err != nil {
		return nil, err
	}
	request.Body = body
	return next(request)
}

// send posts our own bytes, as the SDK's types would sort a schema's properties.
func (c *Client) send(ctx context.Context, api *wire.API, document []byte) (*http.Response, error) {
	path, body := api.Post(document)
	if signIn := api.Provider.Headers; signIn != nil {
		return c.post(ctx, path, body, signIn(c.config.Key))
	}
	// A literal, as openai.NewClient would also send what it finds in the environment. It stays a local variable:
	// as a field, reflection could reach it, and the linker would keep every service of the SDK.
	sdk := openai.Client{Options: c.sdkOptions}
	var response *http.Response
	err := sdk.Post(ctx, path, body, &response)
	if response == nil || errors.Is(err, errOversized) {
		return nil, err
	}
	// The SDK makes an error of a refusal, but leaves its status and body, which say more.
	return response, nil
}

// version matches the end of a base URL as OpenAI's SDK takes it. The other providers' paths bring their own.
var version = lazy.Regexp(`/v1(beta)?$`)

// post sends to an API that is not OpenAI's, and so must not look as if OpenAI's SDK did.
func (c *Client) post(ctx context.Context, path string, body []byte, signIn map[string]string) (*http.Response, error) {
	root := url.URL{Scheme: c.base.Scheme, Host: c.base.Host, Path: version().ReplaceAllString(c.base.Path, "")}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, root.String()+"/"+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.URL.RawQuery = strings.Trim(request.URL.RawQuery+"&"+c.base.RawQuery, "&")
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "tooltrial")
	for name, value := range headersFor(c.base, c.config, signIn) {
		request.Header.Set(name, value)
	}
	return c.http.Do(request)
}
