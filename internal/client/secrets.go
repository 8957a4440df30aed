package client

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// Secrets are texts that must reach no file or message, even if a server echoes them.
type Secrets []string

// shortestSecret spares the stand-ins that local servers take, such as "ollama", which replies may hold by chance.
const shortestSecret = 8

var secretName = regexp.MustCompile(`(?i)key|token|secret|sig|code|password`)

// SecretsOf returns the keys, and whatever in an address looks like one.
func SecretsOf(address *url.URL, keys ...string) Secrets {
	password, _ := address.User.Password()
	found := slices.Concat(keys, []string{password})
	for name, values := range address.Query() {
		if secretName.MatchString(name) {
			found = append(found, values...)
		}
	}
	return slices.DeleteFunc(found, func(secret string) bool { return len(secret) < shortestSecret })
}

// Public returns an address without its user, its password and the parts of its query that look like keys.
func Public(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return address
	}
	query := u.Query()
	maps.DeleteFunc(query, func(name string, _ []string) bool { return secretName.MatchString(name) })
	u.User, u.RawQuery = nil, query.Encode()
	return u.String()
}

// Mask replaces each secret in a text.
func (s Secrets) Mask(text string) string {
	for _, secret := range s {
		text = strings.ReplaceAll(text, secret, "[key]")
	}
	return text
}

// Answer is NewAnswer without the secrets.
func (s Secrets) Answer(api wire.API, status int, body string) *Answer {
	answer := NewAnswer(api, status, s.Mask(body))
	if len(s) == 0 {
		return answer
	}
	// A secret that was escaped, or cut across a stream's events, shows only after decoding.
	if f := answer.Failure; f != nil {
		if masked := s.Mask(f.Message); masked != f.Message {
			f.Message, answer.Body = masked, string(wire.ErrorBody("invalid_request_error", "", "", masked))
		}
		return answer
	}
	if answer.Reply.ChangedBy(s.maskJSON) {
		return NewAnswer(api, 200, answer.Reply.Rewrite(api, s.maskJSON))
	}
	return answer
}

// maskJSON also finds a secret that is escaped within a call's arguments.
func (s Secrets) maskJSON(text string) string {
	text = s.Mask(text)
	if strings.Contains(text, `\`) {
		if v, err := jsonx.ParseLoose([]byte(text)); err == nil && s.Mask(v.String()) != v.String() {
			return s.Mask(v.String())
		}
	}
	return text
}
