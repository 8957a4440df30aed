package reports

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/display"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/document"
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

// text opens with the answer, gives the evidence, and ends with one screen that has the answer again and what to do,
// which is where a terminal leaves the eye.
func (r *Report) text(w *bufio.Writer) error {
	d := r.document()
	answer := r.paint(bold, wrapped("", d.Lead()))
	fmt.Fprintf(w, "%s\n\n", answer)
	var sections []page.Section
	if r.options.Verbose {
		r.textFailures(w)
		sections = r.allSections()
	} else {
		r.textFindings(w)
		sections = r.briefSections()
	}
	if err := r.textSections(w, sections); err != nil {
		return err
	}
	// Without findings the report is short, and its top is still in sight.
	if len(d.Findings) > 0 {
		fmt.Fprintln(w, answer)
	}
	closing := []page.Section{r.sureness(), r.curve(), r.edits(), r.whereToLook(), r.commands()}
	if err := r.textSections(w, filled(closing)); err != nil {
		return err
	}
	r.textVerdict(w)
	return nil
}

func (r *Report) textSections(w io.Writer, sections []page.Section) error {
	for _, s := range sections {
		if err := r.textSection(w, s); err != nil {
			return err
		}
	}
	return nil
}

func (r *Report) allSections() []page.Section {
	const rows = 1000
	overview := r.overview()
	overview[0].Title = r.title()
	return filled(r.breakdowns(rows, false), overview, r.budgets(), r.floors(), r.comparisons(rows, false),
		[]page.Section{r.differences(), r.fragileCases(rows)}, r.baselineEffects(), r.designs())
}

func (r *Report) briefSections() []page.Section {
	summaries := []page.Section{r.briefScores(), r.differences(), r.briefComparisons()}
	fragile := []page.Section{r.fragileCases(6)}
	sections := filled(r.briefBaseline(), fragile, r.briefServers(), summaries, r.baselineEffects(), r.designs())
	for _, s := range sections {
		if s.Table != nil {
			s.Table.Narrow(screenWidth, "latency", "requests", "tokens", "parallel", "valid")
		}
	}
	return sections
}

// sureness is followed by the caveats, which are said nowhere else.
func (r *Report) sureness() page.Section {
	s := page.Section{Lines: slices.Clone(r.document().Sureness)}
	for _, note := range r.summary.Notes {
		s.Lines = append(s.Lines, "Note: "+note)
	}
	return s
}

// textFindings gives most room to a test that failed, whose reader has come to mend it.
func (r *Report) textFindings(w io.Writer) {
	d := r.document()
	entries, inFull := len(r.leading()), 1
	isOfLog := func(f *document.Finding) bool { return f.Turns() > 0 }
	if (len(r.summary.Cells) == 1 || slices.ContainsFunc(d.Findings, isOfLog)) && r.Verdict.Status != Passed {
		entries, inFull = 20, 6
	}
	for _, group := range d.Groups {
		fmt.Fprintln(w, wrapped("", group))
	}
	shown := 0
	for i, f := range firstOf(d.Findings, entries) {
		if i >= len(r.leading()) && f.IsAsInBaseline() {
			break
		}
		e := r.entry(f, i < inFull && (i == 0 || !f.IsAsInBaseline()))
		fmt.Fprint(w, "\n"+r.paint(red, wrapped("", e.heading))+"\n"+e.body)
		shown++
	}
	if left := d.Findings[shown:]; len(left) > 0 {
		fmt.Fprintf(w, "\n%s\n", moreFindings(left))
	}
	if len(d.Groups) > 0 {
		fmt.Fprintln(w)
	}
}

func moreFindings(left []*document.Finding) string {
	cases := phrase.Count(len(document.CasesIn(left)), "case")
	return fmt.Sprintf("… and %s, in %s", phrase.Count(len(left), "more finding"), cases)
}

func (r *Report) textFailures(w io.Writer) {
	definitions := r.summary.Definitions()
	shown, left := r.failures(samples.MaxFailing)
	for _, row := range shown {
		fmt.Fprintf(w, "%s\n%s\n", r.paint(red, r.heading(row)), r.explain(row, definitions))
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
	for _, line := range s.Lines {
		fmt.Fprintln(w, wrapped(indent, line))
	}
	if s.Code != "" {
		fmt.Fprintln(w, " "+strings.ReplaceAll(phrase.PrintableLines(s.Code), "\n", "\n "))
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
