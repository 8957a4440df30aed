package match

import (
	"math/big"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
)

// operator builds the test for one `$` key of the mapping whole.
type operator func(c *compiler, member jsonx.Member, whole *jsonx.Value) test

// modifiers are the `$` keys that add no test of their own. They change how the mapping around them is compiled.
var modifiers = []string{"$only", "$within", "$exact"}

// operators is the table of matchers. It is a function because its rows compile the matchers nested in them.
func operators() map[string]operator {
	return map[string]operator{
		"$oneOf":     oneOf,
		"$allOf":     allOf,
		"$not":       not,
		"$contains":  textual("text containing ", strings.Contains),
		"$text":      textual("the text ", func(a, b string) bool { return a == b }),
		"$regex":     regex,
		"$approx":    approx,
		"$gt":        ordered("more than ", func(sign int) bool { return sign > 0 }),
		"$gte":       ordered("at least ", func(sign int) bool { return sign >= 0 }),
		"$lt":        ordered("less than ", func(sign int) bool { return sign < 0 }),
		"$lte":       ordered("at most ", func(sign int) bool { return sign <= 0 }),
		"$time":      sameTime,
		"$unordered": unordered,
		"$any":       presence(true),
		"$absent":    presence(false),
		"$optional":  optional,
		"$some":      some,
		"$means":     means,
		"$was":       was,
	}
}

func (c *compiler) list(member jsonx.Member) []*Matcher {
	if !member.Value.Is(jsonx.Array) {
		c.report(member.Value.Position, "%s takes a list, not %s", member.Key, member.Value.Kind)
	}
	return c.each(member.Value.Items)
}

func oneOf(c *compiler, member jsonx.Member, _ *jsonx.Value) test {
	choices := c.list(member)
	if member.Value.Is(jsonx.Array) && len(choices) == 0 {
		c.report(member.Value.Position, "$oneOf with no choice can never hold")
	}
	return test{want: "one of " + schema.Show(member.Value), inner: choices, holds: func(s *subject) bool {
		return slices.ContainsFunc(choices, func(m *Matcher) bool { return m.accepts(s) })
	}}
}

func allOf(c *compiler, member jsonx.Member, _ *jsonx.Value) test {
	parts := c.list(member)
	if member.Value.Is(jsonx.Array) && len(parts) == 0 {
		c.report(member.Value.Position, "$allOf with an empty list checks nothing")
	}
	return test{want: "all of " + schema.Show(member.Value), inner: parts, holds: func(s *subject) bool {
		return !slices.ContainsFunc(parts, func(m *Matcher) bool { return !m.accepts(s) })
	}}
}

func not(c *compiler, member jsonx.Member, _ *jsonx.Value) test {
	inner := c.compile(member.Value)
	return test{want: "anything but " + inner.describe(), negated: inner, holds: func(s *subject) bool {
		return !inner.accepts(s)
	}}
}

func optional(c *compiler, member jsonx.Member, _ *jsonx.Value) test {
	inner := c.compile(member.Value)
	return test{want: "nothing or " + inner.describe(), inner: []*Matcher{inner}, holds: func(s *subject) bool {
		return !s.given.Given() || inner.accepts(s)
	}}
}

func presence(whenTrue bool) operator {
	return func(c *compiler, member jsonx.Member, _ *jsonx.Value) test {
		if c.flag(member) == whenTrue {
			return test{want: "any value", holds: func(s *subject) bool { return s.given.Given() }}
		}
		return test{want: "nothing", holds: func(s *subject) bool { return !s.given.Given() }}
	}
}

// fold gives one spelling to texts that differ only in letter case, spacing or Unicode composition.
func fold(text string) string {
	folded := cases.Fold().String(norm.NFD.String(text))
	return strings.Join(strings.Fields(norm.NFC.String(folded)), " ")
}

