// Package tool holds tool definitions and reads them in every shape that users have.
package tool

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/tooltrial/tooltrial/internal/jsonx"
	"github.com/tooltrial/tooltrial/internal/schema"
)

// Definition is a tool as a model is shown it. It must not change once in use.
type Definition struct {
	Name        string
	Description string
	// Parameters is the JSON Schema of the arguments, in the author's order. Nil means no arguments.
	Parameters json.RawMessage
	// Strict asks the server to enforce the schema.
	Strict bool

	origin Origin
	// foreign is the whole of a tool that is not a function, which is sent as written.
	foreign []byte
	// extra holds members that only the Responses API knows, ready to append.
	extra []byte

	schemaOnce, encodeOnce sync.Once
	schema                 *schema.Schema
	chat, responses        []byte
}

// Origin is where a definition was read. It is zero for one made in Go.
type Origin struct {
	File string
	// Source is the mapping that holds the name, and Parameters the schema within it.
	Source, Parameters *jsonx.Value
}

// OriginOf returns where a definition was read.
func OriginOf(d *Definition) Origin { return d.origin }

// IsFunction reports whether d is a function, rather than a hosted or custom tool.
func IsFunction(d *Definition) bool { return d.foreign == nil }

const noParameters = `{"type":"object","properties":{}}`

// SchemaOf returns the schema of a tool's arguments.
func SchemaOf(d *Definition) *schema.Schema {
	d.schemaOnce.Do(func() {
		root := d.origin.Parameters
		if root == nil {
			var err error
			if root, err = jsonx.Parse(parametersOrNone(d)); err != nil {
				root = jsonx.NewString(err.Error()) // not a schema, so Check refuses it
			}
		}
		d.schema = schema.New(root)
	})
	return d.schema
}

// Arguments parses a call's arguments. The error says every way in which they break the tool's schema.
func Arguments(d *Definition, text string) (*jsonx.Value, error) {
	value, err := jsonx.Parse([]byte(text))
	if err != nil {
		return nil, err
	}
	if !value.Is(jsonx.Object) {
		return nil, errors.New("want a JSON object")
	}
	violations, err := SchemaOf(d).Validate(value)
	for _, violation := range violations {
		err = errors.Join(err, fmt.Errorf("%s: %s", violation.Path, violation.Message()))
	}
	return value, err
}

func parametersOrNone(d *Definition) []byte {
	if d.Parameters == nil {
		return []byte(noParameters)
	}
	return d.Parameters
}

// Same reports whether a model would be shown the same thing by both.
func Same(a, b *Definition) bool { return bytes.Equal(Responses(a), Responses(b)) }

// Described returns a copy of d with another description.
func Described(d *Definition, description string) *Definition {
	return &Definition{Name: d.Name, Description: description, Parameters: d.Parameters, Strict: d.Strict, origin: d.origin, foreign: d.foreign, extra: d.extra}
}

// Names returns the definitions' names in order.
func Names(definitions []*Definition) []string {
	names := make([]string, len(definitions))
	for i, d := range definitions {
		names[i] = d.Name
	}
	return names
}

// Find returns the definition with this name, or nil.
func Find(definitions []*Definition, name string) *Definition {
	for _, d := range definitions {
		if d.Name == name {
			return d
		}
	}
	return nil
}

// Summary is the text by which one tool is told from another.
func Summary(d *Definition) string { return d.Name + " " + d.Description }

// Chat returns the definition as Chat Completions takes it. The caller must not change the bytes.
func Chat(d *Definition) []byte {
	encode(d)
	return d.chat
}

// Responses returns the definition as the Responses API takes it. The caller must not change the bytes.
func Responses(d *Definition) []byte {
	encode(d)
	return d.responses
}

// MCP returns the definition as an MCP server lists it.
func MCP(d *Definition) []byte {
	if source := d.origin.Source; source.Get("inputSchema") != nil && source.Get("description").Str() == d.Description {
		return source.Append(nil)
	}
	return append(appendMembers([]byte("{"), d, "inputSchema", parametersOrNone(d)), '}')
}

// Bare returns the definition as a suite would write it.
func Bare(d *Definition) []byte {
	if d.foreign != nil || d.extra != nil {
		return Responses(d)
	}
	out := appendMembers([]byte("{"), d, "parameters", d.Parameters)
	if d.Strict {
		out = append(out, `,"strict":true`...)
	}
	return append(out, '}')
}

// encode always states strict: left out, Responses would rewrite the schema to fit strict mode.
func encode(d *Definition) {
	d.encodeOnce.Do(func() {
		if d.foreign != nil {
			d.chat, d.responses = d.foreign, d.foreign
			return
		}
		strict := `,"strict":false`
		if d.Strict {
			strict = `,"strict":true`
		}
		d.chat = append(appendMembers([]byte(`{"type":"function","function":{`), d, "parameters", d.Parameters), strict+"}}"...)
		parameters := parametersOrNone(d)
		if d.Parameters == nil && d.Strict {
			parameters = []byte(`{"type":"object","properties":{},"additionalProperties":false}`)
		}
		d.responses = append(appendMembers([]byte(`{"type":"function",`), d, "parameters", parameters), strict+string(d.extra)+"}"...)
	})
}

func appendMembers(out []byte, d *Definition, schemaKey string, parameters []byte) []byte {
	out = jsonx.AppendString(append(out, `"name":`...), d.Name)
	if d.Description != "" {
		out = jsonx.AppendString(append(out, `,"description":`...), d.Description)
	}
	if parameters != nil {
		out = append(append(out, `,"`+schemaKey+`":`...), parameters...)
	}
	return out
}

// List returns definitions in one shape, as an indented JSON list that ends its line.
func List(definitions []*Definition, shape func(*Definition) []byte) []byte {
	out := []byte("[")
	for i, d := range definitions {
		out = append(jsonx.Separate(out, i), shape(d)...)
	}
	return append(bytes.TrimSpace(jsonx.Indent(append(out, ']'))), '\n')
}
