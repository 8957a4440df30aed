package score

import (
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// A call is written in a text where an offered tool's name stands in a machine's syntax rather than in a sentence:
// inside markup, as the name in a record, or applied to values. Families differ in their marks, but not in that.

// mention is one place where a text names an offered tool, with a little of the text on each side.
type mention struct {
	tool          *tool.Definition
	before, after string
}

const (
	reachBefore = 160
	reachAfter  = 600

	// No form of call does without one of syntaxSigns.
	syntaxSigns = "<>[({=:`"

	quote = `\\?["']`
	// literal is how a value starts, as opposed to a type or a description.
	literal = `(?:\\?["'“\[{<]|-?\d|(?i:true|false|null|none)\b)`
	// aboutCalls are the words by which a key or a tag says that it holds a tool's name.
	aboutCalls    = `(?:name|tool|func|call|invoke|action|recipient|method|command)`
	argumentsWord = `(?:arguments?|args|parameters|params|inputs?)`
)

var (
	callMarkup = lazy.Regexp(`(?i)<[^<>\s]{0,20}(?:tool|function)[_▁-]?(?:call|use|code|request)[^<>\s]{0,30}>|` +
		`<function=|<invoke name=|\[tool_(?:calls?|request)\]|<\|python_tag\|>|<[|｜]tool[_▁]call|to=functions\.|` +
		"```tool_(?:code|call)|default_api[.:]\\w+[({]")
	wholeRecord = lazy.Regexp("^(?:```\\w*\\s*)?" + `\[?\s*\{\s*"name"\s*:\s*"[\w.-]+"\s*,\s*"arguments"\s*:`)

	insideTag   = lazy.Regexp(`<([^<>\s][^<>\n]*)?$`)
	afterMark   = lazy.Regexp(`(?:<[^<>\s]*(?:[|｜]|(?i:` + aboutCalls + `))[^<>]*>|\[[A-Z_]{4,}\]|>>>|\bto=)\s*$`)
	standsAlone = lazy.Regexp(`^(?::\d+)?[ \t]*(?:[<{(\[\r\n]|$)`)
	tagGoesOn   = lazy.Regexp(`^(?:\s*/>|>\s*[<{]|\s+[\w-]+=)`)
	htmlTag     = lazy.Regexp(`^(?:https?:|(?:a|b|i|p|img|div|span|code|table|html|form|input|button|select)\b)`)

	underKey    = lazy.Regexp(`(?i)(\w*` + aboutCalls + `\w*)(?:` + quote + `)?\s*(?::|=>?)\s*(?:` + quote + `)?$`)
	hasPayload  = lazy.Regexp(`(?i)` + argumentsWord + `(?:` + quote + `\s*:|\s*(?::|=>?)\s*[{\["']|:\s*\n\s+\w+:)`)
	reactInput  = lazy.Regexp(`(?i)^\s*\n\s*(?:action|tool)[ _]input\s*:`)
	closesAlone = lazy.Regexp(`^` + quote + `\s*\}`)

	keywordCall    = lazy.Regexp(`^\(\s*(\w+)\s*(?:=[^=>]|:\s*` + literal + `)`)
	positionalCall = lazy.Regexp(`^\(\s*(?:\\?["'{\[]|-?\d)`)
	definesIt      = lazy.Regexp(`\b(?:def|func|fn|function) $`)
	opensCodeLine  = lazy.Regexp("(?:^|\n|```)[ \t]*(?:await |\\w+ = )?(?:[\\w.]+\\(|\\[)?(?:\\w+\\.)*$")
	endsCodeLine   = lazy.Regexp("^\\([^()\n]*\\)[)\\];]*[ \t]*(?:$|[\r\n]|```|, ?[\\w.]+\\()")
	wholeCall      = lazy.Regexp("^(?:```\\w*\\s*)?\\[?([\\w.-]+)\\([^()]*\\)\\]?\\s*(?:```)?$")

	// Between a name and its object may come signs, marks, a fence, and the few words that announce arguments.
	objectFollows = lazy.Regexp(`^(?:[^\w{<\[.]|<[^<>]*>|\[[A-Z_]+\]|\d|(?i:json|with|the|tool|function|` +
		argumentsWord + `)){0,40}\{\s*(?:\}|(?:` + quote + `)?(\w+)(?:` + quote + `)?\s*[:=])`)
	bindingFollows = lazy.Regexp(`^[ \t:,\[]+(?:with )?(?:--)?(\w+)=\S`)
	toolsQualifier = lazy.Regexp(`\b(?:functions?|tools?|default_api|api)[.:]$`)
)

// writesCall reports whether a text holds a call. Where structured output is asked for, a record is not one.
func (j *judge) writesCall(text string) bool {
	if !strings.ContainsAny(text, syntaxSigns) {
		return false
	}
	for _, mark := range callMarkup().FindAllStringIndex(text, -1) {
		if !inBackticks(text, mark[0], mark[1]) {
			return true
		}
	}
	if j.ResponseSchema != nil && strings.HasPrefix(text, "{") {
		return false
	}
	if whole := wholeCall().FindStringSubmatch(text); whole != nil && tool.Find(j.offered, whole[1]) != nil {
		return true
	}
	return wholeRecord().MatchString(text) || j.anyMention(text, mention.isCall)
}

// beginsCall reports whether a cut text was on its way to a call.
func (j *judge) beginsCall(text string) bool {
	return j.writesCall(text+")") || j.ResponseSchema == nil && j.anyMention(text, func(m mention) bool {
		return strings.HasPrefix(m.after, `"`) && underKey().MatchString(m.before)
	})
}

func (j *judge) anyMention(text string, holds func(mention) bool) bool {
	for _, offered := range j.offered {
		for from := 0; offered.Name != ""; {
			skipped := strings.Index(text[from:], offered.Name)
			if skipped < 0 {
				break
			}
			start := from + skipped
			from = start + len(offered.Name)
			m := mention{offered, text[max(start-reachBefore, 0):start], text[from:min(from+reachAfter, len(text))]}
			if m.isWholeName() && holds(m) {
				return true
			}
		}
	}
	return false
}

func (m mention) isWholeName() bool {
	inName := func(c byte) bool {
		return c == '_' || c == '-' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
	}
	return (m.before == "" || !inName(m.before[len(m.before)-1])) && (m.after == "" || !inName(m.after[0]))
}

func (m mention) isCall() bool {
	if !strings.ContainsAny(m.after, syntaxSigns) && !strings.ContainsAny(m.before, syntaxSigns) {
		return false
	}
	if qualifier := toolsQualifier().FindString(m.before); strings.HasSuffix(qualifier, ".") {
		m.before = strings.TrimSuffix(m.before, qualifier)
	}
	return m.inMarkup() || m.inRecord() || m.applied() || m.givenValues()
}

func (m mention) parameters() []string { return tool.SchemaOf(m.tool).Node.Names() }

// inMarkup finds <invoke name="f">, <f><city>…, and <|call|>f.
func (m mention) inMarkup() bool {
	if afterMark().MatchString(m.before) && standsAlone().MatchString(m.after) {
		return true
	}
	tag := insideTag().FindStringSubmatch(m.before)
	switch {
	case tag == nil || htmlTag().MatchString(tag[1]+m.tool.Name):
		return false
	case tag[1] == "":
		return tagGoesOn().MatchString(m.after)
	}
	opening := strings.TrimRight(tag[1], `\"' `)
	isValue := strings.HasSuffix(opening, "=") || strings.HasSuffix(opening, ":")
	return isValue && m.after != "" && strings.ContainsAny(m.after[:1], `\"'>/|`)
}

// inRecord finds {"name": "f", "arguments": …} in JSON, YAML and their kin, and "Action: f" with its input.
func (m mention) inRecord() bool {
	key := underKey().FindStringSubmatch(m.before)
	if key == nil {
		return false
	}
	if hasPayload().MatchString(m.after) || hasPayload().MatchString(m.before) || reactInput().MatchString(m.after) {
		return true
	}
	opensRecord := strings.HasSuffix(strings.TrimRight(strings.TrimSuffix(m.before, key[0]), "\\\"' \t\r\n"), "{")
	if opensRecord && closesAlone().MatchString(m.after) {
		return true
	}
	return slices.ContainsFunc(m.parameters(), func(name string) bool {
		return strings.Contains(m.after, `"`+name+`":`) || strings.Contains(m.after, `'`+name+`':`)
	})
}

// applied finds f(city="Oslo") anywhere, and f() on a line of code. A signature, such as f(city), gives no value.
func (m mention) applied() bool {
	if !strings.HasPrefix(m.after, "(") || definesIt().MatchString(m.before) {
		return false
	}
	keyword := keywordCall().FindStringSubmatch(m.after)
	if strings.HasSuffix(m.before, ".") {
		// It is some library's method, such as re.search, unless the parameter is the tool's.
		return keyword != nil && slices.Contains(m.parameters(), keyword[1])
	}
	if keyword != nil || positionalCall().MatchString(m.after) {
		return true
	}
	onCodeLine := opensCodeLine().MatchString(m.before) && endsCodeLine().MatchString(m.after)
	return onCodeLine && strings.HasPrefix(m.after, "()")
}

// givenValues finds f {"city": …} and f city=Oslo, where the key is one of the tool's parameters.
func (m mention) givenValues() bool {
	found := objectFollows().FindStringSubmatch(m.after)
	if found == nil {
		found = bindingFollows().FindStringSubmatch(m.after)
	}
	if found == nil {
		return false
	}
	if found[1] == "" {
		return len(m.parameters()) == 0
	}
	return slices.Contains(m.parameters(), found[1])
}
