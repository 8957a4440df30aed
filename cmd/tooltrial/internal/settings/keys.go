package settings

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
	"github.com/tooltrial/tooltrial/internal/workspace"
)

// credential is a key, or a token that is sent as a bearer's.
type credential struct {
	setting
	bearer bool
}

func (c credential) signIn(m *workspace.Model) {
	if c.bearer {
		setHeader(m, "Authorization", "Bearer "+c.value)
		return
	}
	m.APIKey = c.value
}

// keyAt returns the key for an address: that of the provider whose own it is, or else that of the API's provider.
func (s *Settings) keyAt(u *url.URL, address setting, ofAPI *wire.Provider) credential {
	owner := cmp.Or(apis.ProviderAt(u), ofAPI)
	key := s.keyOf(owner, address)
	if key.value != "" || owner == ofAPI || ofAPI != apis.Common.Provider {
		return key
	}
	// People reach a provider's compatible endpoint with its key in OpenAI's variable.
	if lodged := s.keyOf(ofAPI, address); !looksLikeOpenAIs(lodged.value) {
		return lodged
	}
	return credential{}
}

func looksLikeOpenAIs(key string) bool {
	return strings.HasPrefix(key, "sk-") && !strings.HasPrefix(key, "sk-ant-")
}

// keyOf reads a provider's variables in the order that its SDK does. Any in the environment wins over .env.
func (s *Settings) keyOf(provider *wire.Provider, address setting) credential {
	var fromFile credential
	for _, name := range append(slices.Clip(provider.KeyVariables), provider.TokenVariable) {
		if name == "" {
			continue
		}
		key := credential{s.variableFor(address, name), name == provider.TokenVariable}
		switch {
		case key.value == "":
		case !key.inFile:
			return key
		case fromFile.value == "":
			fromFile = key
		}
	}
	return fromFile
}

func (s *Settings) checkKey(m *named, u *url.URL, key setting) error {
	owner := apis.ProviderAt(u)
	switch {
	case key.value != "":
		return checkSendable(key)
	case s.use != Asking:
		return nil
	case m.keyVariable != "":
		// The variable is not named, as what stands there may be the key itself.
		return fmt.Errorf("%s needs a key, and the variable that its api_key_env names is not set", m.Name)
	case owner != nil:
		return fmt.Errorf("%s needs a key at %s: set %s, or api_key_env in %s, or give --base-url; "+
			"`--model mock` and --replay need none",
			m.Name, client.Shown(u), strings.Join(owner.KeyVariables, " or "), configName)
	}
	return nil
}

func checkSendable(key setting) error {
	if strings.ContainsFunc(key.value, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return fmt.Errorf("%s holds a space or another character that no key has", key.from)
	}
	return nil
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
