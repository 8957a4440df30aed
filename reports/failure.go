package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/summary"
)

// The kinds of failing row, in the order in which they are shown.
const (
	hadError = iota
	brokeSinceBaseline
	otherFailure
	urgencies
)

// failures returns up to limit rows to explain, one for each case, and the number of cases left.
func (r *Report) failures(limit int) (shown []summary.Row, left int) {
	brief := !r.options.Verbose
	broke := r.lostCases()
	var byUrgency [urgencies][]summary.Row
	var previous *runfile.Case
	total := 0
	for row := range r.summary.Rows() {
		if row.Status() == runfile.Pass || row.Cell.Refused || brief && row.Case == previous {
			continue
		}
		previous = row.Case
		total++
		urgency := otherFailure
		if row.Status() == runfile.Error {
			urgency = hadError
		} else if broke[r.summary.Run.Label(row.Case)] {
			urgency = brokeSinceBaseline
		}
		// One outage gives many cases the same error, which is shown once.
		sameReason := func(other summary.Row) bool { return other.Reason == row.Reason }
		repeated := brief && urgency == hadError && slices.ContainsFunc(byUrgency[hadError], sameReason)
		if !repeated && len(byUrgency[urgency]) < limit {
			byUrgency[urgency] = append(byUrgency[urgency], row)
		}
	}
	shown = firstOf(slices.Concat(byUrgency[:]...), limit)
	return shown, total - len(shown)
}

// lostCases holds the labels of the cases that got worse since the baseline.
func (r *Report) lostCases() map[string]bool {
	if r.summary.Baseline == nil {
		return nil
	}
	broke := map[string]bool{}
	for _, c := range r.summary.Baseline.Comparisons {
		for _, change := range c.Broke {
			broke[change.Case] = true
		}
	}
	return broke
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
	edit := labelled("tools", likenessOf(row, definitions).places())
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
