// Package variation puts neutral words around what the user says, to tell a case that an edit broke from one that any
// change of bytes would tip. The user's own text stays whole, and so does all else in a request.
//
// Recordings depend on these texts and on their order.
package variation

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/suites"
)

// frames is what may stand before a message, and after it. None holds a digit or reads as a yes, and each closing is
// on a line of its own, lest it be taken for a part of an argument. None is only space, which templates trim.
type frames struct{ openings, closings [12]string }

var english = frames{
	openings: [...]string{
		"Hi. ", "Quick one: ", "Hello! ", "Hey. ", "So: ", "Hi there. ",
		"Hmm. ", "Well: ", "Hello. ", "Hey there! ", "Here goes: ", "Hi! ",
	},
	closings: [...]string{
		"\nThanks.", "\n\nCheers", "\nThank you.", "\n\nThanks!", "\nMany thanks.", "\nCheers!",
		"\nThanks a lot.", "\n\nThank you", "\nMuch appreciated.", "\n\nRegards", "\nThanks!", "\n\nBest wishes",
	},
}

// wordless suits any other language, where English words could change that of the reply.
var wordless = frames{
	openings: [...]string{"> ", "— ", "👋 ", "• ", "… ", "» ", "* ", "- ", "→ ", ":) ", "~ ", "---\n"},
	closings: [...]string{
		"\n🙂", "\n\n---", "\n:)", "\n🙏", "\n\n…", "\n~", "\n\n***", "\n😊", "\n\n—", "\n^^", "\n✨", "\n\n___",
	},
}

// englishWord matches common words that the neighbouring languages lack.
var englishWord = lazy.Regexp(`(?i)\b(the|what|which|how|please|you|your|my|and|with|from|this|that|it)\b`)

func framesFor(text string) *frames {
	inOtherScript := func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) }
	if englishWord().MatchString(text) && !strings.ContainsFunc(text, inOtherScript) {
		return &english
	}
	return &wordless
}

// around returns the texts of a variation. The first take turns to leave each end of the message as it is, since some
// prompts depend on one. Later ones have both.
func (f *frames) around(number int) (opening, closing string) {
	size := len(f.openings)
	i := number - 1
	switch {
	case i >= 2*size:
		return f.openings[i%size], f.closings[(i+i/size)%size]
	case i%2 == 0:
		return f.openings[i/2], ""
	}
	return "", f.closings[i/2]
}

// Of returns the case under a variation, counted from 1, or the case itself for 0. It words the user's last message
// among those that open the case, and each later one of a chain.
func Of(c *suites.Case, number int) *suites.Case {
	if number == 0 {
		return c
	}
	opening, closing := framesFor(c.Prompt()).around(number)
	varied := *c
	varied.Messages = wordMessages(c.Messages, opening, closing)
	varied.Steps = slices.Clone(c.Steps)
	for i, step := range c.Steps {
		if step.User != "" {
			varied.Steps[i] = new(*step)
			varied.Steps[i].User = opening + step.User + closing
		}
	}
	return &varied
}

func wordMessages(messages []json.RawMessage, opening, closing string) []json.RawMessage {
	messages = slices.Clone(messages)
	afterSystem := 0
	for i, text := range slices.Backward(messages) {
		message, _ := jsonx.Parse(text) // the suite wrote it
		switch message.Get("role").Str() {
		case "user":
			messages[i] = message.Set("content", wordContent(message.Get("content"), opening, closing)).Append(nil)
			return messages
		case "system", "developer":
			afterSystem = max(afterSystem, i+1)
		}
	}
	// With no message of the user's, the words stand alone.
	alone := jsonx.Pair("role", jsonx.NewString("user"))
	alone.Add("content", jsonx.NewString(strings.TrimSpace(opening+closing)))
	return slices.Insert(messages, afterSystem, json.RawMessage(alone.Append(nil)))
}

// wordContent leaves images and documents where they are.
func wordContent(content *jsonx.Value, opening, closing string) *jsonx.Value {
	if !content.Is(jsonx.Array) {
		return jsonx.NewString(opening + content.Str() + closing)
	}
	var texts []*jsonx.Value
	for _, part := range content.Items {
		if text := part.Get("text"); text.Is(jsonx.String) {
			texts = append(texts, text)
		}
	}
	if len(texts) == 0 {
		text := jsonx.NewString(strings.TrimSpace(opening + closing))
		content.Items = append(content.Items, jsonx.Pair("type", jsonx.NewString("text")).Add("text", text))
		return content
	}
	texts[0].Text = opening + texts[0].Text
	texts[len(texts)-1].Text += closing
	return content
}
