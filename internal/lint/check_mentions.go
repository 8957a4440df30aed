package lint

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/toolname"
	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// passage is a description, of a tool or of a parameter, with its place.
type passage struct{ text, path string }

func (c *check) passagesOf(d *tool.Definition) []passage {
	all := []passage{{d.Description, "/description"}}
	for _, p := range slices.Concat(c.objectsOf(d)...) {
		all = append(all, passage{p.description, p.path})
	}
	return all
}

const (
	mark = "[\"'`]"
	// compound is a name that no sentence has by chance: words joined by _ or by camelCase.
	compound = `[a-z][a-z0-9]*(?:(?:_+[a-z0-9]+)+|(?:[A-Z][a-z0-9]+)+)`
	// spelledName is a compound, or any name between marks.
	spelledName = `(?:` + mark + `([A-Za-z][\w-]*)(?:\(\))?` + mark + `|\b(` + compound + `)\b)`
)

var (
	namedAsTool = lazy.Regexp(spelledName + `(?:\(\))? (?:tool|function)\b|\b[Tt]ool ` + spelledName)
	// After these words, a name is a tool's only if it starts like one.
	namedToCall = lazy.Regexp(`\b(?i:use|using|call|calling|see|run|try|prefer|from|by|via|with|after|before|than) ` +
		`(?:the )?` + mark + `?(` + compound + `|[a-z]+(?:-[a-z]+)+` + mark + `)`)
	namedAsParameter = lazy.Regexp(spelledName + ` (?:parameter|param|argument|flag)\b|` +
		`\b(?i:parameter|param|argument) ` + spelledName + `|\b(?i:set|pass|provide|specify) ` + spelledName +
		`(?: to | ?[=:]| as )|(?m:^\s*:param (\w+):)`)
	argumentsSection = lazy.Regexp(`(?m)^\s*(?:Args|Arguments|Parameters):\s*\n((?:[ \t]*(?:[-*] )?\S.*\n?)+)`)
	listedArgument   = lazy.Regexp(`^([ \t]*)(?:[-*] )?([a-z]\w*)(?: \([^)]*\))?:`)
)

