// Package sent holds a request that the user's program made, so that it can be asked again: as it was, under another
// wording, or with other tools. It assumes a document that one of the codecs has received.
package sent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
)

// Origin is the file of a definition that a program sent.
const Origin = "the program"

// Request is safe for concurrent use.
type Request struct {
	// Stored is all that a recording knows of it.
	Stored recording.Sent
	API    *wire.API
	// In is the request as a server reads it, with its marks and without its tools.
	In *wire.Incoming
	// Tools holds the definitions that it offers.
	Tools []*tool.Definition

	body    *jsonx.Value
	entries []*entry
	launch  launchValues
}

// launchValues is what only the launch that made a request knows, and no file.
type launchValues struct {
	// marked holds each mark, followed by what it stands for.
	marked []string
	// unseen holds the members that are shown to no model.
	unseen []jsonx.Member
}

// entry is an item of a request's list of tools. A namespace holds several definitions.
type entry struct {
	text  []byte
	tools []*tool.Definition
	// standIn is what the asker is given for the entry.
	standIn *tool.Definition
}

// Reader reads requests, and each of their definitions once. Its zero value is ready, and safe for concurrent use.
type Reader struct{ entries sync.Map }

// Restore returns a request that was stored.
func (reader *Reader) Restore(stored recording.Sent) (*Request, error) {
	r := &Request{Stored: stored, API: apis.Stored(stored.API)}
	if r.API == nil {
		return nil, fmt.Errorf("the request is of the API %q, which this tooltrial does not know", stored.API)
	}
	var err error
	r.In, err = r.API.Read(string(stored.Request))
	if err != nil {
		return nil, err
	}
	r.body = wire.Object(string(stored.Request))
	for _, text := range stored.Tools {
		e, err := reader.entryOf(r.API, text)
		if err != nil {
			return nil, err
		}
		r.entries = append(r.entries, e)
		r.Tools = append(r.Tools, e.tools...)
	}
	return r, nil
}

// Earlier returns a baseline's request, with what today's launch knows and the baseline does not hold.
func (reader *Reader) Earlier(then *runfile.Sent, today *Request) (*Request, error) {
	r, err := reader.Restore(recording.Sent{Sent: *then})
	if err == nil && today != nil && today.API.Name == r.API.Name {
		r.entries = today.entries
		r.Tools = today.Tools
		r.launch = today.launch
	}
	return r, err
}

func (reader *Reader) entryOf(api *wire.API, text json.RawMessage) (*entry, error) {
	key := api.Name + string(text)
	if known, found := reader.entries.Load(key); found {
		return known.(*entry), nil
	}
	in, err := api.Read(`{"tools":[` + string(text) + `]}`)
	if err != nil {
		return nil, err
	}
	e := &entry{text: text, standIn: new(tool.Definition)}
	var problems document.Problems
	for _, listed := range in.Tools {
		placed := document.Place(wire.Object(listed), jsonx.Position{})
		e.tools = append(e.tools, tool.Extract(placed, Origin, problems.In(Origin))...)
	}
	if err := problems.Err(); err != nil {
		return nil, errors.Join(errors.New("its tools cannot be read"), err)
	}
	known, _ := reader.entries.LoadOrStore(key, e)
	return known.(*entry), nil
}

// Model returns the model that the request names. The request may be nil.
func (r *Request) Model() string {
	if r == nil {
		return ""
	}
	return r.In.Model
}

// Prompt returns the text for the prompt's mark. worded is the case's prompt, perhaps with a variation around it.
func (r *Request) Prompt(written, worded string) string {
	return strings.Replace(worded, written, cmp.Or(r.Stored.Prompt, strings.TrimSpace(written)), 1)
}

// listing returns what is sent for some definitions: the program's own words wherever they still hold.
func (r *Request) listing(tools []*tool.Definition) []*tool.Definition {
	same := func(a, b *tool.Definition) bool { return a == b || a.Name == b.Name && tool.Same(a, b) }
	asSent := slices.EqualFunc(tools, r.Tools, same)
	var listed []*tool.Definition
	alone := map[string]*entry{}
	for _, e := range r.entries {
		if asSent || len(e.tools) == 0 {
			listed = append(listed, e.standIn)
		} else if len(e.tools) == 1 {
			alone[e.tools[0].Name] = e
		}
	}
	if asSent {
		return listed
	}
	for _, d := range tools {
		if e := alone[d.Name]; e != nil && same(d, e.tools[0]) {
			d = e.standIn
		}
		listed = append(listed, d)
	}
	return listed
}

// Same reports whether two requests differ at most in what is marked.
func (r *Request) Same(other *Request) bool {
	return r.Stored.Sent.Same(&other.Stored.Sent) && r.Stored.System == other.Stored.System &&
		slices.Equal(r.entries, other.entries)
}

// AsSent returns definitions of its own, with no marks in them.
func (r *Request) AsSent() ([]*tool.Definition, error) {
	stored := r.Stored
	stored.Tools = nil
	// A credential stays hidden.
	public := *r
	public.launch.marked = nil
	for pair := range slices.Chunk(r.launch.marked, 2) {
		if !strings.HasPrefix(pair[0], secretStart) {
			public.launch.marked = append(public.launch.marked, pair...)
		}
	}
	for _, e := range r.entries {
		stored.Tools = append(stored.Tools, json.RawMessage(public.filled(string(e.text))))
	}
	filled, err := new(Reader).Restore(stored)
	if err != nil {
		return nil, err
	}
	return filled.Tools, nil
}
