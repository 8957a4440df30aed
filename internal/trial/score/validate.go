package score

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// validate checks each call against its tool alone.
func (j *judge) validate() *bool {
	if len(j.calls) == 0 {
		return nil
	}
	for i := range j.calls {
		c := &j.calls[i]
		if c.tool == nil {
			j.add(unknownTool(c.Name, j.offered))
			continue
		}
		if wire.HostedType(c.tool) != "" {
			c.arguments = j.parse(c.Name, c.Arguments) // its schema is the provider's
			continue
		}
		if !tool.IsFunction(c.tool) {
			c.arguments = jsonx.NewObject() // a custom tool takes any text
			continue
		}
		c.arguments = j.object(c.Name, c.Arguments, j.schemaOf(c.tool))
	}
	return new(len(j.faults) == 0)
}

// object reads and validates a call's arguments. It returns nil unless they are a JSON object.
func (j *judge) object(name, text string, s *schema.Schema) *jsonx.Value {
	v := j.parse(name, text)
	if v == nil {
		return nil
	}
	if !v.Is(jsonx.Object) {
		got := schema.Show(v)
		if inner, _ := jsonx.Parse([]byte(v.Str())); inner.Is(jsonx.Object) {
			got += " (double-encoded: JSON inside a string)"
		}
		j.add(difference(runfile.SchemaViolation, name, "", "a JSON object", got))
		return nil
	}
	j.conform(name, v, s)
	return v
}

func (j *judge) parse(name, text string) *jsonx.Value {
	v, err := jsonx.Parse([]byte(text))
	syntax, malformed := errors.AsType[*jsonx.SyntaxError](err)
	if !malformed {
		return v
	}
	reason := syntax.Reason
	if syntax.Unfinished && text != "" {
		reason += ", probably at the token limit"
	}
	got := fmt.Sprintf("%s (%s)", cmp.Or(phrase.Clip(text, 200), "nothing"), reason)
	j.add(difference(runfile.MalformedJSON, name, "", "JSON", got))
	return nil
}

func (j *judge) conform(name string, v *jsonx.Value, s *schema.Schema) {
	violations, err := s.Validate(v)
	j.undecided = cmp.Or(j.undecided, err)
	for _, violation := range violations[:min(len(violations), maxViolations)] {
		kind := runfile.SchemaViolation
		if violation.Invented {
			kind = runfile.UnknownArgument
		}
		j.add(difference(kind, name, violation.Path, violation.Want, violation.Got))
	}
}

// schemaOf returns a tool's schema without the checks that the step lets go.
func (j *judge) schemaOf(d *tool.Definition) *schema.Schema {
	var relax schema.Relax
	for _, name := range j.Relax {
		schema.ParseRelax(name, &relax)
	}
	return tool.SchemaOf(d).Relaxed(relax)
}
