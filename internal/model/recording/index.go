package recording

import (
	"io"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// entry is the place of one line.
type entry struct {
	kind, key string
	model     string
	caseID    string
	draw      int
	// outline is the length of the request, which grows with the tool count and along a conversation.
	outline int
	// after is the key of the exchange that this one continues.
	after string
	place
	used atomic.Bool
}

type place struct {
	from   io.ReaderAt
	offset int64
	length int
}

func (e *entry) text() ([]byte, error) {
	text := make([]byte, e.length)
	_, err := e.from.ReadAt(text, e.offset)
	return text, err
}

func (e *entry) decode(into any) error {
	text, err := e.text()
	if err != nil {
		return err
	}
	return jsonx.Unmarshal(text, into)
}

// describe reads the members of a line that memory holds.
func (e *entry) describe(text []byte) {
	gjson.ParseBytes(text).ForEach(func(name, value gjson.Result) bool {
		switch name.Str {
		case "type":
			e.kind = strings.Clone(value.Str)
		case "key":
			e.key = strings.Clone(value.Str)
		case "case":
			e.caseID = strings.Clone(value.Str)
		case "model":
			e.model = strings.Clone(value.Str)
		case "draw":
			e.draw = int(value.Int())
		case "after":
			e.after = strings.Clone(value.Str)
		case "request_bytes":
			e.outline = int(value.Int())
		case "request":
			e.outline = len(value.Raw)
		}
		// The reply, which is most of a line, comes after the request and need not be read.
		return e.outline == 0 || e.key == "" || e.kind == ""
	})
}

// givesWay reports whether a later line with its key takes this one's place. A refusal does, as it may not last.
func (e *entry) givesWay() bool {
	if e.kind != exchangeLine {
		return isNote(e.kind) || e.kind == searchLine || e.kind == sentLine
	}
	var x exchange
	return e.decode(&x) == nil && x.Status != http.StatusOK
}

// index notes a line's place. The first answer under a key stands, and the last setup.
func (f *File) index(text []byte, from io.ReaderAt, offset int64) *entry {
	e := &entry{place: place{from, offset, len(text)}}
	e.describe(text)
	earlier := f.byKey[e.key]
	switch {
	case e.kind == headerLine:
		return earlier
	case earlier != nil && earlier.givesWay():
		f.replaced = append(f.replaced, &entry{kind: earlier.kind, place: earlier.place})
		earlier.place = e.place
		return earlier
	case earlier != nil && e.key != "":
		return earlier
	}
	f.byKey[e.key] = e
	f.entries = append(f.entries, e)
	if e.kind == exchangeLine {
		f.byCase[e.caseID] = append(f.byCase[e.caseID], e)
	}
	return e
}

// find returns the line with a key, or nil. Being asked for is what keeps a line from pruning.
func (f *File) find(key string) *entry {
	f.mutex.RLock()
	defer f.mutex.RUnlock()
	e := f.byKey[key]
	if e != nil {
		e.used.Store(true)
	}
	return e
}
