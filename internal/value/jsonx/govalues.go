package jsonx

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Marshal encodes a Go value as compact JSON, with no escapes that JSON does not need.
func Marshal(v any) ([]byte, error) { return json.Marshal(v, goOptions) }

// MarshalTo is Marshal into a buffer.
func MarshalTo(out *bytes.Buffer, v any) error { return json.MarshalWrite(out, v, goOptions) }

// Valid reports whether text is one JSON value.
func Valid(text []byte) bool { return jsontext.Value(text).IsValid(goOptions) }

// Unmarshal decodes JSON into a Go value, ignoring fields that it does not know.
func Unmarshal(text []byte, into any) error { return json.Unmarshal(text, into, goOptions) }

// Indent lays valid JSON out over several lines.
func Indent(text []byte) []byte {
	out, _ := jsontext.AppendFormat(nil, text, jsontext.WithIndent("  "), lenient)
	return append(out, '\n')
}

// lenient lets through what models and servers really send.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

var goOptions = json.JoinOptions(lenient, json.Deterministic(true))

// Print writes a Go value as indented JSON and a line end. It escapes the
// characters that could steer a terminal, which JSON itself lets stand.
func Print(w io.Writer, v any) error {
	text, err := Marshal(v)
	if err != nil {
		return err
	}
	_, err = w.Write(Shown(text))
	return err
}

// Shown indents JSON for standard output, and escapes what could steer a terminal or a CI runner.
func Shown(text []byte) []byte {
	text = steering.ReplaceAllFunc(bytes.TrimSpace(Indent(text)), func(found []byte) []byte {
		first, size := utf8.DecodeRune(found)
		return fmt.Appendf(nil, `\u%04x%s`, first, found[size:])
	})
	return append(text, '\n')
}

var steering = regexp.MustCompile(`[\x{7f}-\x{9f}\x{202a}-\x{202e}\x{2066}-\x{2069}]|#(?i:vso|teamcity)?\[`)
