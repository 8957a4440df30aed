package tool

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Renamed returns a copy of d with this name, and with new names, by the old ones, for some of its parameters.
// All else keeps its order and spelling.
func Renamed(d *Definition, name string, parameters map[string]string) *Definition {
	copied := clone(d)
	copied.Name = name
	if len(parameters) == 0 || d.Parameters == nil {
		return copied
	}
	r := renamer{names: parameters, root: parametersTree(d).Clone(), done: map[*jsonx.Value]string{}}
	r.schema(r.root, "#")
	r.references(r.root)
	copied.Parameters = r.root.Append(nil)
	if detailsOf(d).anthropic.examples != nil {
		own, _ := jsonx.ParseLoose(slices.Concat([]byte("{"), detailsOf(d).anthropic.own[1:], []byte("}")))
		detailsOf(copied).anthropic.examples = own.Get("input_examples")
		r.keys(detailsOf(copied).anthropic.examples.List()...)
		detailsOf(copied).anthropic.own = members(own, own.Keys())
	}
	return copied
}

// renamer edits a schema in place.
type renamer struct {
	names map[string]string
	root  *jsonx.Value
	// done holds the schemas that have been edited, each with the reference that leads to it.
	done map[*jsonx.Value]string
}

// schema edits one that describes the arguments as a whole, and those that it applies to the same value.
func (r renamer) schema(v *jsonx.Value, at string) {
	if !v.Is(jsonx.Object) || r.done[v] != "" {
		return
	}
	r.done[v] = at
	r.keys(v.Get("properties"), v.Get("default"), v.Get("const"), v.Get("example"))
	r.keys(slices.Concat(v.Get("examples").List(), v.Get("enum").List())...)
	r.texts(v.Get("required").List()...)
	r.texts(v.Get("propertyOrdering").List()...)
	r.texts(v.At("/discriminator/propertyName"))
	for _, key := range []string{"dependentRequired", "dependentSchemas", "dependencies"} {
		r.keys(v.Get(key))
		for _, member := range v.Get(key).Fields() {
			r.texts(member.Value.Items...)
			r.schema(member.Value, jsonx.Child(at+"/"+key, member.Key))
		}
	}
	for _, key := range []string{"allOf", "anyOf", "oneOf"} {
		for i, branch := range v.Get(key).List() {
			r.schema(branch, at+"/"+key+"/"+strconv.Itoa(i))
		}
	}
	for _, key := range []string{"not", "if", "then", "else"} {
		r.schema(v.Get(key), at+"/"+key)
	}
	if reference := v.Get("$ref").Str(); strings.HasPrefix(reference, "#/") {
		r.schema(r.root.At(reference[1:]), reference)
	}
}

func (r renamer) keys(objects ...*jsonx.Value) {
	for _, object := range objects {
		for i, member := range object.Fields() {
			object.Members[i].Key = cmp.Or(r.names[member.Key], member.Key)
		}
	}
}

func (r renamer) texts(values ...*jsonx.Value) {
	for _, v := range values {
		if v.Is(jsonx.String) {
			v.Text = cmp.Or(r.names[v.Text], v.Text)
		}
	}
}

// references mends those that lead through a renamed property.
func (r renamer) references(v *jsonx.Value) {
	if reference := v.Get("$ref"); reference.Is(jsonx.String) {
		reference.Text = r.moved(reference.Text)
	}
	for _, item := range v.Items {
		r.references(item)
	}
	for _, member := range v.Members {
		r.references(member.Value)
	}
}

func (r renamer) moved(reference string) string {
	for _, at := range r.done {
		for old, name := range r.names {
			rest, found := strings.CutPrefix(reference, jsonx.Child(at+"/properties", old))
			if found && (rest == "" || rest[0] == '/') {
				return jsonx.Child(at+"/properties", name) + rest
			}
		}
	}
	return reference
}
