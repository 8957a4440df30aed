// Package match decides whether a value is what a suite expects. It assumes that a matcher is used only if
// [Compile] reported nothing against it.
//
// A new matcher is a row of the table in matchers.go, and a row of the manual's.
package match

import (
	"strconv"

	"github.com/tooltrial/tooltrial/internal/attach"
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
	// means and logged count the uses of $means and of $was, in the outermost matcher alone.
	means, logged int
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
	*matching
}

// matching is what the parts of one value share.
type matching struct {
	judge     Judge
	undecided error
	// reason is the judge's, for the test under way.
	reason string
}

func (s *subject) part(given *jsonx.Value, node *schema.Node) *subject {
	inner := &subject{given: given, value: given, node: node, matching: s.matching}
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
func (m *Matcher) Match(v *jsonx.Value, node *schema.Node) ([]Mismatch, error) {
	return m.MatchWith(nil, v, node)
}

// MatchWith is Match with a judge of what texts mean, which may be nil.
func (m *Matcher) MatchWith(judge Judge, v *jsonx.Value, node *schema.Node) ([]Mismatch, error) {
	whole := &subject{given: v, value: v, node: node, matching: &matching{judge: judge}}
	found := m.locate(whole)
	return found, whole.undecided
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
		s.reason = ""
		if t.holds(s) {
			continue
		}
		differs(t.want)
		if s.reason != "" {
			found[len(found)-1].Got += " (the judge says: " + s.reason + ")"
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

// String returns the expectation as JSON.
func (m *Matcher) String() string { return m.Source().String() }

// Of returns the matcher that a suite's Matcher holds, or nil for nil.
func Of[T any, Holder interface {
	*T
	attach.Holder
}](holder Holder) *Matcher {
	if holder == nil {
		return nil
	}
	return attach.Get[Matcher](holder)
}

// As returns a matcher as a suite's Matcher, or nil for nil.
func As[T any, Holder interface {
	*T
	attach.Holder
}](m *Matcher) Holder {
	if m == nil {
		return nil
	}
	holder := Holder(new(T))
	attach.Set(holder, m)
	return holder
}
