// Package importer turns recorded traffic into a suite, and into a recording that replays it.
//
// A live run of the suite should send what the application sent. Whatever a suite cannot hold is counted in the summary
// with its reason. Traffic may be far larger than memory: each exchange is cleaned and put into a temporary file as it
// is read, conversations are linked and sampled by hashes, and only those that become cases are loaded again.
// It assumes nothing of the traffic's order, except among the requests of one stored conversation.
package importer

import (
	"context"
	"errors"
	"fmt"

	"github.com/tooltrial/tooltrial/internal/author/traffic"
	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/suites"
)

// Job is an import.
type Job struct {
	Files []string
	// Out names the suite and Record, which may be empty, the recording. Force lets them be replaced.
	Out, Record string
	Force       bool
	// Sample, if above 0, is the most cases to keep.
	Sample int
	// Redact holds regular expressions.
	Redact []string
}

// Do writes the suite and the recording. The summary is not nil once the traffic has been read.
func (j *Job) Do(ctx context.Context) (*Summary, error) {
	masks, err := newRedactor(j.Redact)
	if err := errors.Join(err, j.check()); err != nil {
		return nil, err
	}
	store, err := newSpool()
	if err != nil {
		return nil, err
	}
	defer store.close()
	summary := &Summary{Skipped: map[string]int{}, Changed: map[string]int{}}
	entries, err := newReader(store, masks, summary).readAll(ctx, j.Files)
	if err != nil {
		return nil, err
	}
	cases := j.choose(link(entries), summary)
	if len(cases) == 0 {
		return summary, errors.New("there is nothing to import")
	}
	text, err := writeSuite(j.Out, cases, store)
	if err != nil {
		return summary, err
	}
	suite, err := suites.Parse(j.Out, text, nil)
	if err != nil {
		return summary, fmt.Errorf("the suite made from this traffic does not load, so nothing was written:\n%w", err)
	}
	if err := output.WriteBytes(j.Out, text); err != nil {
		return summary, err
	}
	summary.Cases = len(cases)
	summary.Failing, err = record(ctx, j.Record, suite, cases, store)
	return summary, err
}

func (j *Job) check() error {
	if j.Sample < 0 {
		return errors.New("--sample cannot be negative")
	}
	for _, path := range j.Files {
		if err := traffic.CheckSize(path); err != nil {
			return err
		}
	}
	if err := output.Guard([]string{j.Out, j.Record}, j.Files); err != nil || j.Force {
		return err
	}
	return output.Fresh("choose another name, or give --force to replace it", j.Out, j.Record)
}

// choose returns the conversations that become cases.
func (j *Job) choose(chains []chain, summary *Summary) []chain {
	all := len(chains)
	cases := distinct(chains)
	summary.Merged = all - len(cases)
	if j.Sample == 0 || j.Sample >= len(cases) {
		return cases
	}
	summary.Unsampled = len(cases) - j.Sample
	return spread(cases, j.Sample)
}
