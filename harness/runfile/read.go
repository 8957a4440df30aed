package runfile

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonl"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

const maxLine = 256 << 20

// Read gives a sink the lines of a run file. It skips types that it does not
// know, and a torn last line. An error from the sink is returned with its place.
func Read(path string, sink Sink) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	r := &reader{path: path, sink: sink}
	for line, readErr := range jsonl.Lines(document.Decoded(file), maxLine) {
		// What came before a failure goes first: "this is not a run file" says more than "invalid UTF-8".
		if err := r.take(line); err != nil {
			return err
		}
		if _, tooLong := errors.AsType[*jsonl.TooLongError](readErr); tooLong {
			return fmt.Errorf("%s: a line is longer than the limit of %d MiB", path, maxLine>>20)
		}
		if readErr != nil {
			return fmt.Errorf("%s: %w", path, readErr)
		}
	}
	if !r.opened {
		return fmt.Errorf("%s: the run file is empty", path)
	}
	return nil
}

// reader is the reading of one run file.
type reader struct {
	path string
	sink Sink
	// opened is set once the header has been read.
	opened bool
	// torn is the error for a line that is not JSON. It counts only if another line follows.
	torn error
}

// take gives one line to the sink.
func (r *reader) take(raw jsonl.Line) error {
	text := bytes.TrimSpace(raw.Text)
	if len(text) == 0 {
		return nil
	}
	if r.torn != nil {
		return r.torn
	}
	line, err := decode(text, r.opened)
	switch {
	case err == nil && line != nil:
		r.opened = true
		err = r.sink(line)
	case r.opened && !jsonx.Valid(text):
		r.torn = fmt.Errorf("%s:%d: the line is not JSON", r.path, raw.Number)
		return nil
	}
	if err != nil {
		return fmt.Errorf("%s:%d: %w", r.path, raw.Number, err)
	}
	return nil
}

// decode returns nil for a type of line that this version does not know.
func decode(text []byte, opened bool) (Line, error) {
	var line Line
	switch kind := gjson.GetBytes(text, "type").Str; {
	case kind == "run":
		if version := gjson.GetBytes(text, "version").Int(); version < 1 || version > Version {
			const format = "the run file is of version %d, and this tooltrial reads up to version %d"
			return nil, fmt.Errorf(format, version, Version)
		}
		line = new(Header)
	case kind == "recording" && !opened:
		return nil, errors.New("this is a recording, not a run file; " +
			"make one of it with `tooltrial run SUITE --replay RECORDING --out RUN`")
	case !opened:
		return nil, errors.New("this is not a run file, which --out writes")
	case kind == "trial":
		line = new(Trial)
	case kind == "confirmation":
		line = new(Confirmation)
	case kind == "revision":
		line = new(Revision)
	case kind == "tool":
		line = new(Tool)
	case kind == "case":
		line = new(Case)
	case kind == "end":
		line = new(End)
	default:
		return nil, nil
	}
	return line, jsonx.Unmarshal(text, line)
}

// File returns a function that sends the lines of a run file, or of the shards of one run.
func File(paths ...string) func(Sink) error {
	return func(sink Sink) error {
		for _, path := range paths {
			if err := Read(path, sink); err != nil {
				return err
			}
		}
		return nil
	}
}
