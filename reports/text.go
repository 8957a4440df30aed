package reports

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/tooltrial/tooltrial/internal/results/analysis"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// The codes of a terminal's styles.
const (
	bold   = "1"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
)

var statusColors = map[string]string{Passed: green, Failed: red, Incomplete: yellow, Measured: bold}

func (r *Report) paint(color, text string) string {
	if !r.color {
		return text
	}
	return "\x1b[" + color + "m" + text + "\x1b[0m"
}

// text ends with the scores, the choice of a design and the verdict, which is where a terminal leaves the eye.
func (r *Report) text(w *bufio.Writer) error {
	failures, rows := r.textLimits()
	r.textFailures(w, failures)
	overview := r.overview()
	overview[0].Title = r.title()
	brief := !r.options.Verbose
	sections := filled(r.breakdowns(rows, brief), overview, r.budgets(), r.floors(), r.comparisons(2*rows, brief))
	if err := r.textSections(w, sections); err != nil {
		return err
	}
	for _, note := range r.summary.Notes {
		fmt.Fprintln(w, "Note: "+phrase.Printable(note))
	}
	effects := filled(r.baselineEffects(), r.designs())
	if len(effects) > 0 && len(r.summary.Notes) > 0 {
		fmt.Fprintln(w)
	}
	if err := r.textSections(w, effects); err != nil {
		return err
	}
	r.textVerdict(w)
	return nil
}

// textLimits says how many failures, and rows of a table, to show. A sweep is expected to have failures.
func (r *Report) textLimits() (failures, rows int) {
	switch {
	case r.options.Verbose:
		return analysis.MaxFailingSamples, 1000
	case r.summary.Header.Sweep:
		return 3, 6
	}
	return 20, 8
}

func (r *Report) textFailures(w io.Writer, limit int) {
	shown, left := r.failures(limit)
	for _, row := range shown {
		fmt.Fprintf(w, "%s\n%s\n", r.paint(red, r.heading(row)), r.explain(row))
	}
	if left > 0 {
		fmt.Fprintf(w, "… and %d more; --verbose, or an HTML report, shows them.\n\n", left)
	}
}

func (r *Report) textSections(w io.Writer, sections []section) error {
	for _, s := range sections {
		if err := r.textSection(w, s); err != nil {
			return err
		}
	}
	return nil
}

func (r *Report) textSection(w io.Writer, s section) error {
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
	return nil
}

func (r *Report) textVerdict(w io.Writer) {
	fmt.Fprint(w, r.paint(statusColors[r.Verdict.Status], strings.ToUpper(r.Verdict.Status)))
	lead := ": "
	for _, reason := range r.Verdict.Reasons {
		fmt.Fprintln(w, lead+phrase.Printable(reason))
		lead = "  "
	}
}
