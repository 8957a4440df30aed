package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/reports"
)

// format is that of standard output.
type format string

// checkPlain is for a command that has only text and JSON.
func (f format) checkPlain() error {
	if f.isJSON() || strings.EqualFold(string(f), "text") {
		return nil
	}
	return fmt.Errorf("--format takes text or json here, not %q", string(f))
}

func (f format) isJSON() bool { return strings.EqualFold(string(f), "json") }

func (f format) checkReport() error {
	_, err := reports.ParseFormat(string(f))
	return err
}

// printPlain prints a result as JSON, or by its function for text.
func (c terminal) printPlain(f format, result any, text func(io.Writer) error) error {
	if f.isJSON() {
		return jsonx.Print(c.Out, result)
	}
	return text(c.Out)
}

func (c terminal) printForecast(f format, forecasts []runfile.Forecast) error {
	parsed, _ := reports.ParseFormat(string(f))
	return reports.WriteForecast(c.Out, forecasts, parsed)
}

func (c terminal) printReport(f format, report *reports.Report) error {
	if c.colorful() {
		report = report.Colored()
	}
	return report.Write(c.Out, reports.Format(f))
}

// printVerdict prints a report that may have come with an error, and returns that or the verdict's exit code.
func (c terminal) printVerdict(f format, report *reports.Report, err error) error {
	if report == nil {
		return err
	}
	return cmp.Or(errors.Join(err, c.printReport(f, report)), codeOf(&report.Verdict))
}

// codeOf is the one place where a verdict becomes a code, so that the two always agree.
func codeOf(verdict *reports.Verdict) error {
	switch verdict.Status {
	case reports.Incomplete:
		return incomplete
	case reports.Failed:
		return gateFailed
	}
	return nil
}

func (c terminal) printBatches(batches map[string]int) {
	out := terminal{Err: c.Out}
	for _, path := range slices.Sorted(maps.Keys(batches)) {
		out.Say("wrote %s to %s", phrase.Count(batches[path], "request"), path)
	}
	out.Say("Nothing is judged yet. " +
		"Submit the batch, then run this again with --batch-in and its output, and --record.")
}
