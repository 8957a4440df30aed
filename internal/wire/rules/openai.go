package rules

import (
	"errors"
	"slices"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// OpenAI documents the shorter limit on a function's name, and some other hosts hold to it.
// OpenAI's own two APIs, Anthropic and Gemini refuse only past the longer one.
const (
	documentedNameLength = 64
	longestName          = 128
)

var nameCharacters = lazy.Regexp(`^[a-zA-Z0-9_-]+$`)

// OpenAI returns the documented rules of OpenAI's API that a definition breaks.
func OpenAI(d *tool.Definition) []Breach {
	if !tool.IsFunction(d) {
		return nil
	}
	c := newChecker(d)
	c.name()
	c.validSchema()
	c.rootObject()
	c.walk(func(sub *jsonx.Value, path string, _ int) {
		if schema.HasType(sub, "array") && sub.Get("items") == nil {
			c.add("array-items", path, "add items, with the type of the elements", "an array has no items")
		}
	})
	if d.Strict {
		c.strict()
	}
	return c.breaches
}

func (c *checker) openAI() {
	c.breaches = slices.Concat(OpenAI(c.Definition), Undocumented(c.Definition))
}

// Undocumented returns what OpenAI refuses although it is valid JSON Schema, and other servers take it.
func Undocumented(d *tool.Definition) []Breach {
	if !tool.IsFunction(d) {
		return nil
	}
	c := newChecker(d)
	c.walk(func(sub *jsonx.Value, path string, _ int) {
		isRoot := path == "/parameters"
		// Outside strict mode, an inner object with free keys is accepted.
		if (isRoot || d.Strict) && schema.HasType(sub, "object") && sub.First("properties", "$ref", "anyOf") == nil {
			others := sub.Get("additionalProperties")
			breach := c.add("object-properties", path, "add properties, even if empty", "an object has no properties")
			breach.Doubtful = !isRoot || others.Given() && !others.False()
		}
	})
	c.eachPattern(c.pythonPattern)
	return c.breaches
}

// CheckFormat returns what the provider would refuse in a schema for structured output.
func (t Target) CheckFormat(format *tool.Definition) []Breach {
	return t.format(t, format)
}

// schemaBreaches is for a provider that has no name for a format, and takes any value for its root.
func schemaBreaches(t Target, format *tool.Definition) []Breach {
	return slices.DeleteFunc(t.Check(format), func(b Breach) bool {
		return b.Path == "/name" ||
			b.Rule == "root-object"
	})
}

func openAIFormat(t Target, format *tool.Definition) []Breach {
	breaches := t.Check(format)
	for i, breach := range breaches {
		switch {
		case breach.Path == "/name":
			breaches[i] = Breach{
				Rule: "name", Path: "/name", Fix: "rename it",
				Message: "a name must be 1 to 64 letters, digits, underscores or hyphens",
			}
		case !format.Strict:
			breaches[i].Doubtful = true // the refusals on record are of functions and of strict formats
		}
	}
	return breaches
}

func (c *checker) name() {
	const fix = "rename the tool"
	switch length := len(c.Name); {
	case !nameCharacters().MatchString(c.Name) || length > longestName:
		c.add("name", "/name", fix, "a name must be 1 to %d letters, digits, underscores or hyphens", longestName)
	case length > documentedNameLength:
		const message = "the name has %d characters; OpenAI documents at most %d, and some hosts refuse more"
		c.add("name-length", "/name", fix, message, length, documentedNameLength).Doubtful = true
	}
}

func (c *checker) validSchema() { c.validIn(tool.SchemaOf(c.Definition)) }

func (c *checker) validIn(s *schema.Schema) {
	invalid, found := errors.AsType[*schema.InvalidError](s.CheckAsWritten())
	if !found {
		return
	}
	path := "/parameters" + invalid.Path
	if invalid.Dangling {
		c.add("dangling-ref", path, "define it under $defs, or write the schema in its place", "%s", invalid.Reason)
		return
	}
	c.add("invalid-schema", path, "correct it to valid JSON Schema", "the schema is invalid: %s", invalid.Reason)
}

func (c *checker) rootType() {
	if c.root.Get("type").Str() != "object" && len(c.root.Members) > 0 {
		c.add("root-object", "/parameters", "set type to object, with the arguments as its properties",
			"the parameters must be of type object")
	}
}

func (c *checker) rootObject() {
	c.rootType()
	for _, key := range c.root.Keys() {
		if slices.Contains([]string{"oneOf", "anyOf", "allOf", "enum", "not"}, key) {
			c.add("root-object", "/parameters/"+key, "move it into a property, or split the tool",
				"%s is not allowed at the top of the parameters", key)
		}
	}
}