func textual(want string, compare func(got, want string) bool) operator {
	return func(c *compiler, member jsonx.Member, _ *jsonx.Value) test {
		text := c.report.Text(member.Value, "the value of "+member.Key)
		folded := fold(text)
		if folded == "" && member.Value.Kind < jsonx.Array && (member.Key == "$contains" || !member.Value.Given()) {
			c.report(member.Value.Position, "%s needs some text to look for", member.Key)
		}
		return test{want: want + jsonx.Quote(text), takes: "string", holds: func(s *subject) bool {
			return s.value.Is(jsonx.String) && compare(fold(s.value.Text), folded)
		}}
	}
}

func regex(c *compiler, member jsonx.Member, _ *jsonx.Value) test {
	expression := c.report.Text(member.Value, "the value of $regex")
	pattern, err := schema.CompilePattern(norm.NFC.String(expression))
	if err != nil {
		c.report(member.Value.Position, "bad $regex: %v", err)
	} else if expression == "" && member.Value.Kind < jsonx.Array {
		c.report(member.Value.Position, "$regex needs an expression")
	}
	return test{want: "a match of " + expression, takes: "string", holds: func(s *subject) bool {
		return s.value.Is(jsonx.String) && s.decide(pattern.Match(norm.NFC.String(s.value.Text)))
	}}
}

func approx(c *compiler, member jsonx.Member, whole *jsonx.Value) test {
	centre := member.Value.Rat()
	if centre == nil {
		c.report(member.Value.Position, "$approx takes a number, not %s", member.Value.Kind)
		return test{}
	}
	want := "about " + member.Value.Text
	margin := new(big.Rat).Mul(new(big.Rat).Abs(centre), big.NewRat(1, 1e6))
	if within := whole.Get("$within"); within != nil {
		want = member.Value.Text + " ± " + within.Text
		margin = within.Rat()
		if margin == nil || margin.Sign() < 0 {
			c.report(within.Position, "$within takes a number that is not negative")
		}
	}
	return test{want: want, holds: func(s *subject) bool {
		got := s.value.Rat()
		if got == nil {
			return false
		}
		distance := new(big.Rat).Sub(got, centre)
		return distance.Abs(distance).Cmp(margin) <= 0
	}}
}

func sameTime(c *compiler, member jsonx.Member, _ *jsonx.Value) test {
	bound, ok := parseMoment(member.Value)
	if !ok {
		const message = "$time takes a date (2031-03-01) or an instant (2031-03-01T09:30:00Z), not %s%s"
		c.report(member.Value.Position, message, schema.Show(member.Value), dateAdvice(member.Value))
	}
	return timeTest("the time "+member.Value.Text, bound, func(sign int) bool { return sign == 0 })
}

func ordered(want string, accept func(sign int) bool) operator {
	return func(c *compiler, member jsonx.Member, _ *jsonx.Value) test {
		if bound := member.Value.Rat(); bound != nil {
			return test{want: want + member.Value.Text, holds: func(s *subject) bool {
				return s.value.Is(jsonx.Number) && accept(s.value.Rat().Cmp(bound))
			}}
		}
		bound, ok := parseMoment(member.Value)
		if !ok {
			c.report(member.Value.Position, "%s takes a number, a date (2031-03-01) or an instant, not %s%s",
				member.Key, schema.Show(member.Value), dateAdvice(member.Value))
		}
		return timeTest(want+member.Value.Text, bound, accept)
	}
}

func unordered(c *compiler, member jsonx.Member, _ *jsonx.Value) test {
	items := c.list(member)
	return test{want: schema.Show(member.Value) + " in any order", anyItem: items, holds: func(s *subject) bool {
		if !s.value.Is(jsonx.Array) || len(s.value.Items) != len(items) {
			return false
		}
		partners := Pair(len(items), len(items), func(want, got int) bool {
			return items[want].accepts(s.part(s.value.Items[got], s.node.Item(got)))
		})
		return !slices.Contains(partners, unpaired)
	}}
}

func some(c *compiler, member jsonx.Member, _ *jsonx.Value) test {
	inner := c.compile(member.Value)
	want := "a list with an item that is " + inner.describe()
	return test{want: want, takes: "array", anyItem: []*Matcher{inner}, holds: func(s *subject) bool {
		for i, item := range s.value.List() {
			if inner.accepts(s.part(item, s.node.Item(i))) {
				return true
			}
		}
		return false
	}}
}
