package gemini

import (
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// endings sorts finish reasons by their whole names. The list grows, and any other is unknown.
var endings = map[string]wire.Ending{
	"STOP": wire.EndWhole,

	"MAX_TOKENS":   wire.EndCutShort,
	"CONTINUATION": wire.EndCutShort,

	"MALFORMED_FUNCTION_CALL": wire.EndBotched,
	"MALFORMED_RESPONSE":      wire.EndBotched,
	"UNEXPECTED_TOOL_CALL":    wire.EndBotched,
	"TOO_MANY_TOOL_CALLS":     wire.EndBotched,
	"NO_IMAGE":                wire.EndBotched,

	"SAFETY":                   wire.EndCensored,
	"RECITATION":               wire.EndCensored,
	"LANGUAGE":                 wire.EndCensored,
	"BLOCKLIST":                wire.EndCensored,
	"PROHIBITED_CONTENT":       wire.EndCensored,
	"SPII":                     wire.EndCensored,
	"ESCALATION":               wire.EndCensored,
	"MODEL_ARMOR":              wire.EndCensored,
	"IMAGE_SAFETY":             wire.EndCensored,
	"IMAGE_PROHIBITED_CONTENT": wire.EndCensored,
	"IMAGE_RECITATION":         wire.EndCensored,
}

// notTheModels are the finish reasons that say nothing of the model, and that asking again would not change.
var notTheModels = map[string]wire.Class{
	"MISSING_THOUGHT_SIGNATURE": wire.BadRequest,
	"PUP_LIMITED_DISABLED":      wire.NoQuota,
}

// readReason notes a chunk's finish reason. A closing STOP undoes no bad ending.
func (r *reader) readReason(reason, remark string) {
	// Some gateways write the enum's zero value in each chunk before the last.
	open := r.reason == "" || r.reason == "STOP" || r.reason == "FINISH_REASON_UNSPECIFIED"
	if reason != "" && open {
		r.reason = reason
		r.remark = remark
	}
}

func (r *reader) end() *wire.Failure {
	if r.Refusal != "" {
		return nil // the prompt was blocked
	}
	said := withRemark(r.reason, r.remark)
	if class, failed := notTheModels[r.reason]; failed {
		return &wire.Failure{Class: class, Message: "the server ended the reply with the reason " + said}
	}
	switch endings[r.reason] {
	case wire.EndWhole:
	case wire.EndCutShort:
		r.Truncated = true
	case wire.EndBotched:
		r.Rejected = said
	case wire.EndCensored:
		r.Refusal = "the server's content filter ended the reply: " + said
	case wire.EndUnknown, wire.EndAbandoned:
		// Calls are judged whatever the ending. Here STOP is the only reason under which they are known to be all.
		r.UnknownEnding = said
		r.Calls = nil
	}
	return nil
}

func withRemark(reason, remark string) string {
	if remark == "" {
		return reason
	}
	return reason + ": " + phrase.Clip(remark, 1000)
}
