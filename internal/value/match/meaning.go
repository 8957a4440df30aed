package match

import (
	"errors"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Claim is something about a text that only a model can decide.
type Claim struct {
	Text, Meaning string
	// Logged is set where Meaning is a text that was logged in Text's place. With no judge, such a claim holds.
	Logged bool
}

// Ruling is a judge's answer.
type Ruling struct {
	Holds  bool
	Reason string
}

// Judge decides claims. An error leaves the match undecided.
type Judge func(Claim) (Ruling, error)

// ErrNoJudge is why $means cannot be decided.
var ErrNoJudge = errors.New("$means needs a model to judge the text; give --judge MODEL")

// Claims counts the texts that the matcher would put to a judge, and those of them that cannot do without one.
func (m *Matcher) Claims() (all, needed int) {
	if m == nil {
		return 0, 0
	}
	return m.means + m.logged, m.means
}

// Was returns the matcher of a text that should say what a logged one did.
func Was(logged string) *Matcher {
	return Compile(jsonx.Pair("$was", jsonx.NewString(logged)), func(jsonx.Position, string, ...any) {})
}

func means(c *compiler, member jsonx.Member, _ *jsonx.Value) test {
	meaning := c.report.Text(member.Value, "the value of $means")
	if strings.TrimSpace(meaning) == "" && member.Value.Kind < jsonx.Array {
		c.report(member.Value.Position, "$means needs a sentence that the text must say")
	}
	c.means++
	return test{want: "a text that says " + jsonx.Quote(meaning), takes: "string", holds: func(s *subject) bool {
		return strings.TrimSpace(s.value.Str()) != "" && s.ask(Claim{Text: s.value.Text, Meaning: meaning})
	}}
}

func was(c *compiler, member jsonx.Member, _ *jsonx.Value) test {
	logged := c.report.Text(member.Value, "the value of $was")
	c.logged++
	return test{want: "the same in substance as " + jsonx.Quote(logged), holds: func(s *subject) bool {
		if !s.value.Is(jsonx.String) || fold(s.value.Text) == fold(logged) {
			return true // whether it may be missing is for $any and the schema to say
		}
		return s.ask(Claim{Text: s.value.Text, Meaning: logged, Logged: true})
	}}
}

func (s *subject) ask(claim Claim) bool {
	if s.judge == nil && claim.Logged {
		return true
	}
	if s.judge == nil {
		return s.decide(false, ErrNoJudge)
	}
	ruling, err := s.judge(claim)
	s.reason = ruling.Reason
	return s.decide(ruling.Holds, err)
}
