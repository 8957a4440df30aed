package output

import (
	"bufio"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

// longestDelay is how long bytes may wait for others to share their system call.
const longestDelay = 5 * time.Millisecond

// Lazy is a file of lines that is made only when the first bytes come, so that a command which never
// starts leaves none.
type Lazy struct {
	Path string

	mutex  sync.Mutex
	file   *os.File
	buffer *bufio.Writer
}

func (l *Lazy) Write(p []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.file == nil {
		file, err := create(l.Path)
		if err != nil {
			return 0, err
		}
		l.file = file
		l.buffer = bufio.NewWriterSize(withhold.NewWriter(l.file), 64<<10)
	}
	if l.buffer.Buffered() == 0 {
		time.AfterFunc(longestDelay, func() { _ = l.flush() }) // the buffer keeps the error for the next write
	}
	return l.buffer.Write(p)
}

func (l *Lazy) flush() error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.buffer.Flush()
}

// Close closes the file, if it was opened.
func (l *Lazy) Close() error {
	if l.file == nil {
		return nil
	}
	return errors.Join(l.flush(), l.file.Close())
}
