package suites

import (
	"cmp"
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
)

// changesArguments reports whether a call needs more than another name.
func (c *change) changesArguments() bool {
	return len(c.parameters) > 0 || len(c.constants.Fields()) > 0 || len(c.narrower) > 0
}

// expectation returns what the new call's arguments must be, where the old one's had to be written. Either is nil
// where any will do. node is the schema of the new tool.
func (c *change) expectation(written *jsonx.Value, node *schema.Node) *jsonx.Value {
	if written == nil && len(c.constants.Fields()) == 0 && len(c.narrower) == 0 {
		return nil
	}
	v := c.followMatcher(cmp.Or(written, jsonx.NewObject()), node)
	if !v.Is(jsonx.Object) {
		return v
	}
	for _, other := range c.narrower {
		// An expectation that speaks of such an argument itself has said which calls it means.
		speaksOf := func(key string) bool { return c.constants.Get(key) == nil && v.Get(key) != nil }
		if !slices.ContainsFunc(other.Keys(), speaksOf) {
			require(v, jsonx.Pair("$not", asExpected(other)))
		}
	}
	return withConstants(v, asExpected(c.constants))
}

// followMatcher returns a copy of a matcher of all the arguments, with the new names.
func (c *change) followMatcher(written *jsonx.Value, node *schema.Node) *jsonx.Value {
	if !written.Is(jsonx.Object) {
		return written
	}
	v := written.Without()
	for i, member := range v.Members {
		switch member.Key {
		case "$oneOf", "$allOf":
			list := jsonx.NewArray()
			for _, item := range member.Value.Items {
				list.Items = append(list.Items, c.followMatcher(item, node))
			}
			v.Members[i].Value = list
		case "$not", "$optional":
			v.Members[i].Value = c.followMatcher(member.Value, node)
		case "$exact":
			v.Members[i].Value = c.arguments(member.Value)
		default:
			if !isMatcher(member) {
				v.Members[i].Key = cmp.Or(c.parameters[member.Key], member.Key)
			}
		}
	}
	if forms := c.exactForms(v.Get("$exact"), node); len(forms) > 1 {
		v = v.Without("$exact")
		require(v, jsonx.Pair("$oneOf", jsonx.NewArray(forms...)))
	}
	if v.Get("$only") != nil {
		return withConstants(v, asExpected(c.constants))
	}
	return v
}

// maxExactForms stops the doubling, for a design with very many constants that are defaults.
const maxExactForms = 256

// exactForms returns the ways to give exactly these arguments: a constant that is the default may be left out.
func (c *change) exactForms(arguments *jsonx.Value, node *schema.Node) []*jsonx.Value {
	if !arguments.Is(jsonx.Object) {
		return nil
	}
	forms := []*jsonx.Value{jsonx.Pair("$exact", arguments)}
	for _, constant := range c.constants.Fields() {
		property, _ := node.Property(constant.Key)
		if !jsonx.Equal(property.Keyword("default"), constant.Value) || len(forms) == maxExactForms {
			continue
		}
		for _, form := range forms {
			forms = append(forms, jsonx.Pair("$exact", form.Get("$exact").Without(constant.Key)))
		}
	}
	return forms
}

// arguments returns those of the new call, given all of the old one's.
func (c *change) arguments(old *jsonx.Value) *jsonx.Value {
	if !old.Is(jsonx.Object) {
		return old
	}
	v := old.Without()
	for i, member := range v.Members {
		v.Members[i].Key = cmp.Or(c.parameters[member.Key], member.Key)
	}
	return withConstants(v, c.constants)
}

// withConstants returns a mapping that starts with the constants, in one of their two spellings.
func withConstants(v, constants *jsonx.Value) *jsonx.Value {
	whole := v.Without(constants.Keys()...)
	whole.Members = slices.Concat(constants.Fields(), whole.Members)
	return whole
}

// overwritten returns an argument that an expectation and the constants both set, and not alike, or "".
func (c *change) overwritten(written *jsonx.Value) string {
	for _, member := range slices.Concat(written.Fields(), written.Get("$exact").Fields()) {
		name := cmp.Or(c.parameters[member.Key], member.Key)
		if constant := c.constants.Get(name); constant != nil && !jsonx.Equal(constant, member.Value) {
			return name
		}
	}
	return ""
}

// asExpected returns constants as a matcher. A plain mapping would let further keys pass.
func asExpected(constants *jsonx.Value) *jsonx.Value {
	v := jsonx.NewObject()
	for _, member := range constants.Fields() {
		if member.Value.Kind >= jsonx.Array {
			exact := jsonx.Pair("$exact", member.Value)
			exact.Position = member.Value.Position
			member.Value = exact
		}
		v.Members = append(v.Members, member)
	}
	return v
}

// require adds a condition to a matcher.
func require(v, condition *jsonx.Value) {
	conditions := slices.Concat(v.Get("$allOf").List(), []*jsonx.Value{condition})
	v.Set("$allOf", jsonx.NewArray(conditions...))
}
