package vet

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kljensen/snowball/english"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Names reports whether the prompt names a tool. A name that is also a plain word counts only where it is called one.
func (p *Prompt) Names(d *tool.Definition) bool {
	_, withoutServer, _ := strings.Cut(d.Name, "__")
	for _, name := range []string{d.Name, withoutServer} {
		parts := words.Split(name)
		if len(parts) == 0 {
			continue
		}
		if len(parts) > 1 && holds(p.folded, fold(name)) {
			return true
		}
		spoken := regexp.QuoteMeta(strings.Join(parts, " "))
		called := `\b` + spoken + `['"]? (?:tool|function)\b|\b(?:tool|function) ['"]?` + spoken + `\b|` +
			"`" + spoken + "`" + `|\b` + spoken + `\(`
		if regexp.MustCompile(called).MatchString(p.folded) {
			return true
		}
	}
	return false
}

const (
	// A prompt echoes if it copies copiedWords in a row, or a whole first sentence of at least shortestSentence.
	copiedWords      = 6
	shortestSentence = 3
	// It also does if it has this share of the terms of a sentence of reorderedTerms or more, and little else.
	copiedShare    = 0.8
	reorderedTerms = 5
)

var firstSentence = lazy.Regexp(`^.*?(?:[.!?]\s|[。！？]|\n|$)`)

// FirstSentence returns the opening of a description, without its full stop.
func FirstSentence(description string) string {
	return strings.TrimRight(firstSentence().FindString(strings.TrimSpace(description)), ".。 \r\n")
}

// Echoes reports whether the prompt repeats a tool's description, which leaves a model nothing to work out.
func (p *Prompt) Echoes(d *tool.Definition) bool {
	said := stems(p.text)
	sentence := FirstSentence(d.Description)
	opening := stems(sentence)
	// A word of Chinese is about two characters.
	perWord := 1
	if strings.ContainsFunc(sentence, words.Unspaced) {
		perWord = 2
	}
	if len(opening) >= shortestSentence*perWord && longestRun(said, opening) == len(opening) {
		return true
	}
	if len(opening) > 0 && slices.Equal(said, opening) {
		return true
	}
	if longestRun(said, stems(d.Description)) >= copiedWords*perWord {
		return true
	}
	described := words.Terms(sentence)
	own := words.Terms(p.text)
	shared := float64(countOf(described, own))
	return len(described) >= reorderedTerms && shared >= copiedShare*float64(max(len(described), len(own)))
}

// stems returns a text's words in order, without their endings and without articles, and Chinese by the character.
func stems(text string) []string {
	var found []string
	for _, word := range words.Split(fold(text)) {
		switch {
		case strings.ContainsFunc(word, words.Unspaced):
			found = append(found, strings.Split(word, "")...)
		case word != "a" && word != "an" && word != "the":
			found = append(found, english.Stem(word, true))
		}
	}
	return found
}

// longestRun returns the length of the longest stretch that two lists share.
func longestRun(a, b []string) int {
	longest := 0
	// endingAt[j] is the length of the shared stretch that ends just before b[j].
	endingAt := make([]int, len(b)+1)
	for _, word := range a {
		for j := len(b); j > 0; j-- {
			endingAt[j] = 0
			if word == b[j-1] {
				endingAt[j] = endingAt[j-1] + 1
			}
			longest = max(longest, endingAt[j])
		}
	}
	return longest
}
