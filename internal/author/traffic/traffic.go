// Package traffic reads other programs' records of traffic with a model: cassettes of VCR.py, go-vcr and Ruby VCR,
// HAR, traces, logs and fine-tuning data.
//
// It works in two layers. A container (JSON Lines, JSON or YAML) yields one record at a time, so that memory does not
// grow with the file. The table of kinds then turns each record into exchanges. It assumes nothing of a file, and
// does not look into the requests and replies that it finds.
package traffic

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding"

	"github.com/tooltrial/tooltrial/internal/author/traces"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// kind is one kind of record.
type kind struct {
	recognises func(record gjson.Result) bool
	read       func(r *Reader, record gjson.Result)
}

// kinds holds every kind of record. The first that recognises one reads it.
var kinds = []kind{
	{isHTTPEntry, atOnce(readHTTPEntry)},
	{isLiteLLMRecord, atOnce(readLiteLLMRecord)},
	{isTrainingExample, atOnce(readTrainingExample)},
	{traces.Recognises, func(r *Reader, record gjson.Result) { r.spans.Add(record) }},
}

// atOnce is for the records that hold whole exchanges.
func atOnce(read func(gjson.Result, func(wire.Exchange))) func(*Reader, gjson.Result) {
	return func(r *Reader, record gjson.Result) {
		label := firstOf(record, "conversation_id", "session_id", "thread_id", "conversation", "session", "trace_id")
		origin := traces.Origin{}
		if label.Type != gjson.JSON {
			origin.Label = strings.Clone(label.String())
		}
		read(record, func(x wire.Exchange) { r.visit(x, origin) })
	}
}

const (
	// maxRecord is the limit on one record, which is held in memory.
	maxRecord = 2 * wire.MaxBody
	// lookAhead is how much of a file's start decides which container it is.
	lookAhead = 1 << 20
)

// Reader reads any number of files as one body of traffic. It must be closed.
type Reader struct {
	visit func(wire.Exchange, traces.Origin)
	spans traces.Collector
}

// NewReader returns a reader that gives each exchange to visit. tools stand in where a trace records no definitions.
func NewReader(tools []*tool.Definition, visit func(wire.Exchange, traces.Origin)) *Reader {
	return &Reader{visit: visit, spans: traces.Collector{Tools: tools}}
}

// Read returns the exchanges of one file.
func Read(path string, report document.Reporter) ([]wire.Exchange, error) {
	var all []wire.Exchange
	r := NewReader(nil, func(x wire.Exchange, _ traces.Origin) { all = append(all, x) })
	defer r.Close()
	err := r.File(path, report)
	if err == nil {
		err = r.Finish(context.Background())
	}
	return all, err
}

// Finish visits the exchanges of traces, which are whole only once every file has been read.
func (r *Reader) Finish(ctx context.Context) error { return r.spans.Each(ctx, r.visit) }

// SawTraces reports whether any file held a trace.
func (r *Reader) SawTraces() bool { return r.spans.Used() }

// Close removes what the reader has kept on disk.
func (r *Reader) Close() { r.spans.Close() }

// File visits a file's exchanges in order. It reports an empty file, and the lines of JSON Lines that it cannot read.
func (r *Reader) File(path string, report document.Reporter) error {
	if err := CheckSize(path); err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	s := &scan{path: path, report: report, reader: r}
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
