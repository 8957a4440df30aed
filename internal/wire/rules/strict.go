package rules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
)

var (
	// Structural keywords shape a value, and constraints only narrow it.
	strictStructural  = []string{"allOf", "oneOf", "not", "if", "then", "else", "dependentSchemas"}
	strictConstraints = []string{
		"dependentRequired", "uniqueItems", "contains", "minContains", "maxContains", "propertyNames",
		"minProperties", "maxProperties", "unevaluatedProperties", "unevaluatedItems",
	}
	strictDisputed = []string{
		"default", "minLength", "maxLength", "patternProperties", "prefixItems", "contentEncoding",
		"contentMediaType", "dependencies", "$anchor",
	}
	strictFormats = []string{"date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"}
	topLevelRef   = lazy.Regexp(`^#(?:/(?:\$defs|definitions)/[^/]+)?$`)
)

func isObject(sub *jsonx.Value) bool {
	return schema.HasType(sub, "object") || sub.Get("properties") != nil
}

func notRequired(sub *jsonx.Value) []string {
	required := map[string]bool{}
	for _, name := range sub.Get("required").List() {
		required[name.Str()] = true
	}
	return slices.DeleteFunc(sub.Get("properties").Keys(), func(name string) bool { return required[name] })
}

func untyped(sub *jsonx.Value) bool {
	return sub.First("type", "$ref", "anyOf", "oneOf", "allOf", "enum", "const") == nil
}

// byRewriting ends the fixes that ForOpenAI can make.
const byRewriting = "; `tooltrial tools FILE --strict` does this"

func (c *checker) strict() {
	if c.Parameters == nil {
		return
	}
	c.walk(func(sub *jsonx.Value, path string, _ int) {
		c.strictObject(sub, path)
		c.strictTypes(sub, path)
		c.strictRef(sub, path)
		c.strictKeywords(sub, path)
	})
	c.strictLimits()
}

func (c *checker) strictObject(sub *jsonx.Value, path string) {
	if isObject(sub) && !sub.Get("additionalProperties").False() {
		c.add("strict-additional-properties", path, "set additionalProperties to false"+byRewriting,
			"strict mode needs additionalProperties: false on every object")
	}
	if missing := notRequired(sub); len(missing) > 0 {
		c.add("strict-required", path, "require them, with null among the types of the optional ones"+byRewriting,
			"strict mode needs every property in required; missing: %s", strings.Join(missing, ", "))
	}
}

func (c *checker) strictTypes(sub *jsonx.Value, path string) {
	const rule, message = "strict-type", "strict mode needs a type for %s"
	if items := sub.Get("items"); items != nil && untyped(items) {
		c.add(rule, path+"/items", "give the items a type", message, "an array's items")
	}
	for _, property := range sub.Get("properties").Fields() {
		if untyped(property.Value) {
			c.add(rule, jsonx.Child(path+"/properties", property.Key), "give it a type", message, property.Key)
		}
	}
	for i, branch := range sub.Get("anyOf").List() {
		if untyped(branch) {
			c.add(rule, path+"/anyOf/"+strconv.Itoa(i), "give it a type", message, "each alternative")
		}
	}
}

func (c *checker) strictRef(sub *jsonx.Value, path string) {
	if sub.Get("$ref") != nil && len(sub.Without("$ref", "$defs", "definitions").Members) > 0 {
		c.add("strict-ref", path, "move the other keywords into the definition"+byRewriting,
			"strict mode allows nothing beside $ref")
	}
	if ref := sub.Get("$ref").Str(); ref != "" && !topLevelRef().MatchString(ref) {
		c.add("strict-ref", path+"/$ref", "move its target into $defs",
			"strict mode allows a $ref only to the root or to one of its definitions")
	}
}

func (c *checker) strictKeywords(sub *jsonx.Value, path string) {
	const unsupported = "strict mode does not support %s"
	for _, member := range sub.Members {
		key := member.Key
		at := path + "/" + key
		switch {
		case slices.Contains(strictStructural, key) || slices.Contains(strictConstraints, key):
			c.add("strict-keyword", at, "remove it, and state the rule in the description", unsupported, key)
		case slices.Contains(strictDisputed, key):
			c.add("strict-disputed", at, "state it in the description instead",
				"some models refuse %s in strict mode", key).Doubtful = true
		case key == "format" && !slices.Contains(strictFormats, member.Value.Str()):
			c.add("strict-format", at, "remove it, or use one of "+strings.Join(strictFormats, ", "),
				unsupported, "the format "+member.Value.String())
		case key == "pattern" && looksAround(member.Value.Str()):
			c.add("strict-pattern", at, "rewrite the pattern without it", unsupported, "lookaround in a pattern")
		}
	}
}
