package mockmodel

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

var placeholders = map[string]string{
	"date":      "2030-01-01",
	"date-time": "2030-01-01T09:00:00Z",
	"time":      "09:00:00Z",
	"duration":  "PT1H",
	"email":     "someone@example.com",
	"uri":       "https://example.com",
	"uuid":      "00000000-0000-4000-8000-000000000000",
	"ipv4":      "192.0.2.1",
	"hostname":  "example.com",
}

// placeholder makes up a plain value that the schema is likely to accept, or returns nil for a list or an object.
func placeholder(s slot) *jsonx.Value {
	if choices := s.Choices(); len(choices) > 0 {
		return choices[0]
	}
	switch s.Type() {
	case "integer", "number":
		least := jsonx.NewNumber(strconv.Itoa(bound(s, "exclusiveMinimum") + 1))
		return cmp.Or(s.Keyword("minimum"), s.Keyword("maximum"), least)
	case "boolean":
		return jsonx.NewBool(false)
	case "array", "object":
		return nil
	}
	if formatted, known := placeholders[s.Keyword("format").Str()]; known {
		return jsonx.NewString(formatted)
	}
	const word = "unknown"
	padding := max(0, bound(s, "minLength")-len(word))
	return jsonx.NewString(word + strings.Repeat("x", padding))
}

func bound(s slot, keyword string) int {
	if v := s.Keyword(keyword); v != nil {
		n, _ := strconv.Atoi(v.Text)
		return min(n, 1000)
	}
	return 0
}
