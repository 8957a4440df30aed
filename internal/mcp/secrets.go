package mcp

import (
	"cmp"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

// shortestSecret spares values such as 1 or "on", which any message holds by chance.
const shortestSecret = 4

var (
	flagName  = lazy.Regexp(`^--?[a-zA-Z][a-z-]*$`)
	plainWord = lazy.Regexp(`^[A-Za-z][a-z]{0,10}$`)
	piece     = lazy.Regexp(`[^\s=:/@?&,;"'{}\[\]]+`)
)

// secrets holds the texts that no message may show. No name tells which argument is a secret, so everything that
// a server was given counts as one, except the program, the names of flags, files that exist and the URL's host.
type secrets []string

func secretsOf(server Server) secrets {
	var s secrets
	for i, word := range server.Command {
		if !server.isProgramOrFile(i) && !flagName().MatchString(word) {
			s.addValue(word)
		}
	}
	for _, value := range server.expanded {
		s.add(value)
	}
	for _, variable := range server.Env {
		_, value, _ := strings.Cut(variable, "=")
		s.addValue(value)
	}
	for _, value := range withhold.EnvironmentSecrets(os.Environ()) {
		s.add(value)
	}
	for _, header := range server.Headers {
		_, value, _ := strings.Cut(header, ":")
		s.addValue(strings.TrimSpace(value))
		for word := range strings.FieldsSeq(value) {
			s.add(word)
		}
	}
	s.addURL(server.URL)
	return s
}

// addValue adds a value and its parts, as a server may print only the password of a connection string.
func (s *secrets) addValue(value string) {
	s.add(value)
	previous := ""
	for word := range strings.FieldsSeq(value) {
		_, assigned, _ := strings.Cut(word, "=")
		s.add(assigned)
		s.addURL(assigned)
		s.addURL(word)
		if flagName().MatchString(previous) || strings.HasSuffix(previous, ":") || previous == "Bearer" {
			s.add(strings.Trim(word, `"',}`))
		}
		previous = word
	}
	s.addPieces(value)
}

// addPieces adds the parts of a text that are not plain words.
func (s *secrets) addPieces(text string) {
	for _, part := range piece().FindAllString(text, -1) {
		if !plainWord().MatchString(part) && !flagName().MatchString(part) {
			s.add(part)
		}
	}
}

func (s *secrets) addURL(text string) {
	address, err := url.Parse(text)
	if err != nil || address.Host == "" {
		return
	}
	password, _ := address.User.Password()
	s.add(password)
	s.add(address.User.Username())
	s.add(address.RawQuery)
	s.add(address.Fragment)
	s.addPieces(address.EscapedPath())
	for pair := range strings.SplitSeq(address.RawQuery, "&") {
		_, value, _ := strings.Cut(pair, "=")
		s.add(value)
	}
}

// add adds a secret in each spelling that a message may give it.
func (s *secrets) add(secret string) {
	fromPath, _ := url.PathUnescape(secret)
	fromQuery, _ := url.QueryUnescape(secret)
	for _, plain := range []string{secret, fromPath, fromQuery} {
		if len(plain) >= shortestSecret {
			quoted := strconv.Quote(plain)
			*s = append(*s, plain, url.QueryEscape(plain), url.PathEscape(plain), quoted[1:len(quoted)-1])
		}
	}
}

// hide replaces each secret in a text.
func (s secrets) hide(text string) string {
	longestFirst := slices.SortedFunc(slices.Values(s), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, secret := range longestFirst {
		pairs = append(pairs, secret, "[hidden]")
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
