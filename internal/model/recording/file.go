package recording

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/suites/examples"
)

// File is an open recording. Memory holds where each line is, not what it says. It is safe for concurrent use.
type File struct {
	mutex  sync.RWMutex
	byKey  map[string]*entry
	byCase map[string][]*entry
	// entries holds every line in the order of arrival.
	entries []*entry
	// replaced holds the lines that later ones with their keys took the place of.
	replaced []*entry
	// keepsHistory is set where pruning is to keep a note of those.
	keepsHistory bool
	files        []*os.File
	*writer
}

func newFile() *File { return &File{byKey: map[string]*entry{}, byCase: map[string][]*entry{}} }

// Open opens recordings for replay, as one. A path may be example:NAME.
func Open(paths ...string) (*File, error) {
	f := newFile()
	for _, path := range paths {
		if err := f.openForReading(path); err != nil {
			return nil, errors.Join(err, f.Close())
		}
	}
	return f, nil
}

func (f *File) openExample(name string) error {
	text, err := examples.Recording(name)
	if err != nil {
		return err
	}
	_, err = f.scanText(examples.Prefix+name, bytes.NewReader(text))
	return err
}

func (f *File) openForReading(path string) error {
	if name, isExample := strings.CutPrefix(path, examples.Prefix); isExample {
		return f.openExample(name)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	f.files = append(f.files, file)
	whole, err := f.scan(file)
	if err != nil {
		return err
	}
	if whole.length == 0 {
		return fmt.Errorf("%s: the recording is empty", path)
	}
	return nil
}

// Is reports whether a file starts as a recording does.
func Is(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(document.Decoded(file), 200))
	return gjson.GetBytes(start, "type").Str == headerLine
}

// Close closes the recording as it stands. Closing it again does nothing.
func (f *File) Close() error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	var err error
	for _, file := range f.files {
		err = errors.Join(err, file.Close())
	}
	f.files = nil
	if f.writer != nil {
		err = errors.Join(err, f.unlock())
	}
	return err
}
