package traffic

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

var errLongRecord = fmt.Errorf("a record is larger than the limit of %d MiB", maxRecord>>20)

// listKeys name the members that list a document's records.
var listKeys = []string{"interactions", "http_interactions", "entries", "data"}

// jsonStream reads JSON documents, one after another, without holding their lists of records.
type jsonStream struct {
	*scan
	decoder *jsontext.Decoder
	text    io.Reader
	// unspent is how much more may be read before a record must end.
	unspent int
}

func (j *jsonStream) Read(p []byte) (int, error) {
	if j.unspent < 0 {
		return 0, errLongRecord
	}
	n, err := j.text.Read(p)
	j.unspent -= n
	return n, err
}

func (s *scan) readJSON(text io.Reader) error {
	j := &jsonStream{scan: s, text: text}
	j.decoder = jsontext.NewDecoder(j, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	var err error
	for err == nil {
		j.unspent = maxRecord
		switch j.decoder.PeekKind() {
		case '[':
			err = j.list()
		case '{':
			_, err = j.object()
		default:
			err = j.item()
		}
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return s.problemAt(syntax.ByteOffset, "this is not valid JSON: "+syntax.Err.Error())
	}
	if errors.Is(err, errLongRecord) {
		return s.problemAt(j.decoder.InputOffset(), errLongRecord.Error())
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (j *jsonStream) item() error {
	value, err := j.decoder.ReadValue()
	if err == nil {
		j.record(gjson.ParseBytes(value))
	}
	j.unspent = maxRecord
	return err
}

func (j *jsonStream) list() error { return j.within(']', j.item) }

// within opens a list or an object, and calls next until it ends.
func (j *jsonStream) within(end jsontext.Kind, next func() error) error {
	_, err := j.decoder.ReadToken()
	for err == nil && j.decoder.PeekKind() != end {
		err = next()
	}
	if err == nil {
		_, err = j.decoder.ReadToken()
	}
	return err
}

// object reads the records that an object lists, and reports whether it has such a list. If not, it is itself a record.
func (j *jsonStream) object() (lists bool, err error) {
	outermost := j.decoder.StackDepth() == 0
	if _, err := j.decoder.ReadToken(); err != nil {
		return false, err
	}
	var members []string
	for j.decoder.PeekKind() != '}' {
		token, err := j.decoder.ReadToken()
		if err != nil {
			return false, err
		}
		key := token.String()
		switch kind := j.decoder.PeekKind(); {
		case kind == '[' && slices.Contains(listKeys, key):
			lists = true
			err = j.list()
		case kind == '[' && slices.Contains(exportLevels, key):
			lists = true
			err = j.within(']', j.exportLevel)
		case kind == '{' && (key == "log" || key == "trace" && len(members) == 0) && outermost:
			lists, err = j.object()
		default:
			var value jsontext.Value
			value, err = j.decoder.ReadValue()
			members = append(members, jsonx.Quote(key)+":"+string(value))
		}
		if err != nil {
			return false, err
		}
	}
	if outermost && !lists {
		j.record(gjson.Parse("{" + strings.Join(members, ",") + "}"))
	}
	_, err = j.decoder.ReadToken()
	return lists, err
}

func (s *scan) problemAt(offset int64, message string) error {
	problem := document.Problem{File: s.path, Message: message}
	if file, err := os.Open(s.path); err == nil {
		defer file.Close()
		problem.Position = positionAt(file, offset)
	}
	return problem
}

// positionAt returns the place of an offset in a file's text, or of its first byte that is not text if that is earlier.
func positionAt(file io.Reader, offset int64) jsonx.Position {
	text := bufio.NewReader(io.LimitReader(document.Decoded(file), offset))
	at := jsonx.Position{Line: 1, Column: 1}
	for {
		character, _, err := text.ReadRune()
		switch {
		case err != nil:
			return at
		case character == '\n':
			at = jsonx.Position{Line: at.Line + 1, Column: 1}
		default:
			at.Column++
		}
	}
}
