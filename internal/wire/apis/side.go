package apis

import (
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/anthropic"
	"github.com/tooltrial/tooltrial/internal/wire/gemini"
)

var (
	openAISide = lazy.Regexp(`/(embeddings|moderations|responses/input_tokens)$`)
	geminiSide = lazy.Regexp(`/(models/[\w.-]+:(?:countTokens|embedContent|batchEmbedContents))$`)
)

// SideAt returns the API of an endpoint that counts tokens, embeds or moderates, or nil for any other path.
// None of those changes anything in the user's account.
func SideAt(path string) *wire.API {
	if match := openAISide().FindStringSubmatch(path); match != nil {
		return Common.Beside(match[1])
	}
	if match := geminiSide().FindStringSubmatch(path); match != nil {
		return gemini.API.Beside("v1beta/" + match[1])
	}
	if strings.HasSuffix(path, "/messages/count_tokens") {
		return anthropic.API.Beside("v1/messages/count_tokens")
	}
	return nil
}

// Counts reports whether an API is that of an endpoint which counts tokens.
func Counts(api *wire.API) bool { return strings.HasSuffix(strings.ToLower(api.Name), "tokens") }

// Stored returns the API that a recording names, which may be a side endpoint's, or nil.
func Stored(name string) *wire.API {
	name, endpoint, isSide := strings.Cut(name, " ")
	api := Named(name)
	if api != nil && isSide {
		return api.Beside(endpoint)
	}
	return api
}

// Base returns the API that a side endpoint's belongs to, and any other as it is.
func Base(api *wire.API) *wire.API {
	name, _, _ := strings.Cut(api.Name, " ")
	return Named(name)
}
