// Package reports judges a run and renders it. [Results] gathers the run, [Results.Report] holds it to its
// gates, and [Report.Write] renders it in a [Format].
//
// A report is made from a run's lines alone: it needs no suite and no model. The lines may hold any text,
// which each format escapes so that it stays text.
package reports

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/gate"
	"github.com/tooltrial/tooltrial/reports/internal/document"
	"github.com/tooltrial/tooltrial/reports/internal/summary"
)

// Results gathers a run, or its shards, in memory that grows with the cases and not with what the model wrote.
// Its zero value is ready for Add.
type Results struct{ run summary.Run }

// Add is the [runfile.Sink] that fills the results.
func (r *Results) Add(line runfile.Line) error { return r.run.Add(line) }

// Read gathers a run file, or the shards of one run.
func Read(paths ...string) (*Results, error) {
	results := new(Results)
	for _, path := range paths {
		if err := runfile.Read(path, results.Add); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// Of gathers a run that is held in memory.
func Of(run *runfile.Run) (*Results, error) {
	results := new(Results)
	return results, run.Send(results.Add)
}

// Header returns the run's settings, or nil if no line has been added.
func (r *Results) Header() *runfile.Header { return r.run.Header }

// Options are the gates that a run is held to, and how it is shown.
// With no gate here or in its suite, every trial of a plain run must pass, and a sweep is only measured.
type Options struct {
	// MinPass is the floor, from 0 to 1, on the pass rate of every cell.
	MinPass *float64
	// Baseline is an earlier run, against which there must be no detectable regression.
	Baseline *Results
	// Margin is the loss in pass rate that a tool count may cost and still hold. It defaults to 0.05.
	Margin float64
	// OneShard says that the run is one shard of several, so that gates over the whole must wait.
	OneShard bool
	// Unchecked renders a run without failing it for anything but a floor or Baseline.
	// Where the run failed in another way, its status is then Measured.
	Unchecked bool
	// Verbose shows every failure and row that was kept.
	Verbose bool
	// RunCommand is the whole command that made the run, quoted for a shell and with no secret, if it is known.
	RunCommand string
}

// Check refuses a floor or a margin that is out of range, so that it can be refused before a run.
func (o *Options) Check() error {
	switch {
	case o.MinPass != nil && !(*o.MinPass >= 0 && *o.MinPass <= 1):
		return fmt.Errorf("the floor on the pass rate must be from 0 to 1, not %v", *o.MinPass)
	case o.Margin != 0 && !(o.Margin >= 0.001 && o.Margin < 1):
		return fmt.Errorf("the margin must be from 0.001 to below 1, not %v", o.Margin)
	}
	return nil
}

// Report is a judged run.
type Report struct {
	Verdict Verdict
	// Cells is in the order of the models, then of the variants, then of the tool counts.
	Cells []Cell
	// Decision is worse, undecided, holds or better: the worst of its comparisons, where the run asked in rounds.
	Decision string

	summary *summary.Summary
	// document is made when a format first needs it.
	document func() *document.Document
	options  Options
	color    bool
}

// Report judges the results. options may be nil. It refuses a baseline that they cannot be compared with,
// for which it needs only their header and cases.
func (r *Results) Report(options *Options) (*Report, error) {
	o := *cmp.Or(options, &Options{})
	if err := o.Check(); err != nil {
		return nil, err
	}
	if r.Header() == nil || o.Baseline != nil && o.Baseline.Header() == nil {
		return nil, errors.New("there is no run to report")
	}
	o.Margin = cmp.Or(o.Margin, r.Header().Margin)
	gates := gate.Options{MinPass: o.MinPass, Margin: o.Margin, OneShard: o.OneShard, Unchecked: o.Unchecked}
	if o.Baseline != nil {
		gates.Baseline = &o.Baseline.run.Run
	}
	judged, err := r.run.Summarize(gates)
	if err != nil {
		return nil, err
	}
	report := &Report{Verdict: verdictOf(judged.Verdict), Decision: judged.Decision, summary: judged, options: o}
	report.document = sync.OnceValue(func() *document.Document { return document.Of(judged) })
	for _, c := range judged.Cells {
		report.Cells = append(report.Cells, cellOf(c))
	}
	return report, nil
}

// Write renders the report.
func (r *Report) Write(w io.Writer, format Format) error {
	entry, err := formatNamed(string(format))
	if err != nil {
		return err
	}
	buffer := bufio.NewWriterSize(w, 1<<16)
	err = entry.render(r, buffer)
	return errors.Join(err, buffer.Flush())
}

// Colored returns a copy of the report whose Text has terminal colours.
func (r *Report) Colored() *Report {
	colored := *r
	colored.color = true
	return &colored
}

// String returns the report as Text.
func (r *Report) String() string {
	var text strings.Builder
	_ = r.Write(&text, Text) // a Builder never fails
	return text.String()
}

// BaselineOutcome returns what the comparison with the baseline came to, for [runfile.End], or nil if there was none.
func (r *Report) BaselineOutcome() *runfile.BaselineOutcome {
	b := r.summary.Baseline
	if b == nil {
		return nil
	}
	return &runfile.BaselineOutcome{Regression: b.Regression, Reasons: b.Reasons}
}
