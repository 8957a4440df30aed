// Package words compares names and texts by their words. It stems English, and takes Chinese and Japanese in pairs
// of characters.
package words

import (
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// Split splits prose and identifiers (snake_case, camelCase) into lower-case
// words. A run of Chinese or Japanese characters is one word.
func Split(text string) []string {
	var words []string
	start, previous := -1, ' '
	for i, r := range text + " " {
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r)
		if start >= 0 && (!inWord || startsWord(previous, r)) {
			words = append(words, strings.ToLower(text[start:i]))
			start = -1
		}
		if start < 0 && inWord {
			start = i
		}
		previous = r
	}
	return words
}

// startsWord reports whether a new word starts with no space: at a change of script, or a hump of camelCase.
func startsWord(previous, r rune) bool {
	return Unspaced(r) != Unspaced(previous) || unicode.IsLower(previous) && unicode.IsUpper(r)
}

// Unspaced reports whether a character belongs to a script written without spaces.
func Unspaced(r rune) bool {
	return r >= 0x2E80 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// Terms returns the distinct terms that carry a text's meaning: the stems of
// its words without the most common ones, and pairs of Chinese characters.
func Terms(text string) []string {
	var terms []string
	for _, word := range Split(text) {
		switch runes := []rune(word); {
		case Unspaced(runes[0]):
			for i := 1; i < len(runes); i++ {
				terms = append(terms, string(runes[i-1:i+1]))
			}
		case len(runes) > 1 && !unicode.IsDigit(runes[0]) && !english.IsStopWord(word):
			terms = append(terms, english.Stem(word, false))
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// Slug makes an identifier from the first words of a text.
func Slug(text string) string {
	const maxWords, maxLength = 8, 48
	withoutApostrophes := strings.NewReplacer("'", "", "’", "").Replace(phrase.Clip(text, 200))
	words := Split(withoutApostrophes)
	slug := strings.Join(words[:min(len(words), maxWords)], "-")
	return strings.TrimRight(phrase.Clip(slug, maxLength), "…-")
}
