package traces

import (
	"fmt"
	"os"
)

// spool keeps texts in a temporary file, which it makes when it first needs it.
type spool struct {
	file *os.File
	size int64
	// err is the first failure, after which nothing is kept.
	err error
}

// place is where a text is kept. Its zero value stands for the empty text.
type place struct {
	offset int64
	size   int
}

func (s *spool) put(text string) place {
	if s.file == nil && s.err == nil {
		s.open()
	}
	if s.err != nil {
		return place{}
	}
	if _, err := s.file.WriteString(text); err != nil {
		s.err = fmt.Errorf("import needs temporary space of about twice the traces' size: %w", err)
	}
	at := place{offset: s.size, size: len(text)}
	s.size += int64(len(text))
	return at
}

func (s *spool) open() {
	s.file, s.err = os.CreateTemp("", "tooltrial-traces-")
	if s.err == nil {
		// Where an open file can be removed, nothing stays behind even if the process is killed.
		_ = os.Remove(s.file.Name())
	}
}

func (s *spool) get(at place) string {
	if s.err != nil {
		return ""
	}
	text := make([]byte, at.size)
	_, s.err = s.file.ReadAt(text, at.offset)
	return string(text)
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
		s.file = nil
	}
}
