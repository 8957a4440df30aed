// Package vet checks a drafted prompt by its words alone: that it gives the values expected of it, does not give its
// tool away, and repeats no other. It reads English best, and says so where it cannot tell.
package vet

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/tooltrial/tooltrial/internal/text/words"
)

// Prompt is a text that has been read for checking.
type Prompt struct {
	text, folded string
	words        []string
	numbers      []float64
	// foreign is set where the text is not in English, so that it may give a value in words that are not known here.
	foreign bool
}

// Read prepares a text for checking.
func Read(text string) *Prompt {
	p := &Prompt{text: norm.NFC.String(text), folded: fold(text)}
	p.words = words.Split(p.folded)
	p.numbers = numbersIn(p.folded)
	p.foreign = isForeign(p.text, p.words)
	return p
}

// fold gives one spelling to texts that differ in letter case, spacing or the width of their characters.
func fold(text string) string {
	return strings.Join(strings.Fields(cases.Fold().String(norm.NFKC.String(text))), " ")
}

var (
	englishWords = strings.Fields("the is are of to my me i it and for with what how please can you this that from on")
	// foreignWords are frequent in languages that can go a whole sentence without an accent, and rare in English.
	foreignWords = strings.Fields("der das und ist ich wie bitte ein eine einen mit nach von mir den im " +
		"el los las una un por para que qué cuál del de en es hace quiero la le les des une est je pour dans avec " +
		"quel quelle il di che della sono het een ik voor naar wat uma em não com yang dan saya untuk och att jag jest")
)

func isForeign(text string, all []string) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		first, _ := utf8.DecodeRuneInString(word)
		// A name such as Zürich is at home in any language.
		if !unicode.IsUpper(first) && strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII }) {
			return countOf(all, englishWords) < 2
		}
	}
	return countOf(all, foreignWords) > countOf(all, englishWords)
}

func countOf(all, wanted []string) int {
	count := 0
	for _, word := range all {
		if slices.Contains(wanted, word) {
			count++
		}
	}
	return count
}

func (p *Prompt) hasWord(candidates ...string) bool { return countOf(p.words, candidates) > 0 }

// holds reports whether a text has a part that is not just a piece of a longer word, as Rome is of Chrome.
func holds(text, part string) bool {
	first, _ := utf8.DecodeRuneInString(part)
	last, _ := utf8.DecodeLastRuneInString(part)
	for start := 0; part != ""; {
		offset := strings.Index(text[start:], part)
		if offset < 0 {
			break
		}
		start += offset
		before, _ := utf8.DecodeLastRuneInString(text[:start])
		after, _ := utf8.DecodeRuneInString(text[start+len(part):])
		if !joins(before, first) && !joins(last, after) {
			return true
		}
		start++
	}
	return false
}

func joins(left, right rune) bool { return isInWord(left) && isInWord(right) }

// isInWord is false for the scripts that put no space after a word, or join particles to it.
func isInWord(r rune) bool {
	return isAlphanumeric(r) && !words.Unspaced(r) && !unicode.In(r, unicode.Hangul, unicode.Thai)
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// fillers can be added to a request without making it another.
var fillers = strings.Fields("please kindly hey hi hello thanks thank could would just ok okay s t m d ll re ve")

// terms returns the words that carry a text's meaning, in order. Unlike a search, it keeps numbers and denials.
func terms(text string) []string {
	var found []string
	for _, word := range words.Split(fold(text)) {
		switch {
		case slices.Contains(fillers, word):
		case hasDigit(word) || slices.Contains(telling, word) || isInitial(word):
			found = append(found, word)
		default:
			found = append(found, words.Terms(word)...)
		}
	}
	return found
}

// telling are the common words that can make one request another.
var telling = strings.Fields("no not on off up down over under above below before after all who when where why")

// isInitial recognises a letter that stands for something, as in "plan B".
func isInitial(word string) bool {
	return utf8.RuneCountInString(word) == 1 && word != "a" && word != "i"
}
