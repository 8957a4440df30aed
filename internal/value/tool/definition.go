// Package tool holds tool definitions and reads them in every shape that users have.
//
// It assumes that a definition is not edited during a run.
package tool

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tooltrial/tooltrial/internal/attach"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/suites/definition"
)

// Definition is a tool as a model is shown it.
type Definition = definition.Tool

// detailsOf returns what we keep with a definition.
func detailsOf(d *Definition) *details { return attach.Get[details](d) }

type details struct {
	origin Origin
	carried
	cache atomic.Pointer[derived]
}

// carried is what a file says beyond the exported fields.
type carried struct {
	// foreign is the whole of a tool that is not a function, which is sent as written.
	foreign *jsonx.Value
	// extra holds members that only the Responses API knows, ready to append.
	extra []byte
	// beside and within hold such members where a definition in Chat's shape has them: some gateways read them.
	beside, within []byte
	anthropic      anthropicMembers
	// openStrict leaves strict to the server, as "strict: null" asks.
	openStrict bool
	cautions   []string
	// instructions are those of the MCP server that it belongs to. They go with the system prompt.
	instructions string
}

// derived is what is worked out from one state of a definition's exported fields, each part when first needed.
type derived struct {
	name, description string
	parameters        []byte
	strict            bool

	schemaOnce sync.Once
	schema     *schema.Schema
	written    atomic.Pointer[written]

	deferredOnce sync.Once
	deferred     *Definition
}

// derive returns the cache, which starts afresh when a field has been edited.
func derive(d *Definition) *derived {
	known := detailsOf(d).cache.Load()
	if known != nil && known.name == d.Name && known.description == d.Description && known.strict == d.Strict &&
		bytes.Equal(known.parameters, d.Parameters) {
		return known
	}
	fresh := &derived{name: d.Name, description: d.Description, parameters: bytes.Clone(d.Parameters), strict: d.Strict}
	detailsOf(d).cache.Store(fresh)
	return fresh
}

// Origin is where a definition was read. It is zero for one made in Go.
type Origin struct {
	File string
	// Server names the MCP server that listed it, if one did.
	Server string
	// Source is the mapping that holds the name, and Parameters the schema within it.
	Source, Parameters *jsonx.Value
}

// OriginOf returns where a definition was read.
func OriginOf(d *Definition) Origin { return detailsOf(d).origin }

// SetServer notes which MCP server listed a definition that has just been read.
func SetServer(d *Definition, server string) { detailsOf(d).origin.Server = server }

// IsServed reports whether an MCP server listed a definition.
func IsServed(d *Definition) bool { return detailsOf(d).origin.Server != "" }

// Served returns those of the definitions that MCP servers listed.
func Served(definitions []*Definition) []*Definition {
	return slices.DeleteFunc(slices.Clone(definitions), func(d *Definition) bool { return !IsServed(d) })
}

// IsFunction reports whether d is a function, rather than a hosted or custom tool.
func IsFunction(d *Definition) bool { return detailsOf(d).foreign == nil }

const (
	noParameters       = `{"type":"object","properties":{}}`
	noStrictParameters = `{"type":"object","properties":{},"additionalProperties":false}`
)

// SchemaOf returns the schema of a tool's arguments.
func SchemaOf(d *Definition) *schema.Schema {
	cache := derive(d)
	cache.schemaOnce.Do(func() { cache.schema = schema.New(parametersTree(d)) })
	return cache.schema
}

// parametersTree prefers the tree that was read, which knows its places in the file.
func parametersTree(d *Definition) *jsonx.Value {
	if read := detailsOf(d).origin.Parameters; read != nil && bytes.Equal(read.Append(nil), d.Parameters) {
		return read
	}
	root, err := jsonx.Parse(parametersOrNone(d))
	if err != nil {
		return jsonx.NewString(err.Error()) // not a schema, so Check refuses it
	}
	return root
}

// Cautions says how what is sent for a definition may differ from what its author's application sends.
func Cautions(d *Definition) []string { return detailsOf(d).cautions }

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
func Same(a, b *Definition) bool {
	return bytes.Equal(Flat.Of(a), Flat.Of(b)) && jsonx.Equal(detailsOf(a).anthropic.examples,
		detailsOf(b).anthropic.examples)
}

// Described returns a copy of d with another description.
func Described(d *Definition, description string) *Definition {
	copied := clone(d)
	copied.Description = description
	return copied
}

// Strictly returns a copy of d that is strict, with this schema.
func Strictly(d *Definition, parameters []byte) *Definition {
	copied := clone(d)
	copied.Parameters = parameters
	copied.Strict = true
	return copied
}

func clone(d *Definition) *Definition {
	copied := &Definition{Name: d.Name, Description: d.Description, Parameters: d.Parameters, Strict: d.Strict}
	attach.Set(copied, &details{origin: detailsOf(d).origin, carried: detailsOf(d).carried})
	return copied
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
