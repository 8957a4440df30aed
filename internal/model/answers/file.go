package answers

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

var (
	errLargeFile   = fmt.Errorf("the file is larger than the limit of %d MiB", document.MaxTrafficBytes>>20)
	errLargeAnswer = fmt.Errorf("an answer is larger than the limit of %d MiB", document.MaxBytes>>20)
)

// eachValue visits the values of a file of JSON Lines, or the items of a JSON list, while visit returns true.
// It holds one value in memory at a time.
func eachValue(path string, visit func(gjson.Result, jsonx.Position) bool) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > document.MaxTrafficBytes {
		return document.Problem{File: path, Message: errLargeFile.Error()}
	}

	input := &meter{from: document.Decoded(file)}
	decoder := jsontext.NewDecoder(input, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for {
		input.inValue = 0
		kind := decoder.PeekKind()
		if kind == '[' && decoder.StackDepth() == 0 || kind == ']' {
			if _, err := decoder.ReadToken(); err != nil {
				return unreadable(path, input.place(decoder, nil), err)
			}
			continue
		}
		value, err := decoder.ReadValue()
		if errors.Is(err, io.EOF) && decoder.StackDepth() == 0 {
			return nil
		}
		if err != nil {
			return unreadable(path, input.place(decoder, nil), err)
		}
		if !visit(gjson.ParseBytes(value), input.place(decoder, value)) {
			return nil
		}
	}
}

func unreadable(path string, at jsonx.Position, err error) error {
	switch {
	case errors.Is(err, encoding.ErrInvalidUTF8):
		err = errors.New("this is not UTF-8 text; save the file as UTF-8")
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		err = errors.New("the JSON ends before its value does")
	case errors.Unwrap(err) != nil:
		err = errors.Unwrap(err) // the decoder's own words are about offsets
	}
	return document.Problem{File: path, Position: at, Message: err.Error()}
}

// meter counts the lines that pass through it, and holds the input to the limits, which a pipe has no size for.
type meter struct {
	from                     io.Reader
	total, inValue, newlines int
}

var newline = []byte("\n")

func (m *meter) Read(p []byte) (int, error) {
	// Small reads keep the decoder's unread text short, which place looks through for each value.
	const piece = 4 << 10
	switch {
	case m.total > document.MaxTrafficBytes:
		return 0, errLargeFile
	case m.inValue > document.MaxBytes:
		return 0, errLargeAnswer
	}
	n, err := m.from.Read(p[:min(len(p), piece)])
	m.total += n
	m.inValue += n
	m.newlines += bytes.Count(p[:n], newline)
	return n, err
}

// place returns where the value that was just read starts or, if that is nil, where the next one does.
func (m *meter) place(decoder *jsontext.Decoder, value []byte) jsonx.Position {
	unread := decoder.UnreadBuffer()
	if value == nil {
		unread = bytes.TrimLeft(unread, ", \t\r\n")
	}
	line := 1 + m.newlines - bytes.Count(unread, newline) - bytes.Count(value, newline)
	return jsonx.Position{Line: int32(line)}
}
