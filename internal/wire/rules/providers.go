package rules

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Azure documents a limit on descriptions that OpenAI does not, and a narrower strict mode.
func (c *checker) azure() {
	c.openAI()
	if n := utf8.RuneCountInString(c.Description); n > 1024 {
		c.add("azure-description", "/description", "shorten it, or move the detail to the system prompt",
			"the description has %d characters, and Azure allows 1024", n)
	}
	if !c.Strict {
		return
	}
	if s := c.measure(); s.properties > 100 || s.levels > 5 {
		c.add("azure-strict", "/parameters", "make the schema smaller",
			"Azure documents at most 100 properties and 5 levels in strict mode").Doubtful = true
	}
	c.doubtKeywords("azure-strict", "Azure's strict mode may not support", removeKeyword,
		"pattern", "format", "minimum", "maximum", "multipleOf", "minItems", "maxItems")
}

var (
	geminiName       = lazy.Regexp(`^[a-zA-Z_]`)
	geminiProperty   = lazy.Regexp(`^[a-zA-Z_][a-zA-Z0-9_]{0,63}$`)
	geminiCharacters = lazy.Regexp(`^[a-zA-Z0-9_.:-]{1,128}$`)
)

// Gemini takes either of two schema dialects, so what only one refuses is doubtful.
func (c *checker) gemini() {
	if !geminiCharacters().MatchString(c.Name) {
		c.add("name", "/name", "rename the tool",
			"a name must be 1 to %d letters, digits, underscores, hyphens, dots or colons", longestName)
	}
	c.validSchema()
	c.rootType()
	c.geminiItems()
	if !geminiName().MatchString(c.Name) {
		c.add("gemini-name", "/name", "rename the tool",
			"Gemini needs a name that starts with a letter or an underscore").Doubtful = true
	}
	const advice = "send the schema as parametersJsonSchema, which takes it, as tooltrial does; " +
		"remove it only if your application sends parameters"
	c.doubtKeywords("gemini-keyword", "Gemini's own schema dialect refuses", advice,
		"$schema", "additionalProperties", "propertyNames", "const", "oneOf", "allOf",
		"exclusiveMinimum", "exclusiveMaximum", "uniqueItems", "multipleOf", "$ref")
	c.walk(c.geminiEnum)
	c.propertyNames("gemini-property", geminiProperty(), true)
}

func (c *checker) geminiEnum(sub *jsonx.Value, path string, _ int) {
	if slices.ContainsFunc(sub.Get("enum").List(), func(v *jsonx.Value) bool { return !v.Is(jsonx.String) }) {
		c.add("gemini-enum", path+"/enum", "make the values strings, or list them in the description",
			"Gemini's own schema dialect takes only strings in an enum").Doubtful = true
	}
}

// geminiItems has a limit that Google does not document, and that its users have measured.
func (c *checker) geminiItems() {
	const most = 960
	sum := 0.0
	c.walk(func(sub *jsonx.Value, path string, _ int) {
		if schema.HasType(sub, "array") && sub.First("items", "prefixItems") == nil {
			c.add("array-items", path, "add items, with the type of the elements",
				"an array has no items").Doubtful = true
		}
		items, _ := strconv.ParseFloat(sub.Get("maxItems").Plain(), 64)
		sum += items
	})
	if sum > most {
		c.add("gemini-max-items", "/parameters", "lower maxItems, or state the limits in the descriptions",
			"its maxItems add up to %g, and Gemini has refused schemas past about %d", sum, most).Doubtful = true
	}
}

func (c *checker) llamaCpp() {
	c.validSchema()
	c.eachPattern(c.grammarPattern)
}

// bedrock has the rules of Converse. Those of the models behind it differ, and so are doubtful.
func (c *checker) bedrock() {
	if !nameCharacters().MatchString(c.Name) || len(c.Name) > documentedNameLength {
		c.add("name", "/name", "rename the tool",
			"a name must be 1 to %d letters, digits, underscores or hyphens", documentedNameLength)
	}
	if description := tool.OriginOf(c.Definition).Source.Get("description"); description.Given() &&
		c.Description == "" {
		c.add("bedrock-description", "/description", "describe the tool", "Bedrock refuses an empty description")
	}
	c.rootObject()
	c.propertyNames("anthropic-property", anthropicProperty(), true)
	if c.Strict {
		c.anthropicSchema()
	} else {
		c.validSchema()
	}
}

// reaches reports whether following a reference can lead to the schema at a pointer.
func (c *checker) reaches(ref, pointer string, seen map[string]bool) bool {
	target := strings.TrimPrefix(ref, "#")
	if pointer == target || strings.HasPrefix(pointer, target+"/") {
		return true
	}
	if seen[target] {
		return false
	}
	seen[target] = true
	found := false
	schema.Walk(c.root.At(target), func(sub *jsonx.Value, _ string, _ int) {
		if next := sub.Get("$ref"); next != nil && !found {
			found = c.reaches(next.Str(), pointer, seen)
		}
	})
	return found
}

const removeKeyword = "remove it, and state any rule in the description"

// doubtKeywords notes each use of these keywords as a doubtful breach.
func (c *checker) doubtKeywords(rule, says, fix string, keywords ...string) {
	c.walk(func(sub *jsonx.Value, path string, _ int) {
		for _, member := range sub.Members {
			if slices.Contains(keywords, member.Key) {
				c.add(rule, path+"/"+member.Key, fix, "%s %s", says, member.Key).Doubtful = true
			}
		}
	})
}

func (c *checker) propertyNames(rule string, allowed *regexp.Regexp, doubtful bool) {
	c.walk(func(sub *jsonx.Value, path string, _ int) {
		for _, name := range sub.Get("properties").Keys() {
			if !allowed.MatchString(name) {
				c.add(rule, jsonx.Child(path+"/properties", name), "rename the parameter",
					"the name %q does not match %s", name, allowed).Doubtful = doubtful
			}
		}
	})
}
