package recording

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// ErrBusy is the refusal of a second writer.
var ErrBusy = output.ErrBusy

// writer is the part of a File that only one being recorded has.
type writer struct {
	file   *os.File
	size   int64
	unlock func() error
	// conversations holds the long requests stored since it was opened, which later ones may continue.
	conversations map[conversationID]*entry
}

// Extend opens a recording to add to it, creating it if need be. A second writer is refused.
func Extend(path string) (f *File, err error) {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: a recording must be a plain file", path)
	}
	unlock, err := output.Lock(path)
	if err != nil {
		return nil, err
	}
	f = newFile()
	f.writer = &writer{unlock: unlock, conversations: map[conversationID]*entry{}}
	if err := f.openForWriting(path); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

func (f *File) openForWriting(path string) (err error) {
	if f.file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666); err != nil {
		return err
	}
	f.files = []*os.File{f.file}
	var unended bool
	if f.size, unended, err = f.scan(f.file); err != nil {
		return err
	}
	if err := f.file.Truncate(f.size); err != nil {
		return err
	}
	switch {
	case f.size == 0:
		return f.write([]byte(header))
	case unended:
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
	if earlier != nil && !replaceable(kind) {
		return nil
	}
	members, err := jsonx.Marshal(content)
	if err != nil {
		return err
	}
	line, offset := fmt.Appendf(nil, `{"type":%q,"key":%q,%s`, kind, key, members[1:]), f.size
	if earlier != nil {
		if text, _ := earlier.text(); bytes.Equal(text, line) {
			earlier.used.Store(true)
			return nil
		}
	}
	if err := f.write(append(line, '\n')); err != nil {
		return err
	}
	f.index(line, f.file, offset).used.Store(true)
	return nil
}

// Store adds an exchange, and the definitions in it that are new.
func (f *File) Store(q *Question, answer *client.Answer) error {
	tools, refs := slices.Clone(q.Tools), refsIn(q.Outline)
	body := answer.Body
	for _, list := range echoes(q.API, body) {
		var echoed []string
		for i, t := range gjson.Parse(list).Array() {
			if i < len(q.Tools) && equivalent(t.Raw, q.Tools[i]) {
				echoed = append(echoed, refs[i])
			} else if parsed, err := jsonx.ParseLoose([]byte(t.Raw)); err == nil {
				tools = append(tools, parsed.Append(nil))
				refs = append(refs, Ref(tools[len(tools)-1]))
				echoed = append(echoed, refs[len(refs)-1])
			}
		}
		short := `["` + strings.Join(echoed, `","`) + `"]`
		if slices.Equal(echoed, refs[:len(q.Tools)]) {
			short = sameTools
		}
		body = strings.ReplaceAll(body, list, short)
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for i, t := range tools {
		if err := f.add(toolLine, refs[i], definition{t}); err != nil {
			return err
		}
	}
	return f.addExchange(q, answer, body)
}

func (f *File) addExchange(q *Question, answer *client.Answer, body string) error {
	x := exchange{Case: q.Case, Model: q.Model, Draw: q.Draw, API: q.API.Name, Request: q.Outline,
		ID: answer.ID, Imported: answer.Imported, Status: answer.Status,
		LatencyMS: answer.LatencyMS, FirstCallMS: answer.FirstCallMS, Body: body}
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

func refsIn(outline []byte) []string {
	var refs []string
	for _, ref := range gjson.GetBytes(outline, "tools").Array() {
		refs = append(refs, ref.Str)
	}
	return refs
}

// StoreResult adds what a live tool returned.
func (f *File) StoreResult(key string, result Result) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.add(resultLine, key, result)
}

// Finish rewrites the file in a stable order and closes it. With prune, it drops
// the lines that were not used since it was opened, and returns how many exchanges those were.
func (f *File) Finish(prune bool) (dropped int, err error) {
	if !prune || f.keepsHistory {
		if err := f.keepReplaced(); err != nil {
			return 0, errors.Join(err, f.Close())
		}
	}
	kept := slices.Clone(f.entries)
	if prune {
		dropped = f.Prunable()
		if err := f.markDefinitions(); err != nil {
			return 0, errors.Join(err, f.Close())
		}
		kept = slices.DeleteFunc(kept, func(e *entry) bool { return !e.used.Load() && slices.Contains(kinds, e.kind) })
	}
	slices.SortStableFunc(kept, inFileOrder)
	return dropped, errors.Join(f.replace(kept), f.Close())
}

func inFileOrder(a, b *entry) int {
	if a.kind != b.kind {
		return slices.Index(kinds, a.kind) - slices.Index(kinds, b.kind)
	}
	if a.kind == setupLine || a.kind == otherSetupLine || a.kind == experimentLine {
		return 0 // the order of the models and the runs is the user's
	}
	return cmp.Or(strings.Compare(a.caseID, b.caseID), strings.Compare(a.model, b.model),
		a.draw-b.draw, a.outline-b.outline, strings.Compare(a.key, b.key))
}

// replace puts a new file with these lines in the recording's place, or leaves it as it is.
func (f *File) replace(lines []*entry) error {
	path := f.file.Name()
	info, err := f.file.Stat()
	if err != nil {
		return err
	}
	sorted, err := os.OpenFile(output.Beside(path, ".sorted"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, info.Mode().Perm())
	if err != nil {
		return err
	}
	defer os.Remove(sorted.Name())
	out := bufio.NewWriterSize(sorted, 1<<16)
	_, err = out.WriteString(header)
	for i := 0; i < len(lines) && err == nil; i++ {
		var text []byte
		if text, err = lines[i].text(); err == nil {
			_, err = out.Write(append(text, '\n'))
		}
	}
	// Windows renames only what is closed.
	f.files = nil
	if err := errors.Join(err, out.Flush(), sorted.Sync(), sorted.Close(), f.file.Close()); err != nil {
		return fmt.Errorf("sorting %s, which is left whole: %w", path, err)
	}
	return os.Rename(sorted.Name(), path)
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
