package traffic

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/author/traces"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// scan is the reading of one file.
type scan struct {
	path   string
	report document.Reporter
	reader *Reader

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
			const reason = "they are records of something other than a request and its reply"
			s.reader.visit(wire.Exchange{Unusable: reason}, traces.Origin{})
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
	return jsonx.Valid(first) && kindOf(gjson.ParseBytes(first)) != nil
}

func kindOf(record gjson.Result) *kind {
	for i := range kinds {
		if kinds[i].recognises(record) {
			return &kinds[i]
		}
	}
	return nil
}

// record takes one record, which is valid JSON, or a whole document that lists records.
func (s *scan) record(record gjson.Result) {
	if k := kindOf(record); k != nil {
		s.recognised = true
		k.read(s.reader, record)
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
