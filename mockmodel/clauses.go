package mockmodel

import (
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/wire"
)

const maxClauses = 16

// The things that a request may list: capitalised names and addresses, or in Chinese two characters or a code.
const (
	listedName    = `\p{Lu}[\p{L}\d-]*(?: \p{Lu}\p{L}+)*|\S+@\S+\w`
	listedChinese = `\p{Han}{2}|[A-Z]+-?\d+`
)

var (
	// sequence parts what must wait for a result, and conjunction what can be done at once.
	sequence = lazy.Regexp(`(?i)[,.;]?\s+(?:and )?(?:then|after that|afterwards),?\s|` +
		`[，。；]?(?:然后|之后再|接着)`)
	conjunction = lazy.Regexp(`(?i)[,;]?\s+(?:and also|and|also|as well as|plus)\s|[;；]|[.?!]\s+|` +
		`[。？！]|，?(?:并且|同时|另外|顺便|还有|以及|并|再)`)
	// sibling has a group each for the first of a list, those in the middle, and the last.
	sibling = lazy.Regexp(
		`(` + listedName + `)((?:, (?:` + listedName + `))*),? (?:and|和) ?(?:(?:in|of|for|to) )?(` + listedName + `)|` +
			`(` + listedChinese + `) ?((?:、(?:` + listedChinese + `))*)[和与跟] ?(` + listedChinese + `)`)
)

// calls splits a request into the things that it asks for, and makes a call of each.
func (r *ranking) calls(request, context string) []wire.Call {
	var calls []wire.Call
	for _, clause := range r.clauses(request) {
		best, fits := r.best(clause)
		if !fits {
			continue
		}
		for _, text := range eachSibling(best, clause) {
			if call := best.call(clue{text: text, context: context}); !slices.Contains(calls, call) {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

// clauses cuts a request wherever what follows asks for a tool by itself.
func (r *ranking) clauses(request string) []string {
	var clauses []string
	start := 0
	cuts := conjunction().FindAllStringIndex(request, maxClauses)
	for i, cut := range cuts {
		end := len(request)
		if i+1 < len(cuts) {
			end = cuts[i+1][0]
		}
		before := request[start:cut[0]]
		after := request[cut[1]:end]
		if r.asksForTool(before) && r.asksForTool(after) {
			clauses = append(clauses, before)
			start = cut[1]
		}
	}
	return append(clauses, request[start:])
}

func (r *ranking) asksForTool(text string) bool {
	_, fits := r.best(text)
	return fits
}

// eachSibling turns "in Paris and Rome" into a text for each, unless the tool takes a list.
func eachSibling(t *offered, text string) []string {
	at := sibling().FindStringSubmatchIndex(text)
	if at == nil || t.takesList() {
		return []string{text}
	}
	before := text[:at[0]]
	after := text[at[1]:]
	var texts []string
	for _, group := range sibling().FindStringSubmatch(text)[1:] {
		for name := range strings.FieldsFuncSeq(group, isComma) {
			texts = append(texts, before+strings.TrimSpace(name)+after)
		}
	}
	return texts
}

func isComma(r rune) bool { return r == ',' || r == '、' }
