package client

import (
	"bytes"
	"context"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/internal/wire"
)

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

// send posts our own bytes, as the SDK's types would sort a schema's properties.
func (c *Client) send(ctx context.Context, api *wire.API, document []byte) (*http.Response, error) {
	path, body := api.Post(document)
	if signIn := api.Provider.Headers; signIn != nil {
		headers := signIn(c.config.Key)
		maps.Copy(headers, api.Headers)
		return c.post(ctx, path, body, headers)
	}
	return c.postBySDK(ctx, path, body, api.Headers)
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
