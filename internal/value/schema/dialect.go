package schema

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// reading is a schema as its author meant it, spelled in draft 2020-12. Only the validator sees it.
// The spelling is judged keyword by keyword, since generators mix drafts whatever their $schema says.
type reading struct {
	root *jsonx.Value
	// moved maps the pointer of a keyword, as written, to what takes the place of its last token.
	moved map[string]string
}

var oldDraft = regexp.MustCompile(`json-schema\.org/draft-0(\d)`)

func read(written *jsonx.Value, relax Relax) *reading {
	r := &reading{root: written.Clone(), moved: map[string]string{}}
	draft := ""
	if found := oldDraft.FindStringSubmatch(written.Get("$schema").Str()); found != nil {
		draft = found[1]
	}
	var parts []part
	Walk(r.root, func(sub *jsonx.Value, pointer string, _ int) {
		parts = append(parts, part{sub, pointer})
		liftRequired(sub)
	})
	for _, p := range parts {
		dropEmptyKeywords(p.value)
		renameKeywords(p.value, draft)
		exclusiveBound(p.value, "exclusiveMinimum", "minimum")
		exclusiveBound(p.value, "exclusiveMaximum", "maximum")
		if relax.Formats {
			remove(p.value, "format")
		}
		if relax.Patterns {
			remove(p.value, "pattern")
		}
		r.tuple(p)
		if draft != "" && p.value.Get("$ref") != nil {
			r.ignoreSiblings(p)
		}
		r.nullable(p)
	}
	Walk(r.root, func(sub *jsonx.Value, _ string, _ int) {
		if pointer, local := strings.CutPrefix(sub.Get("$ref").Str(), "#/"); local {
			sub.Set("$ref", jsonx.NewString("#"+r.pointer("/"+pointer)))
		}
	})
	return r
}

// pointer turns a pointer into the written schema into one into the reading.
func (r *reading) pointer(written string) string {
	if len(r.moved) == 0 {
		return written
	}
	tokens := strings.Split(written, "/")
	end := 0
	for i, token := range tokens {
		end += len(token)
		if replacement, ok := r.moved[written[:end]]; ok {
			tokens[i] = replacement
		}
		end += len("/")
	}
	return strings.Join(tokens, "/")
}

// written is the reverse of pointer.
func (r *reading) written(pointer string) string {
	written := ""
	for pointer != "" {
		// A moved keyword is at most one level down, so it is the first or the second token.
		tokens := strings.SplitN(pointer[1:], "/", 3)
		token := tokens[0]
		taken := token
		for _, keyword := range append([]string{"items", "additionalItems"}, tokens[1:min(2, len(tokens))]...) {
			if place, ok := r.moved[written+"/"+keyword]; ok && strings.HasPrefix(pointer+"/", "/"+place+"/") {
				token = keyword
				taken = place
			}
		}
		written += "/" + token
		pointer = pointer[len("/"+taken):]
	}
	return written
}

func remove(sub *jsonx.Value, keywords ...string) {
	sub.Members = slices.DeleteFunc(sub.Members, func(m jsonx.Member) bool { return slices.Contains(keywords, m.Key) })
}

func rename(sub *jsonx.Value, from, to string) {
	if value := sub.Get(from); value != nil && sub.Get(to) == nil {
		remove(sub, from)
		sub.Add(to, value)
	}
}

// dropEmptyKeywords removes what asserts nothing, yet would make the schema invalid.
func dropEmptyKeywords(sub *jsonx.Value) {
	remove(sub, "$schema", "$recursiveAnchor", "examples")
	// Serializers write null for a field that is unset. In YAML, "type: null" is a type without its quotes.
	sub.Members = slices.DeleteFunc(sub.Members, func(m jsonx.Member) bool {
		return !m.Value.Given() && m.Key != "const" && m.Key != "type"
	})
	if sub.Get("required").Is(jsonx.Bool) {
		remove(sub, "required")
	}
}

