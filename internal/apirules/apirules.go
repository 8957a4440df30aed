// Package apirules knows which definitions the providers refuse. The mock
// enforces these rules, and lint reports them.
package apirules

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/internal/jsonx"
	"github.com/tooltrial/tooltrial/internal/lexical"
	"github.com/tooltrial/tooltrial/internal/schema"
	"github.com/tooltrial/tooltrial/internal/tool"
)

// MaxTools is the most tools that OpenAI's Chat Completions and Azure take in one request.
const MaxTools = 128

// Breach is one rule that a definition breaks.
type Breach struct {
	Rule string
	// Path points into the definition, such as /name or /parameters/properties/city.
	Path         string
	Message, Fix string
	// Doubtful marks a rule that the sources dispute.
	Doubtful bool
}

type checker struct {
	*tool.Definition
	root     *jsonx.Value
	breaches []Breach
}

func newChecker(d *tool.Definition) *checker {
	return &checker{Definition: d, root: tool.SchemaOf(d).Source()}
}

func (c *checker) add(rule, path, fix, format string, args ...any) *Breach {
	c.breaches = append(c.breaches, Breach{Rule: rule, Path: path, Message: fmt.Sprintf(format, args...), Fix: fix})
	return &c.breaches[len(c.breaches)-1]
}

// walk visits each schema with its path in the definition.
func (c *checker) walk(visit func(sub *jsonx.Value, path string, depth int)) {
	schema.Walk(c.root, func(sub *jsonx.Value, pointer string, depth int) { visit(sub, "/parameters"+pointer, depth) })
}

var openAIName = lexical.Pattern(`^[a-zA-Z0-9_-]{1,64}$`)

// OpenAI returns what OpenAI's API would refuse in a definition.
func OpenAI(d *tool.Definition) []Breach {
	if !tool.IsFunction(d) {
		return nil
	}
	c := newChecker(d)
	if !openAIName().MatchString(d.Name) {
		c.add("name", "/name", "rename the tool", "a name must be 1 to 64 letters, digits, underscores or hyphens")
	}
	if invalid, ok := errors.AsType[*schema.InvalidError](tool.SchemaOf(d).Check()); ok {
		if invalid.Dangling {
			c.add("dangling-ref", "/parameters"+invalid.Path, "define it under $defs, or write the schema in its place", "%s", invalid.Reason)
		} else {
			c.add("invalid-schema", "/parameters"+invalid.Path, "correct it to valid JSON Schema", "the schema is invalid: %s", invalid.Reason)
		}
	}
	if c.root.Get("type").Str() != "object" && len(c.root.Members) > 0 {
		c.add("root-object", "/parameters", "set type to object, with the arguments as its properties", "the parameters must be of type object")
	}
	c.refuseAtRoot("root-object", "oneOf", "anyOf", "allOf", "enum", "not")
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

func (c *checker) refuseAtRoot(rule string, keywords ...string) {
	for _, member := range c.root.Members {
		if slices.Contains(keywords, member.Key) {
			c.add(rule, "/parameters/"+member.Key, "move it into a property, or split the tool", "%s is not allowed at the top of the parameters", member.Key)
		}
	}
}
