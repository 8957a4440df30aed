package chat

import (
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// thinkingParts joins the thinking that Mistral streams as parts of the content, and wants back in the next request.
// It returns the content as an unstreamed reply has it, or nil if there was no thinking.
func (s *stream) thinkingParts() *jsonx.Value {
	var thinking *jsonx.Value
	var text []byte
	for _, delta := range s.deltas {
		for _, part := range wire.Object(delta).Get("content").List() {
			if part.Get("type").Str() != "thinking" {
				continue
			}
			if thinking == nil {
				thinking = jsonx.NewObject()
			}
			overlay(thinking, part)
			text = append(text, wire.TextOf(part.Get("thinking"))...)
		}
	}
	if thinking == nil {
		return nil
	}
	if thinking.Get("thinking").Is(jsonx.String) {
		thinking.Set("thinking", jsonx.NewString(string(text)))
	} else {
		thinking.Set("thinking", jsonx.NewArray(plainPart(string(text))))
	}
	if s.Text == "" {
		return jsonx.NewArray(thinking)
	}
	return jsonx.NewArray(thinking, plainPart(s.Text))
}

func plainPart(text string) *jsonx.Value {
	return jsonx.Pair("type", jsonx.NewString("text")).Add("text", jsonx.NewString(text))
}
