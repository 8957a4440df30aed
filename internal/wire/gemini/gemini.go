// Package gemini is the codec of Google's generateContent, as the Gemini API and Vertex serve it.
//
// Its document is not its body. The model and the choice to stream travel in the URL, and functions in a list within
// the list of tools. A document spells the API's own fields in camelCase, although a body may use snake_case.
package gemini

import (
	"github.com/tooltrial/tooltrial/internal/wire"
)

// Provider is Google.
var Provider = &wire.Provider{
	Name:            "Google",
	Prefix:          "gemini",
	Address:         "https://generativelanguage.googleapis.com",
	AddressVariable: "GOOGLE_GEMINI_BASE_URL",
	KeyVariables:    []string{"GOOGLE_API_KEY", "GEMINI_API_KEY"},
	Headers:         headers,
}

// API is generateContent.
var API = &wire.API{
	Name: "gemini", Codec: codec{}, Provider: Provider, ListKey: "contents",
	Cache: func(string) wire.CacheRule { return wire.CacheRule{Never: 1024, Always: 4096} },
}

type codec struct{}

// dummySignature is Google's word for a call that the model did not make, and so has not signed.
const dummySignature = "skip_thought_signature_validator"

func headers(key string) map[string]string {
	if key == "" {
		return map[string]string{}
	}
	return map[string]string{"x-goog-api-key": key}
}
