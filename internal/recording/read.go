package recording

import (
	"bufio"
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

	"github.com/tooltrial/tooltrial/internal/cassette"
	"github.com/tooltrial/tooltrial/internal/client"
	"github.com/tooltrial/tooltrial/internal/document"
	"github.com/tooltrial/tooltrial/internal/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// File is an open recording. Memory holds where each line is, not what it says. It is safe for concurrent use.
type File struct {
	mutex  sync.RWMutex
	byKey  map[string]*entry
	byCase map[string][]*entry
	// entries holds every line in the order of arrival.
	entries []*entry
	files   []*os.File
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
	from    io.ReaderAt
	offset  int64
	length  int
	used    atomic.Bool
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

// maxLine allows for a request and a reply of the largest size, escaped.
const maxLine = 8 * wire.MaxBody

// scan indexes a file. It returns the length of its whole lines, and whether the last of them lacks its line end.
func (f *File) scan(file *os.File) (whole int64, unended bool, err error) {
	var from io.ReaderAt = file
	mark := make([]byte, 2)
	if _, _ = file.ReadAt(mark, 0); mark[0] >= 0xFE {
		// Offsets into UTF-16 are of no use, so such a file is held in memory.
		text, err := document.ReadText(file.Name(), document.MaxTrafficBytes)
		if err != nil || f.writer != nil {
			return 0, false, errors.Join(err, fmt.Errorf("%s: save the recording as UTF-8 before adding to it", file.Name()))
		}
		from = bytes.NewReader(text)
	}
	lines := bufio.NewScanner(io.NewSectionReader(from, 0, 1<<62))
	lines.Buffer(make([]byte, 1<<16), maxLine)
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		advance, _, err := bufio.ScanLines(data, atEOF)
		if advance == 0 {
			return 0, nil, err
		}
		return advance, data[:advance], err
	})
	opened := false
	for number := 1; lines.Scan(); number++ {
		raw := lines.Bytes()
		text := bytes.TrimSpace(bytes.TrimPrefix(raw, []byte("\uFEFF")))
		valid, ended := len(text) == 0 || jsonx.Valid(text), bytes.HasSuffix(raw, []byte("\n"))
		if !valid && !ended && (opened || strings.HasPrefix(header, string(text))) {
			break // torn by a kill
		}
		if len(text) > 0 {
			if err := checkLine(text, valid, opened); err != nil {
				return 0, false, fmt.Errorf("%s:%d: %w", file.Name(), number, err)
			}
			opened = true
			f.index(text, from, whole+int64(bytes.IndexByte(raw, text[0])))
		}
		whole, unended = whole+int64(len(raw)), !ended
	}
	if !opened {
		whole = 0
	}
	if err := lines.Err(); err != nil {
		return 0, false, fmt.Errorf("%s: %w", file.Name(), err)
	}
	return whole, unended, nil
}

func checkLine(text []byte, valid, opened bool) error {
	switch isHeader := valid && gjson.GetBytes(text, "type").Str == headerLine; {
	case !isHeader && !opened:
		return errors.New("this is not a recording, which --record writes")
	case !valid:
		return errors.New("the line is not JSON; if a merge damaged it, delete the line and record again")
	case isHeader && gjson.GetBytes(text, "version").Int() != version:
		return fmt.Errorf("the recording is of version %s, and this tooltrial reads version %d", gjson.GetBytes(text, "version").Raw, version)
	}
	return nil
}

// index notes a line's place. The first exchange under a key stands, and the last setup.
func (f *File) index(text []byte, from io.ReaderAt, offset int64) *entry {
	e := &entry{from: from, offset: offset, length: len(text)}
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
		case "request":
			e.outline = len(value.Raw)
		}
		return e.outline == 0 || e.key == "" || e.kind == ""
	})
	if earlier := f.byKey[e.key]; e.kind == headerLine || e.key != "" && earlier != nil && e.kind != setupLine {
		return earlier
	} else if earlier != nil && e.kind == setupLine {
		earlier.from, earlier.offset, earlier.length = from, offset, len(text)
		return earlier
	}
	f.byKey[e.key], f.entries = e, append(f.entries, e)
	if e.kind == exchangeLine {
		f.byCase[e.caseID] = append(f.byCase[e.caseID], e)
	}
	return e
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
	answer.Reply, answer.Failure = wire.Decode(x.API, x.Status, x.Body)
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

// HasSetup reports whether the recording notes a setup that this one would replace.
func (f *File) HasSetup(setup Setup) bool { return f.Has(setup.key()) }

// Setups returns how each model was last run.
func (f *File) Setups() ([]Setup, error) {
	var setups []Setup
	for _, e := range f.entries {
		if e.kind == setupLine {
			setups = append(setups, Setup{})
			if err := e.decode(&setups[len(setups)-1]); err != nil {
				return nil, fmt.Errorf("reading the recording: %w", err)
			}
		}
	}
	return setups, nil
}

// Echo puts back into a stored reply the tools that it echoed.
func (f *File) Echo(api wire.API, body string, sent [][]byte) string {
	if api != wire.Responses {
		return body
	}
	for _, list := range echoes(body) {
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
func (f *File) Traffic() iter.Seq2[cassette.Exchange, error] {
	return func(yield func(cassette.Exchange, error) bool) {
		for _, e := range slices.Clone(f.entries) {
			if e.kind != exchangeLine {
				continue
			}
			var x exchange
			err := e.decode(&x)
			request, refs := string(x.Request), gjson.GetBytes(x.Request, "tools")
			tools := f.definitions(refs)
			if refs.IsArray() {
				request = request[:refs.Index] + "[" + string(bytes.Join(tools, []byte(","))) + "]" + request[refs.Index+len(refs.Raw):]
			}
			if !yield(cassette.Exchange{API: x.API, Request: request, Status: x.Status, Response: f.Echo(x.API, x.Body, tools)}, err) {
				return
			}
		}
	}
}
