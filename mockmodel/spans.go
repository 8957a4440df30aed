package mockmodel

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// The shapes that a value can have in a text. The first group, if there is one, is the value.
var (
	email      = regexp.MustCompile(`[\w.+-]+@[\w-]+(?:\.[\w-]+)+`)
	link       = regexp.MustCompile(`https?://[^\s"'，。]*[\w/]`)
	instant    = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d)`)
	date       = regexp.MustCompile(`\d{4}-\d\d-\d\d`)
	path       = regexp.MustCompile(`[\w~./-]*\w\.[a-z]{2,4}\b|/[\w./-]*\w`)
	identifier = regexp.MustCompile(`\b[A-Za-z]{1,8}[-_]?\d[\w-]*`)
	quotation  = regexp.MustCompile("\"([^\"]+)\"|“([^”]+)”|「([^」]+)」|《([^》]+)》|`([^`]+)`|\\B'([^']+)'\\B")
	arithmetic = regexp.MustCompile(`[(\d][\d.\s()]*(?:[-+*/^%][\d.\s()]*[\d)])+`)
	properName = regexp.MustCompile(`[\p{Ll},] (\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)*)`)
	origin     = regexp.MustCompile(`\b[Ff]rom (\p{Lu}\p{L}+(?: \p{Lu}\p{L}+)*)|从(\p{Han}{2,4}?)[到去飞]`)
	target     = regexp.MustCompile(`\b(?:to|into) (\p{Lu}\p{L}+(?: \p{Lu}\p{L}+)*)|[到去飞](\p{Han}{2,4}?)(?:的|[^\p{Han}]|$)`)
	topic      = regexp.MustCompile(`(?i)\b(?:about|for|saying|called|named|titled) ([^,.?!;\x00]+)|关于([^，。？！的\x00]+)`)
	numeral    = regexp.MustCompile(`(?i)(?:^|[^\w.:-])(-?\d+(?:\.\d+)?)(?:[^\w:-]|$)|\b(one|two|three|four|five|six|seven|eight|nine|ten)\b|([一两二三四五六七八九十])[个件张条本位台只双份]`)
	upperBound = regexp.MustCompile(`(?i)(?:under|below|less than|at most|up to|cheaper than|between \S+ and|不超过|低于) ?\p{Sc}?(\d+(?:\.\d+)?)|(\d+(?:\.\d+)?) ?[元块]?以[下内]`)
	lowerBound = regexp.MustCompile(`(?i)(?:over|above|more than|at least|between|高于) ?\p{Sc}?(\d+(?:\.\d+)?)|(\d+(?:\.\d+)?) ?[元块]?以上`)
)

// take returns the first match in the text, and blanks it so that no other argument gets it.
func (f *filler) take(shape *regexp.Regexp) string {
	start, end := locate(shape, f.text)
	value := f.text[start:end]
	if value != "" {
		f.text = f.text[:start] + "\x00" + f.text[end:]
	}
	return strings.TrimSpace(value)
}

func locate(shape *regexp.Regexp, text string) (start, end int) {
	at := shape.FindStringSubmatchIndex(text)
	if at == nil {
		return 0, 0
	}
	for group := 2; group < len(at); group += 2 {
		if at[group] >= 0 {
			return at[group], at[group+1]
		}
	}
	return at[0], at[1]
}

// shapeOf tells from a slot's format, name and description what its value looks like.
func shapeOf(s slot) *regexp.Regexp {
	switch format := s.Keyword("format").Str(); {
	case format == "email" || s.named("email") || s.named("to", "recipient", "cc") && strings.Contains(s.about(), "mail"):
		return email
	case format == "uri" || s.named("url", "link"):
		return link
	case format == "date-time":
		return instant
	case format == "date" || s.named("date"):
		return date
	case s.named("path", "file", "filename"):
		return path
	case s.named("id", "sku", "code", "number"):
		return identifier
	case s.named("expression", "formula"):
		return arithmetic
	case s.named("from", "origin", "departure", "source"):
		return origin
	case s.named("to", "destination", "arrival", "target"):
		return target
	}
	return nil
}

func (f *filler) string(s slot, loose bool) string {
	shape := shapeOf(s)
	place := s.named("city", "location", "place", "country", "name", "passenger", "person")
	switch {
	case !loose && shape != nil:
		return f.take(shape)
	case !loose && place:
		return f.take(properName)
	case !loose:
		return f.take(labelled(s.name))
	case shape != nil:
		if start, end := locate(shape, f.context); end > start {
			return f.context[start:end]
		}
	}
	for _, shape := range []*regexp.Regexp{quotation, topic, properName} {
		if value := f.take(shape); value != "" {
			return value
		}
	}
	return f.residue(place)
}

// labelled matches a value that follows its own name, as in: subject "Lunch".
func labelled(name string) *regexp.Regexp {
	label := `(?i:\b` + regexp.QuoteMeta(strings.Join(words.Split(name), " ")) + `)(?: is| of|:)? ?`
	if known, found := labels.get(label); found {
		return known
	}
	shape := regexp.MustCompile(label + `(?:"([^"]+)"|'([^']+)'|“([^”]+)”)`)
	labels.put(label, shape, 4096)
	return shape
}

var labels memo[*regexp.Regexp]

// Chinese has no spaces, so its function words are cut out by name.
var chineseFiller = regexp.MustCompile(`请问|请|帮我|给我|告诉我|一下|查询|查查|查|看看|今天|明天|现在|怎么样|如何|多少|什么|有没有|我想|我要|想|[的了吗呢吧是在有]`)

// residue is what the text says besides asking for the tool. With first, it is only the first such run of words.
func (f *filler) residue(first bool) string {
	runes := []rune(chineseFiller.ReplaceAllString(f.text, " "))
	kept := slices.Clone(runes)
	for i := 1; i < len(runes); i++ {
		if words.Unspaced(runes[i]) && f.known[string(runes[i-1:i+1])] >= inName {
			kept[i-1], kept[i] = ' ', ' '
		}
	}
	var parts []string
	for word := range strings.FieldsFuncSeq(string(kept), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if terms := words.Terms(word); len(terms) > 0 && f.known[terms[0]] < inName {
			parts = append(parts, word)
		}
	}
	if first && len(parts) > 0 {
		return parts[0]
	}
	return strings.Join(parts, " ")
}

var numberWords = [][]string{
	{"one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"},
	{"一", "二", "三", "四", "五", "六", "七", "八", "九", "十"},
	{"", "两"},
}

func (f *filler) number(s slot) *jsonx.Value {
	var text string
	switch {
	case s.named("max", "maximum", "upper"):
		text = f.take(upperBound)
	case s.named("min", "minimum", "lower"):
		text = f.take(lowerBound)
	case s.required, s.named("quantity", "count", "limit", "amount"), f.mentions(s.name):
		text = strings.ToLower(f.take(numeral))
	}
	if text == "" {
		return nil
	}
	for _, words := range numberWords {
		if i := slices.Index(words, text); i >= 0 {
			text = strconv.Itoa(i + 1)
		}
	}
	number, _ := jsonx.Parse([]byte(text))
	return number
}
