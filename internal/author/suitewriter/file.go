package suitewriter

import (
	"bytes"
	"os"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// file is a suite that somebody may have edited.
type file struct {
	// Text is its content as UTF-8, and Root what that says.
	Text []byte
	Root *jsonx.Value

	path  string
	saved []byte
}

func readFile(path string) (*file, error) {
	text, err := document.ReadText(path, document.MaxBytes)
	if err != nil {
		return nil, err
	}
	root, err := document.Parse(path, text)
	if err != nil {
		return nil, err
	}
	saved, err := os.ReadFile(path)
	return &file{Text: text, Root: root, path: path, saved: saved}, err
}

// marked holds the encodings that a file names in its first bytes.
var marked = map[string]encoding.Encoding{
	"\xEF\xBB\xBF": unicode.UTF8BOM,
	"\xFF\xFE":     unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"\xFE\xFF":     unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

func (f *file) encoding() encoding.Encoding {
	for mark, named := range marked {
		if bytes.HasPrefix(f.saved, []byte(mark)) {
			return named
		}
	}
	return encoding.Nop
}

// Replace gives the file another text in one step, with the encoding and the permissions that it had.
func (f *file) Replace(text []byte) error {
	encoded, err := f.encoding().NewEncoder().Bytes(text)
	if err != nil {
		return err
	}
	if current, err := os.ReadFile(f.path); err != nil || !bytes.Equal(current, f.saved) {
		return document.Problem{File: f.path, Message: "the file was changed meanwhile, and is left so; try again"}
	}
	return output.WriteBytes(f.path, encoded)
}
