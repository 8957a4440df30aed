// Package rules knows which definitions the providers refuse, and can rewrite one to fit strict mode.
//
// It may assume that a definition's parameters are JSON, but not that they are a valid schema. It asks no API: each
// rule comes from a provider's documents or from its reported errors, and is doubtful where those disagree.
// Lint reports every rule. The mock enforces those of [OpenAI] that are not doubtful.
package rules

import (
	"fmt"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/internal/value/tool"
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

// add notes a breach, and returns it so that the caller can mark it doubtful.
func (c *checker) add(rule, path, fix, format string, args ...any) *Breach {
	c.breaches = append(c.breaches, Breach{Rule: rule, Path: path, Message: fmt.Sprintf(format, args...), Fix: fix})
	return &c.breaches[len(c.breaches)-1]
}

// walk visits each schema with its path in the definition.
func (c *checker) walk(visit func(sub *jsonx.Value, path string, depth int)) {
	schema.Walk(c.root, func(sub *jsonx.Value, pointer string, depth int) {
		visit(sub, "/parameters"+pointer, depth)
	})
}
