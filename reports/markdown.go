package reports

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/display"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/page"
)

// maxComment leaves a little room below the 65,536 characters that GitHub takes in a comment.
const maxComment = 60_000

// How much a comment shows.
const (
	commentFailures = 10
	commentRows     = 10
	commentReasons  = 20
)

var statusIcons = map[string]string{Passed: "✅", Failed: "❌", Incomplete: "⚠️", Measured: "📊"}

// markdown writes a comment for a pull request, with what matters most first.
func (r *Report) markdown(w *bufio.Writer) error {
	out := comment{w: w, room: maxComment}
	status := r.Verdict.Status
	title := display.EscapeMarkdown(r.title())
	out.write(fmt.Sprintf("### %s %s: %s\n\n", statusIcons[status], strings.ToUpper(status), title))
	d := r.document()
	out.write("**" + display.EscapeMarkdown(d.Lead()) + "**\n\n")
	for _, sentence := range d.Sureness {
		out.write(display.Paragraph(sentence) + "\n\n")
	}
	for _, note := range r.summary.Notes {
		out.write("> " + display.Paragraph(note) + "\n\n")
	}
	for _, s := range filled([]page.Section{r.edits(), r.whereToLook()}) {
		out.write(markdownSection(s, "diff"))
	}
	for _, s := range filled([]page.Section{r.commands()}) {
		out.write(markdownSection(s, "sh"))
	}
	for _, reason := range firstOf(r.Verdict.Reasons, commentReasons) {
		out.write("- " + display.Paragraph(reason) + "\n")
	}
	out.write("\n")
	scores := r.briefScores()
	scores.Title = "Scores" + strings.TrimPrefix(scores.Title, r.title())
	summaries := []page.Section{scores, r.differences(), r.briefComparisons()}
	fragile := []page.Section{r.fragileCases(commentRows)}
	for _, s := range filled(r.designs(), r.baselineEffects(), summaries, r.briefBaseline(), fragile) {
		out.write(markdownSection(s, "diff"))
	}
	r.markdownFindings(&out)

	var details []string
	overview := r.overview()
	overview[0].Lines = nil // the legend stands above
	for _, s := range filled(overview, r.budgets(), r.floors(), r.breakdowns(commentRows, true)) {
		details = append(details, markdownSection(s, "diff"))
	}
	out.fold("All scores, and breakdowns", details)

	if out.cut {
		fmt.Fprintln(w, "Parts are left out to fit a comment. The HTML and JSON reports have them.")
	}
	return nil
}

// comment writes within a limited room. What does not fit is left out whole, so that no table or block is left open.
type comment struct {
	w    io.Writer
	room int
	cut  bool
}

func (c *comment) write(text string) {
	if len(text) > c.room {
		c.cut = true
		return
	}
	c.room -= len(text)
	fmt.Fprint(c.w, text)
}

// markdownFindings folds the evidence under the counts of each cause.
func (r *Report) markdownFindings(out *comment) {
	d := r.document()
	for _, group := range d.Groups {
		out.write(display.Paragraph(group) + "\n\n")
	}
	shown := d.Findings
	if !r.options.Verbose {
		shown = firstOf(shown, commentFailures)
	}
	var parts []string
	for _, f := range shown {
		e := r.entry(f, true)
		parts = append(parts, display.Fenced("text", phrase.Clip(e.heading+"\n"+e.body, 3000)))
	}
	if left := d.Findings[len(shown):]; len(left) > 0 {
		parts = append(parts, moreFindings(left)+"\n\n")
	}
	out.fold("Findings", parts)
}

// fold writes as many parts as fit, under a title that opens on a click.
func (c *comment) fold(title string, parts []string) {
	const frame = 200 // room for the title and the tags
	var body strings.Builder
	for _, part := range parts {
		if frame+body.Len()+len(part) > c.room {
			c.cut = true
			break
		}
		body.WriteString(part)
	}
	if body.Len() > 0 {
		c.write("<details><summary>" + title + "</summary>\n\n" + body.String() + "</details>\n\n")
	}
}

// markdownSection is given the language of the section's code.
func markdownSection(s page.Section, language string) string {
	var out strings.Builder
	if s.Title != "" {
		fmt.Fprintf(&out, "#### %s\n\n", display.EscapeMarkdown(s.Title))
	}
	if s.Table != nil {
		markdownTable(&out, s.Table)
	}
	for _, line := range s.Lines {
		out.WriteString(display.Paragraph(line) + "\n\n")
	}
	if s.Code != "" {
		out.WriteString(display.Fenced(language, s.Code))
	}
	return out.String()
}

func markdownTable(out *strings.Builder, t *display.Table) {
	markdownRow(out, t.Head)
	out.WriteString(strings.Repeat("|:--", t.Labels) + strings.Repeat("|--:", len(t.Head)-t.Labels) + "|\n")
	for _, cells := range t.Rows {
		markdownRow(out, cells)
	}
	out.WriteString("\n")
	if t.More > 0 {
		fmt.Fprintf(out, "… and %d more\n\n", t.More)
	}
}

func markdownRow(out *strings.Builder, cells []string) {
	for _, cell := range cells {
		out.WriteString("| " + display.EscapeMarkdown(phrase.Clip(cell, 160)) + " ")
	}
	out.WriteString("|\n")
}
