package schema

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The syntax that pydantic's two engines, Python's and Rust's, have beyond ECMAScript is rewritten token by token.
const (
	escapeToken = `\\[pPxu]\{[^}]*\}|\\[pP][A-Z]|\\U[[:xdigit:]]{8}|\\u[[:xdigit:]]{4}|\\x[[:xdigit:]]{2}|\\.`
	groupToken  = `\(\?P=\w+\)|\(\?#[^)]*\)|\(\?P<|\(\?[aiLmsux-]+[:)]|\(\?`
	repeatToken = `(?:[*+?]|\{\d+,?\d*\}|\{,\d+\})[+?]?`

	wordCharacters = `\p{L}\p{M}\p{N}_`
	word           = `[` + wordCharacters + `]`
)

func leading(alternatives string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^(?:` + alternatives + `)`) })
}

var (
	nextToken   = leading(escapeToken + `|` + groupToken + `|(` + repeatToken + `)|.`)
	nextInClass = leading(escapeToken + `|\[:[a-z]+:\]|.`)
	// A bracket that comes first in a class is a member to Python. To ECMAScript it ends the class, so no other would.
	leadingBracket = leading(`\](?:\\.|[^\[\]\\])*\]`)

	posixClasses = map[string]string{
		"[:alpha:]": `A-Za-z`, "[:digit:]": `0-9`, "[:alnum:]": `0-9A-Za-z`, "[:upper:]": `A-Z`, "[:lower:]": `a-z`,
		"[:xdigit:]": `0-9A-Fa-f`, "[:word:]": `0-9A-Za-z_`, "[:space:]": `\t-\r\x20`, "[:blank:]": `\t\x20`,
		"[:punct:]": `!-/:-@\[-\x60{-~`, "[:graph:]": `!-~`, "[:print:]": `\x20-~`, "[:ascii:]": `\x00-\x7f`,
		"[:cntrl:]": `\x00-\x1f\x7f`,
	}
	anyScriptInClass = map[string]string{`\w`: wordCharacters, `\d`: `\p{Nd}`, `\D`: `\P{Nd}`}
	anyScriptOutside = map[string]string{
		`\w`: word, `\W`: `[^` + wordCharacters + `]`, `\d`: `\p{Nd}`, `\D`: `\P{Nd}`,
		`\b`: `(?:(?<=` + word + `)(?!` + word + `)|(?<!` + word + `)(?=` + word + `))`,
		`\B`: `(?:(?<=` + word + `)(?=` + word + `)|(?<!` + word + `)(?!` + word + `))`,
	}
)

type translator struct {
	rest               string
	anyScript, verbose bool
	out                []string
	// atom is where in out the last thing that can be repeated starts, and groups where the open groups do.
	atom   int
	groups []int
}

// translate spells an expression for the engine. What it does not know it leaves for the engine to refuse.
func translate(expression string, anyScript bool) string {
	t := translator{rest: expression, anyScript: anyScript}
	for t.rest != "" {
		found := nextToken().FindStringSubmatch(t.rest)
		t.rest = t.rest[len(found[0]):]
		if found[1] != "" {
			t.repeat(found[1])
		} else {
			t.token(found[0])
		}
	}
	return strings.Join(t.out, "")
}

func (t *translator) repeat(token string) {
	token = strings.Replace(token, "{,", "{0,", 1)
	if greedy, possessive := strings.CutSuffix(token, "+"); possessive && greedy != "" {
		t.out = slices.Insert(t.out, t.atom, "(?>")
		token = greedy + ")"
	}
	t.out = append(t.out, token)
}

func (t *translator) token(token string) {
	t.atom = len(t.out)
	switch {
	case token == "#" && t.verbose:
		_, t.rest, _ = strings.Cut(t.rest, "\n")
		return
	case token == "[":
		token = t.class()
	case token == `\Z`:
		token = `\z`
	case token == ")" && len(t.groups) > 0:
		t.atom = t.groups[len(t.groups)-1]
		t.groups = t.groups[:len(t.groups)-1]
	case token[0] == '(':
		token = t.group(token)
	default:
		token = t.escape(token, anyScriptOutside)
	}
	t.out = append(t.out, token)
}

func (t *translator) group(token string) string {
	if !strings.HasSuffix(token, ")") {
		t.groups = append(t.groups, len(t.out))
	}
	switch {
	case strings.HasPrefix(token, "(?#"):
		return ""
	case strings.HasPrefix(token, "(?P="):
		return `\k<` + token[len("(?P="):len(token)-1] + ">"
	case token == "(?P<":
		return "(?<"
	}
	turnedOn, _, _ := strings.Cut(token, "-")
	t.verbose = t.verbose || strings.Contains(turnedOn, "x")
	if strings.ContainsAny(turnedOn, "au") {
		t.anyScript = strings.Contains(turnedOn, "u") // the author has said which is meant
	}
	token = strings.NewReplacer("a", "", "u", "", "L", "").Replace(token)
	if token == "(?)" {
		return ""
	}
	return token
}

// class reads the rest of a character class.
func (t *translator) class() string {
	members := []string{"["}
	if rest, negated := strings.CutPrefix(t.rest, "^"); negated {
		members = append(members, "^")
		t.rest = rest
	}
	if leadingBracket().MatchString(t.rest) {
		members = append(members, `\]`)
		t.rest = t.rest[1:]
	}
	for t.rest != "" && members[len(members)-1] != "]" {
		token := nextInClass().FindString(t.rest)
		t.rest = t.rest[len(token):]
		members = append(members, cmp.Or(posixClasses[token], t.escape(token, anyScriptInClass)))
	}
	return strings.Join(members, "")
}

func (t *translator) escape(token string, anyScript map[string]string) string {
	if wide, ok := anyScript[token]; ok && t.anyScript {
		return wide
	}
	if len(token) < 3 || token[0] != '\\' {
		return token
	}
	argument := strings.Trim(token[2:], "{}")
	switch token[1] {
	case 'p', 'P':
		for _, property := range []string{"Script=", "sc=", "General_Category=", "gc="} {
			argument = strings.TrimPrefix(argument, property)
		}
		return token[:2] + "{" + argument + "}"
	case 'x', 'U':
		return `\u{` + argument + "}"
	}
	return token
}
