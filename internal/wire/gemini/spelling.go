package gemini

import (
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// camel turns max_output_tokens into maxOutputTokens.
func camel(name string) string {
	words := strings.Split(name, "_")
	for i, word := range words {
		if i > 0 && word != "" {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}

// snake is the reverse of camel.
func snake(name string) string {
	var out strings.Builder
	for _, letter := range name {
		if unicode.IsUpper(letter) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(letter))
	}
	return out.String()
}

// field returns a member in either spelling, and takes null for absent, as logs of the Python SDK need.
func field(object gjson.Result, name string) gjson.Result {
	if value := object.Get(name); value.Type != gjson.Null {
		return value
	}
	if value := object.Get(snake(name)); value.Type != gjson.Null {
		return value
	}
	return gjson.Result{}
}
