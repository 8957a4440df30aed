package wire

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Concession is a set of things that a request can do without, once its server has refused them.
type Concession uint8

// The concessions.
const (
	// NoStore leaves out the request not to store the reply, and NoCacheMark the mark for the prompt cache.
	NoStore Concession = 1 << iota
	NoCacheMark
	// NoForce leaves it to the model to call a tool that it is only told to use as a form.
	NoForce
	// NoStaleThinking leaves out the thinking that was done with other tools, to which the provider binds it.
	NoStaleThinking
)

var refusals = map[Concession]func() *regexp.Regexp{
	NoStore:         anyOf(`\bstore\b`),
	NoCacheMark:     anyOf(`prompt_cache_breakpoint|cache_control`),
	NoForce:         anyOf(`tool.?choice|forced? (tool|function|call)`),
	NoStaleThinking: anyOf(`thinking|signature`),
}

// Concede returns what the request could leave out to get past a failure, or 0.
func (r *Request) Concede(failure *Failure) Concession {
	if failure == nil || failure.Class != BadRequest && failure.Class != BadParameter {
		return 0
	}
	words := strings.ToLower(failure.Message)
	for _, concession := range slices.Sorted(maps.Keys(refusals)) {
		without := *r
		without.Conceded |= concession
		if refusals[concession]().MatchString(words) && !bytes.Equal(without.Append(nil), r.Append(nil)) {
			return concession
		}
	}
	return 0
}

// Has reports whether the set holds a concession.
func (c Concession) Has(one Concession) bool { return c&one != 0 }
