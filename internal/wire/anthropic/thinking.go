package anthropic

import (
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// A thinking block is bound to the system prompt and the tools that it was made with. This file has both ends of that.

func isThinking(block *jsonx.Value) bool {
	kind := block.Get("type").Str()
	return kind == "thinking" || kind == "redacted_thinking"
}

func withoutThinking(item []byte) []byte {
	message := wire.Object(string(item))
	blocks := message.Get("content").List()
	kept := slices.DeleteFunc(slices.Clone(blocks), isThinking)
	if len(kept) == len(blocks) || len(kept) == 0 {
		return item
	}
	return message.Set("content", jsonx.NewArray(kept...)).Append(nil)
}

// thinksUnasked reports whether the mock is to think, as the models do that bind their thinking by default.
func thinksUnasked(in *wire.Incoming) bool {
	isRecent := wire.IsFrom(in.Model, "claude-opus", 5, 6) || wire.IsFrom(in.Model, "claude-sonnet", 5, 6)
	return isRecent && in.Params["thinking"].Get("type").Str != "disabled"
}

// signatureFor stands for the system prompt and the tools that are not deferred.
func signatureFor(in *wire.Incoming) string {
	var parts []string
	if in.Instructed {
		parts = append(parts, in.Messages[0].Text)
	}
	for _, raw := range in.Tools {
		if definition := wire.Object(raw); !definition.Get("defer_loading").True() {
			parts = append(parts, definition.Without(cacheKey).String())
		}
	}
	return wire.MockPrefix + stable.Hash(parts...)
}

func thinkingBlock(in *wire.Incoming) string {
	return `{"type":"thinking","thinking":"","signature":"` + signatureFor(in) + `"}`
}

func refuseStaleThinking(in *wire.Incoming) *wire.Refusal {
	for _, signature := range in.Signatures {
		if strings.HasPrefix(signature, wire.MockPrefix) && signature != signatureFor(in) {
			return invalid("messages",
				"Invalid `signature` in `thinking` block: it is bound to other tools or another system prompt")
		}
	}
	return nil
}
