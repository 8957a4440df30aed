package match

import (
	"cmp"
	"slices"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
)

// Check reports what the schema makes impossible: a key that it does not have, or a value that it forbids.
func (m *Matcher) Check(node *schema.Node, owner string, report func(jsonx.Position, string, ...any)) {
	if m == nil || node == nil {
		return
	}
	if v := m.sample(); v != nil {
		if reason := node.Forbids(v); reason != nil && (reason.Path == "" || m.literal != nil) {
			hint := ""
			if v.Kind < jsonx.String && node.Type() == "string" {
				hint = "; put it in quotes if it is text"
			}
			report(m.source.Position, "the schema of %s forbids this value: %s%s", owner, reason.Message(), hint)
			return
		}
	}
	for i, item := range m.items {
		item.Check(node.Item(i), owner, report)
	}
	for _, f := range m.fields {
		inner, provided := node.Property(f.Key)
		if !provided {
			report(f.Position, "%s has no argument %q%s", owner, f.Key, phrase.Suggest(f.Key, node.Names()))
		}
		f.matcher.Check(inner, owner, report)
	}
	for _, t := range m.tests {
		for _, inner := range t.inner {
			inner.Check(node, owner, report)
		}
		if len(t.anyItem) > 0 && excludesType(node, t.takes) {
			report(m.source.Position, "the schema of %s has type %s here, and $some needs a list", owner, node.Type())
		}
		for _, item := range t.anyItem {
			item.Check(node.Item(-1), owner, report)
		}
		if t.negated != nil {
			t.negated.checkNegated(node, owner, report)
		}
	}
}

// checkNegated reports a slip under $not, which would make it always hold:
// a misspelt key, another type, or another letter case.
func (m *Matcher) checkNegated(node *schema.Node, owner string, report func(jsonx.Position, string, ...any)) {
	if m.isMap {
		m.Check(node, owner, report)
	}
	for _, t := range m.tests {
		for _, inner := range t.inner {
			inner.checkNegated(node, owner, report)
		}
	}
	const alwaysHolds = "$not would always hold: the schema of %s "
	switch takes := m.takes(); {
	case excludesType(node, takes):
		report(m.source.Position, alwaysHolds+"has type %s here, not %s", owner, node.Type(), takes)
	case differsInCase(node, m.literal):
		report(m.source.Position, alwaysHolds+"spells %q in another letter case", owner, m.literal.Text)
	}
}

var scalarTypes = map[jsonx.Kind]string{jsonx.String: "string", jsonx.Number: "number", jsonx.Bool: "boolean"}

// takes returns the only JSON type that can match, or "".
func (m *Matcher) takes() string {
	takes := ""
	switch {
	case m.isList:
		takes = "array"
	case !m.isMap && m.literal.Given():
		takes = scalarTypes[m.literal.Kind]
	}
	for _, t := range m.tests {
		takes = cmp.Or(t.takes, takes)
	}
	return takes
}

func excludesType(node *schema.Node, name string) bool {
	if name == "" || node.Type() == "" || node.Allows(name) {
		return false
	}
	return name != "number" || !node.Allows("integer")
}

// differsInCase reports whether the schema forbids a text, yet lists it in another letter case.
func differsInCase(node *schema.Node, v *jsonx.Value) bool {
	if v.Str() == "" || node.Forbids(v) == nil {
		return false
	}
	return slices.ContainsFunc(node.Choices(), func(choice *jsonx.Value) bool {
		return fold(choice.Str()) == fold(v.Text)
	})
}

// sample returns the one value that the matcher accepts, if there is only one.
func (m *Matcher) sample() *jsonx.Value {
	isNested := func(item *Matcher) bool { return item.source.Kind >= jsonx.Array }
	if m.isList && !slices.ContainsFunc(m.items, isNested) {
		return m.source
	}
	return m.literal
}
