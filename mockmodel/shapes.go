package mockmodel

import (
	"regexp"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/words"
)

const amount = `(\d+(?:\.\d+)?)`

// The shapes that a value can have in a text. The first group, if there is one, is the value.
var (
	email      = lazy.Regexp(`[\w.+-]+@[\w-]+(?:\.[\w-]+)+`)
	link       = lazy.Regexp(`https?://[^\s"'，。]*[\w/]`)
	instant    = lazy.Regexp(`\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d)`)
	date       = lazy.Regexp(`\d{4}-\d\d-\d\d`)
	path       = lazy.Regexp(`[\w~./-]*\w\.[a-z]{2,4}\b|/[\w./-]*\w`)
	identifier = lazy.Regexp(`\b[A-Za-z]{1,8}[-_]?\d[\w-]*`)
	quotation  = lazy.Regexp("\"([^\"]+)\"|“([^”]+)”|「([^」]+)」|《([^》]+)》|`([^`]+)`|\\B'([^']+)'\\B")
	arithmetic = lazy.Regexp(`[(\d][\d.\s()]*(?:[-+*/^%][\d.\s()]*[\d)])+`)
	properName = lazy.Regexp(`[\p{Ll},] (\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)*)`)
	origin     = lazy.Regexp(`\b[Ff]rom (\p{Lu}\p{L}+(?: \p{Lu}\p{L}+)*)|从(\p{Han}{2,4}?)[到去飞]`)
	target     = lazy.Regexp(`\b(?:to|into) (\p{Lu}\p{L}+(?: \p{Lu}\p{L}+)*)|` +
		`[到去飞](\p{Han}{2,4}?)(?:的|[^\p{Han}]|$)`)
	topic   = lazy.Regexp(`(?i)\b(?:about|for|saying|called|named|titled) ([^,.?!;\x00]+)|关于([^，。？！的\x00]+)`)
	numeral = lazy.Regexp(`(?i)(?:^|[^\w.:-])(-?\d+(?:\.\d+)?)(?:[^\w:-]|$)|` +
		`\b(one|two|three|four|five|six|seven|eight|nine|ten)\b|` +
		`([一两二三四五六七八九十])[个件张条本位台只双份]`)
	upperBound = lazy.Regexp(`(?i)(?:under|below|less than|at most|up to|cheaper than|between \S+ and|不超过|低于)` +
		` ?\p{Sc}?` + amount + `|` + amount + ` ?[元块]?以[下内]`)
	lowerBound = lazy.Regexp(`(?i)(?:over|above|more than|at least|between|高于)` +
		` ?\p{Sc}?` + amount + `|` + amount + ` ?[元块]?以上`)
)

// shapeOf tells from a slot's format, name and description what its value looks like.
func shapeOf(s slot) *regexp.Regexp {
	format := s.Keyword("format").Str()
	addressee := s.named("to", "recipient", "cc") && strings.Contains(s.about(), "mail")
	switch {
	case format == "email" || s.named("email") || addressee:
		return email()
	case format == "uri" || s.named("url", "link"):
		return link()
	case format == "date-time":
		return instant()
	case format == "date" || s.named("date"):
		return date()
	case s.named("path", "file", "filename"):
		return path()
	case s.named("id", "sku", "code", "number"):
		return identifier()
	case s.named("expression", "formula"):
		return arithmetic()
	case s.named("from", "origin", "departure", "source"):
		return origin()
	case s.named("to", "destination", "arrival", "target"):
		return target()
	}
	return nil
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
