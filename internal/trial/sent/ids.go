package sent

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// IDs knows which ids and temporary paths a program makes afresh at each launch. No shape tells those from one that
// its author wrote, so it learns them from two launches with one prompt. The zero value knows none.
type IDs struct {
	// fresh holds the words that lead up to such an id, and fixed the ids that both launches sent.
	fresh, fixed map[string]bool
	// byShape takes any long random id for a fresh one.
	byShape bool
}

// AnyRandom is for a request that cannot be seen twice before it is answered.
var AnyRandom = IDs{byShape: true}

var (
	wordPattern = sync.OnceValue(func() *regexp.Regexp {
		temporary := regexp.QuoteMeta(strings.TrimRight(os.TempDir(), `/\`))
		return regexp.MustCompile(`⟦\w+⟧|(?:/private)?(?:` + temporary + `|/tmp)[/\\][\w.-]*\w|\w+(?:[.-]\w+)*`)
	})
	randomPattern = lazy.Regexp(`[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}|[0-9a-f]{16}|[/\\]`)
)

// mayBeID reports whether a word could have been made at random.
func mayBeID(word string) bool {
	const short, long = 6, 20
	if strings.HasPrefix(word, "⟦") {
		return false
	}
	isMixed := len(word) >= long && strings.ToLower(word) != word
	return strings.ContainsAny(word, `/\`) || isMixed || len(word) >= short && strings.ContainsAny(word, "0123456789")
}

// eachID replaces each word that may be an id. Its lead is the member's key and the two plain words before it.
func eachID(key, text string, replace func(lead, id string) string) string {
	var second, last string
	return wordPattern().ReplaceAllStringFunc(text, func(word string) string {
		if mayBeID(word) {
			return replace(key+" "+second+" "+last, word)
		}
		if !strings.HasPrefix(word, "⟦") {
			second, last = last, word
		}
		return word
	})
}

func (known IDs) replace(key, text string, mark func(id string) string) string {
	if len(known.fresh) == 0 && !known.byShape {
		return text
	}
	return eachID(key, text, func(lead, id string) string {
		if known.fresh[lead] && !known.fixed[id] || known.byShape && randomPattern().MatchString(id) {
			return mark(id)
		}
		return id
	})
}

type candidate struct{ lead, id string }

func candidates(a Arrival) (found []candidate) {
	body, _, err := a.parse()
	if err != nil {
		return nil
	}
	rewritten := markPrompt(body, a.API, a.Prompt)
	marks := newMarker(a, IDs{}, nil)
	marks.document(body)
	note := func(key string, v *jsonx.Value) {
		eachID(key, v.Text, func(lead, id string) string {
			found = append(found, candidate{lead, id})
			return ""
		})
	}
	note("", jsonx.NewString(marks.known(rewritten)))
	eachText(body.Without("model", "tools"), "", note)
	eachText(body.Get("tools"), "", func(key string, v *jsonx.Value) {
		if key == "description" {
			note(key, v)
		}
	})
	return found
}

// Doubts reports whether a request holds an id that only a second launch can tell.
func (known IDs) Doubts(a Arrival) bool {
	return slices.ContainsFunc(candidates(a), func(c candidate) bool {
		return !known.fixed[c.id] && !known.fresh[c.lead] && !strings.Contains(a.Prompt, c.id)
	})
}

// Learn compares the requests of two launches with one prompt. It must not be called while the IDs are in use.
func (known *IDs) Learn(first, second Arrival) {
	if known.fresh == nil {
		known.fresh = map[string]bool{}
		known.fixed = map[string]bool{}
	}
	ids := map[string]bool{}
	leads := map[string]bool{}
	for _, c := range candidates(second) {
		ids[c.id] = true
		leads[c.lead] = true
	}
	for _, c := range candidates(first) {
		if ids[c.id] {
			known.fixed[c.id] = true
		} else if leads[c.lead] {
			known.fresh[c.lead] = true
		}
	}
}
