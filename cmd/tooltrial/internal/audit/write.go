package audit

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/display"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

const screenWidth = 120

// Heading names the tool and what is wrong with it.
func (f Finding) Heading() string {
	heading := f.Problem
	if f.Tool != "" {
		heading = phrase.Clip(f.Tool, 80) + ": " + strings.ToLower(heading[:1]) + heading[1:]
	}
	return heading
}

// Mark says what the finding rests on.
func (f Finding) Mark() string {
	if f.Error {
		return "an error by the API's rules"
	}
	if f.Mock {
		return f.Basis + " on the mock"
	}
	return f.Basis
}

// where gives the first place, and counts the others.
func (f Finding) where() string {
	switch len(f.Places) {
	case 0:
		return ""
	case 1:
		return " · " + f.Places[0].String()
	}
	tools := map[string]bool{}
	for _, p := range f.Places {
		tools[p.Tool] = true
	}
	return fmt.Sprintf(" · %s, one of %d places in %s", f.Places[0], len(f.Places), phrase.Count(len(tools), "tool"))
}

// Write lays the audit out for a terminal.
func (r *Result) Write(w io.Writer) error {
	var text strings.Builder
	say := func(first, indent, content string) {
		for i, line := range display.Wrap(phrase.Printable(content), screenWidth-len(indent)) {
			if i > 0 {
				first = indent
			}
			text.WriteString(first + line + "\n")
		}
	}
	say("", "", r.Summary())
	text.WriteString("\n")
	for i, f := range r.Findings {
		say(fmt.Sprintf("%2d. ", i+1), "    ", f.Heading()+" · "+f.Mark()+f.where())
		say("    why:  ", "          ", f.Evidence)
		say("    edit: ", "          ", f.Edit)
	}
	if len(r.Findings) == 0 {
		say("", "", "No edit is suggested.")
	}
	if r.More > 0 {
		say("    ", "", "… and "+phrase.Count(r.More, "lesser edit")+", in the page or with --verbose")
	}
	text.WriteString("\n")
	for _, note := range r.Notes {
		say("", "  ", note)
	}
	say("", "  ", "Wrote "+strings.Join(r.Files, ", ")+".")
	text.WriteString("To gate CI:\n  " + phrase.Printable(r.Gate) + "\n")
	if r.Incomplete != "" {
		for line := range strings.SplitSeq("INCOMPLETE: "+r.Incomplete, "\n") {
			say("", "  ", line)
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}

//go:embed page.html
var pageText string

// IsPage reports whether a text starts as an audit's page does.
func IsPage(start string) bool { return strings.Contains(start, "<title>tooltrial audit</title>") }

// WritePage writes a page that needs no other file. trials names the page of the run, or is "".
func (r *Result) WritePage(w io.Writer, trials string) error {
	page, err := template.New("audit").Parse(pageText)
	if err != nil {
		return err
	}
	return page.Execute(w, struct {
		*Result
		Trials string
	}{r, trials})
}
