package harness

import (
	"encoding/json"
	"net/http"

	"github.com/tooltrial/tooltrial/harness/runfile"
)

// Mock is the name of the built-in model, which needs no address and no key.
const Mock = "mock"

// Model is a model and how to reach it. Nothing is read from the environment.
type Model struct {
	// Name appears in results. It is also what the server is asked for, unless ID is set.
	// Where API is empty, either may start with "anthropic:" or "gemini:" to choose that one.
	Name, ID string
	// BaseURL defaults to the address of the API's own provider.
	BaseURL, APIKey string
	// Handler, if set, answers in this process in place of a server.
	Handler http.Handler
	// API is "chat", "responses", "anthropic" or "gemini".
	// It defaults to the one whose endpoint BaseURL ends in, else to responses at OpenAI and Azure, and to chat
	// elsewhere.
	API    string
	Stream bool
	// Params are further members of each request, such as temperature.
	Params map[string]json.RawMessage
	Prices *runfile.Prices
	// Headers are further ones for each request. Like the key, they reach no file.
	Headers map[string]string
}
