package recording

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/suites/examples"
)

// ErrBusy is the refusal of a second writer.
var ErrBusy = output.ErrBusy

// writer is the part of a File that only one being recorded has.
type writer struct {
	file   *os.File
	size   int64
	unlock func() error
	keys   withhold.Secrets
	// conversations holds the long requests stored since it was opened, which later ones may continue.
	conversations map[conversationID]*entry
}

// Extend opens a recording to add to it, creating it if need be. A second writer is refused.
func Extend(path string) (*File, error) {
	if strings.HasPrefix(path, examples.Prefix) {
		return nil, fmt.Errorf("%s: an example's recording can only be replayed", path)
	}
	path = output.Resolved(path)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: a recording must be a plain file", path)
	}
	unlock, err := output.Lock(path)
	if err != nil {
		return nil, err
	}
	f := newFile()
	f.writer = &writer{unlock: unlock, keys: withhold.Keys(os.Environ()), conversations: map[conversationID]*entry{}}
	if err := f.openForWriting(path); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// openForWriting indexes a file, and leaves it ending in a whole line.
func (f *File) openForWriting(path string) error {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	f.file = file
	f.files = []*os.File{file}
	whole, err := f.scan(file)
	if err != nil {
		return err
	}
	f.size = whole.length
	if err := file.Truncate(f.size); err != nil {
		return err
	}
	switch {
	case f.size == 0:
		return f.write([]byte(header))
	case !whole.ended:
		return f.write([]byte("\n"))
	}
	return nil
}

// write appends text whole or not at all.
func (w *writer) write(text []byte) error {
	if _, err := w.file.WriteAt(text, w.size); err != nil {
		return errors.Join(fmt.Errorf("writing the recording: %w", err), w.file.Truncate(w.size))
	}
	w.size += int64(len(text))
	return nil
}

// add stores a line unless its key has one. The caller holds the mutex.
func (f *File) add(kind, key string, content any) error {
	earlier := f.byKey[key]
	if earlier != nil && !earlier.givesWay() {
		return nil
	}
	members, err := jsonx.Marshal(content)
	if err != nil {
		return err
	}
	line := fmt.Appendf(nil, `{"type":%q,"key":%q,%s`, kind, key, f.keys.Mask(string(members[1:])))
	if earlier != nil {
		if text, _ := earlier.text(); bytes.Equal(text, line) {
			earlier.used.Store(true)
			return nil
		}
	}
	offset := f.size
	if err := f.write(append(line, '\n')); err != nil {
		return err
	}
	f.index(line, f.file, offset).used.Store(true)
	return nil
}

// Store adds an exchange, and the definitions in it that are new.
func (f *File) Store(q *Question, answer *client.Answer) error {
	body, tools := withoutEchoes(q, answer.Body)
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, t := range tools {
		if err := f.add(toolLine, t.ref, definition{t.text}); err != nil {
			return err
		}
	}
	return f.addExchange(q, answer, body)
}

func (f *File) addExchange(q *Question, answer *client.Answer, body string) error {
	x := exchange{
		Case:        q.Case,
		Model:       q.Model,
		Draw:        q.Draw,
		API:         q.API.Name,
		Request:     q.Outline,
		ID:          answer.ID,
		Imported:    answer.Imported,
		Status:      answer.Status,
		LatencyMS:   answer.LatencyMS,
		FirstCallMS: answer.FirstCallMS,
		Body:        body,
	}
	if q.SharesTexts {
		var err error
		if x.Request, err = f.shareTexts(x.Request); err != nil {
			return err
		}
	}
	key := q.Key()
	conversation, long := f.shorten(&x)
	if err := f.add(exchangeLine, key, x); err != nil {
		return err
	}
	if long {
		f.conversations[conversation] = f.byKey[key]
	}
	return nil
}

// StoreResult adds what a live tool returned.
func (f *File) StoreResult(key string, result Result) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.add(resultLine, key, result)
}
