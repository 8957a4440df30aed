package withhold

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

const standInPrefix = "masked-"

// StandIns gives each credential of a conversation a made-up value, the same wherever it stands. So what the user
// says still leads to the call that is expected.
type StandIns struct {
	pattern *regexp.Regexp
	// byValue holds those of texts, and byDigits those of numbers, which may be written in groups.
	byValue, byDigits map[string]string
}

var (
	numeric   = lazy.Regexp(`^\d[\d -]*\d$`)
	keyPrefix = lazy.Regexp(`^[a-z]{2,4}[_-]`)
)

// NewStandIns takes at least one credential. With keepShape, a stand-in has the length and the kinds of character of
// its value, for a schema that asks for those.
func NewStandIns(found []Credential, keepShape bool) *StandIns {
	s := &StandIns{byValue: map[string]string{}, byDigits: map[string]string{}}
	var expressions []string
	for _, c := range found {
		number := strconv.Itoa(len(s.byValue) + len(s.byDigits) + 1)
		expression := regexp.QuoteMeta(strings.ToValidUTF8(c.Value, "?"))
		switch digits := digitsOf(c.Value); {
		case numeric().MatchString(c.Value):
			s.byDigits[digits] = cmp.Or(s.byDigits[digits], numberLike(digits, number))
			if c.Kind == card {
				expression = strings.Join(strings.Split(digits, ""), "[ -]?")
			}
		case keepShape:
			s.byValue[c.Value] = textLike(c.Value, number)
		default:
			s.byValue[c.Value] = standInPrefix + strings.ReplaceAll(c.Kind, " ", "-") + "-" + number
		}
		expressions = append(expressions, expression)
	}
	s.pattern = regexp.MustCompile(strings.Join(expressions, "|"))
	s.pattern.Longest()
	return s
}

// numberLike returns as many digits, which end in a number.
func numberLike(digits, number string) string {
	filled := "4999" + strings.Repeat("0", len(digits))
	return (filled[:max(len(digits)-len(number), 1)] + number)[:len(digits)]
}

// textLike keeps only a key's prefix, the punctuation, and which characters are letters.
func textLike(value, number string) string {
	const shortestKey = 20
	prefix := ""
	if len(value) >= shortestKey {
		prefix = keyPrefix().FindString(value)
	}
	like := []rune(strings.Map(plainest, value[len(prefix):]))
	// The number tells two of one shape apart, as digits or as the letters that hexadecimal has too.
	last := &like[len(like)-1]
	if unicode.IsLetter(*last) || unicode.IsDigit(*last) {
		*last += rune(number[len(number)-1]-'0') % 6
	}
	return prefix + string(like)
}

func plainest(r rune) rune {
	switch {
	case unicode.IsDigit(r):
		return '0'
	case unicode.IsUpper(r):
		return 'A'
	case unicode.IsLetter(r):
		return 'a'
	}
	return r
}

// Text puts the stand-ins into a text. If that is JSON, it stays so, with its keys and the kinds of its values.
func (s *StandIns) Text(text string) string {
	v := structured(text)
	if v == nil {
		return s.plain(text)
	}
	before := v.String()
	s.edit(v)
	if after := v.String(); after != before {
		return after
	}
	return text
}

func (s *StandIns) edit(v *jsonx.Value) {
	if v.Is(jsonx.String) && !strings.HasPrefix(v.Text, "data:") || v.Is(jsonx.Number) {
		v.Text = s.Text(v.Text)
	}
	for _, item := range v.Items {
		s.edit(item)
	}
	for _, member := range v.Members {
		s.edit(member.Value)
	}
}

func (s *StandIns) plain(text string) string {
	var out strings.Builder
	done := 0
	for _, at := range s.pattern.FindAllStringIndex(text, -1) {
		value := text[at[0]:at[1]]
		isOption := strings.HasSuffix(text[:at[0]], " -p")
		if len(value) < 2*shortestSecret && (joins(text, at[0]) && !isOption || joins(text, at[1])) {
			continue // it is a part of another word or number
		}
		out.WriteString(text[done:at[0]])
		out.WriteString(cmp.Or(s.byValue[value], s.regrouped(value)))
		done = at[1]
	}
	return out.String() + text[done:]
}

var twoOfAWord = lazy.Regexp(`^[A-Za-z0-9]{2}$`)

// joins reports whether an offset is inside a word.
func joins(text string, at int) bool {
	return at > 0 && at < len(text) && twoOfAWord().MatchString(text[at-1:at+1])
}

// regrouped returns a number's stand-in, in the groups that the number is written in.
func (s *StandIns) regrouped(number string) string {
	digits := s.byDigits[digitsOf(number)]
	return strings.Map(func(r rune) rune {
		if !unicode.IsDigit(r) || digits == "" {
			return r
		}
		r, digits = rune(digits[0]), digits[1:]
		return r
	}, number)
}
