package schema

import (
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

var (
	namedSubschemas = []string{"properties", "patternProperties", "$defs", "definitions", "dependentSchemas",
		"dependencies"}
	innerSubschemas = []string{"items", "prefixItems", "additionalItems", "additionalProperties",
		"unevaluatedProperties", "unevaluatedItems", "contains", "propertyNames",
		"allOf", "anyOf", "oneOf", "not", "if", "then", "else"}
)

// Walk visits a schema and every schema written inside it, without following
// references. depth counts the objects whose properties enclose it.
func Walk(root *jsonx.Value, visit func(sub *jsonx.Value, pointer string, depth int)) {
	var walk func(*jsonx.Value, string, int)
	walk = func(sub *jsonx.Value, pointer string, depth int) {
		for i, item := range sub.List() {
			walk(item, fmt.Sprintf("%s/%d", pointer, i), depth)
		}
		if !sub.Is(jsonx.Object) {
			return
		}
		visit(sub, pointer, depth)
		for _, member := range sub.Members {
			if slices.Contains(innerSubschemas, member.Key) {
				walk(member.Value, pointer+"/"+member.Key, depth)
			} else if slices.Contains(namedSubschemas, member.Key) {
				inner := depth
				if member.Key == "properties" {
					inner++
				}
				for _, named := range member.Value.Members {
					walk(named.Value, jsonx.Child(pointer+"/"+member.Key, named.Key), inner)
				}
			}
		}
	}
	walk(root, "", 0)
}

// HasType reports whether one schema's own "type" names this type, alone or in a list.
func HasType(sub *jsonx.Value, name string) bool {
	declared := sub.Get("type")
	isName := func(t *jsonx.Value) bool { return t.Str() == name }
	return isName(declared) || slices.ContainsFunc(declared.List(), isName)
}
