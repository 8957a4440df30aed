package withhold

import (
	"io"
	"os"
	"slices"
	"strings"
	"sync"
)

// Writer masks the keys of this process's environment in all that is written to it. It is safe for concurrent use.
type Writer struct {
	// To is what it writes to.
	To   io.Writer
	keys Secrets

	mutex sync.Mutex
	// held is the end of what has been written, where a key may have begun.
	held string
}

// NewWriter returns a writer, which must be flushed unless its text ends in a line break.
func NewWriter(to io.Writer) *Writer { return &Writer{To: to, keys: Keys(os.Environ())} }

func (w *Writer) Write(p []byte) (int, error) {
	if len(w.keys) == 0 {
		return w.To.Write(p)
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	text := w.keys.Mask(w.held + string(p))
	end := max(len(text)-len(w.keys[0]), 0)
	for end < len(text) && !w.mayBeginKey(text[end:]) {
		end++
	}
	w.held = text[end:]
	_, err := io.WriteString(w.To, text[:end])
	return len(p), err
}

func (w *Writer) mayBeginKey(text string) bool {
	return slices.ContainsFunc(w.keys, func(key string) bool { return strings.HasPrefix(key, text) })
}

// Flush writes what is held back.
func (w *Writer) Flush() error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.held == "" {
		return nil
	}
	_, err := io.WriteString(w.To, w.held)
	w.held = ""
	return err
}
