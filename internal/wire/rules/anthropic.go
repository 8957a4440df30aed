package rules

import (
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

var (
	anthropicProperty = lazy.Regexp(`^[a-zA-Z0-9_.-]{1,64}$`)
	anthropicFormats  = append(slices.Clone(strictFormats), "uri")
	// anthropicConstraints only narrow a value, in ways that Anthropic's strict mode refuses.
	anthropicConstraints = []string{
		"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength",
		"maxItems", "uniqueItems", "contains", "minContains", "maxContains", "minProperties", "maxProperties",
		"propertyNames", "not",
	}
)

// Anthropic returns the rules of Anthropic's API that a definition breaks.
func Anthropic(d *tool.Definition) []Breach { return Target{check: (*checker).anthropic}.Check(d) }

func (c *checker) anthropic() {
	c.name()
	c.rootObject()
	c.breaches = slices.DeleteFunc(c.breaches, func(b Breach) bool {
		return b.Rule == "name-length" || b.Path == "/parameters/enum" || b.Path == "/parameters/not"
	})
	c.propertyNames("anthropic-property", anthropicProperty(), false)
	c.anthropicSchema()
}

// AnthropicFormat returns what Anthropic would refuse in a schema for structured output, which is always strict.
func AnthropicFormat(format *tool.Definition) []Breach {
	c := newChecker(tool.Strictly(format, format.Parameters))
	c.anthropicSchema()
	return c.breaches
}

// anthropicSchema reads a schema as draft 2020-12, which Anthropic does whatever $schema says.
func (c *checker) anthropicSchema() {
	before := len(c.breaches)
	c.walk(func(sub *jsonx.Value, path string, _ int) {
		if sub.Get("items").Is(jsonx.Array) {
			c.add("invalid-schema", path+"/items", "write the list under prefixItems",
				"Anthropic reads every schema as draft 2020-12, which has no list under items")
		}
	})
	if len(c.breaches) == before {
		c.validIn(schema.New(c.root.Without("$schema")))
	}
	if c.Strict && c.Parameters != nil {
		c.walk(c.anthropicStrict)
	}
}

// anthropicRefuses reports whether strict mode refuses a keyword that only narrows a value.
func anthropicRefuses(member jsonx.Member) bool {
	switch member.Key {
	case "format":
		return !slices.Contains(anthropicFormats, member.Value.Str())
	case "minItems":
		return member.Value.Text != "0" && member.Value.Text != "1"
	case "pattern":
		return looksAround(member.Value.Str())
	}
	return slices.Contains(anthropicConstraints, member.Key)
}

// Unlike OpenAI's, Anthropic's strict mode lets a property be optional.
func (c *checker) anthropicStrict(sub *jsonx.Value, path string, _ int) {
	refuse := func(key, what, fix string) {
		c.add("anthropic-strict", path+"/"+key, fix, "Anthropic's strict mode refuses %s", what)
	}
	if isObject(sub) && !sub.Get("additionalProperties").False() {
		c.add("strict-additional-properties", path, "set additionalProperties to false",
			"strict mode needs additionalProperties: false on every object")
	}
	for _, member := range sub.Members {
		if anthropicRefuses(member) {
			refuse(member.Key, member.Key+": "+phrase.Clip(member.Value.String(), 40), removeKeyword)
		}
	}
	choices := sub.Get("enum")
	switch {
	case sub.Get("oneOf") != nil:
		refuse("oneOf", "oneOf", "write anyOf")
	case sub.Get("anyOf") != nil && sub.Get("type") != nil:
		refuse("type", "a type beside anyOf", "give each alternative its type")
	case choices != nil && sub.Get("type").Is(jsonx.Array):
		refuse("type", "an enum beside a list of types", "leave the type out, or write anyOf")
	}
	if slices.ContainsFunc(choices.List(), func(v *jsonx.Value) bool { return v.Kind >= jsonx.Array }) {
		refuse("enum", "an object or a list in an enum", "write each as an alternative under anyOf")
	}
	pointer := strings.TrimPrefix(path, "/parameters")
	if ref := sub.Get("$ref").Str(); ref != "" && c.reaches(ref, pointer, map[string]bool{}) {
		refuse("$ref", "a recursive schema", "unroll it to a fixed depth")
	}
}

// tightenForAnthropic rewrites one level of a schema in place. As Anthropic's SDK does, it moves what is refused into
// the description.
func (c *checker) tightenForAnthropic(sub *jsonx.Value, path string) {
	var moved []string
	for _, member := range slices.Clone(sub.Members) {
		if anthropicRefuses(member) {
			moved = append(moved, member.Key+": "+member.Value.String())
			c.add("strict-keyword", path+"/"+member.Key, "", "%s: %s", member.Key, member.Value)
			*sub = *sub.Without(member.Key)
		}
	}
	if len(moved) > 0 {
		description := sub.Get("description").Str() + "\n\n{" + strings.Join(moved, ", ") + "}"
		sub.Set("description", jsonx.NewString(strings.TrimSpace(description)))
	}
	if sub.Get("oneOf") != nil && sub.Get("anyOf") == nil {
		sub.Members[slices.Index(sub.Keys(), "oneOf")].Key = "anyOf"
	}
	isRedundant := sub.Get("enum") != nil && sub.Get("type").Is(jsonx.Array)
	if sub.Get("anyOf") != nil && sub.Get("properties") == nil || isRedundant {
		for _, alternative := range sub.Get("anyOf").List() {
			if alternative.Is(jsonx.Object) && untyped(alternative) {
				alternative.Add("type", sub.Get("type"))
			}
		}
		*sub = *sub.Without("type")
	}
	if isObject(sub) {
		sub.Set("additionalProperties", jsonx.NewBool(false))
	}
}
