package recording

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// maxLine allows for a request and a reply of the largest size, escaped.
const maxLine = 8 * wire.MaxBody

var errLongLine = fmt.Errorf("the line is longer than the limit of %d MiB", maxLine>>20)

// readLine returns the line at an offset, with its line end. It measures a long one before it holds it.
func readLine(lines *bufio.Reader, from io.ReaderAt, offset int64) ([]byte, error) {
	piece, err := lines.ReadSlice('\n')
	length := len(piece)
	for errors.Is(err, bufio.ErrBufferFull) && length <= maxLine {
		piece, err = lines.ReadSlice('\n')
		length += len(piece)
	}
	switch {
	case length > maxLine:
		return nil, errLongLine
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case length == len(piece):
		return piece, nil
	}
	line := make([]byte, length)
	_, err = from.ReadAt(line, offset)
	return line, err
}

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

// scan indexes a file. It returns the length of its whole lines, and whether the last of them lacks its line end.
func (f *File) scan(file *os.File) (whole int64, unended bool, err error) {
	from, err := f.asUTF8(file)
	if err != nil {
		return 0, false, err
	}
	lines := bufio.NewReaderSize(io.NewSectionReader(from, 0, 1<<62), 1<<16)
	opened := false
	for number := 1; ; number++ {
		raw, err := readLine(lines, from, whole)
		if err != nil {
			return 0, false, fmt.Errorf("%s:%d: %w", file.Name(), number, err)
		}
		text := bytes.TrimSpace(bytes.TrimPrefix(raw, []byte("\uFEFF")))
		valid := len(text) == 0 || jsonx.Valid(text)
		ended := bytes.HasSuffix(raw, []byte("\n"))
		tornByKill := !valid && !ended && (opened || strings.HasPrefix(header, string(text)))
		if len(raw) == 0 || tornByKill {
			break
		}
		if len(text) > 0 {
			if err := checkLine(text, valid, opened); err != nil {
				return 0, false, fmt.Errorf("%s:%d: %w", file.Name(), number, err)
			}
			opened = true
			f.index(text, from, whole+int64(bytes.IndexByte(raw, text[0])))
		}
		whole += int64(len(raw))
		unended = !ended
	}
	if !opened {
		whole = 0
	}
	return whole, unended, nil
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

// describe reads the members of a line that memory holds.
func (e *entry) describe(text []byte) {
	gjson.ParseBytes(text).ForEach(func(name, value gjson.Result) bool {
		switch name.Str {
		case "type":
			e.kind = strings.Clone(value.Str)
		case "key":
			e.key = strings.Clone(value.Str)
		case "case":
			e.caseID = strings.Clone(value.Str)
		case "model":
			e.model = strings.Clone(value.Str)
		case "draw":
			e.draw = int(value.Int())
		case "after":
			e.after = strings.Clone(value.Str)
		case "request_bytes":
			e.outline = int(value.Int())
		case "request":
			e.outline = len(value.Raw)
		}
		return e.outline == 0 || e.key == "" || e.kind == ""
	})
}

// index notes a line's place. The first exchange under a key stands, and the last setup.
func (f *File) index(text []byte, from io.ReaderAt, offset int64) *entry {
	e := &entry{place: place{from, offset, len(text)}}
	e.describe(text)
	earlier := f.byKey[e.key]
	switch {
	case e.kind == headerLine:
		return earlier
	case earlier != nil && replaceable(e.kind):
		f.replaced = append(f.replaced, &entry{kind: earlier.kind, place: earlier.place})
		earlier.place = e.place
		return earlier
	case earlier != nil && e.key != "":
		return earlier
	}
	f.byKey[e.key] = e
	f.entries = append(f.entries, e)
	if e.kind == exchangeLine {
		f.byCase[e.caseID] = append(f.byCase[e.caseID], e)
	}
	return e
}
