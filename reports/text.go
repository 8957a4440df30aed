package reports

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/tooltrial/tooltrial/internal/results/analysis"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

const (
	bold   = "1"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
)

var statusColors = map[string]string{analysis.Passed: green, analysis.Failed: red, analysis.Incomplete: yellow, analysis.Measured: bold}

func (r *Report) paint(color, text string) string {
	if !r.color {
		return text
	}
	return "\x1b[" + color + "m" + text + "\x1b[0m"
}

// text ends with the scores and the verdict, which is where a terminal leaves the eye.
func (r *Report) text(w *bufio.Writer) error {
	failures, rows := 20, 8
	if r.options.Verbose {
		failures, rows = analysis.MaxFailingSamples, 1000
	} else if r.summary.Header.Sweep {
		failures, rows = 3, 6
	}
	shown, left := r.failures(failures)
	for _, row := range shown {
		fmt.Fprintf(w, "%s\n%s\n", r.paint(red, r.heading(row)), r.explain(row))
	}
	if left > 0 {
		fmt.Fprintf(w, "… and %d more; --verbose, or an HTML report, shows them.\n\n", left)
	}
	overview := r.overview()
	overview[0].Title = r.title()
	for _, s := range filled(r.breakdowns(rows, !r.options.Verbose), overview, r.budgets(), r.floors(), r.comparisons(2*rows)) {
		fmt.Fprintln(w, r.paint(bold, phrase.Printable(s.Title)))
		if s.Table != nil {
			if err := s.Table.Write(w); err != nil {
				return err
			}
		}
		if s.Code != "" {
			fmt.Fprintln(w, " "+strings.ReplaceAll(phrase.PrintableLines(s.Code), "\n", "\n "))
		}
		for _, line := range s.Lines {
			fmt.Fprintln(w, " "+phrase.Printable(line))
		}
		fmt.Fprintln(w)
	}
	for _, note := range r.summary.Notes {
		fmt.Fprintln(w, "Note: "+phrase.Printable(note))
	}
	fmt.Fprint(w, r.paint(statusColors[r.Verdict.Status], strings.ToUpper(r.Verdict.Status)))
	for i, reason := range r.Verdict.Reasons {
		fmt.Fprintln(w, map[bool]string{true: ": ", false: "  "}[i == 0]+phrase.Printable(reason))
	}
	return nil
}
