package compare

import (
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Twins gives each case of a run the baseline's case that it is compared with, if there is one.
type Twins map[*runfile.Case]*runfile.Case

func (t Twins) of(c *runfile.Case) *runfile.Case { return t[c] }

// Accepts reports whether the suite accepts the loss of a case. An entry that the base side has too is spent.
func (t Twins) Accepts(c *runfile.Case) bool {
	return c.Accepted != "" && (t[c] == nil || t[c].Accepted != c.Accepted)
}

// IsEdited reports whether a case has changed from its twin, in the suite or in the design of a variant.
func IsEdited(twin, c *runfile.Case, variant string) bool {
	return twin.Hash != c.Hash || twin.HashByVariant[variant] != c.HashByVariant[variant]
}

// likeness is what two cases must share in order to pair. Its unused fields stay empty.
type likeness struct{ suite, id, hash, messages, system string }

// likenesses are tried in order, so that of several cases with one prompt the most alike pair off.
var likenesses = []func(c *runfile.Case) likeness{
	func(c *runfile.Case) likeness { return likeness{suite: c.Suite, id: c.ID, hash: c.Hash} },
	func(c *runfile.Case) likeness { return likeness{suite: c.Suite, id: c.ID, messages: messagesOf(c)} },
	func(c *runfile.Case) likeness { return likeness{id: c.ID, messages: messagesOf(c)} },
	func(c *runfile.Case) likeness {
		return likeness{suite: c.Suite, hash: c.Hash, messages: messagesOf(c), system: c.System}
	},
	func(c *runfile.Case) likeness { return likeness{suite: c.Suite, messages: messagesOf(c)} },
	func(c *runfile.Case) likeness { return likeness{messages: messagesOf(c)} },
}

// TwinsIn pairs cases by their id and messages, and renamed ones by their messages. No case pairs twice.
func TwinsIn(r, base *tally.Run) Twins {
	found := Twins{}
	if base == r.AtRevision {
		for _, c := range base.Cases {
			found[r.Case(c.Suite, c.ID)] = c // a revision has its cases under today's ids
		}
		return found
	}
	ours, theirs := slices.Clone(r.Cases), slices.Clone(base.Cases)
	for _, likenessOf := range likenesses {
		waiting := map[likeness][]*runfile.Case{}
		for _, c := range theirs {
			key := likenessOf(c)
			waiting[key] = append(waiting[key], c)
		}
		taken := map[*runfile.Case]bool{}
		for _, c := range ours {
			key := likenessOf(c)
			if candidates := waiting[key]; len(candidates) > 0 {
				found[c] = candidates[0]
				taken[candidates[0]] = true
				waiting[key] = candidates[1:]
			}
		}
		ours = slices.DeleteFunc(ours, func(c *runfile.Case) bool { return found[c] != nil })
		theirs = slices.DeleteFunc(theirs, func(c *runfile.Case) bool { return taken[c] })
	}
	return found
}

// messagesOf stands for all that the user says in a case. The system prompt is under test, and so no part of it.
func messagesOf(c *runfile.Case) string {
	if c.Prompt == "" && c.Media == "" && len(c.History) == 0 {
		return "unknown: " + c.ID
	}
	var history []string
	for _, raw := range c.History {
		message, err := jsonx.ParseLoose(raw)
		role := message.Get("role").Str()
		if err == nil && role != "system" && role != "developer" {
			history = append(history, message.Sorted().String())
		}
	}
	parts := []string{c.Prompt, c.Media}
	if len(history) > 1 {
		parts = history
	}
	for _, step := range c.Steps {
		if step.User != "" {
			parts = append(parts, step.User)
		}
	}
	return stable.Hash(parts...)
}
