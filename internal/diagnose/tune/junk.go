package tune

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

const (
	// longestDescription is Azure's limit, the lowest known.
	longestDescription = 1024
	fewestLetters      = 4
	// shortestQuote is the length in bytes below which a request may be in a description by chance.
	shortestQuote = 16
)

var (
	markup = lazy.Regexp("^(\\{|\\[\\s*[{\"]|```)|<\\||</?(think|tool_call|function)\\b")
	chat   = lazy.Regexp(`(?i)^(I|I['’]m|sorry|sure|certainly|okay|here is|here['’]s|as an AI)[ ,!]`)
	echo   = lazy.Regexp(`(?i)whole new description|^(the )?new description\W*$|^rewrite the (parameter )?desc|` +
		formName + `|in one to three sentences`)
)

// checkText says why the writer's text cannot take the place of a description.
func (b brief) checkText(text, present string) error {
	quoted := func(m mistake) bool {
		request := strings.TrimRight(strings.ToLower(m.request), " .?!。？！")
		return len(request) >= shortestQuote && strings.Contains(strings.ToLower(text), request)
	}
	switch {
	case text == "":
		return errors.New("the writer gave no text")
	case text == strings.TrimSpace(present):
		return errors.New("it is the same as before")
	case slices.Contains(b.tried, text):
		return errors.New("it has been tried already")
	case utf8.RuneCountInString(text) > longestDescription:
		return fmt.Errorf("it is longer than the %d characters that every provider takes", longestDescription)
	case letters(text) < fewestLetters || text == b.tool.Name || text == "string":
		return errors.New("it says nothing")
	case markup().MatchString(text) || strings.ContainsFunc(text, isControl):
		return errors.New("it is markup, and not plain text")
	case chat().MatchString(text):
		return errors.New("it speaks to the user, and describes nothing")
	case echo().MatchString(text):
		return errors.New("it repeats the instructions")
	case slices.ContainsFunc(b.mistakes, quoted):
		return errors.New("it quotes a request, which would fit that case alone")
	}
	return nil
}

// checkDistinct refuses the description of another tool, which no model could then tell from this one.
func checkDistinct(text string, others []*tool.Definition) error {
	for _, other := range others {
		if strings.EqualFold(text, strings.TrimSpace(other.Description)) {
			return errors.New("it is the description of " + other.Name)
		}
	}
	return nil
}

func letters(text string) int {
	count := 0
	for _, r := range text {
		if unicode.IsLetter(r) {
			count++
		}
	}
	return count
}

func isControl(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }
