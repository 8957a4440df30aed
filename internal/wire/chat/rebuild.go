package chat

import (
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// growingTexts are the members of a message, besides its content, that a stream sends in pieces.
var growingTexts = []string{"refusal", "reasoning", "reasoning_content", "reasoning_text"}

// rebuild makes the message that the server would have sent without streaming.
// parts, unless nil, is the content in place of the plain text.
func (s *stream) rebuild(parts *jsonx.Value) [][]byte {
	message := jsonx.Pair("role", jsonx.NewString("assistant")).Add("content", &jsonx.Value{})
	texts := map[string][]byte{}
	for _, delta := range s.deltas {
		for _, member := range wire.Object(delta).Without("role", "content", "tool_calls", "function_call").Members {
			switch key := member.Key; {
			case !member.Value.Given():
			case member.Value.Is(jsonx.String) && slices.Contains(growingTexts, key):
				texts[key] = append(texts[key], member.Value.Text...)
				message.Set(key, member.Value)
			case member.Value.Is(jsonx.Array) && message.Get(key).Is(jsonx.Array):
				joinParts(message.Get(key), member.Value.Items)
			default:
				message.Set(key, member.Value)
			}
		}
	}
	for key, text := range texts {
		message.Set(key, jsonx.NewString(string(text)))
	}
	if parts != nil {
		message.Set("content", parts)
	} else if s.Text != "" || len(s.calls) == 0 {
		message.Set("content", jsonx.NewString(s.Text))
	}
	entries := make([]*jsonx.Value, len(s.calls))
	for i, c := range s.calls {
		entries[i] = jsonx.NewObject()
		for _, raw := range c.entries {
			overlay(entries[i], wire.Object(raw))
		}
	}
	return s.turnOf(message, entries)
}

// growingParts gives, for each type of part that comes in pieces, the member that holds its text.
var growingParts = map[string]string{"reasoning.text": "text", "reasoning.summary": "summary"}

// joinParts extends a list such as reasoning_details, where one part's text comes in pieces and its signature last.
func joinParts(list *jsonx.Value, parts []*jsonx.Value) {
	for _, part := range parts {
		var previous *jsonx.Value
		if len(list.Items) > 0 {
			previous = list.Items[len(list.Items)-1]
		}
		same := func(key string) bool { return jsonx.Equal(previous.Get(key), part.Get(key)) }
		textKey := growingParts[part.Get("type").Str()]
		if textKey == "" || !same("type") || !same("index") {
			list.Items = append(list.Items, part)
			continue
		}
		text := jsonx.NewString(previous.Get(textKey).Str() + part.Get(textKey).Str())
		overlay(previous, part).Set(textKey, text)
	}
}

// overlay copies the members that say something, since empty and null never overwrite a value.
func overlay(onto, from *jsonx.Value) *jsonx.Value {
	for _, member := range from.Members {
		switch held := onto.Get(member.Key); {
		case held.Is(jsonx.Object) && member.Value.Is(jsonx.Object):
			overlay(held, member.Value)
		case member.Value.Given() && (member.Value.Text != "" || member.Value.Kind != jsonx.String):
			onto.Set(member.Key, member.Value)
		}
	}
	return onto
}
