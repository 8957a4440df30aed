package client

import (
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// Secrets are texts that must reach no file or message, even if a server echoes them.
type Secrets []string

// masked stands where a server echoed a secret.
const masked = "[key]"

// shortestSecret spares the stand-ins that local servers take, such as "ollama", which replies may hold by chance.
const shortestSecret = 8

// tokenShape tells a token from the name of a model or a route, which is made of short words.
var tokenShape = regexp.MustCompile(`^sk-|[A-Za-z0-9]{16}|[0-9a-fA-F]{12}`)

// SecretsOf returns the keys, and what is withheld of an address. Of its path it returns only what looks like
// a token, as a path often names the model, which requests and replies must go on naming.
func SecretsOf(address *url.URL, keys ...string) Secrets {
	found := slices.Concat(keys, []string{basicToken(address)})
	segments := strings.Split(address.Path, "/")
	for _, part := range withhold.AddressParts(address) {
		if !slices.Contains(segments, part) || tokenShape.MatchString(part) {
			found = append(found, part)
		}
	}
	found = slices.DeleteFunc(found, func(secret string) bool { return len(secret) < shortestSecret })
	return spellings(found...)
}

// spellings returns the ways in which servers write texts, longest first, so that none is masked only in part.
func spellings(texts ...string) Secrets {
	var all Secrets
	for _, text := range texts {
		inJSON := unquoted(jsonx.Quote(text))
		inHTMLSafeJSON, _ := json.Marshal(text)
		all = append(all, text, inJSON, strings.ReplaceAll(inJSON, "/", `\/`), unquoted(string(inHTMLSafeJSON)),
			unquoted(strconv.QuoteToASCII(text)), url.QueryEscape(text), url.PathEscape(text))
	}
	slices.Sort(all)
	all = slices.Compact(all)
	slices.SortStableFunc(all, longestFirst)
	return all
}

func longestFirst(a, b string) int { return len(b) - len(a) }

func unquoted(quoted string) string { return quoted[1 : len(quoted)-1] }

// Mask replaces each secret in a text.
func (s Secrets) Mask(text string) string {
	for _, secret := range s {
		text = strings.ReplaceAll(text, secret, masked)
	}
	return text
}

// Answer is NewAnswer without the secrets.
func (s Secrets) Answer(api *wire.API, status int, body string) *Answer {
	answer := NewAnswer(api, status, s.Mask(body))
	if len(s) == 0 {
		return answer
	}
	// A secret that was escaped, or cut across a stream's events, shows only after decoding.
	if answer.Failure != nil {
		answer.reword(s.Mask(answer.Failure.Message))
		return answer
	}
	if answer.Reply.ChangedBy(s.maskJSON) {
		return NewAnswer(api, 200, answer.Reply.Rewrite(api, s.maskJSON))
	}
	return answer
}

// reword gives a failure another message, in its body too.
func (a *Answer) reword(message string) {
	if message != a.Failure.Message {
		a.Failure.Message = message
		a.Body = string(wire.Invalid("", "", "%s", message).Body())
	}
}

// maskJSON also finds a secret that is escaped within a call's arguments.
func (s Secrets) maskJSON(text string) string {
	text = s.Mask(text)
	if !strings.Contains(text, `\`) {
		return text
	}
	value, err := jsonx.ParseLoose([]byte(text))
	if err != nil {
		return text
	}
	plain := value.String()
	if clean := s.Mask(plain); clean != plain {
		return clean
	}
	return text
}
