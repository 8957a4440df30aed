package withhold

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

const (
	redacted = "[redacted]"
	// addressMask keeps a call valid where a schema asks for an e-mail address.
	addressMask = "redacted@example.invalid"
)

// Redactor masks what --redact names. It works on decoded text, so that neither an escape nor a stream's
// fragments hide a match.
type Redactor struct {
	patterns []*regexp.Regexp
	// KeepAddresses is for tools that ask for an e-mail address.
	KeepAddresses bool
}

// NewRedactor compiles the expressions.
func NewRedactor(expressions []string) (r Redactor, err error) {
	for _, expression := range expressions {
		pattern, err := regexp.Compile(expression)
		if err != nil {
			return r, fmt.Errorf("--redact: %w", err)
		}
		if pattern.MatchString("") {
			return r, fmt.Errorf("--redact: %s matches the empty text, and so everywhere", expression)
		}
		r.patterns = append(r.patterns, pattern)
	}
	return r, nil
}

// Plain masks a text as it stands.
func (r Redactor) Plain(text string) string {
	for _, pattern := range r.patterns {
		text = pattern.ReplaceAllStringFunc(text, func(found string) string {
			if r.KeepAddresses && strings.Contains(found, "@") {
				return addressMask
			}
			return redacted
		})
	}
	return text
}

// Text masks within JSON where the text is JSON, which then stays so.
func (r Redactor) Text(text string) string {
	if v, err := jsonx.ParseLoose([]byte(text)); err == nil && (v.Is(jsonx.Object) || v.Is(jsonx.Array)) {
		if masked := r.Value(v).String(); masked != v.String() {
			text = masked
		}
		return r.spanning(text)
	}
	return r.Plain(text)
}

// spanning masks the matches that run over several of a JSON text's tokens, as that of a key with its value does.
func (r Redactor) spanning(text string) string {
	pieces := strings.Split(text, addressMask)
	for i, piece := range pieces {
		pieces[i] = r.Plain(piece)
	}
	return strings.Join(pieces, addressMask)
}

// Value returns a masked copy.
func (r Redactor) Value(v *jsonx.Value) *jsonx.Value {
	if v == nil || len(r.patterns) == 0 {
		return v
	}
	masked := &jsonx.Value{Kind: v.Kind, Text: v.Text}
	if v.Is(jsonx.String) || v.Is(jsonx.Number) && r.Plain(v.Text) != v.Text {
		return jsonx.NewString(r.Text(v.Text))
	}
	for _, item := range v.Items {
		masked.Items = append(masked.Items, r.Value(item))
	}
	for _, member := range v.Members {
		if key := r.Plain(member.Key); key == member.Key {
			masked.Add(key, r.Value(member.Value))
		} else {
			masked.Set(key, r.Value(member.Value))
		}
	}
	return masked
}

// Idle reports whether it has nothing to mask.
func (r Redactor) Idle() bool { return len(r.patterns) == 0 }

// HasRedacted reports whether a text holds the mask of a Redactor.
func HasRedacted(text string) bool {
	return strings.Contains(text, redacted) || strings.Contains(text, addressMask)
}

// IsShape reports whether an expression only describes a shape, as \d{16} does, and so spells out nothing secret.
func IsShape(expression string) bool {
	parsed, err := syntax.Parse(expression, syntax.Perl)
	return err == nil && varies(parsed) && !spellsOut(parsed)
}

// varies reports whether each alternative has a run of characters that it leaves open.
func varies(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpAlternate:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !varies(sub) })
	case syntax.OpPlus, syntax.OpStar, syntax.OpRepeat:
		class := re.Sub[0]
		isOpen := class.Op == syntax.OpCharClass && class.Rune[len(class.Rune)-1] >= '9'
		return isOpen || varies(class)
	default:
		return slices.ContainsFunc(re.Sub, varies)
	}
}

// spellsOut reports whether an expression has a literal part that is long enough to be a name or a secret.
func spellsOut(re *syntax.Regexp) bool {
	return re.Op == syntax.OpLiteral && len(re.Rune) >= shortestGiven || slices.ContainsFunc(re.Sub, spellsOut)
}
