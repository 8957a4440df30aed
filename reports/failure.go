package reports

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/document"
	"github.com/tooltrial/tooltrial/reports/internal/summary"
)

// failures returns up to limit rows that did not pass, in the order of the findings, and the number of those left.
// A variant's failure that is in no finding, as its reference has it too, comes last.
func (r *Report) failures(limit int) (shown []summary.Row, left int) {
	type place struct {
		*runfile.Case
		column int
	}
	seen := map[place]bool{}
	add := func(row summary.Row) {
		at := place{row.Case, row.Column}
		if row.Status() == runfile.Pass || row.Cell.Refused || seen[at] {
			return
		}
		seen[at] = true
		if len(shown) < limit {
			shown = append(shown, row)
		}
	}
	for _, f := range r.document().Findings {
		for _, row := range f.Rows {
			add(row)
		}
	}
	for row := range r.summary.Rows() {
		add(row)
	}
	return shown, len(seen) - len(shown)
}

// story is a row's heading with its explanation.
func (r *Report) story(row summary.Row, definitions summary.Definitions) string {
	return r.heading(row) + "\n" + r.explain(row, definitions)
}

// heading names a row and says how it went.
func (r *Report) heading(row summary.Row) string {
	status := strings.ToUpper(string(row.Status()))
	parts := []string{status + " " + row.Case.Suite + "/" + row.Case.ID, row.Cell.Arm.String(), r.countOf(row)}
	if row.Trials() > 1 {
		parts = append(parts, fmt.Sprintf("%d of %d repeats", cmp.Or(row.Fails(), row.Errors), row.Trials()))
	}
	if row.Case.Line > 0 {
		parts = append(parts, fmt.Sprintf("%s:%d", row.Case.File, row.Case.Line))
	}
	return phrase.Printable(strings.Join(parts, " · "))
}

func (r *Report) countOf(row summary.Row) string {
	t := row.Sample
	if t == nil {
		return phrase.Count(row.Cell.ToolCount, "tool")
	}
	count := phrase.Count(t.ToolCount, "tool")
	if shown := tally.Shown(t); shown != t.ToolCount && t.Status != runfile.Error {
		return fmt.Sprintf("%s, %d shown", count, shown)
	}
	return count
}

// explain is Explain with where the definitions at fault are written, and the command that reruns the row.
func (r *Report) explain(row summary.Row, definitions summary.Definitions) string {
	named := func(name string) document.Tool {
		return document.Tool{Name: name, Definition: definitions.In(row, name)}
	}
	edit := labelled("tools", placesOf(named(row.Reason.Wanted), named(row.Reason.Tool)))
	return Explain(row.Case, trialOf(row)) + edit + labelled("rerun", r.rerun(row))
}

// trialOf returns the row's sample or, where none was kept, a stand-in that holds its reason alone.
// The stand-in has the status Error, for which Explain shows no conversation.
func trialOf(row summary.Row) *runfile.Trial {
	if row.Sample != nil {
		return row.Sample
	}
	t := &runfile.Trial{Status: runfile.Error}
	if row.Status() == runfile.Error {
		t.Error = &runfile.Problem{Kind: row.Reason.Kind, Message: row.Reason.Message}
	} else {
		t.Faults = []runfile.Fault{{Kind: runfile.FaultKind(row.Reason.Kind), Message: row.Reason.Message}}
	}
	return t
}
