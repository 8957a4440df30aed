package withhold

import (
	"net/url"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
)

var (
	// commonSegment matches the parts of a path that providers and MCP servers are known to use.
	commonSegment = lazy.Regexp(`^(|v\d{1,2}((alpha|beta)\d?)?|api|openai|anthropic|gemini|ai|llm|chat|` +
		`completions|responses|models|deployments|engines|endpoints|serving-endpoints|inference|compat|` +
		`compatible-mode|paas|proxy|gateway|client|accounts|projects|locations|mcp|sse|messages)$`)
	apiVersion = lazy.Regexp(`^api-version=(\d{4}-\d\d-\d\d(-preview)?|v\d|preview|latest)$`)
	queryName  = lazy.Regexp(`^[A-Za-z][A-Za-z_-]{0,23}$`)
)

// Address returns a URL with placeholders for its user, and for the parts of its path and query that are not
// well known. What is no URL is withheld whole.
func Address(address string) string {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Host == "" {
		return Placeholder
	}
	shown, _ := splitAddress(u)
	return shown.String()
}

// Place is Address without the user and the query.
func Place(u *url.URL) string {
	shown, _ := splitAddress(u)
	return shown.Scheme + "://" + shown.Host + shown.Path
}

// AddressParts returns the texts that Address withholds.
func AddressParts(u *url.URL) []string {
	_, parts := splitAddress(u)
	return parts
}

func splitAddress(u *url.URL) (shown *url.URL, withheld []string) {
	shown = &url.URL{Scheme: u.Scheme, Host: u.Host}
	if u.User != nil {
		password, _ := u.User.Password()
		withheld = append(withheld, u.User.Username(), password)
		shown.User = url.User(Placeholder)
	}
	segments := strings.Split(u.Path, "/")
	for i, segment := range segments {
		if !commonSegment().MatchString(segment) {
			withheld = append(withheld, segment)
			segments[i] = Placeholder
		}
	}
	shown.Path = strings.Join(segments, "/")

	pairs := strings.Split(u.RawQuery, "&")
	for i, pair := range pairs {
		if pair == "" || apiVersion().MatchString(pair) {
			continue
		}
		name, value, _ := strings.Cut(pair, "=")
		pairs[i] = name + "=" + Placeholder
		if strings.Trim(value, "=") == "" || !queryName().MatchString(name) {
			withheld = append(withheld, name)
			pairs[i] = Placeholder
		}
		decoded, _ := url.QueryUnescape(value)
		withheld = append(withheld, value, decoded)
	}
	shown.RawQuery = strings.Join(pairs, "&")
	return shown, withheld
}
