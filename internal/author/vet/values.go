package vet

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/tooltrial/tooltrial/internal/author/suitewriter"
	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Evidence is how far a prompt gives a value.
type Evidence int

const (
	// Absent values cannot be had from the prompt.
	Absent Evidence = iota
	// Stated values are in the prompt, or are the default.
	Stated
	// Implied values may follow from the prompt's meaning, which words alone neither show nor rule out.
	Implied
	// Loose values are given in part or in other words, so that only a looser expectation is fair.
	Loose
)

// Finding is what a prompt says of an argument, and what may be expected of it. Matcher is nil for an absent one.
type Finding struct {
	Evidence Evidence
	Matcher  *jsonx.Value
}

func anyValue() Finding { return Finding{Loose, jsonx.Pair("$any", jsonx.NewBool(true))} }

func containing(part string) Finding {
	return Finding{Loose, jsonx.Pair("$contains", jsonx.NewString(part))}
}

// Find looks for an argument in the prompt.
func (p *Prompt) Find(a suitewriter.Argument) Finding {
	v := a.Value
	switch {
	case !v.Given() || jsonx.Equal(v, a.Schema.Keyword("default")):
		return Finding{Stated, v}
	case a.Optional && isNothing(v) && a.Schema.Keyword("default") == nil:
		return Finding{Loose, jsonx.Pair("$optional", v)}
	case v.Is(jsonx.Bool):
		return Finding{statedIf(p.mentions(a.Name)), v}
	case slices.ContainsFunc(a.Schema.Choices(), func(choice *jsonx.Value) bool { return jsonx.Equal(choice, v) }):
		return Finding{statedIf(len(a.Schema.Choices()) == 1 || p.mentions(v.Text)), v}
	case isNothing(v):
		return Finding{Implied, v}
	case v.Is(jsonx.Number):
		return asWritten(p.number(v.Text), v)
	case a.IsFreeText():
		return p.freeText(a)
	}
	return p.exactText(a)
}

func asWritten(evidence Evidence, v *jsonx.Value) Finding {
	if evidence == Absent {
		return Finding{}
	}
	return Finding{evidence, v}
}

func statedIf(stated bool) Evidence {
	if stated {
		return Stated
	}
	return Implied
}

// isNothing recognises the values that say the same as leaving a parameter out.
func isNothing(v *jsonx.Value) bool {
	return v.False() || v.Is(jsonx.Array) || v.Is(jsonx.String) && strings.TrimSpace(v.Text) == ""
}

// mentions reports whether the prompt has each word of a name, in some form.
func (p *Prompt) mentions(name string) bool {
	shared, all := p.sharedTerms(strings.Join(words.Split(name), " "))
	return holds(p.folded, fold(name)) || all > 0 && shared == all
}

func (p *Prompt) sharedTerms(text string) (shared, all int) {
	wanted := terms(text)
	return countOf(wanted, terms(p.text)), len(wanted)
}

func (p *Prompt) freeText(a suitewriter.Argument) Finding {
	text := a.Value.Text
	shared, _ := p.sharedTerms(text)
	if shared > 0 || a.IsProse() || holds(p.folded, fold(text)) || p.mayTranslate(text) {
		return anyValue()
	}
	return Finding{}
}

// exactText judges a name, a code, a date or a path.
func (p *Prompt) exactText(a suitewriter.Argument) Finding {
	v := a.Value
	switch {
	case holds(p.text, v.Text):
		return Finding{Stated, v}
	case holds(p.folded, fold(v.Text)):
		return Finding{Loose, jsonx.Pair("$text", v)}
	case moment().MatchString(v.Text):
		return p.date(v)
	case clock().MatchString(v.Text):
		return asWritten(p.time(v.Text), v)
	case numeral().MatchString(v.Text) && p.number(v.Text) != Absent:
		return Finding{Implied, v}
	}
	for _, part := range mainParts(v.Text) {
		if holds(p.folded, fold(part)) {
			return containing(part)
		}
	}
	if p.spellsOtherwise(v.Text) || abbreviation().MatchString(v.Text) || p.mayTranslate(v.Text) {
		return Finding{Implied, v}
	}
	return Finding{}
}

var (
	numeral = lazy.Regexp(`^-?\d+(?:\.\d+)?$`)
	// abbreviation matches what a model is expected to know: a currency, a language, an airport, a time zone, a span.
	abbreviation = lazy.Regexp(`^(?:[A-Z]{2,5}|[a-z]{2}(?:[-_][A-Z]{2})?|` +
		`(?:Africa|America|Asia|Australia|Europe|Pacific)/\w+|P(?:\d+[YMWD])*(?:T(?:\d+[HMS])+)?|\.)$`)
)

// mainParts returns what a user may give of a longer value: Paris of "Paris, France", or a file's name of its path.
func mainParts(text string) []string {
	var parts []string
	if first, _, found := strings.Cut(text, ", "); found {
		parts = append(parts, first)
	}
	if _, address, found := strings.Cut(text, "://"); found {
		parts = append(parts, strings.TrimPrefix(strings.TrimSuffix(address, "/"), "www."))
	} else if name := path.Base(text); name != text && path.Ext(name) != "" {
		parts = append(parts, name)
	}
	return slices.DeleteFunc(parts, func(part string) bool { return !strings.ContainsFunc(part, unicode.IsLetter) })
}

// spellsOtherwise recognises a value with other punctuation, or in pieces: P7 for P-7, "main.go in src".
func (p *Prompt) spellsOtherwise(text string) bool {
	pieces := words.Split(fold(text))
	if len(pieces) == 0 {
		return false
	}
	if countOf(pieces, p.words) == len(pieces) || !hasDigit(text) && p.mentions(text) {
		return true
	}
	whole := strings.Join(pieces, "")
	for i := range p.words {
		rest := whole
		for _, word := range p.words[i:] {
			if !strings.HasPrefix(rest, word) {
				break
			}
			rest = rest[len(word):]
		}
		if rest == "" {
			return true
		}
	}
	return false
}

// mayTranslate reports whether the prompt may give a text in another language. A code is the same in all of them.
func (p *Prompt) mayTranslate(text string) bool {
	if hasDigit(text) || strings.ContainsAny(text, "@/_") {
		return false
	}
	if strings.ContainsFunc(text, words.Unspaced) {
		return !strings.ContainsFunc(p.text, words.Unspaced)
	}
	isOtherScript := func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) }
	return p.foreign || strings.ContainsFunc(text, isOtherScript)
}
