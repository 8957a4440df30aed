// Package traffic reads other programs' records of traffic with a model: cassettes of VCR.py, go-vcr and Ruby VCR,
// HAR, logs and fine-tuning data.
//
// It works in two layers. A container (JSON Lines, JSON or YAML) yields one record at a time, so that memory does not
// grow with the file. The table of readers then turns each record into exchanges. It assumes nothing of a file, and
// does not look into the requests and replies that it finds.
package traffic

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// reader reads one kind of record.
type reader struct {
	recognises func(record gjson.Result) bool
	read       func(record gjson.Result, visit func(wire.Exchange))
}

// readers holds every kind of record. The first that recognises one reads it.
var readers = []reader{
	{isHTTPEntry, readHTTPEntry},
	{isLiteLLMRecord, readLiteLLMRecord},
	{isTrainingExample, readTrainingExample},
}

const (
	// maxRecord is the limit on one record, which is held in memory.
	maxRecord = 2 * wire.MaxBody
	// lookAhead is how much of a file's start decides which container it is.
	lookAhead = 1 << 20
)

// Read returns all that Each visits.
func Read(path string, report document.Reporter) ([]wire.Exchange, error) {
	var all []wire.Exchange
	err := Each(path, report, func(x wire.Exchange) { all = append(all, x) })
	return all, err
}

// Each visits a file's exchanges in order. It reports an empty file, and the lines of JSON Lines that it cannot read.
func Each(path string, report document.Reporter, visit func(wire.Exchange)) error {
	if err := CheckSize(path); err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	s := &scan{path: path, report: report, visit: visit}
	err = s.run(bufio.NewReaderSize(document.Decoded(file), lookAhead))
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		_, err = file.Seek(0, io.SeekStart)
		at := positionAt(file, document.MaxTrafficBytes)
		const message = "this is not UTF-8 text; unpack the file if it is compressed, or else save it as UTF-8"
		return errors.Join(document.Problem{File: path, Position: at, Message: message}, err)
	}
	return err
}

// CheckSize refuses a file that is past the limit, without reading it.
func CheckSize(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return document.Problem{File: path, Message: "this is a folder; name the files in it"}
	case info.Size() > document.MaxTrafficBytes:
		const format = "the file is larger than the limit of %d MiB; split it, and give the parts together"
		return document.Problem{File: path, Message: fmt.Sprintf(format, document.MaxTrafficBytes>>20)}
	}
	return nil
}

// scan is the reading of one file.
type scan struct {
	path   string
	report document.Reporter
	visit  func(wire.Exchange)

	recognised bool
	// strangers counts the records that no reader knows, and advice says what the first of them is.
	strangers int
	advice    string
}

func (s *scan) run(text *bufio.Reader) error {
	start, err := text.Peek(lookAhead)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	start = bytes.TrimSpace(start)
	lines := s.isLines(start)
	switch {
	case lines:
		err = s.readLines(text)
	case bytes.HasPrefix(start, []byte("{")) || bytes.HasPrefix(start, []byte("[")):
		err = s.readJSON(text)
	default:
		err = s.readYAML(text)
	}
	switch {
	case err != nil:
		return err
	case len(start) == 0 && !s.recognised:
		s.report(jsonx.Position{}, "the file is empty; record some traffic first, as with `tooltrial proxy`")
	case s.recognised:
		for range s.strangers {
			s.visit(wire.Exchange{Unusable: "they are records of something other than a request and its reply"})
		}
	case s.strangers > 0 && lines:
		s.report(jsonx.Position{}, "%s", s.advice)
	case s.strangers > 0:
		return document.Problem{File: s.path, Message: s.advice}
	case !lines:
		s.report(jsonx.Position{}, "the file lists no request; record some traffic first")
	}
	return nil
}

// isLines tells JSON Lines from a document by the name or the first line.
func (s *scan) isLines(start []byte) bool {
	first, _, _ := bytes.Cut(start, []byte("\n"))
	first = bytes.TrimSpace(first)
	if string(first) == "{" || bytes.HasPrefix(first, []byte("[")) {
		return false
	}
	if document.HasExtension(s.path, ".jsonl", ".ndjson") {
		return true
	}
	return jsonx.Valid(first) && readerOf(gjson.ParseBytes(first)) != nil
}

func readerOf(record gjson.Result) *reader {
	for i := range readers {
		if readers[i].recognises(record) {
			return &readers[i]
		}
	}
	return nil
}

// record takes one record, which is valid JSON, or a whole document that lists records.
func (s *scan) record(record gjson.Result) {
	if r := readerOf(record); r != nil {
		s.recognised = true
		r.read(record, s.visit)
		return
	}
	if list := firstOf(record, "interactions", "http_interactions", "log.entries", "@this"); list.IsArray() {
		list.ForEach(func(_, item gjson.Result) bool {
			s.record(item)
			return true
		})
		return
	}
	if s.strangers == 0 {
		s.advice = adviceOn(record)
	}
	s.strangers++
}

// firstOf returns the first of these members that is present and not null.
func firstOf(v gjson.Result, paths ...string) gjson.Result {
	for _, path := range paths {
		if member := v.Get(path); member.Type != gjson.Null {
			return member
		}
	}
	return gjson.Result{}
}
