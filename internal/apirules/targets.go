package apirules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tooltrial/tooltrial/internal/jsonx"
	"github.com/tooltrial/tooltrial/internal/lexical"
	"github.com/tooltrial/tooltrial/internal/tool"
)

// Target is a provider whose rules add to OpenAI's.
type Target struct {
	check func(*checker)
	// most holds the limits on one request; 0 means that none is known.
	most load
}

// load counts what providers limit in one request. Optional and union parameters count in strict tools alone.
type load struct{ tools, strict, optional, unions int }

// Targets holds the providers by name.
var Targets = map[string]Target{
	"openai":    {check: func(*checker) {}, most: load{tools: MaxTools}},
	"azure":     {check: (*checker).azure, most: load{tools: MaxTools}},
	"gemini":    {check: (*checker).gemini, most: load{tools: 512}},
	"anthropic": {check: (*checker).anthropic, most: load{strict: 20, optional: 24, unions: 16}},
}

// Check returns what the provider would refuse beyond what OpenAI does.
func (t Target) Check(d *tool.Definition) []Breach {
	if !tool.IsFunction(d) {
		return nil
	}
	c := newChecker(d)
	t.check(c)
	return c.breaches
}

// Excesses words each limit that a request with all these tools would pass.
func (t Target) Excesses(tools []*tool.Definition) (excesses []string) {
	sum := load{tools: len(tools)}
	for _, d := range tools {
		if !d.Strict {
			continue
		}
		sum.strict++
		newChecker(d).walk(func(sub *jsonx.Value, _ string, _ int) {
			sum.optional += max(len(sub.Get("properties").Fields())-len(sub.Get("required").List()), 0)
			if sub.Get("anyOf") != nil || len(sub.Get("type").List()) > 1 {
				sum.unions++
			}
		})
	}
	check := func(what string, n, most int) {
		if most > 0 && n > most {
			excesses = append(excesses, fmt.Sprintf("%d %s, and a request may have %d", n, what, most))
		}
	}
	check("tools", sum.tools, t.most.tools)
	check("strict tools", sum.strict, t.most.strict)
	check("optional parameters in strict tools", sum.optional, t.most.optional)
	check("parameters with union types in strict tools", sum.unions, t.most.unions)
	return excesses
}

func (c *checker) azure() {
	if n := utf8.RuneCountInString(c.Description); n > 1024 {
		c.add("azure-description", "/description", "shorten it, or move the detail to the system prompt", "the description has %d characters, and Azure allows 1024", n)
	}
	if !c.Strict {
		return
	}
	if s := c.measure(); s.properties > 100 || s.levels > 5 {
		c.add("azure-strict", "/parameters", "make the schema smaller", "Azure documents at most 100 properties and 5 levels in strict mode").Doubtful = true
	}
	c.keywords("azure-strict", "Azure's strict mode may not support", true, "pattern", "format", "minimum", "maximum", "multipleOf", "minItems", "maxItems")
}

var (
	geminiName        = lexical.Pattern(`^[a-zA-Z_]`)
	geminiProperty    = lexical.Pattern(`^[a-zA-Z_][a-zA-Z0-9_]{0,63}$`)
	anthropicProperty = lexical.Pattern(`^[a-zA-Z0-9_.-]{1,64}$`)
)

// Gemini takes either of two schema dialects, so what only one refuses is doubtful.
func (c *checker) gemini() {
	if !geminiName().MatchString(c.Name) {
		c.add("gemini-name", "/name", "rename the tool", "Gemini needs a name that starts with a letter or an underscore").Doubtful = true
	}
	c.keywords("gemini-keyword", "Gemini's own schema dialect refuses", true,
		"$schema", "additionalProperties", "propertyNames", "const", "oneOf", "allOf", "exclusiveMinimum", "exclusiveMaximum")
	c.propertyNames("gemini-property", geminiProperty(), true)
}

func (c *checker) anthropic() {
	c.propertyNames("anthropic-property", anthropicProperty(), false)
	if !c.Strict {
		return
	}
	const refuses = "Anthropic's strict mode refuses"
	c.keywords("anthropic-strict", refuses, true, "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "maxItems")
	c.walk(func(sub *jsonx.Value, path string, _ int) {
		if least := sub.Get("minItems"); least != nil && least.Text != "0" && least.Text != "1" {
			c.add("anthropic-strict", path+"/minItems", "state it in the description instead", "%s minItems above 1", refuses)
		}
		if ref := sub.Get("$ref").Str(); ref != "" && c.reaches(ref, strings.TrimPrefix(path, "/parameters"), map[string]bool{}) {
			c.add("anthropic-strict", path+"/$ref", "unroll it to a fixed depth", "%s a recursive schema", refuses)
		}
	})
}

// reaches reports whether following a reference can lead to the schema at a pointer.
func (c *checker) reaches(ref, pointer string, seen map[string]bool) bool {
	target := strings.TrimPrefix(ref, "#")
	found := pointer == target || strings.HasPrefix(pointer, target+"/")
	if found || seen[target] {
		return found
	}
	seen[target] = true
	(&checker{root: c.root.At(target)}).walk(func(sub *jsonx.Value, _ string, _ int) {
		found = found || sub.Get("$ref") != nil && c.reaches(sub.Get("$ref").Str(), pointer, seen)
	})
	return found
}

func (c *checker) keywords(rule, says string, doubtful bool, keywords ...string) {
	c.walk(func(sub *jsonx.Value, path string, _ int) {
		for _, member := range sub.Members {
			if slices.Contains(keywords, member.Key) {
				c.add(rule, path+"/"+member.Key, "remove it, and state any rule in the description", "%s %s", says, member.Key).Doubtful = doubtful
			}
		}
	})
}

func (c *checker) propertyNames(rule string, allowed *regexp.Regexp, doubtful bool) {
	c.walk(func(sub *jsonx.Value, path string, _ int) {
		for _, name := range sub.Get("properties").Keys() {
			if !allowed.MatchString(name) {
				c.add(rule, jsonx.Child(path+"/properties", name), "rename the parameter", "the name %q does not match %s", name, allowed).Doubtful = doubtful
			}
		}
	})
}
