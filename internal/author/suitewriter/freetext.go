package suitewriter

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/schema"
)

const (
	// A text of sentenceWords is free under any parameter, and so is one of sentenceCharacters without spaces.
	sentenceWords      = 4
	sentenceCharacters = 10
	// nameCharacters is the longest that most names are, in scripts that have neither spaces nor capitals.
	nameCharacters = 3
)

var (
	// proseNames end the names of parameters that a model writes in its own words.
	proseNames = strings.Fields("message body subject summary description comment note notes reason prompt " +
		"question explanation feedback caption")
	// searchNames end those of parameters that hold either such words, or a name that is looked up.
	searchNames = strings.Fields("query queries q search keyword keywords term terms phrase topic text content title")
	// particles are the words of a name that have no capital.
	particles = strings.Fields("al am an bin da das de del della den der di do dos du el en la las le los of on sur " +
		"the upon van von y")

	describesSearch = lazy.Regexp(`(?i)search (?:query|term|text|string|phrase)|to search for|keywords|` +
		`free[- ](?:form|text)|natural[- ]language`)
	describesName = lazy.Regexp(`(?i)^(?:the |an? )?(?:\w+ )?(?:city|name|id|identifier|code)\b`)
)

// isFreeText reports whether another model would word an argument differently, as it would not a name or a code.
func isFreeText(parameter string, node *schema.Node, text string) bool {
	fields := strings.Fields(text)
	description := node.Keyword("description").Str()
	switch {
	case fixesForm(node) || len(fields) == 0:
		return false
	case strings.Contains(text, "\n") || isUnspaced(text, sentenceCharacters):
		return true
	case isCode(fields):
		return false
	case endsIn(parameter, proseNames):
		return true
	case len(fields) >= sentenceWords:
		return !isName(fields) || isUnspaced(text, 1)
	case describesName().MatchString(description) && !describesSearch().MatchString(description):
		return false
	case endsIn(parameter, searchNames) || describesSearch().MatchString(description):
		return !isName(fields) || isUnspaced(text, nameCharacters+1)
	}
	return false
}

// fixesForm reports whether a schema leaves a model no choice of wording.
func fixesForm(node *schema.Node) bool {
	return len(node.Choices()) > 0 || node.Keyword("format") != nil || node.Keyword("pattern") != nil
}

func endsIn(parameter string, names []string) bool {
	parts := words.Split(parameter)
	return len(parts) > 0 && slices.Contains(names, parts[len(parts)-1])
}

func isUnspaced(text string, leastCharacters int) bool {
	return strings.ContainsFunc(text, words.Unspaced) && utf8.RuneCountInString(text) >= leastCharacters
}

// isCode recognises an id, a number, a date, a path or an address.
func isCode(fields []string) bool {
	if !strings.ContainsFunc(strings.Join(fields, ""), unicode.IsLetter) {
		return true
	}
	word := strings.TrimRight(fields[0], ".:")
	return len(fields) == 1 && strings.ContainsAny(word, "0123456789_@/.:") && !isUnspaced(word, 1)
}

// isName recognises a name or a date by its capitals and digits, as in Santa Cruz de Tenerife and 3 March 2031.
func isName(fields []string) bool {
	for i, word := range fields {
		first, _ := utf8.DecodeRuneInString(word)
		hasCapital := strings.ContainsFunc(word, unicode.IsUpper)
		isParticle := i > 0 && i < len(fields)-1 && slices.Contains(particles, word)
		// A script without capitals shows no names, so its longer texts count as sentences.
		isCaseless := unicode.IsLetter(first) && !unicode.IsLower(first) && !hasCapital && len(fields) > 2
		if isCaseless || unicode.IsLower(first) && !hasCapital && !isParticle {
			return false
		}
	}
	return true
}