// liftRequired reads draft 3's "required: true" on a property. It must see a schema before its properties.
func liftRequired(sub *jsonx.Value) {
	required := sub.Get("required")
	if required.Given() && !required.Is(jsonx.Array) && !required.Is(jsonx.Bool) {
		return
	}
	names := slices.Clone(required.List())
	for _, property := range sub.Get("properties").Fields() {
		listed := func(name *jsonx.Value) bool { return name.Str() == property.Key }
		if property.Value.Get("required").True() && !slices.ContainsFunc(names, listed) {
			names = append(names, jsonx.NewString(property.Key))
		}
	}
	if len(names) > 0 {
		sub.Set("required", jsonx.NewArray(names...))
	}
}

func renameKeywords(sub *jsonx.Value, draft string) {
	rename(sub, "$recursiveRef", "$ref")
	rename(sub, "divisibleBy", "multipleOf")
	if (draft == "3" || draft == "4") && sub.Get("id").Is(jsonx.String) {
		rename(sub, "id", "$id")
	}
	if draft == "3" && HasType(sub, "any") {
		remove(sub, "type")
	}
	// An old $id could end in a fragment: a name to refer to, or the schema's own pointer.
	base, fragment, found := strings.Cut(sub.Get("$id").Str(), "#")
	if !found {
		return
	}
	remove(sub, "$id")
	if base != "" && fragment == "" {
		sub.Add("$id", jsonx.NewString(base))
	}
	if fragment != "" && !strings.Contains(fragment, "/") {
		sub.Set("$anchor", jsonx.NewString(fragment))
	}
}

// exclusiveBound reads the boolean of draft 4 and OpenAPI 3.0, which qualifies the bound beside it.
func exclusiveBound(sub *jsonx.Value, exclusive, inclusive string) {
	flag := sub.Get(exclusive)
	if !flag.Is(jsonx.Bool) {
		return
	}
	remove(sub, exclusive)
	if flag.True() {
		rename(sub, inclusive, exclusive)
	}
}

// tuple reads a list under "items".
func (r *reading) tuple(p part) {
	if !p.value.Get("items").Is(jsonx.Array) {
		return
	}
	rename(p.value, "items", "prefixItems")
	remove(p.value, "items")
	rename(p.value, "additionalItems", "items")
	if len(p.value.Get("prefixItems").List()) == 0 {
		remove(p.value, "prefixItems")
	}
	r.moved[p.pointer+"/items"] = "prefixItems"
	r.moved[p.pointer+"/additionalItems"] = "items"
}

// ignoreSiblings sets aside what stands beside $ref, as drafts up to 7 do.
func (r *reading) ignoreSiblings(p part) {
	siblings := p.value.Without("$ref", "$id", "$anchor", "$defs", "definitions", "nullable", "x-nullable").Keys()
	r.nest(p, "x-ignored", siblings)
}

func isNullable(sub *jsonx.Value) bool { return sub.First("nullable", "x-nullable").True() }

// nullable reads OpenAPI's "nullable: true": null is accepted, whatever else the schema says.
func (r *reading) nullable(p part) {
	if !isNullable(p.value) {
		return
	}
	r.nest(p, "else", []string{"type", "enum", "const", "$ref", "allOf", "anyOf", "oneOf", "not", "if", "then", "else"})
	p.value.Add("if", jsonx.Pair("type", jsonx.NewString("null")))
}

// nest moves keywords into a schema of their own, under a key.
func (r *reading) nest(p part, key string, keywords []string) {
	inner := jsonx.NewObject()
	for _, keyword := range keywords {
		if value := p.value.Get(keyword); value != nil {
			inner.Add(keyword, value)
			r.moved[p.pointer+"/"+keyword] = key + "/" + keyword
		}
	}
	remove(p.value, keywords...)
	p.value.Add(key, inner)
}
