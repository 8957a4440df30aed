package rules

import (
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Anthropic returns all the rules of Anthropic's own API that a definition breaks, and none that only OpenAI has.
func Anthropic(d *tool.Definition) []Breach {
	if !tool.IsFunction(d) {
		return nil
	}
	c := newChecker(d)
	c.name()
	c.validSchema()
	c.rootObject()
	c.anthropic()
	if d.Strict {
		c.walk(c.anthropicStrict)
	}
	return slices.DeleteFunc(c.breaches, func(b Breach) bool {
		takenAtRoot := b.Rule == "root-object" && (b.Path == "/parameters/enum" || b.Path == "/parameters/not")
		return b.Rule == "name-length" || takenAtRoot
	})
}

// AnthropicFormat returns what Anthropic would refuse in a schema for structured output, which is always strict.
func AnthropicFormat(format *tool.Definition) []Breach {
	return slices.DeleteFunc(Anthropic(tool.Strictly(format, format.Parameters)), func(b Breach) bool {
		// These are known only of tools.
		return b.Rule == "name" || b.Rule == "root-object" || b.Rule == "anthropic-property"
	})
}

// Unlike OpenAI's, Anthropic's strict mode lets a property be optional.
func (c *checker) anthropicStrict(sub *jsonx.Value, path string, _ int) {
	if c.Parameters != nil && isObject(sub) && !sub.Get("additionalProperties").False() {
		c.add("strict-additional-properties", path, "set additionalProperties to false",
			"strict mode needs additionalProperties: false on every object")
	}
	for _, key := range []string{"oneOf", "not"} {
		if sub.Get(key) != nil {
			c.add("anthropic-strict", path+"/"+key, "remove it, and state the rule in the description",
				"Anthropic's strict mode refuses %s", key)
		}
	}
}
