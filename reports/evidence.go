package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/text/display"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/document"
	"github.com/tooltrial/tooltrial/reports/internal/summary"
)

// entry is a finding in words, which are safe to print.
type entry struct {
	heading string
	// body is lines, each with its end.
	body string
}

// labelWidth is the room that labelled takes before a text.
const labelWidth = 10

func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf("  %-7s %s\n", label, phrase.Printable(text))
}

// entry tells a finding's evidence. With inFull, that includes an example and the command that reruns it.
func (r *Report) entry(f *document.Finding, inFull bool) entry {
	example := f.Example()
	status := strings.ToUpper(string(example.Status()))
	e := entry{heading: phrase.Printable(fmt.Sprintf("%s %s: %s · %s", status, f.Kind, f.Title(), f.Extent()))}
	if f.Tool.Name == "" && f.Path == "" && f.Turns() == 0 {
		e.heading = phrase.Printable(fmt.Sprintf("%s %s · %s", status, f.Kind, f.Extent()))
	}
	e.body = labelled("tools", placesOf(append(firstOf(f.Wanted(), 1), f.Tool)...)) + r.casesOf(f)
	if inFull || f.IsError() {
		e.body += r.example(f)
	}
	if edit := f.Acceptance(); edit != "" {
		e.body += labelled("accept", "add to the suite: "+edit)
	}
	if inFull {
		e.body += labelled("rerun", r.rerun(example))
	}
	return e
}

// placesOf lists the definitions whose place is known.
func placesOf(tools ...document.Tool) string {
	var places []string
	for _, t := range tools {
		if t.Place() != "" {
			places = append(places, t.String())
		}
	}
	return strings.Join(places, ", ")
}

// casesOf names as many cases as fit a line, each with its place, and counts the rest. Logged turns get a line each.
func (r *Report) casesOf(f *document.Finding) string {
	const most = 10
	rows := f.Cases
	names := make([]string, len(rows))
	for i, row := range firstOf(rows, most) {
		var notes []string
		if where := document.Where(row); where != "" {
			notes = append(notes, where)
		}
		if row.Case.Line > 0 {
			notes = append(notes, fmt.Sprintf("%s:%d", row.Case.File, row.Case.Line))
		}
		if change, broke := f.Change(row); broke && (change.Certain || r.summary.Header.Repeat > 1) {
			notes = append(notes, "passed "+change.Before+" → "+change.After)
		}
		names[i] = phrase.Clip(r.summary.Run.Label(row.Case), 200)
		if len(notes) > 0 {
			names[i] += " (" + strings.Join(notes, ", ") + ")"
		}
	}
	if f.Turns() > 0 {
		text := labelled("cases", names[0])
		for _, name := range firstOf(names, most)[1:] {
			text += labelled("", name)
		}
		if len(names) > most {
			text += labelled("", fmt.Sprintf("and %d more", len(names)-most))
		}
		return text
	}
	shown := 8
	for shown > 1 && display.Width(phrase.Some(names, shown)) > screenWidth-labelWidth {
		shown--
	}
	return labelled("cases", phrase.Some(names, shown))
}

// example tells what happened in one of a finding's cases.
func (r *Report) example(f *document.Finding) string {
	row := f.Example()
	if row.Status() == runfile.Error {
		return errorsOf(f, len(r.summary.Breakdowns) > 1)
	}
	t := atFirstDifference(row)
	var kept strings.Builder
	for line := range strings.Lines(Explain(row.Case, t)) {
		label, _, _ := strings.Cut(strings.TrimSpace(line), " ")
		if label == "fault" && saysAll(row.Case, t) {
			continue
		}
		if len(r.summary.Cells) > 1 {
			line = display.Fit(strings.TrimSuffix(line, "\n"), screenWidth) + "\n"
		}
		kept.WriteString(line)
	}
	return kept.String()
}

// atFirstDifference returns the row's trial with the faults of one turn alone, where its turns stand by themselves.
func atFirstDifference(row summary.Row) *runfile.Trial {
	t := trialOf(row)
	for _, d := range row.Differences {
		isIt := func(f runfile.Fault) bool { return f.Step == d.Step && string(f.Kind) == d.Kind && f.Tool == d.Tool }
		if slices.ContainsFunc(t.Faults, isIt) {
			narrowed := *t
			narrowed.Faults = slices.DeleteFunc(slices.Clone(t.Faults), func(f runfile.Fault) bool { return !isIt(f) })
			return &narrowed
		}
	}
	if len(row.Differences) > 0 {
		row.Sample = nil // it was another repeat's
	}
	return trialOf(row)
}

// saysAll reports whether a trial's faults would only repeat the heading, and the lines on what was wanted and came.
func saysAll(c *runfile.Case, t *runfile.Trial) bool {
	if len(t.Faults) != 1 || t.Status != runfile.Fail || len(c.Steps) > 1 {
		return false
	}
	only := t.Faults[0]
	return only.Tool != "" && slices.Contains(
		[]runfile.FaultKind{runfile.WrongTool, runfile.MissingCall, runfile.ExtraCall}, only.Kind)
}

// errorsOf shows a finding's error, and says whose the errors are. A program may fail in several ways at once.
func errorsOf(f *document.Finding, severalArms bool) string {
	room := 1
	if f.Kind == runfile.ProgramFailed {
		room = 4
	}
	seen := map[tally.Reason]bool{}
	var text strings.Builder
	var arms []string
	for _, row := range append([]summary.Row{f.Example()}, f.Rows...) {
		if !seen[row.Reason] && len(seen) < room {
			message, printed := cutOutput(row.Reason.Kind, row.Reason.Message)
			text.WriteString(labelled("error", message) + printed)
		}
		seen[row.Reason] = true
		if arm := row.Cell.Arm.String(); severalArms && !slices.Contains(arms, arm) {
			arms = append(arms, arm)
		}
	}
	if len(seen) > room {
		text.WriteString(labelled("", "and "+phrase.Count(len(seen)-room, "other message")))
	}
	return text.String() + labelled("under", phrase.Some(arms, 6))
}
