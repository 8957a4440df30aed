package lint

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// manyTools is where OpenAI's guide advises to stop.
const manyTools = 20

// together reports on tools that are offered in one request.
func (l *linter) together(set Set) {
	tools := slices.DeleteFunc(slices.Clone(set.Tools), func(d *tool.Definition) bool { return !tool.IsFunction(d) })
	l.limits(set.File, tools)
	var tokens, loose int
	var toolNames, parameterNames []name
	for _, d := range tools {
		tokens += l.tokens[d]
		if !d.Strict {
			loose++
		}
		toolNames = append(toolNames, name{d, d.Name, "/name"})
		eachObject(d, func(all []parameter) {
			for _, p := range all {
				if p.depth == 0 {
					parameterNames = append(parameterNames, name{d, p.name, p.path})
				}
			}
		})
	}
	if len(tools) >= manyTools {
		l.addToFile(set.File, "many-tools", "offer fewer at a time; `tooltrial sweep` measures what the number costs",
			"%d tools add about %d tokens to every request", len(tools), tokens)
	}
	if loose > 0 {
		l.addToFile(set.File, "strict-unused", "`tooltrial tools FILE --strict` rewrites the schemas to fit",
			"%d of %s leave strict mode off, so the server does not enforce their schemas",
			loose, phrase.Count(len(tools), "tool"))
	}
	l.styles("tools", toolNames)
	l.styles("parameters", parameterNames)
}

type name struct {
	owner      *tool.Definition
	text, path string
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

// styles reports each style but the commonest once, at its first name.
func (l *linter) styles(what string, names []name) {
	var order []string
	byStyle := map[string][]name{}
	seen := map[string]bool{}
	for _, n := range names {
		if style := styleOf(n.text); style != "" && !seen[n.text] {
			seen[n.text] = true
			byStyle[style] = append(byStyle[style], n)
			if len(byStyle[style]) == 1 {
				order = append(order, style)
			}
		}
	}
	slices.SortStableFunc(order, func(a, b string) int { return cmp.Compare(len(byStyle[b]), len(byStyle[a])) })
	for i := 1; i < len(order); i++ {
		var odd []string
		for _, n := range byStyle[order[i]] {
			odd = append(odd, n.text)
		}
		first := byStyle[order[i]][0]
		l.add(first.owner, "naming-style", first.path, "use "+order[0]+" throughout",
			"the %s mix %s with %s: %s", what, order[0], order[i], phrase.Some(odd, 5))
	}
}
