package page

import (
	"fmt"
	"unicode/utf8"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// Prompts and definitions are whole up to longestText, unless together they would pass textBudget. Both are in bytes.
const (
	longestText  = 128 << 10
	shortestText = 256
	textBudget   = 24 << 20
)

// texts holds each distinct text once. The first is the empty one.
type texts struct {
	list    []text
	indexes map[text]int
}

type text struct {
	content string
	// exact is set for a text that is of no use once it is cut.
	exact bool
}

func newTexts() texts { return texts{list: []text{{}}, indexes: map[text]int{{}: 0}} }

func (t *texts) add(content string) int { return t.indexOf(text{content: content}) }

func (t *texts) whole(content string) int { return t.indexOf(text{content: content, exact: true}) }

func (t *texts) indexOf(each text) int {
	if index, known := t.indexes[each]; known {
		return index
	}
	t.indexes[each] = len(t.list)
	t.list = append(t.list, each)
	return len(t.list) - 1
}

// limit returns the greatest length at which all the texts fit the budget.
func (t *texts) limit() int {
	for limit := longestText; limit > shortestText; limit /= 2 {
		size := 0
		for _, each := range t.list {
			size += min(len(each.content), limit)
		}
		if size <= textBudget {
			return limit
		}
	}
	return shortestText
}

func (b *builder) clippedTexts() []string {
	limit := b.texts.limit()
	var contents []string
	cut := 0
	for _, each := range b.texts.list {
		if each.exact || len(each.content) <= limit {
			contents = append(contents, each.content)
			continue
		}
		contents = append(contents, withoutMiddle(each.content, limit))
		cut++
	}
	if cut > 0 {
		b.omit("Prompts and definitions of over %d bytes lack their middle, where Find cannot look: %s.",
			limit, phrase.Count(cut, "text"))
	}
	return contents
}

// withoutMiddle keeps both ends of a long text, as a long prompt's question is at its end.
func withoutMiddle(content string, limit int) string {
	head := limit / 2
	for head > 0 && !utf8.RuneStart(content[head]) {
		head--
	}
	tail := len(content) - limit/2
	for tail < len(content) && !utf8.RuneStart(content[tail]) {
		tail++
	}
	missing := phrase.Count(utf8.RuneCountInString(content[head:tail]), "character")
	return content[:head] + "\n[… " + missing + " left out …]\n" + content[tail:]
}

func (b *builder) omit(format string, args ...any) {
	b.Omissions = append(b.Omissions, fmt.Sprintf(format, args...))
}
