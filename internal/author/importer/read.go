package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/author/traces"
	"github.com/tooltrial/tooltrial/internal/author/traffic"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// reader turns files into entries, and counts what it leaves out or changes.
type reader struct {
	summary *Summary
	store   *spool
	masks   withhold.Redactor
	catalog *catalog
	history history
	entries []*entry
	// sawBlank is set once a span has come without its content.
	sawBlank bool
	// failure is what ended the reading, if anything did.
	failure error
}

func newReader(store *spool, catalog *catalog, summary *Summary) *reader {
	return &reader{summary: summary, store: store, masks: catalog.masks, catalog: catalog, history: newHistory()}
}

var (
	errNoContent = errors.New("the traces hold no messages; turn content capture on, and trace the application again")
	errNoRequest = errors.New("the traces hold no request to a model, in any convention that import reads")
)

func (r *reader) visit(ctx context.Context, raw wire.Exchange, origin traces.Origin) {
	if r.failure == nil {
		r.failure = ctx.Err()
	}
	if r.failure == nil {
		r.failure = r.add(raw, origin)
	}
}

func (r *reader) readFiles(ctx context.Context, paths []string, tools []*tool.Definition) error {
	files := traffic.NewReader(tools, func(raw wire.Exchange, origin traces.Origin) { r.visit(ctx, raw, origin) })
	defer files.Close()
	for _, path := range paths {
		if err := r.readFile(ctx, path, files); err != nil {
			return err
		}
		if r.failure != nil {
			return r.failure
		}
	}
	if err := files.Finish(ctx); err != nil {
		return err
	}
	if files.SawTraces() && r.summary.Exchanges == 0 && len(r.summary.Problems) == 0 {
		return errNoRequest
	}
	return r.failure
}

// readAll reads the files. tools stand in where a trace records no definitions.
func (r *reader) readAll(ctx context.Context, paths []string, tools []*tool.Definition) ([]*entry, error) {
	if err := r.readFiles(ctx, paths, tools); err != nil {
		return nil, err
	}
	if err := r.resolveAll(); err != nil {
		return nil, err
	}
	// A case with neither tools nor a schema cannot fail, so it is made only where the traffic holds nothing else.
	isIdle := func(e *entry) bool { return len(e.set.tools) == 0 && e.format == nil }
	if slices.ContainsFunc(r.entries, func(e *entry) bool { return !isIdle(e) }) {
		r.drop("they offer no tools", isIdle)
	}
	return r.entries, nil
}

func (r *reader) drop(reason string, unwanted func(*entry) bool) {
	before := len(r.entries)
	r.entries = slices.DeleteFunc(r.entries, unwanted)
	r.summary.Skipped[reason] += before - len(r.entries)
}

func (r *reader) readFile(ctx context.Context, path string, files *traffic.Reader) error {
	if recording.Is(path) {
		return readRecording(path, func(raw wire.Exchange) { r.visit(ctx, raw, traces.Origin{}) })
	}
	report := func(at jsonx.Position, format string, args ...any) {
		r.summary.addProblem(document.Problem{File: path, Position: at, Message: fmt.Sprintf(format, args...)})
	}
	return files.File(path, report)
}

func readRecording(path string, visit func(wire.Exchange)) error {
	file, err := recording.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for raw, err := range file.Traffic() {
		if err != nil {
			return err
		}
		visit(raw)
	}
	return nil
}

func (r *reader) add(raw wire.Exchange, origin traces.Origin) error {
	r.sawBlank = r.sawBlank || origin.Blank
	r.summary.Exchanges++
	d := decoder{masks: r.masks, catalog: r.catalog}
	x, reason := d.decode(raw)
	if reason != nil {
		r.summary.Skipped[reason.Error()]++
		r.history.add(nil, d.thread)
		return nil
	}
	if origin.LeftOut != "" {
		d.changes = append(d.changes, origin.LeftOut)
	}
	for _, change := range d.changes {
		r.summary.Changed[change]++
	}
	id := cmp.Or(origin.Session, origin.Label, d.thread.conversation, origin.Trace)
	e := &entry{origin: origin, conversation: strings.Clone(r.masks.Plain(id))}
	r.entries = append(r.entries, e)
	r.history.add(e, d.thread)
	return r.keep(e, x)
}

func (r *reader) keep(e *entry, x *exchange) (err error) {
	e.describe(x)
	e.ticket, err = r.store.put(x)
	return err
}
