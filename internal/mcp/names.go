package mcp

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/kballard/go-shellquote"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

var (
	// A prefix has single underscores, so that the first two in a tool's name end it.
	validPrefix = lazy.Regexp(`^_?[a-zA-Z0-9-]+(_[a-zA-Z0-9-]+)*$`)
	notInPrefix = lazy.Regexp(`[^a-zA-Z0-9_-]+`)
	underscores = lazy.Regexp(`__+`)
)

// label names a server in an error, never by its command or URL, which may hold a secret.
func label(servers []Server, index int) string {
	switch {
	case servers[index].Config != "":
		return fmt.Sprintf("the MCP server %q", servers[index].Name)
	case len(servers) == 1:
		return "the MCP server"
	}
	return fmt.Sprintf("MCP server %d of %d", index+1, len(servers))
}

// givenNames returns, for each server, the name that its user gave it, where that can prefix a tool's as it is.
func givenNames(servers []Server) ([]string, error) {
	names := make([]string, len(servers))
	for i, server := range servers {
		switch {
		case server.Name == "", server.Config != "" && fitted(server.Name) != server.Name:
			continue
		case !validPrefix().MatchString(server.Name):
			return nil, fmt.Errorf("%s: a name is letters, digits and hyphens, with single underscores between them",
				label(servers, i))
		case slices.Contains(names, server.Name):
			return nil, fmt.Errorf("two MCP servers are named %s", server.Name)
		}
		names[i] = server.Name
	}
	return names, nil
}

// fitted makes of any name one that every API takes at the start of a tool's.
func fitted(name string) string {
	name = notInPrefix().ReplaceAllString(name, "-")
	name = underscores().ReplaceAllString(name, "_")
	name = cmp.Or(strings.Trim(name, "-_"), "server")
	// Gemini refuses a name that starts with a digit.
	if unicode.IsDigit(rune(name[0])) {
		return "_" + name
	}
	return name
}

// freeName fits a server's name to a tool's, and numbers it if it is taken.
func freeName(own string, taken []string) string {
	base := fitted(own)
	name := base
	for number := 2; slices.Contains(taken, name); number++ {
		name = base + strconv.Itoa(number)
	}
	return name
}

// soleName names the only server, whose tools have no prefix. What it calls itself may repeat a secret.
func soleName(server Server, own string) string {
	if server.program().Secrets().Hide(own) != own {
		own = ""
	}
	return fitted(cmp.Or(server.Name, own))
}

// announcement says what is about to be started or asked, without what may be secret.
func (s Server) announcement() string {
	if s.headersHelper != "" {
		return fmt.Sprintf("asking the MCP server %q at %s, after its headersHelper: %s",
			s.Name, withhold.Address(s.URL), withhold.Server(s.headersHelper))
	}
	if s.URL != "" {
		return fmt.Sprintf("asking the MCP server %q at %s", s.Name, withhold.Address(s.URL))
	}
	words := make([]string, len(s.Command))
	for i, word := range s.Command {
		words[i] = shellquote.Join(word)
		if !s.program().IsPublic(i) {
			words[i] = withhold.Server(words[i])
		}
	}
	return fmt.Sprintf("starting the MCP server %q: %s", s.Name, strings.Join(words, " "))
}
