package wire

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// ValidJSON guards gjson, which reads anything. It also bounds nesting, as gjson's own check does not.
func ValidJSON(text string) bool {
	const tooShortToNestDeeply = 10000
	if len(text) < tooShortToNestDeeply {
		return gjson.Valid(text)
	}
	return jsonx.Valid([]byte(text))
}

// Object turns what gjson has found into a value that can be edited. Anything but an object gives an empty one.
func Object(raw string) *jsonx.Value {
	if v, _ := jsonx.ParseLoose([]byte(raw)); v.Is(jsonx.Object) {
		return v
	}
	return jsonx.NewObject()
}

// Count reads a number of tokens, within bounds that no sum can overflow.
func Count(tokens gjson.Result) int { return int(min(max(tokens.Float(), 0), 1e9)) }

func trimStart(body string) string { return strings.TrimLeft(body, "\uFEFF \t\r\n") }
