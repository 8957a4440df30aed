package importer

import (
	"context"
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/internal/author/traffic"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// reader turns files into entries, and counts what it leaves out or changes.
type reader struct {
	summary *Summary
	store   *spool
	masks   redactor
	catalog *catalog
	history history
	entries []*entry
	// failure is what ended the reading, if anything did.
	failure error
}

func newReader(store *spool, masks redactor, summary *Summary) *reader {
	return &reader{summary: summary, store: store, masks: masks, catalog: newCatalog(masks), history: newHistory()}
}

func (r *reader) readAll(ctx context.Context, paths []string) ([]*entry, error) {
	visit := func(raw wire.Exchange) {
		if r.failure == nil {
			r.failure = ctx.Err()
		}
		if r.failure == nil {
			r.failure = r.add(raw)
		}
	}
	for _, path := range paths {
		if err := r.readFile(path, visit); err != nil {
			return nil, err
		}
		if r.failure != nil {
			return nil, r.failure
		}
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

func (r *reader) readFile(path string, visit func(wire.Exchange)) error {
	if recording.Is(path) {
		return readRecording(path, visit)
	}
	report := func(at jsonx.Position, format string, args ...any) {
		r.summary.addProblem(document.Problem{File: path, Position: at, Message: fmt.Sprintf(format, args...)})
	}
	return traffic.Each(path, report, visit)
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

func (r *reader) add(raw wire.Exchange) error {
	r.summary.Exchanges++
	d := decoder{masks: r.masks, catalog: r.catalog}
	x, reason := d.decode(raw)
	if reason != nil {
		r.summary.Skipped[reason.Error()]++
		r.history.add(nil, d.thread)
		return nil
	}
	for _, change := range d.changes {
		r.summary.Changed[change]++
	}
	e := new(entry)
	r.entries = append(r.entries, e)
	r.history.add(e, d.thread)
	return r.keep(e, x)
}

func (r *reader) keep(e *entry, x *exchange) (err error) {
	e.describe(x)
	e.ticket, err = r.store.put(x)
	return err
}
