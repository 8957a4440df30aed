package rules

import (
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

var (
	// patternToken takes an escape or a class whole, so that what they hold is not mistaken for syntax.
	patternToken = lazy.Regexp(`(?s)\\.|\[(?:\\.|[^\]\\])*\]|\(\?<?[=!]|\(\?<`)
	escapeToken  = lazy.Regexp(`(?s)\\.`)
)

// uses reports whether a regular expression holds one of these escapes or openings of a group.
func uses(pattern string, syntax ...string) bool {
	tokens := slices.Concat(patternToken().FindAllString(pattern, -1), escapeToken().FindAllString(pattern, -1))
	return slices.ContainsFunc(tokens, func(token string) bool { return slices.Contains(syntax, token) })
}

func looksAround(pattern string) bool { return uses(pattern, "(?=", "(?!", "(?<=", "(?<!") }

func usesUnicodeProperty(pattern string) bool { return uses(pattern, `\p`, `\P`) }

// eachPattern visits each regular expression in the schema, with its path.
func (c *checker) eachPattern(visit func(pattern, path string)) {
	c.walk(func(sub *jsonx.Value, path string, _ int) {
		if pattern := sub.Get("pattern").Str(); pattern != "" {
			visit(pattern, path+"/pattern")
		}
		for _, pattern := range sub.Get("patternProperties").Keys() {
			visit(pattern, jsonx.Child(path+"/patternProperties", pattern))
		}
	})
}

// pythonPattern checks a pattern for OpenAI, whose errors are those of Python's re module, strict or not.
func (c *checker) pythonPattern(pattern, path string) {
	if usesUnicodeProperty(pattern) {
		c.add("pattern", path, "list the characters, or state the rule in the description",
			`OpenAI refuses \p{…} in a pattern`)
	}
	if uses(pattern, "(?<") {
		c.add("pattern", path, "use a plain group", "OpenAI may refuse (?<name>…) in a pattern").Doubtful = true
	}
}

// grammarPattern checks a pattern for llama.cpp, which turns it into a grammar. What fails varies by version.
func (c *checker) grammarPattern(pattern, path string) {
	const rule = "llama-cpp-pattern"
	if strings.Contains(path, "/patternProperties/") {
		return // the grammar leaves these out
	}
	if looksAround(pattern) {
		c.add(rule, path, "rewrite the pattern without it", "llama.cpp does not support lookaround in a pattern")
	}
	if !strings.HasPrefix(pattern, "^") || !strings.HasSuffix(pattern, "$") {
		c.add(rule, path, "write it as ^…$", "llama.cpp may refuse a pattern that is not anchored").Doubtful = true
	}
	if uses(pattern, `\d`, `\D`, `\w`, `\W`, `\s`, `\S`, `\b`, `\B`) {
		c.add(rule, path, "spell the class out, as in [0-9]", `llama.cpp may refuse \d, \w, \s and \b`).Doubtful = true
	}
}
