package words

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
	"golang.org/x/text/unicode/norm"
)

// Keyword is a word as a text has it, and the term by which a search knows it.
type Keyword struct{ Word, Term string }

// Analyzer finds the words that a search goes by. Its zero value is ready, and it is safe for concurrent use.
type Analyzer struct {
	// stems spares the stemmer, which is most of the work.
	stems sync.Map
}

// telling are the stop words that tell one tool from another, as in turn_on and turn_off.
var telling = strings.Fields("on off up down out over under above below before after all")

// Keywords returns a text's keywords in order, with repeats. A word in camelCase counts whole and in parts, so that
// "GitHub" meets "github" and "getUser" meets "user".
func (a *Analyzer) Keywords(text string) []Keyword {
	var found []Keyword
	runes := []rune(norm.NFKC.String(text))
	for len(runes) > 0 {
		kind := kindOf(runes[0])
		length := 1
		for length < len(runes) && kindOf(runes[length]) == kind {
			length++
		}
		switch kind {
		case spaced:
			found = a.appendWord(found, runes[:length])
		case paired:
			found = appendPairs(found, runes[:length])
		}
		runes = runes[length:]
	}
	return found
}

// The kinds of character.
const (
	separator = iota
	spaced
	paired
)

func kindOf(r rune) int {
	switch {
	case !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r):
		return separator
	case r < 0xE00:
		return spaced
	// Unicode gives kana's long-vowel mark to no script. Korean joins particles to its words, and Thai has no spaces.
	case Unspaced(r), r == 'ー', unicode.In(r, unicode.Hangul, unicode.Thai):
		return paired
	}
	return spaced
}

func (a *Analyzer) appendWord(found []Keyword, word []rune) []Keyword {
	start := 0
	for i := 1; i < len(word); i++ {
		if isHump(word, i) {
			found = a.appendStem(found, word[start:i])
			start = i
		}
	}
	if start > 0 {
		found = a.appendStem(found, word[start:])
	}
	return a.appendStem(found, word)
}

// isHump finds where a part starts in "getUser", "s3Bucket" and "HTTPServer", and finds none in "URLs".
func isHump(word []rune, i int) bool {
	if !unicode.IsUpper(word[i]) {
		return false
	}
	if unicode.IsLower(word[i-1]) {
		return true
	}
	return i+2 < len(word) && unicode.IsLower(word[i+1]) && unicode.IsLower(word[i+2])
}

func (a *Analyzer) appendStem(found []Keyword, letters []rune) []Keyword {
	word := strings.ToLower(string(letters))
	if len(letters) < 2 || english.IsStopWord(word) && !slices.Contains(telling, word) {
		return found
	}
	stem, known := a.stems.Load(word)
	if !known {
		stem = english.Stem(word, false)
		a.stems.Store(word, stem)
	}
	return append(found, Keyword{word, stem.(string)})
}

// appendPairs adds each pair of neighbours, and each Chinese character, as one may be a word by itself.
func appendPairs(found []Keyword, run []rune) []Keyword {
	for i, r := range run {
		if unicode.Is(unicode.Han, r) {
			found = append(found, Keyword{string(r), string(r)})
		}
		if i > 0 {
			pair := string(run[i-1 : i+1])
			found = append(found, Keyword{pair, pair})
		}
	}
	return found
}

// Lacking returns the words of a query that a text does not have in any form, each once. Of Chinese it gives pairs.
func (a *Analyzer) Lacking(query, text string) []string {
	seen := map[string]bool{}
	for _, keyword := range a.Keywords(text) {
		seen[keyword.Term] = true
	}
	lacking := []string{}
	for _, keyword := range a.Keywords(query) {
		if !seen[keyword.Term] && utf8.RuneCountInString(keyword.Word) > 1 {
			lacking = append(lacking, keyword.Word)
		}
		seen[keyword.Term] = true
	}
	return lacking
}
