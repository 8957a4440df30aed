package client

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"
)

// postBySDK sends to any of OpenAI's endpoints through the SDK's Responses service. The SDK's general Post is in its
// root package, whose init functions alone would add 19 MB to the binary.
func (c *Client) postBySDK(
	ctx context.Context, path string, body []byte, headers map[string]string,
) (*http.Response, error) {
	var response *http.Response
	// As a local literal it reads nothing from the environment, and the linker can drop its other methods.
	service := responses.ResponseService{Options: []option.RequestOption{
		option.WithMiddleware(toEndpoint(path)),
		option.WithRequestBody("application/json", body),
		option.WithResponseBodyInto(&response),
	}}
	for name, value := range headers {
		service.Options = append(service.Options, option.WithHeader(name, value))
	}
	_, err := service.New(ctx, responses.ResponseNewParams{}, c.sdkOptions...)
	if response == nil || errors.Is(err, errOversized) {
		return nil, err
	}
	// The SDK makes an error of a refusal, but leaves its status and body, which say more.
	return response, nil
}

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

// toEndpoint puts a path in the place of the service's own, "responses".
func toEndpoint(path string) option.Middleware {
	return func(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
		request.URL = request.URL.ResolveReference(&url.URL{Path: path, RawQuery: request.URL.RawQuery})
		return next(request)
	}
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
