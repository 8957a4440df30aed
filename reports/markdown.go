package reports

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/display"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// maxComment leaves a little room below the 65,536 characters that GitHub takes in a comment.
const maxComment = 60_000

// How much a comment shows.
const (
	commentFailures = 15
	commentRows     = 10
	commentReasons  = 20
)

var statusIcons = map[string]string{Passed: "✅", Failed: "❌", Incomplete: "⚠️", Measured: "📊"}

// markdown writes a comment for a pull request, with what matters most first.
func (r *Report) markdown(w *bufio.Writer) error {
	out := comment{w: w, room: maxComment}
	status := r.Verdict.Status
	out.write(fmt.Sprintf("### %s %s: %s\n\n", statusIcons[status], strings.ToUpper(status), display.EscapeMarkdown(r.title())))
	for _, reason := range firstOf(r.Verdict.Reasons, commentReasons) {
		out.write("- " + display.Paragraph(reason) + "\n")
	}
	out.write("\n")
	for _, note := range r.summary.Notes {
		out.write("> " + display.Paragraph(note) + "\n\n")
	}
	comparisons := r.comparisons(commentRows, false)
	for _, s := range filled(r.designs(), r.baselineEffects(), r.overview(), r.budgets(), r.floors(), comparisons) {
		out.write(s.markdown())
	}

	var explained []string
	shown, left := r.failures(commentFailures)
	for _, row := range shown {
		explained = append(explained, display.Fenced("text", phrase.Clip(r.story(row), 3000)))
	}
	out.fold(fmt.Sprintf("Failures (%d of %d)", len(shown), len(shown)+left), explained)

	var breakdowns []string
	for _, s := range filled(r.breakdowns(commentRows, true)) {
		breakdowns = append(breakdowns, s.markdown())
	}
	out.fold("Breakdowns", breakdowns)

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

func (s section) markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "#### %s\n\n", display.EscapeMarkdown(s.Title))
	if s.Table != nil {
		markdownTable(&out, s.Table)
	}
	if s.Code != "" {
		out.WriteString(display.Fenced("diff", s.Code))
	}
	for _, line := range s.Lines {
		out.WriteString(display.Paragraph(line) + "\n\n")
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
