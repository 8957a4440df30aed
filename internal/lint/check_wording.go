package lint

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/toolname"
	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// A definition is oversized above either of these.
const (
	mostTokens     = 600
	mostCharacters = 1024
)

func toolDescription(c *check, d *tool.Definition) {
	const fix = "say what it does, when to use it and when not to"
	switch {
	case strings.TrimSpace(d.Description) == "":
		c.add(d, "/description", fix, "the tool has no description")
	case slices.Equal(words.Split(d.Description), words.Split(d.Name)),
		slices.Equal(words.Split(d.Description), words.Split(toolname.Bare(d.Name))):
		c.add(d, "/description", fix, "the description only repeats the name")
	}
}

func oversized(c *check, d *tool.Definition) {
	length := utf8.RuneCountInString(d.Description)
	if c.tokens[d] <= mostTokens && length <= mostCharacters {
		return
	}
	fix := "shorten it, or split the tool"
	if unused := len(unusedDefinitions(tool.SchemaOf(d).Source())); unused > 0 {
		fix = "remove the " + phrase.Count(unused, "definition") + " under $defs that nothing refers to"
	}
	c.add(d, "", fix, "the definition adds about %d tokens to every request; its description has %d characters",
		c.tokens[d], length)
}
