// Package apis is the one table of the APIs that tooltrial speaks. A new API is a codec and a row here.
package apis

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/anthropic"
	"github.com/tooltrial/tooltrial/internal/wire/chat"
	"github.com/tooltrial/tooltrial/internal/wire/gemini"
	"github.com/tooltrial/tooltrial/internal/wire/responses"
)

// All lists the APIs. Where a body could be of several, the later one has it, so the least particular comes first.
var All = []*wire.API{chat.API, responses.API, anthropic.API, gemini.API}

// Common is the API that nearly every server speaks, and in whose form suites and training data hold messages.
var Common = chat.API

// AtOpenAI is the default at OpenAI's own address.
var AtOpenAI = responses.API

// Names returns the names of the APIs.
func Names() []string {
	names := make([]string, len(All))
	for i, api := range All {
		names[i] = api.Name
	}
	return names
}

// Choices words the names, as in "chat or responses".
func Choices() string {
	names := Names()
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

// Named returns the API with this name, or nil.
func Named(name string) *wire.API {
	for _, api := range All {
		if api.Name == name {
			return api
		}
	}
	return nil
}

// AtURL returns the API whose endpoint a URL or path ends in, and what comes before that. The API may be nil.
func AtURL(url string) (api *wire.API, base string) {
	path, _, _ := strings.Cut(url, "?")
	path = strings.TrimRight(path, "/")
	for _, api := range All {
		if base, found := api.CutEndpoint(path); found {
			return api, base
		}
	}
	return nil, path
}

// OfRequest tells the API from a request's body, or returns nil.
func OfRequest(body string) *wire.API {
	for _, api := range slices.Backward(All) {
		if api.OwnsRequest(gjson.Parse(body)) {
			return api
		}
	}
	return nil
}

// OfReply tells the API from a reply, a stream or an SDK's part of one, and returns it as a body that decodes.
// The API is nil for any other text.
func OfReply(text string) (api *wire.API, body string) {
	for _, api := range slices.Backward(All) {
		if body, owned := api.AsReply(text); owned {
			return api, body
		}
	}
	return nil, text
}

// DecidesKey reports whether a suite or a flag decides this member of a request, so that a parameter may not.
func DecidesKey(key string) bool {
	holdsConversation := func(api *wire.API) bool { return api.ListKey == key }
	return key == "model" || key == "tools" || key == "stream" || slices.ContainsFunc(All, holdsConversation)
}

// Chosen returns the API that a user chose, by its name or else by a model's prefix, and the model as its server
// knows it. The API is nil where neither chooses one. Under another API, a prefix is a part of the model's name.
func Chosen(name, model string) (api *wire.API, sent string, err error) {
	api = Named(name)
	if api == nil && name != "" {
		return nil, "", fmt.Errorf("the API must be %s, not %q", Choices(), name)
	}
	prefix, rest, _ := strings.Cut(model, ":")
	for _, row := range All {
		if rest != "" && prefix != "" && row.Provider.Prefix == prefix && (api == nil || api == row) {
			return row, rest, nil
		}
	}
	return api, model, nil
}

// ProviderAt returns the provider whose own address this is, or nil.
func ProviderAt(address *url.URL) *wire.Provider {
	for _, api := range All {
		if api.Provider.Serves(address) {
			return api.Provider
		}
	}
	return nil
}

// DefaultAt returns the API that is spoken at an address, as it was written, where the user has chosen none.
func DefaultAt(written string) *wire.API {
	address, err := url.Parse(strings.TrimSpace(written))
	if err != nil {
		return Common
	}
	if named, _ := AtURL(address.Path); named != nil {
		return named
	}
	// A deployment's own address has only Chat Completions.
	if AtOpenAI.Provider.Serves(address) || IsAzure(address) && !strings.Contains(address.Path, "/deployments/") {
		return AtOpenAI
	}
	return Common
}

// IsAzure reports whether an address is that of Azure's service of OpenAI's models.
func IsAzure(address *url.URL) bool {
	host := strings.ToLower(address.Hostname())
	serves := func(name string) bool { return strings.HasSuffix(host, "."+name+".azure.com") }
	return serves("openai") || (serves("cognitiveservices") || serves("services.ai")) &&
		strings.HasPrefix(address.Path, "/openai")
}
