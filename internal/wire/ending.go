package wire

import (
	"cmp"
	"slices"
	"strings"
)

// Ending is what a finish reason means.
type Ending int

// The endings.
const (
	// EndUnknown may hide anything, so it is never taken for a finished answer.
	EndUnknown Ending = iota
	EndWhole
	EndCutShort
	EndCensored
	EndBotched
	EndAbandoned
)

const filtered = "the server's content filter ended the reply"

var (
	wholeReasons = []string{
		"", "stop", "stopped", "stop_sequence", "end", "end_turn", "end_of_turn", "eos", "eos_token", "normal",
		"complete", "completed", "finished", "tool_calls", "tool_call", "tool_use", "function_call",
	}
	cutShortReasons = []string{
		"length", "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded",
	}
	abandonedReasons = []string{"abort", "aborted", "cancelled", "canceled", "timeout", "insufficient_system_resource"}

	// Servers dress these up, as in "content_filter: PROHIBITED_CONTENT", so a part of the reason is enough.
	botchedWords  = []string{"malformed", "unexpected_tool_call", "too_many_tool_calls", "tool_use_failed"}
	censoredWords = []string{
		"content_filter", "content-filter", "sensitive", "safety", "recitation", "prohibited", "guardrail", "refusal",
		"blocklist", "spii", "moderation", "policy",
	}
)

// EndingOf sorts a finish reason in lower case.
func EndingOf(reason string) Ending {
	mentions := func(word string) bool { return strings.Contains(reason, word) }
	switch {
	case slices.Contains(wholeReasons, reason):
		return EndWhole
	case slices.Contains(cutShortReasons, reason):
		return EndCutShort
	case slices.ContainsFunc(botchedWords, mentions):
		return EndBotched
	case slices.ContainsFunc(censoredWords, mentions):
		return EndCensored
	case slices.Contains(abandonedReasons, reason) || mentions("error"):
		return EndAbandoned
	}
	return EndUnknown
}

// IsVerdict reports whether the ending says what became of the model's answer, so that asking again would hide it.
func (e Ending) IsVerdict() bool { return e == EndBotched || e == EndCensored }

// End applies a finish reason, which never decides whether there was a call.
func (r *Reply) End(reason string) {
	switch EndingOf(reason) {
	case EndWhole:
	case EndCutShort:
		r.Truncated = true
	case EndCensored:
		r.Refusal = cmp.Or(r.Refusal, filtered)
	case EndBotched:
		r.Rejected = reason
	case EndUnknown, EndAbandoned:
		r.UnknownEnding = reason
	}
}