// namesIn returns what an expression captures, each once.
func namesIn(pattern *regexp.Regexp, text string) (names []string) {
	for _, found := range pattern.FindAllStringSubmatch(text, -1) {
		name := strings.Trim(strings.Join(found[1:], ""), "\"'`")
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// vocabularyOf returns the names and the fixed values in a tool's schema.
func vocabularyOf(d *tool.Definition) map[string]bool {
	known := map[string]bool{}
	schema.Walk(tool.SchemaOf(d).Source(), func(sub *jsonx.Value, _ string, _ int) {
		for _, name := range sub.Get("properties").Keys() {
			known[name] = true
		}
		for _, value := range append(slices.Clone(sub.Get("enum").List()), sub.Get("const"), sub.Get("default")) {
			known[value.Str()] = true
		}
	})
	return known
}

func unknownTools(c *check) {
	known := map[string]bool{}
	// firstWords counts the words that the tools' names start with, such as a prefix that they all have.
	firstWords := map[string]int{}
	var names []string
	for _, d := range c.Offered() {
		bare := toolname.Bare(d.Name)
		names = append(names, bare)
		known[d.Name] = true
		known[bare] = true
		maps.Copy(known, vocabularyOf(d))
		if parts := words.Split(bare); len(parts) > 1 {
			firstWords[parts[0]]++
		}
	}
	isUnlike := func(name string) bool {
		first := words.Split(name)[0]
		_, verb := tool.NamedEffect(first)
		return verb == "" && 3*firstWords[first] < max(len(names), 4)
	}
	for _, d := range c.tools {
		for _, p := range c.passagesOf(d) {
			named := slices.Concat(namesIn(namedAsTool(), p.text),
				slices.DeleteFunc(namesIn(namedToCall(), p.text), isUnlike))
			for _, name := range named {
				if !known[name] && len(words.Split(name)) > 1 {
					c.add(d, p.path, "write the name that the tool has today, or take the advice out",
						"it names the tool %s, and there is none%s", name, phrase.Suggest(name, names))
				}
			}
		}
	}
}

func unknownParameters(c *check, d *tool.Definition) {
	known := vocabularyOf(d)
	own := tool.SchemaOf(d).Node.Names()
	for _, p := range c.passagesOf(d) {
		for sentence := range strings.SplitSeq(p.text, ". ") {
			// Advice on another tool speaks of that one's parameters.
			if c.otherToolIn(d, sentence) != "" {
				continue
			}
			for _, name := range namesIn(namedAsParameter(), sentence) {
				c.checkParameterName(d, p.path, name, known, own)
			}
		}
	}
	for _, name := range documentedArguments(d.Description) {
		c.checkParameterName(d, "/description", name, known, own)
	}
}

func (c *check) checkParameterName(d *tool.Definition, path, name string, known map[string]bool, own []string) {
	if !known[name] && name != toolname.Bare(d.Name) {
		c.add(d, path, "write the name that the parameter has today, or add it to the schema",
			"it names the parameter %s, and there is none%s", name, phrase.Suggest(name, own))
	}
}

// documentedArguments returns the names under a docstring's heading for them.
func documentedArguments(description string) (names []string) {
	section := argumentsSection().FindStringSubmatch(description)
	if section == nil {
		return nil
	}
	indent := ""
	for line := range strings.Lines(section[1]) {
		found := listedArgument().FindStringSubmatch(line)
		switch {
		case strings.HasSuffix(strings.TrimSpace(line), ":") && found == nil:
			return names // the next heading
		case found != nil && (names == nil || found[1] == indent):
			indent = found[1]
			names = append(names, found[2])
		}
	}
	return names
}

// otherToolIn returns the name of another tool that a text holds, or "".
func (c *check) otherToolIn(d *tool.Definition, text string) string {
	if c.bareNames == nil {
		c.bareNames = map[string]bool{}
		for _, each := range c.tools {
			c.bareNames[toolname.Bare(each.Name)] = true
		}
	}
	for _, word := range identifier().FindAllString(text, -1) {
		if c.bareNames[word] && word != toolname.Bare(d.Name) && len(words.Split(word)) > 1 {
			return word
		}
	}
	return ""
}

// enumInToolDescription finds a sentence of the tool's that names a parameter and then lists its choices.
func enumInToolDescription(c *check, p parameter) {
	if p.depth > 0 || !p.isFreeText() || p.listsChoices() {
		return
	}
	for sentence := range strings.FieldsFuncSeq(strings.ReplaceAll(p.owner.Description, ". ", ".\n"), isLineEnd) {
		lower := strings.ToLower(sentence)
		at := max(indexOfWord(lower, strings.ToLower(p.name)), indexOfWord(lower, p.words))
		if at < 0 || at > len(sentence) || openEnded().MatchString(sentence) {
			continue
		}
		rest := strings.TrimSpace(sentence[at:])
		list := cmp.Or(choiceIntro().FindString(rest), choiceList().FindString(rest))
		before, _, _ := strings.Cut(rest, list)
		isOwnWord := func(word string) bool {
			return slices.Contains(linkingWords, word) ||
				strings.Contains(p.words, word)
		}
		if list != "" && len(slices.DeleteFunc(words.Split(before), isOwnWord)) == 0 {
			c.add(p.owner, p.path, "list the choices in an enum of the parameter",
				"the choices of %s stand only in the tool's description: %s", p.name, phrase.Clip(rest, 100))
		}
	}
}

// linkingWords may stand between a parameter's name and its choices.
var linkingWords = strings.Fields("is are should be must can may takes accepts to set the parameter argument value " +
	"str string optional required")

func isLineEnd(r rune) bool { return r == '\n' }

func indexOfWord(text, word string) int {
	if found := regexp.MustCompile(`\b` + regexp.QuoteMeta(word) + `\b`).FindStringIndex(text); found != nil {
		return found[0]
	}
	return -1
}
