// Package document turns users' YAML and JSON files into values that know
// their line and column, and collects what is wrong with them. It assumes nothing of a file:
// its encoding, size and depth are all checked here.
package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tooltrial/tooltrial/internal/value/jsonl"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Limits on the size of a file that is read whole.
const (
	MaxBytes        = 64 << 20
	MaxTrafficBytes = 512 << 20
)

// Decoded returns a reader of r's text as UTF-8, whichever byte order mark it has.
func Decoded(r io.Reader) io.Reader {
	return transform.NewReader(r, transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator))
}

// ReadText returns the text of a file of at most limit bytes.
func ReadText(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	tooLarge := Problem{File: path, Message: fmt.Sprintf("the file is larger than the limit of %d MiB", limit>>20)}
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return nil, tooLarge
	}
	text, err := io.ReadAll(io.LimitReader(Decoded(file), limit+1))
	switch {
	case errors.Is(err, encoding.ErrInvalidUTF8):
		line := int32(bytes.Count(text, []byte("\n")) + 1)
		return nil, Problem{path, jsonx.Position{Line: line}, "this is not UTF-8 text; save the file as UTF-8"}
	case int64(len(text)) > limit:
		return nil, tooLarge
	}
	return text, err
}

// Read parses a file with Parse.
func Read(path string) (*jsonx.Value, error) {
	text, err := ReadText(path, MaxBytes)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Parse reads text as JSON if the file's name says so, and otherwise as YAML.
func Parse(file string, text []byte) (*jsonx.Value, error) {
	if !HasExtension(file, ".json") {
		return parseYAML(file, text)
	}
	return ParseJSON(file, text)
}

// ParseJSON reads text as JSON, whatever the file's name.
func ParseJSON(file string, text []byte) (*jsonx.Value, error) {
	v, err := jsonx.Parse(text)
	if syntax, ok := errors.AsType[*jsonx.SyntaxError](err); ok {
		return nil, Problem{file, syntax.Position, syntax.Reason}
	}
	return v, err
}

// HasExtension reports whether a path ends in one of these extensions, in any letter case.
func HasExtension(path string, extensions ...string) bool {
	for _, extension := range extensions {
		if strings.EqualFold(filepath.Ext(path), extension) {
			return true
		}
	}
	return false
}

// Lines yields the value on each line of JSON Lines text, positioned at that
// line. It reports a line that is not JSON and goes on.
func Lines(text []byte, report Reporter) iter.Seq[*jsonx.Value] {
	return func(yield func(*jsonx.Value) bool) {
		// Text in memory cannot fail to be read, and no line is longer than the whole.
		for line := range jsonl.Lines(bytes.NewReader(text), len(text)) {
			number := int32(line.Number)
			v, err := jsonx.ParseLoose(line.Text)
			if syntax, ok := errors.AsType[*jsonx.SyntaxError](err); ok {
				report(jsonx.Position{Line: number, Column: syntax.Column}, "%s", syntax.Reason)
				continue
			}
			Place(v, jsonx.Position{Line: number, Column: 1})
			if !yield(v) {
				return
			}
		}
	}
}

// Place puts a value and all inside it at one position: that of the line or cell it came from.
func Place(v *jsonx.Value, at jsonx.Position) *jsonx.Value {
	v.Position = at
	for _, item := range v.Items {
		Place(item, at)
	}
	for i := range v.Members {
		v.Members[i].Position = at
		Place(v.Members[i].Value, at)
	}
	return v
}
