package settings

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
)

// azure holds the variables of Azure's service of OpenAI's models, which speaks OpenAI's APIs.
var azure = &wire.Provider{
	Prefix:          "azure:",
	AddressVariable: "AZURE_OPENAI_ENDPOINT",
	KeyVariables:    []string{"AZURE_OPENAI_API_KEY"},
	TokenVariable:   "AZURE_OPENAI_AD_TOKEN",
}

// findAzure reports whether a model is on Azure, and then completes its address and its deployment's name.
// It is if its name or its address says so, or if only Azure's variables are set.
func (s *Settings) findAzure(m *named, address *setting) bool {
	deployment, prefixed := strings.CutPrefix(cmp.Or(m.ID, m.Name), azure.Prefix)
	endpoint := s.env.get(azure.AddressVariable)
	isGiven := s.flags.BaseURL != "" || m.BaseURL != ""
	onlyAzure := endpoint.value != "" && address.value == "" && s.keyOf(apis.Common.Provider, *address).value == ""
	if prefixed {
		m.ID = deployment
	}
	if prefixed && !isGiven || onlyAzure {
		*address = endpoint
	}
	u, err := url.Parse(address.value)
	if err != nil || !prefixed && !onlyAzure && !apis.IsAzure(u) {
		return false
	}
	if path := strings.Trim(u.Path, "/"); address.value != "" && (path == "" || path == "openai") {
		u.Path = "/openai/v1"
		address.value = u.String()
	}
	return true
}
