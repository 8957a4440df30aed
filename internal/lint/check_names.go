package lint

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/toolname"
	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

func duplicateNames(c *check) {
	for _, d := range c.twice {
		c.add(d, "/name", "rename one, or remove it", "the name is defined twice")
	}
}

// clash is two definitions of one name, in different sets.
type clash struct{ first, later *tool.Definition }

func nameClashes(c *check) {
	for _, pair := range c.clashes {
		c.add(pair.later, "/name", "rename one if they are ever offered together",
			"%s defines another tool of this name", tool.OriginOf(pair.first).File)
	}
}

type name struct {
	owner      *tool.Definition
	text, path string
}

// namingStyle judges each server by itself, as its author has no say in the others' names or in its own prefix.
func namingStyle(c *check, _ string, tools []*tool.Definition) {
	byServer := map[string][]*tool.Definition{}
	for _, d := range tools {
		server := toolname.Server(d.Name)
		byServer[server] = append(byServer[server], d)
	}
	for _, own := range byServer {
		serverStyle(c, own)
	}
}

func serverStyle(c *check, tools []*tool.Definition) {
	var toolNames, parameterNames []name
	for _, d := range tools {
		toolNames = append(toolNames, name{d, toolname.Bare(d.Name), "/name"})
		for _, p := range slices.Concat(c.objectsOf(d)...) {
			if p.depth == 0 {
				parameterNames = append(parameterNames, name{d, p.name, p.path})
			}
		}
	}
	oddStyles(c, "tools", toolNames)
	oddStyles(c, "parameters", parameterNames)
}

// oddStyles reports each style but the commonest once, at its first name.
func oddStyles(c *check, what string, names []name) {
	styles := byStyle(names)
	if len(styles) == 0 {
		return
	}
	usual := styles[0].label
	for _, odd := range styles[1:] {
		c.add(odd.first.owner, odd.first.path, "use "+usual+" throughout",
			"the %s mix %s with %s: %s", what, usual, odd.label, phrase.Some(odd.texts, 5))
	}
}

// style is the distinct names that are written in one way.
type style struct {
	label string
	first name
	texts []string
}

// byStyle groups names, with the commonest style first.
func byStyle(names []name) []style {
	var styles []style
	seen := map[string]bool{}
	for _, n := range names {
		label := styleOf(n.text)
		if label == "" || seen[n.text] {
			continue
		}
		seen[n.text] = true
		i := slices.IndexFunc(styles, func(s style) bool { return s.label == label })
		if i < 0 {
			i = len(styles)
			styles = append(styles, style{label: label, first: n})
		}
		styles[i].texts = append(styles[i].texts, n.text)
	}
	slices.SortStableFunc(styles, func(a, b style) int { return cmp.Compare(len(b.texts), len(a.texts)) })
	return styles
}

// styleOf is empty for a name of one word, or of several styles, as with a prefix.
func styleOf(text string) string {
	text = strings.Trim(text, "_-")
	snake := strings.Contains(text, "_")
	kebab := strings.Contains(text, "-")
	camel := len(words.Split(text)) > 1 && strings.ContainsFunc(text, unicode.IsUpper)
	switch {
	case snake && !kebab:
		return "snake_case"
	case kebab && !snake:
		return "kebab-case"
	case camel && !snake:
		return "camelCase"
	}
	return ""
}
