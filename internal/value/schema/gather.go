package schema

import (
	"slices"
	"strconv"
	"sync"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// fitting returns the branches that the node's value fits or, with no value or no such branch, all.
func (n *Node) fitting(branches []part) []part {
	typed := slices.DeleteFunc(slices.Clone(branches), func(p part) bool { return p.value.Get("type").Str() == "null" })
	if len(typed) < 2 {
		return branches
	}
	n.choices = true
	if n.value == nil {
		return branches
	}
	fit := slices.DeleteFunc(typed, func(p part) bool {
		found, _ := n.schema.validate(p, n.value) // a branch that cannot be decided stays
		return len(found) > 0
	})
	if len(fit) == 0 {
		return branches
	}
	return fit
}

func (n *Node) build() *Node {
	n.alternatives = map[*jsonx.Value]bool{}
	for _, p := range n.direct {
		n.gather(p, n.either)
	}
	listed, others := false, false
	for _, p := range n.parts {
		// An empty list means no arguments at the top, and a free-form object below it.
		properties := p.value.Get("properties")
		listed = listed || len(properties.Fields()) > 0 || n.top && properties.Is(jsonx.Object)
		for _, keyword := range []string{"additionalProperties", "unevaluatedProperties"} {
			others = others || p.value.Get(keyword).Given() && !p.value.Get(keyword).False()
		}
		for _, member := range p.value.Get("patternProperties").Fields() {
			if pattern, err := compilePattern(member.Key, n.schema.relax.Unicode); err == nil {
				n.patterns = append(n.patterns, patternPart{pattern, p.named("patternProperties", member)})
			}
		}
	}
	n.closed = listed && !others && !n.freeform
	return n
}

func (n *Node) gather(p part, alternative bool) {
	if _, seen := n.alternatives[p.value]; seen || !p.value.Is(jsonx.Object) {
		return
	}
	n.alternatives[p.value] = alternative
	n.parts = append(n.parts, p)
	if alternative && takesAnyObject(p.value) {
		n.freeform = true
	}
	for _, member := range p.value.Members {
		switch at := p.pointer + "/" + member.Key; member.Key {
		case "$ref", "$dynamicRef":
			n.gather(n.schema.resolve(member.Value.Str()), alternative)
		case "allOf", "anyOf", "oneOf":
			var branches []part
			for i, item := range member.Value.Items {
				branches = append(branches, part{item, at + "/" + strconv.Itoa(i)})
			}
			if member.Key != "allOf" {
				branches = n.fitting(branches)
			}
			for _, branch := range branches {
				n.gather(branch, member.Key != "allOf")
			}
		case "then", "else":
			n.gather(part{member.Value, at}, false)
		case "dependentSchemas", "dependencies":
			for _, dependent := range member.Value.Members {
				n.gather(p.named(member.Key, dependent), false)
			}
		}
	}
}

func takesAnyObject(sub *jsonx.Value) bool {
	return HasType(sub, "object") &&
		len(sub.Get("properties").Fields()) == 0 &&
		sub.First("$ref", "allOf", "anyOf", "oneOf", "required") == nil &&
		!sub.Get("additionalProperties").False()
}

func (n *Node) index() {
	n.once.Do(func() {
		described, either := map[string][]part{}, map[string]bool{}
		for _, p := range n.parts {
			for _, member := range p.value.Get("properties").Fields() {
				if described[member.Key] == nil {
					n.names = append(n.names, member.Key)
				}
				either[member.Key] = either[member.Key] || n.alternatives[p.value]
				described[member.Key] = append(described[member.Key], p.named("properties", member))
			}
		}
		n.properties = make(map[string]func() *Node, len(described))
		for _, name := range slices.Concat(n.names, n.Required()) {
			n.properties[name] = sync.OnceValue(func() *Node {
				if len(described[name]) < 2 {
					return n.schema.node(described[name], false)
				}
				return (&Node{schema: n.schema, direct: described[name], either: either[name]}).build()
			})
		}
	})
}
