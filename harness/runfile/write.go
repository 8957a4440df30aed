package runfile

import (
	"bytes"
	"io"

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
		// The line's own opening brace becomes the comma after its type.
		buffer.Bytes()[opening] = ','
		buffer.WriteByte('\n')
		_, err := w.Write(buffer.Bytes())
		return err
	}
}
