package reports

import (
	"bufio"
	"fmt"
	"regexp"
	"strings"

	"github.com/tooltrial/tooltrial/internal/results/analysis"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// maxComment leaves a little room below the 65,536 characters that GitHub takes in a comment.
const maxComment = 60_000

var (
	markup = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `\`, `\\`, "|", `\|`, "`", "\\`", "*", `\*`, "[", `\[`, "]", `\]`, "~", `\~`, "$", `\$`,
		// An invisible joiner keeps text from mentioning a person or an issue, or becoming a link.
		"@", "@&#8288;", "#", "#&#8288;", "://", ":&#8288;//", "www.", "www&#8288;.")
	// Within a word, an underscore is no markup.
	edgeUnderscores = regexp.MustCompile(`(^|[^\pL\pN_])_+|_+($|[^\pL\pN_])`)
	listStart       = regexp.MustCompile(`^\s*([-+=]|\d+[.)])`)
	backticks       = regexp.MustCompile("`+")
)

func escapeMarkdown(text string) string {
	text = markup.Replace(phrase.Printable(phrase.Clip(text, 1000)))
	return edgeUnderscores.ReplaceAllStringFunc(text, func(found string) string { return strings.ReplaceAll(found, "_", `\_`) })
}

// paragraph also keeps text at the start of a line from opening a list.
func paragraph(text string) string {
	return listStart.ReplaceAllStringFunc(escapeMarkdown(text), func(found string) string { return found[:len(found)-1] + `\` + found[len(found)-1:] })
}

// fenced puts text in a code block that nothing in it can close.
func fenced(language, text string) string {
	fence := "```"
	for _, run := range backticks.FindAllString(text, -1) {
		if len(run) >= len(fence) {
			fence = run + "`"
		}
	}
	return fence + language + "\n" + strings.TrimSuffix(phrase.PrintableLines(text), "\n") + "\n" + fence + "\n\n"
}

func (s section) markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "#### %s\n\n", escapeMarkdown(s.Title))
	if t := s.Table; t != nil {
		row := func(cells []string) {
			for _, cell := range cells {
				out.WriteString("| " + escapeMarkdown(phrase.Clip(cell, 160)) + " ")
			}
			out.WriteString("|\n")
		}
		row(t.Head)
		out.WriteString(strings.Repeat("|:--", t.Labels) + strings.Repeat("|--:", len(t.Head)-t.Labels) + "|\n")
		for _, cells := range t.Rows {
			row(cells)
		}
		if out.WriteString("\n"); t.More > 0 {
			fmt.Fprintf(&out, "… and %d more\n\n", t.More)
		}
	}
	if s.Code != "" {
		out.WriteString(fenced("diff", s.Code))
	}
	for _, line := range s.Lines {
		out.WriteString(paragraph(line) + "\n\n")
	}
	return out.String()
}

func (r *Report) markdown(w *bufio.Writer) error {
	const failures, rows = 15, 10
	room, cut := maxComment, false
	// What does not fit is left out whole, so that no table or block is left open.
	write := func(parts ...string) {
		if text := strings.Join(parts, ""); len(text) <= room {
			room -= len(text)
			fmt.Fprint(w, text)
		} else {
			cut = true
		}
	}
	icons := map[string]string{analysis.Passed: "✅", analysis.Failed: "❌", analysis.Incomplete: "⚠️", analysis.Measured: "📊"}
	write("### ", icons[r.Verdict.Status], " ", strings.ToUpper(r.Verdict.Status), ": ", escapeMarkdown(r.title()), "\n\n")
	for _, reason := range r.Verdict.Reasons[:min(len(r.Verdict.Reasons), 2*rows)] {
		write("- ", paragraph(reason), "\n")
	}
	write("\n")
	for _, note := range r.summary.Notes {
		write("> ", paragraph(note), "\n\n")
	}
	for _, s := range filled(r.overview(), r.budgets(), r.floors(), r.comparisons(rows)) {
		write(s.markdown())
	}
	fold := func(title string, parts []string) {
		size := 200
		for i, part := range parts {
			if size += len(part); size > room {
				parts, cut = parts[:i], true
				break
			}
		}
		if len(parts) > 0 {
			write("<details><summary>", title, "</summary>\n\n", strings.Join(parts, ""), "</details>\n\n")
		}
	}
	var explained, breakdowns []string
	shown, left := r.failures(failures)
	for _, row := range shown {
		explained = append(explained, fenced("text", phrase.Clip(r.heading(row)+"\n"+r.explain(row), 3000)))
	}
	for _, s := range filled(r.breakdowns(rows, true)) {
		breakdowns = append(breakdowns, s.markdown())
	}
	fold(fmt.Sprintf("Failures (%d of %d)", len(shown), len(shown)+left), explained)
	fold("Breakdowns", breakdowns)
	if cut {
		fmt.Fprintln(w, "Parts are left out to fit a comment. The HTML and JSON reports have them.")
	}
	return nil
}
