// Package document makes, once, what every format of report says first: the answer, how sure it is, what was edited,
// and the findings in their order. The formats only lay it out.
package document

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/results/changes"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/reports/internal/summary"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

// Document is the head of a report. Its texts are not escaped.
type Document struct {
	// Answer holds sentences on the question that the run asked, and Sureness on how far they can be trusted.
	Answer, Sureness []string
	// Edits is set where a gate's test found a loss. It holds the differences, the likeliest cause first.
	Edits []Edit
	// Findings holds the most harmful first.
	Findings []*Finding
	// Groups counts the findings by their cause, a sentence for each.
	Groups []string
}

// Leading returns the first findings, which a format names before any evidence. Where an edit made a gate fail, it
// leaves out those that failed before it too.
func (d *Document) Leading(most int) []*Finding {
	leading := d.Findings[:min(len(d.Findings), most)]
	if old := slices.IndexFunc(leading, (*Finding).IsAsInBaseline); old > 0 && len(d.Edits) > 0 {
		return leading[:old]
	}
	return leading
}

// Edit is one difference from a gate's base side.
type Edit struct {
	wording.Change
	// File and Line are where it is written today, if that is known.
	File string
	Line int
}

// String says what was edited, and where.
func (e Edit) String() string {
	text := wording.Capital(e.What)
	switch {
	case e.Line > 0:
		return fmt.Sprintf("%s (%s:%d)", text, e.File, e.Line)
	case e.File != "":
		return fmt.Sprintf("%s (%s)", text, e.File)
	}
	return text
}

// Of makes the document of a judged run.
func Of(s *summary.Summary) *Document {
	sorted := sortRows(s)
	d := &Document{Findings: sorted.ranked(), Edits: editsOf(s)}
	for _, g := range sorted.groups {
		d.Groups = append(d.Groups, sorted.titleOf(g))
	}
	d.answer(s)
	return d
}

// Lead returns the answer as one text.
func (d *Document) Lead() string { return strings.Join(d.Answer, " ") }

func editsOf(s *summary.Summary) []Edit {
	if len(worseArms(s)) == 0 {
		return nil
	}
	definitions := s.Definitions()
	var edits []Edit
	for _, change := range s.Baseline.Changes {
		edit := Edit{Change: change}
		if today := definitions[change.Edit.Name]; len(today) > 0 {
			edit.File = today[0].File
			edit.Line = today[0].Line
		} else if change.Kind == changes.SystemPrompt && len(s.Header.Suites) == 1 && !s.Header.RunsProgram() {
			edit.File = s.Header.Suites[0].File
		}
		edits = append(edits, edit)
	}
	return edits
}

// ArmName leaves out the model where the run has only one, which the title then names.
func ArmName(s *summary.Summary, arm tally.Arm) string {
	if len(s.Header.Models) == 1 {
		return arm.Variant
	}
	return arm.String()
}
