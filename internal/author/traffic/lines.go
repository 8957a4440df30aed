package traffic

import (
	"errors"
	"io"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonl"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// readLines reads JSON Lines. It reports a bad line and goes on, as logs are often cut off or interleaved.
func (s *scan) readLines(text io.Reader) error {
	for line, err := range jsonl.Lines(text, maxRecord) {
		number := int32(line.Number)
		_, tooLong := errors.AsType[*jsonl.TooLongError](err)
		switch {
		case tooLong:
			s.report(jsonx.Position{Line: number}, "%v", errLongRecord)
		case err != nil:
			return err
		default:
			s.line(line.Text, number)
		}
	}
	return nil
}

func (s *scan) line(line []byte, number int32) {
	if jsonx.Valid(line) {
		s.record(gjson.ParseBytes(line))
		return
	}
	// Parsing says what is wrong, but takes many times a line's size in memory.
	if len(line) > lookAhead {
		s.report(jsonx.Position{Line: number}, "the line is not JSON")
		return
	}
	v, err := jsonx.ParseLoose(line)
	if syntax, ok := errors.AsType[*jsonx.SyntaxError](err); ok {
		s.report(jsonx.Position{Line: number, Column: syntax.Column}, "%s", syntax.Reason)
		return
	}
	s.record(gjson.Parse(v.String()))
}
