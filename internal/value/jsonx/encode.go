package jsonx

import (
	"github.com/go-json-experiment/json/jsontext"
)

// Append appends v as compact JSON.
func (v *Value) Append(out []byte) []byte {
	switch {
	case !v.Given():
		return append(out, "null"...)
	case v.Kind == String:
		return AppendString(out, v.Text)
	case v.Kind == Array:
		out = append(out, '[')
		for i, item := range v.Items {
			out = item.Append(Separate(out, i))
		}
		return append(out, ']')
	case v.Kind == Object:
		out = append(out, '{')
		for i, member := range v.Members {
			out = AppendString(Separate(out, i), member.Key)
			out = append(out, ':')
			out = member.Value.Append(out)
		}
		return append(out, '}')
	}
	return append(out, v.Text...)
}

// String returns v as compact JSON.
func (v *Value) String() string { return string(v.Append(nil)) }

// Plain returns a string's content, and any other value as JSON.
func (v *Value) Plain() string {
	if v.Is(String) {
		return v.Text
	}
	return v.String()
}

// MarshalJSON implements json.Marshaler.
func (v *Value) MarshalJSON() ([]byte, error) { return v.Append(nil), nil }

// Separate appends the comma that goes before every element but the first.
func Separate(out []byte, index int) []byte {
	if index > 0 {
		return append(out, ',')
	}
	return out
}

// AppendString appends text as a JSON string. Invalid UTF-8 becomes U+FFFD.
func AppendString(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text)
	return out
}

// Quote returns text as a JSON string.
func Quote(text string) string { return string(AppendString(nil, text)) }
