// Package anthropic is the codec of Anthropic's Messages API.
package anthropic

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/rules"
)

// API is Messages.
var API = &wire.API{
	Name: "anthropic", Codec: codec{}, Provider: Provider, ListKey: "messages",
	Strictness: rules.ForAnthropic, Adapt: adapt, MarkTools: markTools,
	Cache:      func(string) wire.CacheRule { return wire.CacheRule{Marked: true, Never: 512, Always: 4096} },
	SearchTool: tool.Hosted(searchByWords+"_20251119", searchByWords),
}

// Provider is Anthropic.
var Provider = &wire.Provider{
	Name:            "Anthropic",
	Prefix:          "anthropic",
	Address:         "https://api.anthropic.com",
	AddressVariable: "ANTHROPIC_BASE_URL",
	KeyVariables:    []string{"ANTHROPIC_API_KEY"},
	TokenVariable:   "ANTHROPIC_AUTH_TOKEN",
	HeadersVariable: "ANTHROPIC_CUSTOM_HEADERS",
	Headers:         headers,
}

const (
	endpoint = "v1/messages"
	// The version after this one refuses temperature on every model, and gateways may not know it.
	version = "2023-06-01"
)

func headers(key string) map[string]string {
	sent := map[string]string{"anthropic-version": version}
	if key != "" {
		sent["x-api-key"] = key
	}
	return sent
}

type codec struct{}

func (codec) Post(document []byte) (path string, body []byte) { return endpoint, document }

func (codec) Echoes(string) []gjson.Result { return nil }

var vertexEndpoint = lazy.Regexp(`^(.*)/publishers/anthropic/models/([^/:]+):(?:rawPredict|streamRawPredict)/?$`)

// cutVertex returns no model for a path that is not one of Vertex AI's, or that only counts tokens.
func cutVertex(path string) (base, model string) {
	path, _, _ = strings.Cut(path, "?")
	match := vertexEndpoint().FindStringSubmatch(path)
	if match == nil || match[2] == "count-tokens" {
		return path, ""
	}
	return match[1], strings.ReplaceAll(match[2], "%40", "@")
}

func (codec) CutEndpoint(path string) (base string, found bool) {
	if base, model := cutVertex(path); model != "" {
		return base, true
	}
	return strings.CutSuffix(path, "/"+endpoint)
}

// Receive undoes what Vertex AI changes: there, the model is in the path and the version in the body.
func (codec) Receive(path, body string) string {
	_, model := cutVertex(path)
	if model == "" {
		return body
	}
	sent, _ := jsonx.ParseLoose([]byte(body))
	if !sent.Is(jsonx.Object) {
		return body
	}
	document := jsonx.Pair("model", jsonx.NewString(model))
	document.Members = append(document.Members, sent.Without("model", "anthropic_version").Members...)
	return document.String()
}

func typed(kind string) *jsonx.Value { return jsonx.Pair("type", jsonx.NewString(kind)) }

func textBlock(text string) *jsonx.Value { return typed("text").Add("text", jsonx.NewString(text)) }
