package wire

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// ending is what a finish reason means.
type ending int

const (
	// endUnknown may hide anything, so it is never taken for a finished answer.
	endUnknown ending = iota
	endWhole
	endCutShort
	endCensored
	endBotched
	endAbandoned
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

// endingOf sorts a finish reason in lower case.
func endingOf(reason string) ending {
	mentions := func(word string) bool { return strings.Contains(reason, word) }
	switch {
	case slices.Contains(wholeReasons, reason):
		return endWhole
	case slices.Contains(cutShortReasons, reason):
		return endCutShort
	case slices.ContainsFunc(botchedWords, mentions):
		return endBotched
	case slices.ContainsFunc(censoredWords, mentions):
		return endCensored
	case slices.Contains(abandonedReasons, reason) || mentions("error"):
		return endAbandoned
	}
	return endUnknown
}

// isVerdict reports whether the ending says what became of the model's answer, so that asking again would hide it.
func (e ending) isVerdict() bool { return e == endBotched || e == endCensored }

// finishOf returns a choice's finish reason in lower case. Gateways flatten the provider's own to "stop" or "error",
// so that one wins where it says more.
func finishOf(choice gjson.Result) string {
	reason := strings.ToLower(choice.Get("finish_reason").Str)
	if reason == "null" { // DashScope's word for a reply that goes on
		reason = ""
	}
	if !strings.Contains(choice.Raw, "native_finish_reason") {
		return reason
	}
	native := strings.ToLower(cmp.Or(
		choice.Get("native_finish_reason").Str,
		choice.Get("provider_specific_fields.native_finish_reason").Str,
	))
	if end := endingOf(native); end.isVerdict() || end == endCutShort && endingOf(reason) == endWhole {
		return native
	}
	return reason
}

// laterFinish returns a stream's finish reason once a further chunk has come. A closing "stop" undoes no bad ending.
func laterFinish(held, next string) string {
	if endingOf(held) != endWhole && endingOf(next) == endWhole {
		return held
	}
	return cmp.Or(next, held)
}

// end applies a finish reason, which never decides whether there was a call.
func (r *Reply) end(reason string) {
	switch endingOf(reason) {
	case endWhole:
	case endCutShort:
		r.Truncated = true
	case endCensored:
		r.Refusal = cmp.Or(r.Refusal, filtered)
	case endBotched:
		r.Rejected = reason
	case endUnknown, endAbandoned:
		r.UnknownEnding = reason
	}
}
