package source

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

// Mock is the name of the built-in model.
const Mock = "mock"

// Model is a model and how to reach it. harness.Model converts to it, and documents its fields.
type Model struct {
	Name, ID        string
	BaseURL, APIKey string
	Handler         http.Handler
	API             string
	Stream          bool
	Params          map[string]json.RawMessage
	Prices          *runfile.Prices
}

func (m Model) handler() http.Handler {
	if m.Handler == nil && m.BaseURL == "" && cmp.Or(m.ID, m.Name) == Mock {
		return mockmodel.New(&mockmodel.Options{AnySchema: true})
	}
	return m.Handler
}

// Described returns what a run file and a recording may know of the model.
func (m Model) Described() (*runfile.Model, error) {
	if m.Name == "" {
		return nil, errors.New("a model needs a name")
	}
	api, err := m.api()
	if err != nil {
		return nil, err
	}
	real, err := m.checkedParams()
	if err != nil {
		return nil, err
	}
	return &runfile.Model{
		Name:   m.Name,
		ID:     m.ID,
		API:    api.Name,
		Stream: m.Stream,
		Params: withhold.Params(real),
		Prices: m.Prices,
	}, nil
}

func (m Model) api() (*wire.API, error) {
	address, err := client.ParseAddress(cmp.Or(m.BaseURL, client.OpenAI))
	switch named := apis.Named(m.API); {
	case err != nil:
		return nil, err
	case named != nil:
		return named, nil
	case m.API != "":
		return nil, fmt.Errorf("the API must be %s, not %q", apis.Choices(), m.API)
	case client.IsOpenAI(address) && m.handler() == nil:
		return apis.AtOpenAI, nil
	}
	return apis.Common, nil
}

// checkedParams returns the parameters as a request spells them.
func (m Model) checkedParams() (params, error) {
	checked := params{}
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
