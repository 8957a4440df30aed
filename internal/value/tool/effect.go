package tool

import (
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/toolname"
	"github.com/tooltrial/tooltrial/internal/text/words"
)

// Effect is what calling a tool does.
type Effect int

// The effects.
const (
	UnknownEffect Effect = iota
	Reads
	Changes
)

var (
	readingVerbs = strings.Fields(`get list read search find fetch lookup look check describe show view count retrieve
		inspect browse preview`)
	changingVerbs = strings.Fields(`create add insert update set edit modify change write save store upload put patch
		delete remove drop destroy purge erase clear reset cancel close send mail forward post publish reply transfer
		pay charge refund issue book reserve buy purchase submit approve reject grant revoke invite assign move rename
		merge push deploy install kill terminate restart enable disable archive share execute run apply escalate
		mark replace append pop`)
	// These are never nouns, wherever they stand in a name.
	plainVerbs = strings.Fields("create add insert delete remove replace append pop write clear")
)

// ChangingVerb reports whether a word, in lower case, is a verb for changing things.
func ChangingVerb(word string) bool { return slices.Contains(changingVerbs, word) }

// NamedEffect returns what a name says of its tool, and the verb that says so. The first verb decides, as later ones
// are often nouns (get_refund), unless another is joined to it (get_or_create).
func NamedEffect(name string) (effect Effect, verb string) {
	parts := words.Split(toolname.Bare(name))
	for i, word := range parts {
		joined := i > 0 && (parts[i-1] == "or" || parts[i-1] == "and")
		checksIn := verb == "check" && parts[i-1] == verb && (word == "in" || word == "out")
		switch {
		case ChangingVerb(word) && (verb == "" || joined), slices.Contains(plainVerbs, word) && i == len(parts)-1,
			checksIn:
			return Changes, word
		case verb == "" && slices.Contains(readingVerbs, word):
			effect, verb = Reads, word
		}
	}
	return effect, verb
}

// EffectOf goes by a tool's annotations and its name. Where they disagree, it is taken to change things.
func EffectOf(d *Definition) Effect {
	named, _ := NamedEffect(d.Name)
	switch {
	case ChangesThings(d):
		return Changes
	case named == UnknownEffect && OriginOf(d).Source.At("/annotations/readOnlyHint").True():
		return Reads
	}
	return named
}
