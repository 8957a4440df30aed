// Package match decides whether a value is what a suite expects.
package match

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
)

// Matcher is a compiled expectation about one value. A nil Matcher accepts anything.
type Matcher struct {
	source *jsonx.Value
	// At most one of literal, items and fields describes the value's shape.
	literal *jsonx.Value
	items   []*Matcher
	fields  []field
	isList  bool
	isMap   bool
	only    bool
	tests   []test
}

type field struct {
	jsonx.Member
	matcher *Matcher
}

// test is one `$` operator.
type test struct {
	want string
	// takes is the only JSON type that can pass, if there is one.
	takes string
	holds func(*subject) bool
	// inner are matchers of the same value, and anyItem those of a list's items.
	inner, anyItem []*Matcher
	negated        *Matcher
}

// subject is a value under test.
type subject struct {
	// given is nil if the value was omitted; value is then the schema's default, or nil.
	given, value *jsonx.Value
	node         *schema.Node
	undecided    *error
}

func (s *subject) part(given *jsonx.Value, node *schema.Node) *subject {
	inner := &subject{given: given, value: given, node: node, undecided: s.undecided}
	if given == nil {
		inner.value = node.Keyword("default")
	}
	return inner
}

// Mismatch is one difference between a value and its expectation.
type Mismatch struct {
	// Path is a JSON Pointer into the value.
	Path      string
	Want, Got string
}

// Match returns how v differs from the expectation. node supplies the defaults
// of omitted keys and may be nil. An error means that this could not be decided.
func (m *Matcher) Match(v *jsonx.Value, node *schema.Node) (found []Mismatch, err error) {
	found = m.match(&subject{given: v, value: v, node: node, undecided: &err}, "", nil)
	return found, err
}

// Source returns the expectation as it was written.
func (m *Matcher) Source() *jsonx.Value {
	if m == nil {
		return nil
	}
	return m.source
}

func (m *Matcher) accepts(s *subject) bool { return len(m.match(s, "", nil)) == 0 }

func (m *Matcher) match(s *subject, path string, found []Mismatch) []Mismatch {
	if m == nil {
		return found
	}
	differs := func(want string) {
		got := schema.Show(s.value)
		if s.given == nil && s.value != nil {
			got = "nothing, so the default " + got
		}
		found = append(found, Mismatch{path, want, got})
	}
	switch {
	case m.literal != nil && !jsonx.Equal(m.literal, s.value),
		m.isList && (!s.value.Is(jsonx.Array) || len(s.value.Items) != len(m.items)),
		m.isMap && !s.value.Is(jsonx.Object):
		differs(m.describe())
		return found
	case m.isList:
		for i, item := range m.items {
			found = item.match(s.part(s.value.Items[i], s.node.Item(i)), path+"/"+strconv.Itoa(i), found)
		}
	case m.isMap:
		found = m.matchFields(s, path, found)
	}
	for _, t := range m.tests {
		if !t.holds(s) {
			differs(t.want)
		}
	}
	return found
}

func (m *Matcher) matchFields(s *subject, path string, found []Mismatch) []Mismatch {
	given, fitting := s.value.Getter(), s.node.For(s.value)
	for _, f := range m.fields {
		node, _ := fitting.Property(f.Key)
		found = f.matcher.match(s.part(given(f.Key), node), jsonx.Child(path, f.Key), found)
	}
	if m.only {
		listed := m.source.Getter()
		for _, member := range s.value.Members {
			if listed(member.Key) == nil || isOperator(member.Key) {
				found = append(found, Mismatch{jsonx.Child(path, member.Key), "nothing", schema.Show(member.Value)})
			}
		}
	}
	return found
}

func (m *Matcher) describe() string {
	if len(m.tests) == 1 && !m.isMap {
		return m.tests[0].want
	}
	return schema.Show(m.source)
}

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
		for _, item := range t.anyItem {
			item.Check(node.Item(-1), owner, report)
		}
		if t.negated != nil {
			t.negated.checkNegated(node, owner, report)
		}
	}
}

// checkNegated reports a slip under $not, which would make it always hold: a misspelt key, another type, or another letter case.
func (m *Matcher) checkNegated(node *schema.Node, owner string, report func(jsonx.Position, string, ...any)) {
	takes := ""
	switch {
	case m.isMap:
		m.Check(node, owner, report)
	case m.isList:
		takes = "array"
	case m.literal.Given():
		takes = map[jsonx.Kind]string{jsonx.String: "string", jsonx.Number: "number", jsonx.Bool: "boolean"}[m.literal.Kind]
	}
	for _, t := range m.tests {
		takes = cmp.Or(t.takes, takes)
		for _, inner := range t.inner {
			inner.checkNegated(node, owner, report)
		}
	}
	if takes != "" && node.Type() != "" && !node.Allows(takes) && (takes != "number" || !node.Allows("integer")) {
		report(m.source.Position, "$not would always hold: the schema of %s has type %s here, not %s", owner, node.Type(), takes)
	} else if text := m.literal.Str(); text != "" && node.Forbids(m.literal) != nil &&
		slices.ContainsFunc(node.Choices(), func(choice *jsonx.Value) bool { return fold(choice.Str()) == fold(text) }) {
		report(m.source.Position, "$not would always hold: the schema of %s spells %q in another letter case", owner, text)
	}
}

// sample returns the one value that the matcher accepts, if there is only one.
func (m *Matcher) sample() *jsonx.Value {
	if m.isList && !slices.ContainsFunc(m.items, func(item *Matcher) bool { return item.source.Kind >= jsonx.Array }) {
		return m.source
	}
	return m.literal
}

// Pair finds a largest pairing of left things with distinct right things, and
// returns each left thing's partner, or -1. Taking the first fit would miss pairings that exist.
func Pair(left, right int, fits func(l, r int) bool) []int {
	partners, owners := slices.Repeat([]int{-1}, left), slices.Repeat([]int{-1}, right)
	known := make([]int8, left*right)
	cached := func(l, r int) bool {
		if known[l*right+r] == 0 {
			known[l*right+r] = -1
			if fits(l, r) {
				known[l*right+r] = 1
			}
		}
		return known[l*right+r] == 1
	}
	tried := make([]bool, right)
	var place func(l int) bool
	place = func(l int) bool {
		for _, displace := range []bool{false, true} {
			for r := range right {
				if tried[r] || (owners[r] >= 0) != displace || !cached(l, r) {
					continue
				}
				tried[r] = true
				if !displace || place(owners[r]) {
					partners[l], owners[r] = r, l
					return true
				}
			}
		}
		return false
	}
	for l := range left {
		clear(tried)
		place(l)
	}
	return partners
}

// String returns the expectation as JSON.
func (m *Matcher) String() string { return m.Source().String() }
