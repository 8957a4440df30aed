package workspace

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

// Model is a model and how to reach it. It has the fields of harness.Model, which documents them.
type Model struct {
	Name, ID        string
	BaseURL, APIKey string
	Handler         http.Handler
	API             string
	Stream          bool
	Params          map[string]json.RawMessage
	Prices          *runfile.Prices
	Headers         map[string]string
}

// Describe checks the model, and returns what a run file and a recording may know of it, with its API decided.
func (m Model) Describe() (*runfile.Model, error) {
	if m.Name == "" {
		return nil, errors.New("a model needs a name")
	}
	route, err := m.route()
	if err != nil {
		return nil, err
	}
	params, err := m.checkedParams()
	if err != nil {
		return nil, err
	}
	id := m.ID
	if route.model != m.Name {
		id = route.model
	}
	return &runfile.Model{
		Name:   m.Name,
		ID:     id,
		API:    route.api.Name,
		Stream: m.Stream,
		Params: withhold.Params(params),
		Prices: m.Prices,
	}, nil
}

// connection returns how the model is reached. How patiently is for the options to say.
func (m Model) connection() (client.Config, error) {
	route, err := m.route()
	if err != nil {
		return client.Config{}, err
	}
	params, err := m.checkedParams()
	config := client.Config{BaseURL: route.address, Key: m.APIKey, Headers: m.Headers, Params: params}
	config.Handler = m.Handler
	if route.toMock {
		config.Handler = mockmodel.New(&mockmodel.Options{AnySchema: true})
	}
	return config, err
}

// route is where a model's requests go, and the name that they ask for.
type route struct {
	api            *wire.API
	address, model string
	toMock         bool
}

func (m Model) route() (route, error) {
	chosen, sent, err := apis.Chosen(m.API, cmp.Or(m.ID, m.Name))
	if err != nil {
		return route{}, err
	}
	r := route{api: cmp.Or(chosen, apis.Common), model: sent}
	r.address = cmp.Or(m.BaseURL, r.api.Provider.Address)
	r.toMock = m.Handler == nil && m.BaseURL == "" && sent == Mock
	_, err = client.ParseAddress(r.address)
	if err == nil && chosen == nil && m.Handler == nil && !r.toMock {
		r.api = apis.DefaultAt(r.address)
	}
	return r, err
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
