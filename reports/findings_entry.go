package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/text/display"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

// entry is a finding in words, which are safe to print.
type entry struct {
	heading string
	// body is lines, each with its end.
	body string
}

// depth is how much of a finding is told.
type depth int

const (
	casesOnly depth = iota
	withRerun
	withExample
)

// labelWidth is the room that labelled takes before a text.
const labelWidth = 10

func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf("  %-7s %s\n", label, phrase.Printable(text))
}

func (r *Report) entry(f *finding, sorted *sorter, told depth) entry {
	example := f.rows[0]
	heading := func(what likeness) string {
		return phrase.Printable(strings.ToUpper(string(example.Status())) + " " + what.words() + " · " + r.extent(f))
	}
	e := entry{heading: heading(f.likeness)}
	if display.Width(e.heading) > screenWidth {
		e.heading = heading(likeness{kind: f.kind, tool: f.tool, wanted: f.wanted, path: f.path})
		e.body = labelled("tools", f.places())
	}
	e.body += labelled("cases", r.casesOf(f, sorted))
	if told == withExample || example.Status() == runfile.Error {
		e.body += r.example(f)
	}
	if told >= withRerun {
		e.body += labelled("rerun", r.rerun(example))
	}
	return e
}

// plainFaults are said in full by their kind and their tool.
var plainFaults = map[runfile.FaultKind]string{
	runfile.MissingCall:   "%s was not called",
	runfile.ExtraCall:     "%s was not expected",
	runfile.ForbiddenCall: "%s must not be called",
	runfile.NotRetrieved:  "%s never reached the model",
}

// words names the fault, and each definition with the place to edit it.
func (l likeness) words() string {
	tool := withPlace(l.tool, l.toolDefinition)
	format, isPlain := plainFaults[runfile.FaultKind(l.kind)]
	switch {
	case l.wanted != "":
		return fmt.Sprintf("%s: want %s, got %s", l.kind, withPlace(l.wanted, l.wantedDefinition), tool)
	case l.tool == "" && l.path == "":
		return l.kind
	case isPlain:
		return l.kind + ": " + fmt.Sprintf(format, tool)
	}
	return l.kind + ": " + strings.TrimSpace(tool+" "+l.path)
}

// places lists the definitions whose place is known, the wanted one first.
func (l likeness) places() string {
	var places []string
	for _, t := range []*runfile.Tool{l.wantedDefinition, l.toolDefinition} {
		if t != nil && t.File+t.Server != "" {
			places = append(places, withPlace(t.Name, t))
		}
	}
	return strings.Join(places, ", ")
}

func withPlace(name string, t *runfile.Tool) string {
	name = phrase.Clip(name, 128)
	switch {
	case t == nil:
		return name
	case t.Line > 0:
		return fmt.Sprintf("%s (%s:%d)", name, t.File, t.Line)
	case t.File != "":
		return fmt.Sprintf("%s (%s)", name, t.File)
	case t.Server != "":
		return fmt.Sprintf("%s (server %s)", name, t.Server)
	}
	return name
}

// extent counts a finding's cases and trials, and names its tool counts in a sweep.
func (r *Report) extent(f *finding) string {
	cases := len(firstOfEachCase(f.rows))
	failed, asked := 0, 0
	for _, row := range f.rows {
		failed += cmp.Or(row.Fails(), row.Errors)
		asked += row.Trials()
	}
	parts := []string{phrase.Count(cases, "case")}
	if asked > failed {
		parts = append(parts, fmt.Sprintf("%d of %d trials", failed, asked))
	} else if failed > cases {
		parts = append(parts, phrase.Count(failed, "trial"))
	}
	if all := r.countNames(); len(all) > 1 {
		parts = append(parts, r.countsOf(f, all))
	}
	return strings.Join(parts, ", ")
}

func (r *Report) countsOf(f *finding, all []string) string {
	has := map[string]bool{}
	for _, row := range f.rows {
		has[r.summary.CountName(row.Cell)] = true
	}
	counts := slices.DeleteFunc(slices.Clone(all), func(count string) bool { return !has[count] })
	switch {
	case len(counts) == len(all):
		return "at every count"
	case len(counts) > 1 && slices.Equal(counts, all[len(all)-len(counts):]):
		return "from " + counts[0] + " tools"
	}
	return "at " + wording.And(counts) + " tools"
}

// casesOf names as many cases as fit a line, each with its place, and counts the rest.
func (r *Report) casesOf(f *finding, sorted *sorter) string {
	const most = 8
	rows := firstOfEachCase(f.rows)
	names := make([]string, len(rows))
	for i, row := range firstOf(rows, most) {
		var notes []string
		if row.Case.Line > 0 {
			notes = append(notes, fmt.Sprintf("%s:%d", row.Case.File, row.Case.Line))
		}
		if change, broke := sorted.changeOf(row); broke && (change.Certain || r.summary.Header.Repeat > 1) {
			notes = append(notes, "passed "+change.Before+" → "+change.After)
		}
		names[i] = phrase.Clip(r.summary.Run.Label(row.Case), 200)
		if len(notes) > 0 {
			names[i] += " (" + strings.Join(notes, ", ") + ")"
		}
	}
	shown := most
	for shown > 1 && display.Width(phrase.Some(names, shown)) > screenWidth-labelWidth {
		shown--
	}
	return phrase.Some(names, shown)
}

// example tells what happened in a finding's first case.
func (r *Report) example(f *finding) string {
	row := f.rows[0]
	if row.Status() == runfile.Error {
		return labelled("error", row.Reason.Message) + otherErrors(f, len(r.summary.Breakdowns) > 1)
	}
	t := trialOf(row)
	var kept strings.Builder
	for line := range strings.Lines(Explain(row.Case, t)) {
		label, _, _ := strings.Cut(strings.TrimSpace(line), " ")
		if label == "fault" && f.saysAll(row.Case, t) {
			continue
		}
		if len(r.summary.Cells) > 1 {
			line = display.Fit(strings.TrimSuffix(line, "\n"), screenWidth) + "\n"
		}
		kept.WriteString(line)
	}
	return kept.String()
}

// saysAll reports whether a trial's faults would only repeat the heading, and the lines on what was wanted and came.
func (f *finding) saysAll(c *runfile.Case, t *runfile.Trial) bool {
	if len(t.Faults) != 1 || t.Status != runfile.Fail || len(c.Steps) > 1 {
		return false
	}
	only := t.Faults[0]
	return only.Tool != "" && slices.Contains(
		[]runfile.FaultKind{runfile.WrongTool, runfile.MissingCall, runfile.ExtraCall}, only.Kind)
}

// otherErrors says whose errors these are, and whether they differ from the one that is shown.
func otherErrors(f *finding, severalArms bool) string {
	messages := map[tally.Reason]bool{}
	var arms []string
	for _, row := range f.rows {
		messages[row.Reason] = true
		if arm := row.Cell.Arm.String(); severalArms && !slices.Contains(arms, arm) {
			arms = append(arms, arm)
		}
	}
	text := ""
	if len(messages) > 1 {
		text = labelled("", "and "+phrase.Count(len(messages)-1, "other message"))
	}
	return text + labelled("under", phrase.Some(arms, 6))
}
