// Package reports judges a run and renders it. A report is made from a run's lines alone.
package reports

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/analysis"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Format is a way to write a report.
type Format string

// The formats. GitHub is workflow commands, which annotate the lines of failing cases.
const (
	Text     Format = "text"
	JSON     Format = "json"
	Markdown Format = "markdown"
	JUnit    Format = "junit"
	HTML     Format = "html"
	CSV      Format = "csv"
	GitHub   Format = "github"
)

var renderers = map[Format]func(*Report, *bufio.Writer) error{
	Text: (*Report).text, JSON: (*Report).json, Markdown: (*Report).markdown, JUnit: (*Report).junit,
	HTML: (*Report).html, CSV: (*Report).csv, GitHub: (*Report).annotations,
}

// ParseFormat returns the format with this name.
func ParseFormat(name string) (Format, error) {
	if format := Format(strings.ToLower(name)); renderers[format] != nil {
		return format, nil
	}
	return "", fmt.Errorf("unknown format %q; use text, json, markdown, junit, html, csv or github", name)
}

// FormatOf tells the format from a file's extension.
func FormatOf(path string) (Format, error) {
	byExtension := map[string]Format{".txt": Text, ".json": JSON, ".md": Markdown, ".markdown": Markdown, ".xml": JUnit, ".html": HTML, ".htm": HTML, ".csv": CSV}
	if format := byExtension[strings.ToLower(filepath.Ext(path))]; format != "" {
		return format, nil
	}
	return "", fmt.Errorf("%s: a report's name must end in .txt, .json, .md, .xml, .html or .csv", path)
}

// Results gathers a run, or its shards, in memory that grows with the cases and not with what the model wrote.
// Its zero value is ready for Add.
type Results struct{ run analysis.Run }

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

// Verdict is what a run comes to: a Status, and Reasons that say why, a sentence each. Partial
// is set where trials or shards are missing, and GateFailed where a floor or a baseline failed.
type Verdict = analysis.Verdict

// The statuses of a [Verdict]. Measured is for a run that was held to no gate.
const (
	Passed     = analysis.Passed
	Failed     = analysis.Failed
	Incomplete = analysis.Incomplete
	Measured   = analysis.Measured
)

// Cell is one model with one variant at one tool count, with the fields that docs/reports.md lists.
type Cell = analysis.Cell

// Rate is a rate with the Low and High of its 95% interval, from N trials of some Cases.
type Rate = analysis.Rate

// Report is a judged run.
type Report struct {
	Verdict Verdict
	Cells   []Cell

	summary *analysis.Summary
	options Options
	color   bool
}

// Report judges the results. options may be nil. It refuses a baseline that they cannot be compared with,
// for which it needs only their header and cases.
func (r *Results) Report(options *Options) (*Report, error) {
	o := *cmp.Or(options, &Options{})
	gates := analysis.Options{MinPass: o.MinPass, Margin: o.Margin, OneShard: o.OneShard, Unchecked: o.Unchecked}
	switch err := o.Check(); {
	case err != nil:
		return nil, err
	case r.Header() == nil || o.Baseline != nil && o.Baseline.Header() == nil:
		return nil, errors.New("there is no run to report")
	case o.Baseline != nil:
		gates.Baseline = &o.Baseline.run
	}
	summary, err := r.run.Summarize(gates)
	if err != nil {
		return nil, err
	}
	return &Report{summary.Verdict, summary.Cells, summary, o, false}, nil
}

// Write renders the report.
func (r *Report) Write(w io.Writer, format Format) error {
	format, err := ParseFormat(string(format))
	if err != nil {
		return err
	}
	buffer := bufio.NewWriterSize(w, 1<<16)
	return errors.Join(renderers[format](r, buffer), buffer.Flush())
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

func (r *Report) json(w *bufio.Writer) error { return jsonx.Print(w, r.summary) }

// BaselineOutcome returns what the comparison with the baseline came to, for [runfile.End], or nil if there was none.
func (r *Report) BaselineOutcome() *runfile.BaselineOutcome {
	b := r.summary.Baseline
	if b == nil {
		return nil
	}
	failed, held := b.Reasons()
	if b.Regression {
		return &runfile.BaselineOutcome{Regression: true, Reasons: failed}
	}
	return &runfile.BaselineOutcome{Reasons: held}
}
