package wire

import (
	"net/url"
	"strings"
)

// Provider is the company whose API it is: where it is served, and how a request signs in.
type Provider struct {
	// Name is for messages. Prefix, as in PREFIX:MODEL, chooses the API for a model, and may be empty.
	Name, Prefix string
	// Address is the base URL where none is given.
	Address string
	// AddressVariable and KeyVariables are what the official SDK reads, the key that wins first.
	AddressVariable string
	KeyVariables    []string
	// TokenVariable, if set, is read when no key is, and its value is sent as a bearer token.
	TokenVariable string
	// HeadersVariable, if set, holds further headers, as a line of "Name: value" each.
	HeadersVariable string
	// Headers returns those that a request carries, for a key that may be empty. It is nil where openai-go sends.
	Headers func(key string) map[string]string
}

// Lack is a part of a request that an API cannot express.
type Lack struct {
	Message string
	// Fatal is set where a trial without that part would mean nothing, so that the run is refused.
	Fatal bool
}

// Serves reports whether an address is the provider's own, or that of one of its regions.
func (p *Provider) Serves(address *url.URL) bool {
	own, _ := url.Parse(p.Address)
	return strings.HasSuffix("."+strings.ToLower(address.Hostname()), "."+own.Hostname())
}
