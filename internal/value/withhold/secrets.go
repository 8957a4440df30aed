package withhold

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Secrets are texts that must reach no file or message, even if a server echoes them.
type Secrets []string

// masked stands where a server echoed a secret.
const masked = "[key]"

// shortestSecret spares the stand-ins that local servers take, such as "ollama", which replies may hold by chance.
const shortestSecret = 8

// tokenShape tells a token from the name of a model or a route, which is made of short words.
var tokenShape = lazy.Regexp(`^sk-|[A-Za-z0-9]{16}|[0-9a-fA-F]{12}`)

// SecretsOf returns the keys, and what is withheld of an address. Of its path it returns only what looks like
// a token, as a path often names the model, which requests and replies must go on naming.
func SecretsOf(address *url.URL, keys ...string) Secrets {
	found := slices.Concat(keys, []string{BasicToken(address)})
	segments := strings.Split(address.Path, "/")
	for _, part := range AddressParts(address) {
		if !slices.Contains(segments, part) || tokenShape().MatchString(part) {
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
func (s Secrets) Mask(text string) string { return s.replace(text, masked) }

// Hide is Mask for what a program was given, which need not be a key.
func (s Secrets) Hide(text string) string { return s.replace(text, "[hidden]") }

func (s Secrets) replace(text, mask string) string {
	var pairs []string
	for _, secret := range s {
		if strings.Contains(text, secret) {
			pairs = append(pairs, secret, mask)
		}
	}
	if len(pairs) == 0 {
		return text
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// MaskJSON also finds a secret that is escaped within a call's arguments.
func (s Secrets) MaskJSON(text string) string {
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

// BasicToken returns what a header holds for an address's user and password, or "" if it has no password.
func BasicToken(address *url.URL) string {
	password, given := address.User.Password()
	if !given {
		return ""
	}
	return base64.StdEncoding.EncodeToString([]byte(address.User.Username() + ":" + password))
}
