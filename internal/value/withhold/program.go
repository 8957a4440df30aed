package withhold

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
)

// shortestGiven spares values such as 1 or "on", which any message holds by chance.
const shortestGiven = 4

var (
	flagName  = lazy.Regexp(`^--?[a-zA-Z][a-z-]*$`)
	plainWord = lazy.Regexp(`^[A-Za-z][a-z]{0,10}$`)
	piece     = lazy.Regexp(`[^\s=:/@?&,;"'{}\[\]]+`)
)

// Program is what an MCP server or a retriever is given, by a command or at a URL.
type Program struct {
	// Command is started in Dir, with the NAME=VALUE in Env.
	Command, Env []string
	Dir          string
	// URL is sent the "Name: value" in Headers.
	URL     string
	Headers []string
	// Filled holds the values of the variables that were filled into any of those.
	Filled []string
}

// IsPublic reports whether a word of the command is known to be no secret: the program, or a file.
func (p Program) IsPublic(index int) bool {
	word := p.Command[index]
	return index == 0 && !strings.ContainsAny(word, " =:@") || p.hasFile(word)
}

func (p Program) hasFile(path string) bool {
	if !filepath.IsAbs(path) {
		path = filepath.Join(p.Dir, path)
	}
	_, err := os.Stat(path)
	return err == nil
}

// Secrets returns the texts that none of its errors may show. No name tells which argument is a secret, so all that it
// was given counts as one, except the program, the names of flags, files that exist and the URL's host.
func (p Program) Secrets() Secrets {
	var s given
	for i, word := range p.Command {
		if !p.IsPublic(i) && !flagName().MatchString(word) {
			s.addValue(word)
		}
	}
	for _, value := range slices.Concat(p.Filled, environmentSecrets(os.Environ())) {
		s.add(value)
	}
	for _, variable := range p.Env {
		_, value, _ := strings.Cut(variable, "=")
		s.addValue(value)
	}
	for _, header := range p.Headers {
		_, value, _ := strings.Cut(header, ":")
		s.addValue(strings.TrimSpace(value))
		for word := range strings.FieldsSeq(value) {
			s.add(word)
		}
	}
	s.addURL(p.URL)
	return spellings(s...)
}

// given gathers the values that a program was given, and their parts.
type given []string

// addValue adds a value and its parts, as a server may print only the password of a connection string.
func (s *given) addValue(value string) {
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
func (s *given) addPieces(text string) {
	for _, part := range piece().FindAllString(text, -1) {
		if !plainWord().MatchString(part) && !flagName().MatchString(part) {
			s.add(part)
		}
	}
}

func (s *given) addURL(text string) {
	address, err := url.Parse(text)
	if err != nil || address.Host == "" {
		return
	}
	password, _ := address.User.Password()
	s.add(password)
	s.add(BasicToken(address))
	s.add(address.User.Username())
	s.add(address.RawQuery)
	s.add(address.Fragment)
	s.addPieces(address.EscapedPath())
	for pair := range strings.SplitSeq(address.RawQuery, "&") {
		_, value, _ := strings.Cut(pair, "=")
		s.add(value)
	}
}

// add adds a value as it was given, and as a program that takes it from a URL has it.
func (s *given) add(value string) {
	fromPath, _ := url.PathUnescape(value)
	fromQuery, _ := url.QueryUnescape(value)
	for _, plain := range []string{value, fromPath, fromQuery} {
		if len(plain) >= shortestGiven {
			*s = append(*s, plain)
		}
	}
}
