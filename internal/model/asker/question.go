package asker

import (
	"cmp"
	"sync"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
	"github.com/tooltrial/tooltrial/suites"
)

// Question is a request, and whose it is.
type Question struct {
	*wire.Request
	Model *runfile.Model
	Case  string
	Draw  int
	// Of is the case itself, which tells two suites' cases of one id apart. It is nil outside a trial.
	Of *suites.Case
	// Step counts from 0, and Replies counts those that the conversation has had.
	Step, Replies int
	// FromProgram is set for a program's own request, whose long texts most of its other requests hold too.
	FromProgram bool
}

// NewRequest returns an empty conversation with a model's settings.
func NewRequest(model *runfile.Model) *wire.Request {
	name := cmp.Or(model.ID, model.Name)
	// Answers that were made elsewhere name no API.
	api := cmp.Or(apis.Named(model.API), apis.Common)
	return &wire.Request{API: api, Model: name, Stream: model.Stream, Params: model.Params}
}

// Outliner puts questions in a recording's form, and hashes each definition once. Its zero value is ready.
type Outliner struct{ refs sync.Map }

// Outline returns the question as a recording stores it.
func (o *Outliner) Outline(q Question) *recording.Question {
	outline := &recording.Question{Model: q.Model.Name, Case: q.Case, Draw: q.Draw, API: q.API}
	outline.SharesTexts = q.FromProgram
	outline.Tools = make([][]byte, 0, len(q.Tools))
	room := make([]byte, 0, 1024+16*len(q.Tools))
	outline.Outline = q.API.AppendRequest(room, q.Request, func(d *tool.Definition) []byte {
		outline.Tools = append(outline.Tools, q.API.EncodeTool(d))
		return o.ref(d, q.API)
	})
	return outline
}

func (o *Outliner) ref(d *tool.Definition, api *wire.API) []byte {
	type encoding struct {
		definition *tool.Definition
		api        string
	}
	if known, found := o.refs.Load(encoding{d, api.Name}); found {
		return known.([]byte)
	}
	ref := []byte(`"` + recording.Ref(api.EncodeTool(d)) + `"`)
	o.refs.Store(encoding{d, api.Name}, ref)
	return ref
}
