package reports

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/display"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/page"
	"github.com/tooltrial/tooltrial/reports/internal/samples"
)

// The codes of a terminal's styles.
const (
	bold   = "1"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
)

var statusColors = map[string]string{Passed: green, Failed: red, Incomplete: yellow, Measured: bold}

// screenWidth is where prose is broken. Commands and the verdict's reasons stay whole, to be copied and searched.
const screenWidth = 120

func (r *Report) paint(color, text string) string {
	if !r.color {
		return text
	}
	return "\x1b[" + color + "m" + text + "\x1b[0m"
}

// text ends with the scores, what to run next and the verdict, which is where a terminal leaves the eye.
func (r *Report) text(w *bufio.Writer) error {
	sorted := r.sortRows()
	var sections []page.Section
	if r.options.Verbose {
		r.textFailures(w, sorted)
		sections = r.allSections()
	} else {
		r.textFindings(w, sorted)
		sections = r.briefSections(sorted)
	}
	for _, s := range filled(sections, []page.Section{r.notes(sorted), r.nextSteps(sorted)}) {
		if err := r.textSection(w, s); err != nil {
			return err
		}
	}
	r.textVerdict(w)
	return nil
}

func (r *Report) allSections() []page.Section {
	const rows = 1000
	overview := r.overview()
	overview[0].Title = r.title()
	return filled(r.breakdowns(rows, false), overview, r.budgets(), r.floors(), r.comparisons(rows, false),
		[]page.Section{r.fragileCases(rows)}, r.baselineEffects(), r.designs())
}

func (r *Report) briefSections(sorted *sorter) []page.Section {
	summaries := []page.Section{r.briefScores(), r.briefBudgets(sorted), r.briefComparisons()}
	fragile := []page.Section{r.fragileCases(6)}
	sections := filled(r.briefBaseline(), fragile, r.briefServers(sorted), summaries, r.baselineEffects(), r.designs())
	for _, s := range sections {
		if s.Table != nil {
			s.Table.Narrow(screenWidth, "latency", "requests", "tokens", "parallel", "valid")
		}
	}
	return sections
}

const leftOut = "Left to --verbose, or to a page by --report FILE.html: each failure, the other scores, the breakdowns."

// notes also says that the short form is one, where there is more to see.
func (r *Report) notes(sorted *sorter) page.Section {
	var s page.Section
	for _, note := range r.summary.Notes {
		s.Lines = append(s.Lines, "Note: "+note)
	}
	if !r.options.Verbose && (len(sorted.lists) > 0 || len(r.summary.Cells) > 1 || len(r.summary.Floors) > 0) {
		s.Lines = append(s.Lines, leftOut)
	}
	return s
}

func (r *Report) textFindings(w io.Writer, sorted *sorter) {
	for _, c := range r.chapters(sorted, false) {
		fmt.Fprintln(w, r.paint(bold, wrapped("", c.title)))
		if c.lead != "" {
			fmt.Fprintln(w, wrapped("", c.lead))
		}
		for i, e := range c.entries {
			fmt.Fprint(w, r.paint(red, wrapped("", e.heading))+"\n"+e.body)
			// A long entry is set off from the next.
			if strings.Count(e.body, "\n") > 2 && i < len(c.entries)-1 {
				fmt.Fprintln(w)
			}
		}
		if c.closing != "" {
			fmt.Fprintln(w, c.closing)
		}
		fmt.Fprintln(w)
	}
}

func (r *Report) textFailures(w io.Writer, sorted *sorter) {
	shown, left := r.failures(samples.MaxFailing)
	for _, row := range shown {
		fmt.Fprintf(w, "%s\n%s\n", r.paint(red, r.heading(row)), r.explain(row, sorted.definitions))
	}
	if left > 0 {
		fmt.Fprintf(w, "… and %d more, which the run file and a CSV report hold.\n\n", left)
	}
}

// wrapped makes a text printable, and breaks it where it would pass the edge of the screen.
func wrapped(indent, text string) string {
	const hanging = "  "
	if display.Width(indent+text) <= screenWidth {
		return indent + phrase.Printable(text)
	}
	lines := display.Fill(text, screenWidth-len(indent+hanging))
	return indent + strings.Join(lines, "\n"+indent+hanging)
}

func (r *Report) textSection(w io.Writer, s page.Section) error {
	indent := ""
	if s.Title != "" {
		indent = " "
		fmt.Fprintln(w, r.paint(bold, phrase.Printable(s.Title)))
	}
	if s.Table != nil {
		if err := s.Table.Write(w); err != nil {
			return err
		}
	}
	if s.Code != "" {
		fmt.Fprintln(w, " "+strings.ReplaceAll(phrase.PrintableLines(s.Code), "\n", "\n "))
	}
	for _, line := range s.Lines {
		fmt.Fprintln(w, wrapped(indent, line))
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
