package lint

import (
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// parameter is a property at any depth.
type parameter struct {
	*jsonx.Value
	owner *tool.Definition
	// object holds the parameters beside this one, and itself.
	object     []parameter
	name, path string
	// words is the name with spaces between its words.
	words       string
	description string
	depth       int
}

var definitionAt = lazy.Regexp(`^/(?:\$defs|definitions)/[^/]+`)

// unusedDefinitions returns the pointers of the definitions that no reference leads to.
// Generators copy them into every tool.
func unusedDefinitions(root *jsonx.Value) map[string]bool {
	unused := map[string]bool{}
	refers := map[string][]string{}
	schema.Walk(root, func(sub *jsonx.Value, pointer string, _ int) {
		owner := definitionAt().FindString(pointer)
		target := definitionAt().FindString(strings.TrimPrefix(sub.Get("$ref").Str(), "#"))
		unused[owner] = true
		refers[owner] = append(refers[owner], target)
	})
	for reached := []string{""}; len(reached) > 0; reached = reached[1:] {
		if unused[reached[0]] {
			delete(unused, reached[0])
			reached = append(reached, refers[reached[0]]...)
		}
	}
	return unused
}

// objectsOf returns the properties of each object that a definition uses. It reads them once for all the rules.
func (l *linter) objectsOf(d *tool.Definition) [][]parameter {
	if known, found := l.objects[d]; found {
		return known
	}
	root := tool.SchemaOf(d).Source()
	unused := unusedDefinitions(root)
	var objects [][]parameter
	schema.Walk(root, func(sub *jsonx.Value, pointer string, depth int) {
		members := sub.Get("properties").Fields()
		if len(members) == 0 || unused[definitionAt().FindString(pointer)] {
			return
		}
		object := make([]parameter, len(members))
		for i, member := range members {
			object[i] = parameter{
				Value: member.Value, owner: d, object: object, name: member.Key, depth: depth,
				path:        jsonx.Child("/parameters"+pointer+"/properties", member.Key),
				words:       spaced(member.Key),
				description: descriptionOf(member.Value, root),
			}
		}
		objects = append(objects, object)
	})
	l.objects[d] = objects
	return objects
}

func spaced(name string) string { return strings.Join(words.Split(name), " ") }

// descriptionOf also looks where generators put a description: behind a reference, in a branch, or on the items.
func descriptionOf(sub, root *jsonx.Value) string {
	places := slices.Concat([]*jsonx.Value{sub, sub.Get("items")},
		sub.Get("anyOf").List(), sub.Get("oneOf").List(), sub.Get("allOf").List())
	for _, place := range places {
		text := place.Get("description").Str()
		if ref, local := strings.CutPrefix(place.Get("$ref").Str(), "#"); text == "" && local {
			text = root.At(ref).Get("description").Str()
		}
		if trimmed := strings.TrimSpace(text); trimmed != "" {
			return trimmed
		}
	}
	return ""
}

// is reports whether the parameter, or one of its branches, has one of these types.
func (p parameter) is(types ...string) bool {
	return p.inAnyBranch(func(sub *jsonx.Value) bool {
		return slices.ContainsFunc(types, func(name string) bool { return schema.HasType(sub, name) })
	})
}

func (p parameter) has(keywords ...string) bool {
	return p.inAnyBranch(func(sub *jsonx.Value) bool { return sub.First(keywords...) != nil })
}

func (p parameter) inAnyBranch(holds func(*jsonx.Value) bool) bool {
	return holds(p.Value) || slices.ContainsFunc(p.First("anyOf", "oneOf", "allOf").List(), holds)
}
