// Package schema checks values against a JSON Schema and finds what a schema
// says about each part of a value. It reads no file and no URL, and
// assumes that a schema may be a stranger's, so that every check has a limit.
package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

const location = "tooltrial:///schema"

// MaxBytes is the limit on one schema's size as compact JSON.
const MaxBytes = 1 << 20

// Schema is one JSON Schema, compiled when first needed. It is safe for concurrent use.
type Schema struct {
	root *jsonx.Value
	// Node is what the schema says about a whole value.
	Node *Node

	relax Relax
	// relaxed maps a Relax to the *Schema that applies it.
	relaxed sync.Map

	mu       sync.Mutex
	reading  *reading
	compiler *jsonschema.Compiler
	compiled map[string]compiled
}

type compiled struct {
	schema *jsonschema.Schema
	err    error
}

// New wraps a schema, which must not change afterwards.
func New(root *jsonx.Value) *Schema { return newSchema(root, Relax{}) }

func newSchema(root *jsonx.Value, relax Relax) *Schema {
	s := &Schema{root: root, relax: relax}
	s.Node = s.node([]part{{root, ""}}, true)
	return s
}

// Source returns the schema as it was written.
func (s *Schema) Source() *jsonx.Value { return s.root }

// InvalidError says why a schema is not a usable JSON Schema.
type InvalidError struct {
	// Path points into the schema.
	Path   string
	Reason string
	// Dangling marks a reference that leads nowhere.
	Dangling bool
}

func (e *InvalidError) Error() string {
	if e.Path == "" {
		return e.Reason
	}
	return e.Path + ": " + e.Reason
}

// Check returns an *InvalidError if values cannot be checked against the schema.
func (s *Schema) Check() error {
	_, err := s.compile("")
	return err
}

// CheckAsWritten is Check for a reader that knows only the draft that $schema names, or else the latest.
// A schema that passes Check and not this has a spelling that a provider may refuse.
func (s *Schema) CheckAsWritten() error {
	compiler, err := newCompiler(s.root, Relax{})
	if err != nil {
		return err
	}
	if _, err := compiler.Compile(location); err != nil {
		return s.explain(err, s.root)
	}
	return nil
}

func newCompiler(root *jsonx.Value, relax Relax) (*jsonschema.Compiler, error) {
	if len(root.Append(nil)) > MaxBytes {
		return nil, &InvalidError{Reason: fmt.Sprintf("the schema is larger than the limit of %d MiB", MaxBytes>>20)}
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	compiler.UseRegexpEngine(regexpEngine(relax))
	compiler.AssertFormat()
	registerFormats(compiler, relax)
	if err := compiler.AddResource(location, native(root)); err != nil {
		return nil, &InvalidError{Reason: err.Error()}
	}
	return compiler, nil
}

// compile returns the part of the schema at a pointer into it as written.
func (s *Schema) compile(pointer string) (*jsonschema.Schema, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if done, ok := s.compiled[pointer]; ok {
		return done.schema, done.err
	}
	if s.compiler == nil {
		s.reading = read(s.root, s.relax)
		compiler, err := newCompiler(s.reading.root, s.relax)
		if err != nil {
			return nil, err
		}
		s.compiler = compiler
		s.compiled = map[string]compiled{}
	}
	fragment := &url.URL{Fragment: s.reading.pointer(pointer)}
	result, err := s.compiler.Compile(location + "#" + fragment.EscapedFragment())
	if err != nil {
		invalid := s.explain(err, s.reading.root)
		invalid.Path = s.reading.written(invalid.Path)
		err = invalid
	}
	s.compiled[pointer] = compiled{result, err}
	return result, err
}

func (s *Schema) explain(err error, root *jsonx.Value) *InvalidError {
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if cause, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err); ok {
			first := violations(cause, root)[0]
			if name, isProperty := propertyAt(first.Path); isProperty && isStray(root.At(first.Path)) {
				const format = "the property %q has %s where its schema belongs; write a mapping such as {type: string}"
				return &InvalidError{Path: first.Path, Reason: fmt.Sprintf(format, name, root.At(first.Path).Kind)}
			}
			if strings.HasSuffix(first.Path, "/type") {
				return &InvalidError{Path: first.Path, Reason: first.Got + " is not a JSON Schema type"}
			}
			return &InvalidError{Path: first.Path, Reason: first.Message()}
		}
	}
	found := &InvalidError{Reason: strings.ReplaceAll(err.Error(), location, "")}
	Walk(s.root, func(sub *jsonx.Value, pointer string, _ int) {
		if ref := sub.Get("$ref").Str(); ref != "" && found.Path == "" && s.resolve(ref).value == nil {
			reason := fmt.Sprintf("%q is not in this schema (files and URLs are never read)", ref)
			found = &InvalidError{Path: pointer + "/$ref", Reason: reason, Dangling: true}
		}
	})
	return found
}

// propertyAt returns the name of the property whose schema a pointer leads to, if it leads to one.
func propertyAt(pointer string) (name string, isProperty bool) {
	underName := false
	for token := range strings.SplitSeq(pointer, "/") {
		name, isProperty = token, underName
		underName = !underName && token == "properties"
	}
	return name, isProperty
}

// resolve follows a reference within the schema. The value is nil if there is none.
func (s *Schema) resolve(ref string) part {
	fragment, local := strings.CutPrefix(ref, "#")
	pointer, err := url.PathUnescape(fragment)
	if local && err == nil && (pointer == "" || pointer[0] == '/') {
		return part{s.root.At(pointer), pointer}
	}
	var found part
	Walk(s.root, func(sub *jsonx.Value, at string, _ int) {
		if local && sub.First("$anchor", "$dynamicAnchor").Str() == fragment || sub.Get("$id").Str() == ref {
			found = part{sub, at}
		}
	})
	return found
}

// native converts a value to the form that the validator takes.
func native(v *jsonx.Value) any {
	switch v.Kind {
	case jsonx.Bool:
		return v.True()
	case jsonx.Number:
		return json.Number(v.Text)
	case jsonx.String:
		return v.Text
	case jsonx.Array:
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = native(item)
		}
		return items
	case jsonx.Object:
		members := make(map[string]any, len(v.Members))
		for _, member := range v.Members {
			members[member.Key] = native(member.Value)
		}
		return members
	}
	return nil
}

func isStray(v *jsonx.Value) bool { return v.Given() && !v.Is(jsonx.Object) && !v.Is(jsonx.Bool) }
