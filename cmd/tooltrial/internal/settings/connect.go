package settings

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
	"github.com/tooltrial/tooltrial/internal/workspace"
)

// connect gives a model its address and key, and notes where they came from. chosen is nil for the default API.
// The note names the API, or else the endpoint that is given.
func (s *Settings) connect(m *named, chosen *wire.API, endpoint string) error {
	if written := cmp.Or(s.flags.BaseURL, m.BaseURL); chosen == nil && written != "" {
		chosen = apis.DefaultAt(written)
	}
	provider := cmp.Or(chosen, apis.Common).Provider
	address := s.addressOf(m, provider)
	onAzure := provider == apis.Common.Provider && s.findAzure(m, &address)
	if onAzure && address.value == "" {
		return fmt.Errorf("%s needs its resource's address: set %s", m.Name, azure.AddressVariable)
	}
	if onAzure && chosen == nil && !strings.Contains(address.value, "/deployments/") {
		chosen = apis.AtOpenAI
		m.API = chosen.Name
	}
	ownAddress := s.flags.BaseURL == "" && m.BaseURL != ""
	m.BaseURL = cmp.Or(address.value, provider.Address)
	u, err := client.ParseAddress(m.BaseURL)
	if err != nil {
		return fmt.Errorf("%s: %w", address.from, err)
	}
	if slices.Contains(withhold.AddressParts(u), withhold.Placeholder) {
		return fmt.Errorf("%s: put the real value in place of %s", address.from, withhold.Placeholder)
	}
	var key credential
	if m.keyVariable != "" {
		key.setting = s.variableFor(address, m.keyVariable)
	} else if !ownAddress { // a model that has its own address gets only the key that it names
		key = s.keyAt(u, address, provider)
	}
	if azureKey := s.keyOf(azure, address); onAzure && m.keyVariable == "" && azureKey.value != "" {
		key = azureKey
	}
	if onAzure && !key.bearer && key.value != "" {
		setHeader(&m.Model, "Api-Key", key.value)
	}
	headers, err := s.addHeaders(m, provider, address, ownAddress)
	if err != nil {
		return err
	}
	if err := s.checkKey(m, u, key.setting); err != nil {
		return err
	}
	key.signIn(&m.Model)
	billing, err := s.addAccount(m, u, address)
	if err != nil {
		return err
	}
	api := cmp.Or(endpoint, cmp.Or(chosen, apis.DefaultAt(m.BaseURL)).Name)
	s.notify("%s: %s (%s API), %s%s", m.Name, client.Shown(u), api, s.keyOrigin(address, key.setting), billing+headers)
	if key.value != "" && u.Scheme == "http" && !client.IsLoopback(u.Hostname()) {
		s.notify("warning: the key travels unencrypted to %s", u.Host)
	}
	return nil
}

func (s *Settings) addressOf(m *named, provider *wire.Provider) setting {
	switch {
	case s.flags.BaseURL != "":
		return setting{value: s.flags.BaseURL, from: "--base-url"}
	case m.BaseURL != "":
		return setting{value: m.BaseURL, from: "the base_url of " + m.Name}
	}
	return s.env.get(provider.AddressVariable)
}

// variableFor returns a variable that is to be sent to an address. One from .env gets only what that file holds.
func (s *Settings) variableFor(address setting, name string) setting {
	if address.inFile {
		return s.env.fromFile(name)
	}
	return s.env.get(name)
}

// accountHeaders name whom OpenAI bills. No other server is told.
var accountHeaders = []struct{ variable, header string }{
	{"OPENAI_ORG_ID", "OpenAI-Organization"},
	{"OPENAI_PROJECT_ID", "OpenAI-Project"},
}

// addAccount has a model at OpenAI's own address name the organization and the project, and says if it does.
func (s *Settings) addAccount(m *named, u *url.URL, address setting) (notice string, err error) {
	if !apis.AtOpenAI.Provider.Serves(u) {
		return "", nil
	}
	for _, account := range accountHeaders {
		id := s.variableFor(address, account.variable)
		if err := checkSendable(id); err != nil {
			return "", err
		}
		if id.value != "" {
			setHeader(&m.Model, account.header, id.value)
			notice += ", with " + id.from
		}
	}
	return notice, nil
}

func setHeader(m *workspace.Model, name, value string) {
	if m.Headers == nil {
		m.Headers = map[string]string{}
	}
	maps.DeleteFunc(m.Headers, func(other, _ string) bool { return strings.EqualFold(other, name) })
	m.Headers[name] = value
}
