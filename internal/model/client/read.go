package client

import (
	"errors"
	"io"
	"strings"
	"sync"
	"time"
)

// arrival says when a body had come up to an offset.
type arrival struct {
	offset int
	after  time.Duration
}

type readBuffer [32 << 10]byte

var buffers = sync.Pool{New: func() any { return new(readBuffer) }}

// read returns as much of a body as came, and when each piece did.
func read(body io.Reader, start time.Time) (string, []arrival, error) {
	buffer := buffers.Get().(*readBuffer)
	defer buffers.Put(buffer)
	var text strings.Builder
	var arrivals []arrival
	for {
		n, err := body.Read(buffer[:])
		if n > 0 {
			text.Write(buffer[:n])
			arrivals = append(arrivals, arrival{offset: text.Len(), after: time.Since(start)})
		}
		if errors.Is(err, io.EOF) {
			return text.String(), arrivals, nil
		}
		if err != nil {
			return text.String(), arrivals, err
		}
	}
}

// timeUntil returns how long a body took to come up to an offset, or else how long the whole took.
func timeUntil(offset int, arrivals []arrival, whole time.Duration) time.Duration {
	for _, piece := range arrivals {
		if piece.offset >= offset {
			return piece.after
		}
	}
	return whole
}
