package harness

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
	"github.com/tooltrial/tooltrial/mockmodel"
)

// Mock is the name of the built-in model, which needs no address and no key.
const Mock = "mock"

// Model is a model and how to reach it. Nothing is read from the environment.
type Model struct {
	// Name appears in results. It is also what the server is asked for, unless ID is set.
	Name, ID string
	// BaseURL defaults to OpenAI's.
	BaseURL, APIKey string
	// Handler, if set, answers in this process in place of a server.
	Handler http.Handler
	// API is "chat" or "responses". It defaults to responses at OpenAI's address, and to chat elsewhere.
	API    string
	Stream bool
	// Params are further members of each request, such as temperature.
	Params map[string]json.RawMessage
	Prices *runfile.Prices
}

// Describe checks the model, and returns what a run file and a recording may know of it, with its API decided.
func (m Model) Describe() (*runfile.Model, error) {
	if m.Name == "" {
		return nil, errors.New("a model needs a name")
	}
	api, err := m.api()
	if err != nil {
		return nil, err
	}
	params, err := m.checkedParams()
	if err != nil {
		return nil, err
	}
	return &runfile.Model{
		Name:   m.Name,
		ID:     m.ID,
		API:    api.Name,
		Stream: m.Stream,
		Params: withhold.Params(params),
		Prices: m.Prices,
	}, nil
}

func describeAll(models []Model) ([]*runfile.Model, error) {
	var all []*runfile.Model
	for _, model := range models {
		described, err := model.Describe()
		if err != nil {
			return nil, err
		}
		all = append(all, described)
	}
	return all, nil
}

// connection returns how the model is reached. How patiently is for the options to say.
func (m Model) connection() (client.Config, error) {
	params, err := m.checkedParams()
	config := client.Config{BaseURL: m.address(), Key: m.APIKey, Params: params, Handler: m.Handler}
	if m.isMock() {
		config.Handler = mockmodel.New(&mockmodel.Options{AnySchema: true})
	}
	return config, err
}

func (m Model) isMock() bool {
	return m.Handler == nil && m.BaseURL == "" && cmp.Or(m.ID, m.Name) == Mock
}

func (m Model) address() string { return cmp.Or(m.BaseURL, client.OpenAI) }

func (m Model) api() (*wire.API, error) {
	address, err := client.ParseAddress(m.address())
	if err != nil {
		return nil, err
	}
	switch named := apis.Named(m.API); {
	case named != nil:
		return named, nil
	case m.API != "":
		return nil, fmt.Errorf("the API must be %s, not %q", apis.Choices(), m.API)
	case client.IsOpenAI(address) && m.Handler == nil && !m.isMock():
		return apis.AtOpenAI, nil
	}
	return apis.Common, nil
}

// checkedParams returns the parameters as a request spells them.
func (m Model) checkedParams() (map[string]json.RawMessage, error) {
	checked := map[string]json.RawMessage{}
	for key, text := range m.Params {
		value, err := jsonx.Parse(text)
		if err != nil {
			return nil, fmt.Errorf("the parameter %s is not JSON: %w", key, err)
		}
		if apis.DecidesKey(key) || key == "n" && value.Text != "1" {
			return nil, fmt.Errorf("%s cannot be a parameter: the suite or a flag decides it", key)
		}
		checked[key] = value.Append(nil)
	}
	return checked, nil
}
