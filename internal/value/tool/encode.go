package tool

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Shape is one way to write definitions. A definition keeps its bytes in each, since every trial sends them again.
type Shape struct{ Write func(*Definition) []byte }

// Nested has a function's members under "function", and Flat has them beside its type.
var (
	Nested = &Shape{func(d *Definition) []byte { return functionOrForeign(d, nestedFunction) }}
	Flat   = &Shape{func(d *Definition) []byte { return functionOrForeign(d, flatFunction) }}
)

// written is a definition's bytes in one shape, and a link to those in the others.
type written struct {
	shape *Shape
	text  []byte
	next  *written
}

// Of returns a definition in this shape. The caller must not change the bytes.
func (s *Shape) Of(d *Definition) []byte {
	cache := derive(d)
	known := cache.written.Load()
	for w := known; w != nil; w = w.next {
		if w.shape == s {
			return w.text
		}
	}
	text := s.Write(d)
	cache.written.Store(&written{s, text, known}) // an entry that a race loses is only written again
	return text
}

// MCP returns the definition as an MCP server lists it.
func MCP(d *Definition) []byte {
	source := detailsOf(d).origin.Source
	if Fitted(source.Get("name").Str()) == d.Name && source.Get("description").Str() == d.Description &&
		bytes.Equal(source.Get("inputSchema").Append(nil), d.Parameters) {
		return source.Without(InstructionsKey).Append(nil)
	}
	return append(appendMembers([]byte("{"), d, "inputSchema", parametersOrNone(d)), '}')
}

// Bare returns the definition as a suite would write it.
func Bare(d *Definition) []byte {
	bare := bareForOpenAI(d)
	if detailsOf(d).anthropic.own == nil {
		return bare
	}
	return slices.Concat(bare[:len(bare)-1], detailsOf(d).anthropic.own, []byte("}"))
}

func bareForOpenAI(d *Definition) []byte {
	strict := strictMember(d)
	if strict == "" {
		strict = `,"strict":null`
	}
	switch {
	case detailsOf(d).foreign != nil:
		return Flat.Of(d)
	case detailsOf(d).beside != nil || detailsOf(d).within != nil:
		return nestedFunction(d, strict)
	case detailsOf(d).extra != nil:
		return flatFunction(d, strict)
	case !d.Strict && !detailsOf(d).openStrict:
		strict = ""
	}
	return append(appendMembers([]byte("{"), d, "parameters", d.Parameters), strict+"}"...)
}

func functionOrForeign(d *Definition, function func(d *Definition, strict string) []byte) []byte {
	if detailsOf(d).foreign != nil {
		return editedForeign(d).Append(nil)
	}
	return function(d, strictMember(d))
}

// strictMember states strict unless asked not to: left out, Responses rewrites the schema to fit strict mode.
func strictMember(d *Definition) string {
	if detailsOf(d).openStrict && !d.Strict {
		return ""
	}
	return `,"strict":` + strconv.FormatBool(d.Strict)
}

func nestedFunction(d *Definition, strict string) []byte {
	head := appendMembers([]byte(`{"type":"function","function":{`), d, "parameters", d.Parameters)
	return slices.Concat(head, []byte(strict), detailsOf(d).within, []byte("}"), detailsOf(d).beside, []byte("}"))
}

func flatFunction(d *Definition, strict string) []byte {
	parameters := parametersOrNone(d)
	if d.Parameters == nil && d.Strict {
		parameters = []byte(noStrictParameters)
	}
	head := appendMembers([]byte(`{"type":"function",`), d, "parameters", parameters)
	return slices.Concat(head, []byte(strict), detailsOf(d).extra, []byte("}"))
}

// editedForeign returns a tool that is not a function, with the fields that have been set since it was read.
func editedForeign(d *Definition) *jsonx.Value {
	whole := detailsOf(d).foreign.Clone()
	fields := whole
	if nested := whole.Get(whole.Get("type").Str()); nested.Is(jsonx.Object) {
		fields = nested
	}
	if d.Name != foreignName(whole) {
		fields.Set("name", jsonx.NewString(d.Name))
	}
	if d.Description != "" {
		fields.Set("description", jsonx.NewString(d.Description))
	}
	if d.Parameters != nil {
		fields.Set("parameters", parametersTree(d))
	}
	return whole
}

func foreignName(v *jsonx.Value) string {
	kind := v.Get("type").Str()
	server := v.First("server_label", "mcp_server_name").Str()
	return cmp.Or(v.Get("name").Str(), v.Get(kind).Get("name").Str(), server, kind)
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
	return jsonx.Shown(append(out, ']'))
}
