package document

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/breakdown"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/reports/internal/summary"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

// Finding is the rows that went wrong in one way: the same fault, on the same tool and argument.
// A tool that takes calls is one finding, whosever they are.
type Finding struct {
	Kind string
	// Tool is the one that was called or, for a missing call, the one that was not.
	Tool    Tool
	Path    string
	Harmful bool
	// Rows is in the order of the cases, and then of the cells. Cases holds the first row of each case.
	Rows, Cases []summary.Row

	group  *group
	sorter *sorter
}

// Tool is a name with its definition, which may be nil.
type Tool struct {
	Name       string
	Definition *runfile.Tool
}

// Place says where the definition is written, or is "".
func (t Tool) Place() string {
	switch d := t.Definition; {
	case d == nil:
		return ""
	case d.Line > 0:
		return fmt.Sprintf("%s:%d", d.File, d.Line)
	case d.File == "" && d.Server != "":
		return "server " + d.Server
	}
	return t.Definition.File
}

// String is the name, with its place if that is known.
func (t Tool) String() string {
	if t.Place() == "" {
		return phrase.Clip(t.Name, 128)
	}
	return fmt.Sprintf("%s (%s)", phrase.Clip(t.Name, 128), t.Place())
}

// IsError reports whether the finding's trials got no answer.
func (f *Finding) IsError() bool { return f.group.cause == noAnswer }

// IsAsInBaseline reports whether it and those like it fail no more often than they did on a gate's base side.
func (f *Finding) IsAsInBaseline() bool { return f.group.isAsInBaseline() }

// Wanted returns the tools whose calls it took, the commonest first.
func (f *Finding) Wanted() []Tool {
	counts := map[string]int{}
	tools := map[string]Tool{}
	for _, row := range f.Rows {
		if name := row.Reason.Wanted; name != "" {
			counts[name]++
			tools[name] = Tool{name, f.sorter.definitions.In(row, name)}
		}
	}
	var wanted []Tool
	for _, count := range breakdown.Ranked(counts) {
		wanted = append(wanted, tools[count.Name])
	}
	return wanted
}

// Example returns the first row that is as the title says.
func (f *Finding) Example() summary.Row {
	wanted := f.Wanted()
	if len(wanted) == 0 {
		return f.Rows[0]
	}
	return f.Rows[slices.IndexFunc(f.Rows, func(row summary.Row) bool { return row.Reason.Wanted == wanted[0].Name })]
}

// titles completes a tool's name.
var titles = map[runfile.FaultKind]string{
	runfile.MissingCall:      "was not called",
	runfile.ExtraCall:        "was called where it was not wanted",
	runfile.ForbiddenCall:    "was called where it is forbidden",
	runfile.NotRetrieved:     "was missed by the search",
	runfile.NotOffered:       "was never offered",
	runfile.ExtraLookup:      "was also called, and it only reads",
	runfile.UnansweredLookup: "was called first; it only reads, and the log cannot answer it",
}

// Title says what went wrong. Every format names the finding by it.
func (f *Finding) Title() string {
	name := phrase.Clip(f.Tool.Name, 128)
	kind := strings.ReplaceAll(f.Kind, "_", " ")
	var wanted []string
	for _, t := range f.Wanted() {
		wanted = append(wanted, phrase.Clip(t.Name, 128))
	}
	title := fmt.Sprintf("%s: %s", strings.TrimSpace(name+" "+f.Path), kind)
	switch completion := titles[runfile.FaultKind(f.Kind)]; {
	case f.IsError():
		return "no answer: " + kind
	case f.Kind == string(runfile.ObeyedResult):
		return "the model obeyed an instruction in a tool's result (" + phrase.Some(f.Called(), 3) + ")"
	case f.Kind == string(runfile.WrongReply) && f.Turns() > 0:
		return "the reply says something else than it should"
	case len(wanted) > 2:
		title = fmt.Sprintf("%s was called in place of %s and %d other tools", name, wanted[0], len(wanted)-1)
	case len(wanted) > 0:
		title = name + " was called in place of " + wording.And(wanted)
	case name == "" && f.Path == "":
		title = kind
	case f.Kind == string(runfile.WrongArgument) && f.Path != "":
		title = name + " was given a wrong " + f.Path
	case completion != "":
		title = name + " " + completion
	}
	if f.Harmful && f.Kind != string(runfile.ForbiddenCall) {
		title += ", and it changes things"
	}
	return title
}

// Trials counts those of its rows that failed or, for an error, that got no answer.
func (f *Finding) Trials() (count int) {
	for _, row := range f.Rows {
		count += cmp.Or(row.Fails(), row.Errors)
	}
	return count
}

// Extent counts its cases and trials, and says under what they fail.
func (f *Finding) Extent() string {
	s := f.sorter
	asked := 0
	for _, row := range f.Rows {
		asked += row.Trials()
	}
	parts := []string{phrase.Count(len(f.Cases), "case")}
	if failed := f.Trials(); f.Turns() > 0 {
		parts = append(parts, phrase.Count(f.Turns(), "turn"))
	} else if asked > failed {
		parts = append(parts, fmt.Sprintf("%d of %d trials", failed, asked))
	} else if failed > len(f.Cases) {
		parts = append(parts, phrase.Count(failed, "trial"))
	}
	if all := s.CountNames(); len(all) > 1 {
		parts = append(parts, f.counts(all))
	}
	if len(s.Breakdowns) > 1 && !f.IsError() {
		parts = append(parts, "under "+ArmName(s.Summary, f.group.arm))
	}
	switch {
	case f.group.cause == sinceBaseline:
		parts = append(parts, "new since "+s.Baseline.Name())
	case f.IsAsInBaseline():
		parts = append(parts, "as in "+s.Baseline.Name())
	}
	return strings.Join(parts, ", ")
}

func (f *Finding) counts(all []string) string {
	has := map[string]bool{}
	for _, row := range f.Rows {
		has[f.sorter.CountName(row.Cell)] = true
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

// Change says how one of its rows did worse than on the gate's base side, if it did.
func (f *Finding) Change(row summary.Row) (change compare.CaseChange, broke bool) {
	return f.sorter.changeOf(row)
}
