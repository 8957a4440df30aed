package schema

import (
	"slices"
	"strconv"
	"sync"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// part is a schema within a schema, and the pointer to it.
type part struct {
	value   *jsonx.Value
	pointer string
}

// Node is all that a schema says about one place in a value, through
// references and compositions. A nil Node says nothing.
type Node struct {
	schema *Schema
	direct []part
	// either means that a value need fit only one of direct.
	either bool
	parts  []part
	// closed means that properties are listed and nothing provides for others.
	closed bool
	// freeform means that one alternative takes any object.
	freeform bool
	patterns []patternPart
	// alternatives says of each part whether it need not apply, and choices is set where a value may fit one union's branch and not another.
	alternatives map[*jsonx.Value]bool
	choices, top bool
	// value, if set, leaves out the branches that it does not fit.
	value *jsonx.Value

	once       sync.Once
	names      []string
	properties map[string]func() *Node
}

type patternPart struct {
	Pattern
	part
}

func (s *Schema) node(direct []part, top bool) *Node {
	if len(direct) == 0 {
		return nil
	}
	return (&Node{schema: s, direct: direct, top: top, either: len(direct) > 1}).build()
}

// For returns what the schema says about one value: of a union, only the branches that the value fits.
func (n *Node) For(v *jsonx.Value) *Node {
	if n == nil || !n.choices {
		return n
	}
	return (&Node{schema: n.schema, direct: n.direct, top: n.top, either: n.either, value: v}).build()
}

// fitting returns the branches that the node's value fits or, with no value or no such branch, all.
func (n *Node) fitting(branches []part) []part {
	typed := slices.DeleteFunc(slices.Clone(branches), func(p part) bool { return p.value.Get("type").Str() == "null" })
	if n.choices = n.choices || len(typed) > 1; n.value == nil || len(typed) < 2 {
		return branches
	}
	if fit := slices.DeleteFunc(typed, func(p part) bool {
		found, _ := n.schema.validate(p, n.value) // a branch that cannot be decided stays
		return len(found) > 0
	}); len(fit) > 0 {
		return fit
	}
	return branches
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
				n.patterns = append(n.patterns, patternPart{pattern, part{member.Value, jsonx.Child(p.pointer+"/patternProperties", member.Key)}})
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
	if alternative && HasType(p.value, "object") && len(p.value.Get("properties").Fields()) == 0 &&
		p.value.First("$ref", "allOf", "anyOf", "oneOf", "required") == nil && !p.value.Get("additionalProperties").False() {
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
				n.gather(part{dependent.Value, jsonx.Child(at, dependent.Key)}, false)
			}
		}
	}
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
				described[member.Key] = append(described[member.Key], part{member.Value, jsonx.Child(p.pointer+"/properties", member.Key)})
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

// Names returns the listed properties in the author's order.
func (n *Node) Names() []string {
	if n == nil {
		return nil
	}
	n.index()
	return n.names
}

// Required returns the names that any part of the schema requires here.
func (n *Node) Required() []string {
	if n == nil {
		return nil
	}
	var names []string
	for _, p := range n.parts {
		for _, name := range p.value.Get("required").List() {
			names = append(names, name.Str())
		}
	}
	return names
}

// Property returns what the schema says about a key, and whether it provides for that key at all.
func (n *Node) Property(key string) (inner *Node, provided bool) {
	if n == nil {
		return nil, true
	}
	n.index()
	if listed, ok := n.properties[key]; ok {
		if n.freeform {
			return nil, true
		}
		return listed(), true
	}
	for _, p := range n.patterns {
		if matched, _ := p.Match(key); matched {
			return n.schema.node([]part{p.part}, false), true
		}
	}
	return n.schema.node(n.under("additionalProperties"), false), !n.closed
}

// Item returns what the schema says about a list's item at an index; -1 stands for any item.
func (n *Node) Item(index int) *Node {
	if n == nil {
		return nil
	}
	for _, p := range n.parts {
		for _, keyword := range []string{"prefixItems", "items"} {
			switch tuple := p.value.Get(keyword).List(); {
			case len(tuple) > 0 && index < 0:
				return nil
			case index >= 0 && index < len(tuple):
				return n.schema.node([]part{{tuple[index], p.pointer + "/" + keyword + "/" + strconv.Itoa(index)}}, false)
			}
		}
	}
	return n.schema.node(n.under("items"), false)
}

func (n *Node) under(keyword string) []part {
	var found []part
	for _, p := range n.parts {
		if sub := p.value.Get(keyword); sub.Is(jsonx.Object) {
			found = append(found, part{sub, p.pointer + "/" + keyword})
		}
	}
	return found
}

// Keyword returns the first value that the schema gives a keyword here, or nil.
func (n *Node) Keyword(name string) *jsonx.Value {
	if n == nil {
		return nil
	}
	for _, p := range n.parts {
		if v := p.value.Get(name); v != nil {
			return v
		}
	}
	return nil
}

// Type returns the first type besides null that the schema names here, or "".
func (n *Node) Type() string {
	if n == nil {
		return ""
	}
	for _, p := range n.parts {
		declared := p.value.Get("type")
		for _, t := range append([]*jsonx.Value{declared}, declared.List()...) {
			if t.Str() != "" && t.Str() != "null" {
				return t.Str()
			}
		}
	}
	return ""
}

// Allows reports whether the schema names this type here.
func (n *Node) Allows(typeName string) bool {
	return n != nil && slices.ContainsFunc(n.parts, func(p part) bool {
		return HasType(p.value, typeName) || typeName == "null" && isNullable(p.value)
	})
}

// Choices returns the values that enums and constants name here.
func (n *Node) Choices() []*jsonx.Value {
	if n == nil {
		return nil
	}
	var choices []*jsonx.Value
	for _, p := range n.parts {
		choices = append(choices, p.value.Get("enum").List()...)
		if constant := p.value.Get("const"); constant != nil {
			choices = append(choices, constant)
		}
	}
	return choices
}

// Forbids returns the reason why a value can never stand here, or nil.
func (n *Node) Forbids(v *jsonx.Value) *Violation {
	if n == nil {
		return nil
	}
	var reason *Violation
	for _, p := range n.direct {
		found, err := n.schema.validate(p, v)
		if err != nil || len(found) == 0 {
			return nil
		}
		reason = &found[0]
	}
	return reason
}
