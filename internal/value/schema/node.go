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

// named returns the part that one member of a keyword such as "properties" holds.
func (p part) named(keyword string, member jsonx.Member) part {
	return part{member.Value, jsonx.Child(p.pointer+"/"+keyword, member.Key)}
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
	// alternatives says of each part whether it need not apply.
	alternatives map[*jsonx.Value]bool
	// choices is set where a value may fit one branch of a union and not another.
	choices bool
	// top is set for the whole value, as against a part of it.
	top bool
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
				item := part{tuple[index], p.pointer + "/" + keyword + "/" + strconv.Itoa(index)}
				return n.schema.node([]part{item}, false)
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
