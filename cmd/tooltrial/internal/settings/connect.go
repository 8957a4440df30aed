package settings

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

// connect gives a model its address and key, and notes where they came from.
func (s *Settings) connect(m *named) error {
	address := s.addressOf(m)
	key := s.keyOf(m, address)
	m.BaseURL = cmp.Or(address.value, client.OpenAI)
	m.APIKey = key.value

	u, err := client.ParseAddress(m.BaseURL)
	if err != nil {
		return fmt.Errorf("%s: %w", address.from, err)
	}
	if slices.Contains(withhold.AddressParts(u), withhold.Placeholder) {
		return fmt.Errorf("%s: put the real value in place of %s", address.from, withhold.Placeholder)
	}
	described, err := m.Describe()
	if err != nil {
		return err
	}
	if err := s.checkKey(m, u, key); err != nil {
		return err
	}
	billing, err := s.addAccount(m, u, address)
	if err != nil {
		return err
	}
	s.notify("%s: %s (%s API), %s%s", m.Name, client.Shown(u), described.API, s.keyOrigin(address, key), billing)
	if key.value != "" && u.Scheme == "http" && !client.IsLoopback(u.Hostname()) {
		s.notify("warning: the key travels unencrypted to %s", u.Host)
	}
	return nil
}

func (s *Settings) addressOf(m *named) setting {
	switch {
	case s.flags.BaseURL != "":
		return setting{value: s.flags.BaseURL, from: "--base-url"}
	case m.BaseURL != "":
		return setting{value: m.BaseURL, from: "the base_url of " + m.Name}
	}
	return s.env.get(addressVariable)
}

// keyOf returns the key that may be sent to a model's address.
func (s *Settings) keyOf(m *named, address setting) setting {
	if s.flags.BaseURL == "" && m.BaseURL != "" && m.keyVariable == "" {
		return setting{} // OpenAI's key is not for a model that has its own address
	}
	return s.variableFor(address, cmp.Or(m.keyVariable, keyVariable))
}

// variableFor returns a variable that is to be sent to an address. One from .env gets only what that file holds.
func (s *Settings) variableFor(address setting, name string) setting {
	if address.inFile {
		return s.env.fromFile(name)
	}
	return s.env.get(name)
}

func (s *Settings) checkKey(m *named, u *url.URL, key setting) error {
	switch {
	case key.value != "":
		return checkSendable(key)
	case s.use != Asking:
		return nil
	case m.keyVariable != "":
		// The variable is not named, as what stands there may be the key itself.
		return fmt.Errorf("%s needs a key, and the variable that its api_key_env names is not set", m.Name)
	case client.IsOpenAI(u):
		return fmt.Errorf("%s needs a key at %s: set %s, or api_key_env in %s, or give --base-url; "+
			"`--model mock` and --replay need none", m.Name, client.Shown(u), keyVariable, configName)
	}
	return nil
}

func checkSendable(credential setting) error {
	if strings.ContainsFunc(credential.value, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return fmt.Errorf("%s holds a space or another character that no key has", credential.from)
	}
	return nil
}

// addAccount has a model at OpenAI's own address name the organization and the project, and says if it does.
func (s *Settings) addAccount(m *named, u *url.URL, address setting) (notice string, err error) {
	if !client.IsOpenAI(u) {
		return "", nil
	}
	organization := s.variableFor(address, organizationVariable)
	project := s.variableFor(address, projectVariable)
	for _, id := range []setting{organization, project} {
		if err := checkSendable(id); err != nil {
			return "", err
		}
		if id.value != "" {
			notice += ", with " + id.from
		}
	}
	if notice != "" {
		m.BaseURL = client.Account{Organization: organization.value, Project: project.value}.In(u)
	}
	return notice, nil
}

func (s *Settings) keyOrigin(address, key setting) string {
	switch {
	case key.value != "":
		return "key from " + key.from
	case address.inFile:
		return "no key: the address is from " + s.env.path + ", which holds none"
	}
	return "no key"
}
