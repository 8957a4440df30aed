// Package words compares names and texts by their words. It stems English, and takes Chinese and Japanese in pairs
// of characters.
package words

import (
	"math"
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
		if start >= 0 && (!inWord || Unspaced(r) != Unspaced(previous) || unicode.IsUpper(r) && unicode.IsLower(previous)) {
			words, start = append(words, strings.ToLower(text[start:i])), -1
		}
		if start < 0 && inWord {
			start = i
		}
		previous = r
	}
	return words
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

// Vector is a text's terms, weighted by their rarity among a set of texts, at unit length.
type Vector []weighted

type weighted struct {
	term   string
	weight float64
}

// Vectors returns the vector of each text.
func Vectors(texts []string) []Vector {
	terms := make([][]string, len(texts))
	holders := map[string]float64{}
	for i, text := range texts {
		terms[i] = Terms(text)
		for _, term := range terms[i] {
			holders[term]++
		}
	}
	vectors := make([]Vector, len(texts))
	for i := range texts {
		var length float64
		for _, term := range terms[i] {
			weight := math.Log(1 + float64(len(texts))/holders[term])
			vectors[i] = append(vectors[i], weighted{term, weight})
			length += weight * weight
		}
		for j := range vectors[i] {
			vectors[i][j].weight /= math.Sqrt(length)
		}
	}
	return vectors
}

// Similarity is the cosine of two vectors: 0 for no shared term, 1 for the same terms.
func (v Vector) Similarity(other Vector) float64 {
	var sum float64
	for len(v) > 0 && len(other) > 0 {
		switch strings.Compare(v[0].term, other[0].term) {
		case -1:
			v = v[1:]
		case 1:
			other = other[1:]
		default:
			sum += v[0].weight * other[0].weight
			v, other = v[1:], other[1:]
		}
	}
	return sum
}

// Slug makes an identifier from the first words of a text.
func Slug(text string) string {
	words := Split(strings.NewReplacer("'", "", "’", "").Replace(phrase.Clip(text, 200)))
	return strings.TrimRight(phrase.Clip(strings.Join(words[:min(len(words), 8)], "-"), 48), "…-")
}
