package mockmodel

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// take returns the first match in the text, and blanks it so that no other argument gets it.
func (f *filler) take(shape *regexp.Regexp) string {
	start, end := locate(shape, f.text)
	value := f.text[start:end]
	if value != "" {
		f.text = f.text[:start] + "\x00" + f.text[end:]
	}
	return strings.TrimSpace(strings.ReplaceAll(value, "\x00", ""))
}

func (f *filler) string(s slot, loose bool) string {
	shape := shapeOf(s)
	place := s.named("city", "location", "place", "country", "name", "passenger", "person")
	switch {
	case !loose && shape != nil:
		return f.take(shape)
	case !loose && place:
		return f.take(properName())
	case !loose:
		return f.take(labelled(s.name))
	case shape != nil:
		if start, end := locate(shape, f.context); end > start {
			return f.context[start:end]
		}
	}
	for _, shape := range []*regexp.Regexp{quotation(), topic(), properName()} {
		if value := f.take(shape); value != "" {
			return value
		}
	}
	return f.residue(place)
}

// Chinese has no spaces, so its function words are cut out by name.
var chineseFiller = lazy.Regexp(`请问|请|帮我|给我|告诉我|一下|查询|查查|查|看看|今天|明天|现在|怎么样|` +
	`如何|多少|什么|有没有|我想|我要|想|[的了吗呢吧是在有]`)

// residue is what the text says besides asking for the tool. With first, it is only the first such run of words.
func (f *filler) residue(first bool) string {
	runes := []rune(chineseFiller().ReplaceAllString(f.text, " "))
	kept := slices.Clone(runes)
	for i := 1; i < len(runes); i++ {
		if words.Unspaced(runes[i]) && f.known[string(runes[i-1:i+1])] >= inName {
			kept[i-1] = ' '
			kept[i] = ' '
		}
	}
	var leftOver []string
	for word := range strings.FieldsFuncSeq(string(kept), separatesWords) {
		if terms := words.Terms(word); len(terms) > 0 && f.known[terms[0]] < inName {
			leftOver = append(leftOver, word)
		}
	}
	if first && len(leftOver) > 0 {
		return leftOver[0]
	}
	return strings.Join(leftOver, " ")
}

func separatesWords(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

var numberWords = [][]string{
	{"one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"},
	{"一", "二", "三", "四", "五", "六", "七", "八", "九", "十"},
	{"", "两"},
}

func (f *filler) number(s slot) *jsonx.Value {
	var text string
	switch {
	case s.named("max", "maximum", "upper"):
		text = f.take(upperBound())
	case s.named("min", "minimum", "lower"):
		text = f.take(lowerBound())
	case s.required, s.named("quantity", "count", "limit", "amount"), f.mentions(s.name):
		text = strings.ToLower(f.take(numeral()))
	}
	if text == "" {
		return nil
	}
	for _, counting := range numberWords {
		if i := slices.Index(counting, text); i >= 0 {
			text = strconv.Itoa(i + 1)
		}
	}
	number, _ := jsonx.Parse([]byte(text))
	return number
}
