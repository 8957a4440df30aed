// Package importer turns recorded traffic into a suite, and into a recording that replays it.
//
// A live run of the suite should send what the application sent. Whatever a suite cannot hold is counted in the summary
// with its reason. Traffic may be far larger than memory: each exchange is cleaned and put into a temporary file as it
// is read, conversations are linked and sampled by hashes, and only those that become cases are loaded again.
// It assumes nothing of the traffic's order, except among the requests of one stored conversation.
package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"

	"github.com/tooltrial/tooltrial/internal/author/traffic"
	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/suites"
)

// Job is an import.
type Job struct {
	Files []string
	// Out names the suite and Record, which may be empty, the recording. Force lets them be replaced.
	Out, Record string
	Force       bool
	// Append adds to the suite and the recording, if they exist, the conversations that the suite lacks.
	Append bool
	// Tools stand in where a trace records no definitions, and are a new suite's own.
	Tools []*suites.Tool
	// Sample, if above 0, is the most cases to keep.
	Sample int
	// Redact holds regular expressions.
	Redact []string
	// Keys are masked wherever they stand.
	Keys withhold.Secrets
}

// heapTarget keeps the garbage collector from letting the heap double while a large suite is written.
const heapTarget = 240 << 20

// Do writes the suite and the recording. The summary is not nil once the traffic has been read.
func (j *Job) Do(ctx context.Context) (*Summary, error) {
	_, err := withhold.NewRedactor(j.Redact)
	if err := errors.Join(err, j.check()); err != nil {
		return nil, err
	}
	usual := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(usual, heapTarget))
	defer debug.SetMemoryLimit(usual)
	old, err := j.existing()
	if err != nil {
		return nil, err
	}
	notes := new(ledger)
	if old != nil {
		notes = old.ledger
	}
	masks, err := j.redactor(notes)
	if err != nil {
		return nil, err
	}
	store, err := newSpool()
	if err != nil {
		return nil, err
	}
	defer store.close()
	summary := &Summary{Skipped: map[string]int{}, Changed: map[string]int{}, Personal: withhold.Personal{}}
	summary.Redactions = len(notes.Redact) + len(notes.Unsaid) - len(j.Redact)
	r := newReader(store, newCatalog(masks, j.Keys), summary)
	entries, err := r.readAll(ctx, j.Files, j.Tools)
	switch {
	case err != nil:
		return nil, err
	case len(entries) == 0 && r.sawBlank:
		return summary, errNoContent
	case len(entries) == 0:
		return summary, errors.New("there is nothing to import")
	}
	if old != nil {
		old.remember(masks)
	}
	return summary, j.write(ctx, old, notes, link(entries), newLoader(store, j.Keys), summary)
}

func (j *Job) redactor(notes *ledger) (withhold.Redactor, error) {
	expressions, err := notes.expressions(j.Redact)
	if err != nil {
		return withhold.Redactor{}, fmt.Errorf("%s: %w", j.Out, err)
	}
	return withhold.NewRedactor(expressions)
}

// write makes cases of the conversations. old is nil for a new suite.
func (j *Job) write(
	ctx context.Context, old *existing, notes *ledger, chains []chain, from *loader, summary *Summary,
) error {
	cases, known, err := j.choose(chains, old, from, summary)
	if err != nil {
		return err
	}
	if notes.Version > 0 {
		known = nil // the ledger has those that were imported
	}
	if err := cmp.Or(notes.note(slices.Concat(known, cases), from), from.learn(cases)); err != nil {
		return err
	}
	if old != nil {
		err = j.extend(ctx, old, cases, from, summary)
	} else {
		err = j.create(ctx, cases, from, summary)
	}
	if err != nil {
		return err
	}
	summary.Masked = from.counts(cases)
	return notes.write(j.Out)
}

func (j *Job) create(ctx context.Context, cases []chain, from *loader, summary *Summary) error {
	text, err := writeSuite(j.Out, j.Tools, cases, from, summary)
	if err != nil {
		return err
	}
	suite, err := suites.Parse(j.Out, text, &suites.Options{Tools: tool.Served(j.Tools)})
	if err != nil {
		return fmt.Errorf("the suite made from this traffic does not load, so nothing was written:\n%w", err)
	}
	if err := output.WriteBytes(j.Out, text); err != nil {
		return err
	}
	if j.Record != "" && !j.Append {
		_ = os.Truncate(j.Record, 0) // it may not exist
	}
	summary.Cases = len(cases)
	summary.Failing, err = record(ctx, j.Record, suite, cases, from)
	return err
}

func (j *Job) check() error {
	if j.Sample < 0 {
		return errors.New("--sample cannot be negative")
	}
	if j.Append && j.Force {
		return errors.New("--append keeps the suite and --force replaces it; give one of them")
	}
	for _, path := range j.Files {
		if err := traffic.CheckSize(path); err != nil {
			return err
		}
	}
	if err := output.Guard([]string{j.Out, j.Record}, j.Files); err != nil || j.Force || j.Append {
		return err
	}
	return output.Fresh("choose another name, or give --force to replace it", j.Out, j.Record)
}

// choose returns the conversations that become cases, and those that the suite has had. old is nil for a new suite.
func (j *Job) choose(chains []chain, old *existing, from *loader, summary *Summary) (cases, known []chain, err error) {
	summary.Merged = len(chains)
	for _, c := range distinct(chains) {
		summary.Merged--
		has := false
		if old != nil {
			has, err = old.has(c, from)
		}
		switch {
		case err != nil:
			return nil, nil, err
		case has:
			known = append(known, c)
		default:
			cases = append(cases, c)
		}
	}
	summary.Known = len(known)
	if j.Sample == 0 || j.Sample >= len(cases) {
		return cases, known, nil
	}
	summary.Unsampled = len(cases) - j.Sample
	return spread(cases, j.Sample), known, nil
}
