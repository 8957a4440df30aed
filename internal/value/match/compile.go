package match

import (
	"maps"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Predicate is a test written in Go. It receives nil for an omitted value that has no default.
type Predicate func(*jsonx.Value) (bool, error)

type compiler struct {
	report        document.Reporter
	predicates    map[*jsonx.Value]Predicate
	means, logged int
}

// Compile makes a matcher from an expectation, reporting each mistake in it. It returns nil for nil.
func Compile(source *jsonx.Value, report document.Reporter) *Matcher {
	return CompileWith(source, nil, report)
}

// CompileWith is Compile where some values within source stand for predicates, and hold their descriptions.
func CompileWith(source *jsonx.Value, predicates map[*jsonx.Value]Predicate, report document.Reporter) *Matcher {
	if source == nil {
		return nil
	}
	c := &compiler{report: report, predicates: predicates}
	m := c.compile(source)
	m.means = c.means
	m.logged = c.logged
	return m
}

func isOperator(key string) bool { return strings.HasPrefix(key, "$") }

// Names returns the names of all matchers.
func Names() []string {
	names := slices.AppendSeq(slices.Clone(modifiers), maps.Keys(operators()))
	slices.Sort(names)
	return names
}

func (c *compiler) compile(source *jsonx.Value) *Matcher {
	m := &Matcher{source: source}
	switch predicate := c.predicates[source]; {
	case predicate != nil:
		m.tests = []test{{want: source.Text, holds: func(s *subject) bool { return s.decide(predicate(s.value)) }}}
	case source.Kind == jsonx.Array:
		m.isList = true
		m.items = c.each(source.Items)
	case source.Kind == jsonx.Object:
		m.isMap = len(source.Members) == 0
		for _, member := range source.Members {
			c.member(m, member)
		}
		if !m.isMap && m.literal == nil && len(m.tests) == 0 && source.Get("$only").False() {
			m.isMap = true
		}
	default:
		m.literal = source
	}
	return m
}

func (c *compiler) each(sources []*jsonx.Value) []*Matcher {
	matchers := make([]*Matcher, len(sources))
	for i, source := range sources {
		matchers[i] = c.compile(source)
	}
	return matchers
}

func (c *compiler) member(m *Matcher, member jsonx.Member) {
	switch key := member.Key; {
	case !isOperator(key):
		m.isMap = true
		m.fields = append(m.fields, field{member, c.compile(member.Value)})
	case key == "$only":
		m.only = c.flag(member)
		m.isMap = m.isMap || m.only
	case key == "$exact":
		m.literal = member.Value
	case key == "$within":
		if m.source.Get("$approx") == nil {
			c.report(member.Position, "$within goes with $approx")
		}
	default:
		if build, known := operators()[key]; known {
			m.tests = append(m.tests, build(c, member, m.source))
		} else {
			c.report(member.Position, "unknown matcher %q%s", key, phrase.Suggest(key, Names()))
		}
	}
}

func (c *compiler) flag(member jsonx.Member) bool {
	on := c.report.Bool(member.Value, member.Key)
	if !member.Value.Given() {
		c.report(member.Position, "%s must be true or false", member.Key)
	}
	return on != nil && *on
}

// decide notes that a test could not be decided, which makes the whole match an error.
func (s *subject) decide(holds bool, err error) bool {
	if err != nil {
		s.undecided = err
	}
	return holds
}
