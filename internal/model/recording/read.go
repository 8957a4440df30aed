package recording

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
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

func newFile() *File { return &File{byKey: map[string]*entry{}, byCase: map[string][]*entry{}} }

// Open opens recordings for replay, as one.
func Open(paths ...string) (*File, error) {
	f := newFile()
	for _, path := range paths {
		file, err := os.Open(path)
		if err == nil {
			f.files = append(f.files, file)
			var whole int64
			if whole, _, err = f.scan(file); err == nil && whole == 0 {
				err = fmt.Errorf("%s: the recording is empty", path)
			}
		}
		if err != nil {
			return nil, errors.Join(err, f.Close())
		}
	}
	return f, nil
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

func (f *File) find(key string) *entry {
	f.mutex.RLock()
	defer f.mutex.RUnlock()
	e := f.byKey[key]
	if e != nil {
		e.used.Store(true)
	}
	return e
}

// Has reports whether the recording holds an exchange.
func (f *File) Has(key string) bool { return f.find(key) != nil }

// Answer returns the recorded answer under a key, or nil. Its body holds refs in place of echoed tools.
func (f *File) Answer(key string) (*client.Answer, error) {
	e := f.find(key)
	if e == nil {
		return nil, nil
	}
	var x exchange
	if err := e.decode(&x); err != nil {
		return nil, fmt.Errorf("reading the recording: %w", err)
	}
	answer := &client.Answer{ID: x.ID, Status: x.Status, Body: x.Body, LatencyMS: x.LatencyMS, FirstCallMS: x.FirstCallMS, Imported: x.Imported}
	answer.Reply, answer.Failure = x.api().Decode(x.Status, x.Body)
	return answer, nil
}

// Result returns what a live tool returned for a call, or nil.
func (f *File) Result(key string) (*Result, error) {
	e, result := f.find(key), new(Result)
	if e == nil {
		return nil, nil
	}
	return result, e.decode(result)
}

// Definition returns the definition with this ref, or null if the recording lacks it.
func (f *File) Definition(ref string) []byte {
	var line definition
	if e := f.find(ref); e == nil || e.decode(&line) != nil || line.Definition == nil {
		return []byte("null")
	}
	return line.Definition
}

// Echo puts back into a stored reply the tools that it echoed.
func (f *File) Echo(api *wire.API, body string, sent [][]byte) string {
	for _, list := range echoes(api, body) {
		tools := sent
		if list != sameTools {
			tools = f.definitions(gjson.Parse(list))
		}
		body = strings.ReplaceAll(body, list, "["+string(bytes.Join(tools, []byte(",")))+"]")
	}
	return body
}

func (f *File) definitions(refs gjson.Result) [][]byte {
	var tools [][]byte
	for _, ref := range refs.Array() {
		tools = append(tools, f.Definition(ref.Str))
	}
	return tools
}

// Traffic yields every exchange as it went over the wire, in the file's order.
func (f *File) Traffic() iter.Seq2[wire.Exchange, error] {
	return func(yield func(wire.Exchange, error) bool) {
		for _, e := range slices.Clone(f.entries) {
			if e.kind != exchangeLine {
				continue
			}
			x, err := f.whole(e)
			request, refs := string(x.Request), gjson.GetBytes(x.Request, "tools")
			tools := f.definitions(refs)
			if refs.IsArray() {
				request = request[:refs.Index] + "[" + string(bytes.Join(tools, []byte(","))) + "]" + request[refs.Index+len(refs.Raw):]
			}
			if !yield(wire.Exchange{API: apis.Named(x.API), Request: request, Status: x.Status, Response: f.Echo(x.api(), x.Body, tools)}, err) {
				return
			}
		}
	}
}
