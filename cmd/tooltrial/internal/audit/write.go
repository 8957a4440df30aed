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
	if f.Error {
		heading += ", which an API refuses"
	}
	return heading
}

// Mark says what the finding rests on.
func (f Finding) Mark() string {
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
	return fmt.Sprintf(" · %s and %s", f.Places[0], phrase.Count(len(f.Places)-1, "more place"))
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
		say("", "  ", "INCOMPLETE: "+r.Incomplete)
	}
	_, err := io.WriteString(w, text.String())
	return err
}

//go:embed page.html
var pageText string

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
