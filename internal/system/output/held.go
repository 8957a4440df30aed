package output

import (
	"errors"
	"io"
	"os"
)

// Held is a file that replaces an older one only from the call of Release on.
// Until then, what is written waits in a temporary file. With nothing to lose, it does not wait.
type Held struct {
	file    Lazy
	waiting *os.File
}

// Hold returns the file at a path, which it leaves as it is.
func Hold(path string) (*Held, error) {
	h := &Held{file: Lazy{Path: path}}
	if _, exists := Older(path); !exists {
		return h, nil
	}
	waiting, err := os.CreateTemp("", "tooltrial-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(waiting.Name()) // so that a kill leaves nothing; Windows refuses until it is closed
	h.waiting = waiting
	return h, nil
}

func (h *Held) Write(p []byte) (int, error) {
	if h.waiting != nil {
		return h.waiting.Write(p)
	}
	return h.file.Write(p)
}

// Holding reports whether the older file is still in place.
func (h *Held) Holding() bool { return h.waiting != nil }

// Release replaces the older file with what has been written so far.
func (h *Held) Release() error {
	if h.waiting == nil {
		return nil
	}
	if _, err := h.waiting.Seek(0, io.SeekStart); err != nil {
		return err
	}
	_, err := io.Copy(&h.file, h.waiting)
	return errors.Join(err, h.discard())
}

func (h *Held) discard() error {
	waiting := h.waiting
	if waiting == nil {
		return nil
	}
	h.waiting = nil
	defer os.Remove(waiting.Name())
	return waiting.Close()
}

// Close closes the file. What was not released is dropped.
func (h *Held) Close() error { return errors.Join(h.discard(), h.file.Close()) }
