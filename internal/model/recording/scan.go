package recording

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonl"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// maxLine allows for a request and a reply of the largest size, escaped.
const maxLine = 8 * wire.MaxBody

// asUTF8 returns a file's text. Offsets into UTF-16 are of no use, so such a file is held in memory.
func (f *File) asUTF8(file *os.File) (io.ReaderAt, error) {
	mark := make([]byte, 2)
	_, _ = file.ReadAt(mark, 0) // a shorter file has no mark
	if mark[0] < 0xFE {
		return file, nil
	}
	if f.writer != nil {
		return nil, fmt.Errorf("%s: save the recording as UTF-8 before adding to it", file.Name())
	}
	text, err := document.ReadText(file.Name(), document.MaxTrafficBytes)
	return bytes.NewReader(text), err
}

// wholeLines is the part of a file that is sound. Its length is 0 where no recording has begun.
type wholeLines struct {
	length int64
	// ended is false where the last line lacks its line end.
	ended bool
}

// scan indexes a file. It passes over a last line that a killed writer left torn.
func (f *File) scan(file *os.File) (wholeLines, error) {
	from, err := f.asUTF8(file)
	if err != nil {
		return wholeLines{}, err
	}
	return f.scanText(file.Name(), from)
}

func (f *File) scanText(name string, from io.ReaderAt) (wholeLines, error) {
	var whole wholeLines
	for line, err := range jsonl.Lines(io.NewSectionReader(from, 0, math.MaxInt64), maxLine) {
		if err != nil {
			return whole, fmt.Errorf("%s:%d: %w", name, line.Number, err)
		}
		// Any line may have a byte order mark, as recordings can be joined with cat.
		text := bytes.TrimSpace(bytes.TrimPrefix(line.Text, []byte("\uFEFF")))
		if len(text) == 0 {
			continue
		}
		opened := whole.length > 0
		valid := jsonx.Valid(text)
		// Only a start of our header counts as torn, so that somebody's one-line file is never cut away.
		torn := !valid && !line.Ended && (opened || strings.HasPrefix(header, string(text)))
		if torn {
			break
		}
		if err := checkLine(text, valid, opened); err != nil {
			return whole, fmt.Errorf("%s:%d: %w", name, line.Number, err)
		}
		indent := bytes.IndexByte(line.Text, text[0])
		f.index(text, from, line.Offset+int64(indent))
		whole = wholeLines{length: line.End, ended: line.Ended}
	}
	return whole, nil
}

func checkLine(text []byte, valid, opened bool) error {
	isHeader := valid && gjson.GetBytes(text, "type").Str == headerLine
	switch {
	case !isHeader && !opened:
		return errors.New("this is not a recording, which --record writes")
	case !valid:
		return errors.New("the line is not JSON; if a merge damaged it, delete the line and record again")
	case !isHeader:
		return nil
	}
	if found := gjson.GetBytes(text, "version"); found.Int() != version {
		return fmt.Errorf("the recording is of version %s, and this tooltrial reads version %d", found.Raw, version)
	}
	return nil
}
