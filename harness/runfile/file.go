package runfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Writer returns a sink that gives w each line in one write, so that a killed run loses at most its last.
func Writer(w io.Writer) Sink {
	var buffer bytes.Buffer
	return func(line Line) error {
		buffer.Reset()
		buffer.WriteString(`{"type":"`)
		buffer.WriteString(line.lineType())
		buffer.WriteByte('"')
		opening := buffer.Len()
		if err := jsonx.MarshalTo(&buffer, line); err != nil {
			return err
		}
		buffer.Bytes()[opening] = ','
		buffer.WriteByte('\n')
		_, err := w.Write(buffer.Bytes())
		return err
	}
}

const maxLine = 256 << 20

// Read gives a sink the lines of a run file. It skips types that it does not
// know, and a torn last line. An error from the sink is returned with its place.
func Read(path string, sink Sink) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewScanner(document.Decoded(file))
	lines.Buffer(make([]byte, 1<<16), maxLine)
	// The scanner would search a long line from its start after every read.
	searched := 0
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if !atEOF && bytes.IndexByte(data[searched:], '\n') < 0 {
			searched = len(data)
			return 0, nil, nil
		}
		searched = 0
		return bufio.ScanLines(data, atEOF)
	})
	var torn error
	opened := false
	for number := 1; lines.Scan(); number++ {
		text := bytes.TrimSpace(lines.Bytes())
		if len(text) == 0 {
			continue
		}
		if torn != nil {
			return torn
		}
		line, err := decode(text, opened)
		if err == nil && line != nil {
			opened, err = true, sink(line)
		} else if opened && !jsonx.Valid(text) {
			torn, err = fmt.Errorf("%s:%d: the line is not JSON", path, number), nil
		}
		if err != nil {
			return fmt.Errorf("%s:%d: %w", path, number, err)
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return fmt.Errorf("%s: a line is longer than the limit of %d MiB", path, maxLine>>20)
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if !opened {
		return fmt.Errorf("%s: the run file is empty", path)
	}
	return nil
}

func decode(text []byte, opened bool) (Line, error) {
	var line Line
	switch kind := gjson.GetBytes(text, "type").Str; {
	case kind == "run":
		if version := gjson.GetBytes(text, "version").Int(); version < 1 || version > Version {
			return nil, fmt.Errorf("the run file is of version %d, and this tooltrial reads up to version %d", version, Version)
		}
		line = new(Header)
	case kind == "recording" && !opened:
		return nil, errors.New("this is a recording, not a run file; run with --replay and --out to make one")
	case !opened:
		return nil, errors.New("this is not a run file, which --out writes")
	case kind == "trial":
		line = new(Trial)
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

// Run is a run held in memory. Its zero value is ready for Add.
type Run struct {
	// Trials holds the trials in the order in which they ended.
	Trials []*Trial
	lines  []Line
}

// Load reads a run file, or the shards of one run, into memory.
func Load(paths ...string) (*Run, error) {
	run := new(Run)
	for _, path := range paths {
		if err := Read(path, run.Add); err != nil {
			return nil, err
		}
	}
	return run, nil
}

// Add is the Sink that fills the run.
func (r *Run) Add(line Line) error {
	if trial, ok := line.(*Trial); ok {
		r.Trials = append(r.Trials, trial)
	}
	r.lines = append(r.lines, line)
	return nil
}

// Send gives a sink all of the run's lines.
func (r *Run) Send(sink Sink) error {
	for _, line := range r.lines {
		if err := sink(line); err != nil {
			return err
		}
	}
	return nil
}
