package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/author/vet"
	"github.com/tooltrial/tooltrial/internal/diagnose"
	"github.com/tooltrial/tooltrial/internal/lint"
	"github.com/tooltrial/tooltrial/internal/results/compare"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/reports"
)

// Run gathers a run's lines. Its zero value is ready for Add.
type Run struct {
	Header *runfile.Header
	Cases  []*runfile.Case
	Trials []*runfile.Trial
}

// Add is the run's sink.
func (r *Run) Add(line runfile.Line) error {
	switch line := line.(type) {
	case *runfile.Header:
		r.Header = line
	case *runfile.Case:
		r.Cases = append(r.Cases, line)
	case *runfile.Trial:
		r.Trials = append(r.Trials, line)
	}
	return nil
}

// failure is a fault, and the case that had it.
type failure struct {
	runfile.Fault
	of *runfile.Case
}

// cause is what the failures of one finding share.
type cause struct {
	kind       runfile.FaultKind
	tool, path string
}

// causeOf is false for a fault that points at no definition.
func causeOf(f runfile.Fault) (cause, bool) {
	switch f.Kind {
	case runfile.WrongTool, runfile.MissingCall:
		return cause{kind: f.Kind, tool: f.Tool}, f.Tool != ""
	case runfile.ExtraCall, runfile.ForbiddenCall:
		return cause{kind: runfile.ExtraCall, tool: f.Tool}, true
	case runfile.NotRetrieved, runfile.NotOffered:
		return cause{kind: runfile.NotRetrieved, tool: f.Tool}, true
	case runfile.WrongArgument, runfile.SchemaViolation, runfile.UnknownArgument:
		parameter, _, _ := strings.Cut(strings.TrimPrefix(f.Path, "/"), "/")
		return cause{kind: runfile.WrongArgument, tool: f.Tool, path: parameter}, f.Tool != ""
	}
	return cause{}, false
}

// AddRun adds the edits that a run's failures point at.
func (r *Result) AddRun(run *Run, tools []*tool.Definition) {
	cases := map[string]*runfile.Case{}
	for _, c := range run.Cases {
		cases[c.ID] = c
	}
	byCause := map[cause][]failure{}
	var causes []cause
	unplaced := 0
	trials := slices.Clone(run.Trials)
	slices.SortFunc(trials, func(a, b *runfile.Trial) int {
		return cmp.Or(cases[a.Case].Index-cases[b.Case].Index, b.ToolCount-a.ToolCount, cmp.Compare(a.Model, b.Model),
			slices.Compare(a.Tools, b.Tools))
	})
	for _, t := range trials {
		r.Model = cmp.Or(r.Model, t.Model)
		r.Mock = r.Mock || t.Mock
		placed := false
		lacked := slices.ContainsFunc(t.Faults, func(f runfile.Fault) bool {
			return f.Kind == runfile.NotRetrieved || f.Kind == runfile.NotOffered
		})
		for _, fault := range t.Faults {
			key, isOfTool := causeOf(fault)
			// What a model calls for want of the right tool says nothing about that definition.
			if !isOfTool || tool.Find(tools, key.tool) == nil || lacked && key.kind != runfile.NotRetrieved {
				continue
			}
			placed = true
			if byCause[key] == nil {
				causes = append(causes, key)
			}
			byCause[key] = append(byCause[key], failure{fault, cases[t.Case]})
		}
		if t.Status == runfile.Fail && !placed {
			unplaced++
		}
	}
	if len(run.Header.Models) > 1 {
		r.Model = "The model, through the clients,"
	}
	for _, key := range causes {
		r.addFailures(key, byCause[key], tools, slices.Contains(r.Deprecated, key.tool))
	}
	if unplaced > 0 {
		r.Note("%s failed in a way that points at none of your definitions.", phrase.Count(unplaced, "trial"))
	}
	r.rank()
}

func (r *Result) addFailures(key cause, failures []failure, tools []*tool.Definition, isDeprecated bool) {
	d := tool.Find(tools, key.tool)
	first := failures[0]
	f := Finding{Tool: d.Name, Basis: measured, Mock: r.Mock, Kind: string(key.kind),
		Places: []Place{placeOf(d, "/description")}}
	var wanted []string
	for _, each := range failures {
		f.Cases = appendNew(f.Cases, each.of.ID)
		wanted = appendNew(wanted, each.Want)
	}
	f.weight = measuredWeight + caseWeight*len(f.Cases)
	prompt := phrase.Clip(first.of.Prompt, 70)
	f.Evidence = fmt.Sprintf("%s, such as %q", phrase.Count(len(f.Cases), "case"), prompt)
	switch key.kind {
	case runfile.WrongTool:
		f.Problem = "It takes the calls of " + phrase.Some(wanted, 3)
		f.Edit = tellApart(tool.Find(tools, first.Want))
	case runfile.MissingCall:
		f.Problem = "It is not called where it should be"
		f.Edit = "say in its description when to use it, in the words of such a request"
	case runfile.ExtraCall:
		f.Problem = "It is called where it is not wanted"
		f.Edit = "say in its description when not to use it"
	case runfile.NotRetrieved:
		if slices.ContainsFunc(r.Findings, func(g Finding) bool {
			return g.Kind == "client-hidden" &&
				g.Tool == d.Name
		}) {
			return
		}
		f.Problem = "It never reaches the model"
		f.Edit = "put the words of such a request into its name and description, and check any filter of tools"
	default:
		f.Problem = strings.TrimSpace("It is given a wrong argument " + key.path)
		f.Evidence += ": " + phrase.Clip("want "+first.Want+", got "+first.Got, 80)
		f.Edit = "say in the parameter's description what form its value has, with an example; " +
			"list fixed choices in an enum"
		f.Places = []Place{placeOf(d, strings.TrimSuffix("/parameters/properties/"+key.path, "/properties/"))}
	}
	if isDeprecated && key.kind != runfile.WrongArgument {
		f.Problem += ", and it is deprecated"
		f.Edit = "stop offering it: the model calls it whatever its description says"
		f.weight += confirmedWeight
		r.Findings = slices.DeleteFunc(r.Findings, func(g Finding) bool {
			return g.Basis == guessed &&
				g.Tool == d.Name && !g.Error && len(g.Places) == 1
		})
	}
	r.Findings = append(r.Findings, f)
}

// tellApart words the edit of a tool that takes the calls of another, which may be nil.
func tellApart(other *tool.Definition) string {
	if other == nil || other.Description == "" {
		return "say in its description what it is not for, and name the tool that is"
	}
	purpose := phrase.Clip(strings.TrimRight(vet.FirstSentence(other.Description), "."), 80)
	return fmt.Sprintf(`add to its description "Not for this: %s. Use %s for that.", or merge the two`, purpose,
		other.Name)
}

func placeOf(d *tool.Definition, path string) Place {
	return Place{Tool: d.Name, Path: path, File: tool.OriginOf(d).File, Line: lint.LineOf(d, path)}
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// Worst returns a case of each of the weightiest failures that another tool may be the cause of.
func (r *Result) Worst(most int) (cases []string) {
	for _, f := range r.Findings {
		if len(f.Cases) > 0 && f.Kind != string(runfile.NotRetrieved) && len(cases) < most {
			cases = appendNew(cases, f.Cases[0])
		}
	}
	return cases
}

// AddExplanations adds what taking tools away has shown.
func (r *Result) AddExplanations(found *diagnose.Explanations, tools []*tool.Definition) {
	for _, e := range found.Cases {
		for _, shown := range e.Evidence {
			r.addCulprit(e.Case, shown, tool.Find(tools, shown.Tool))
		}
		for i, f := range r.Findings {
			if e.Outcome == diagnose.Passes && slices.Equal(f.Cases, []string{e.Case}) {
				r.Findings[i].Evidence += "; it passed when it was asked again"
				r.Findings[i].weight = usualWeight
			}
		}
	}
	r.rank()
}

func (r *Result) addCulprit(id string, shown diagnose.Comparison, culprit *tool.Definition) {
	if culprit == nil {
		return
	}
	evidence := fmt.Sprintf("%s passes %s times without it, and %s with it", id, shown.Without, shown.With)
	i := slices.IndexFunc(r.Findings, func(f Finding) bool { return f.Tool == culprit.Name && len(f.Cases) > 0 })
	if i >= 0 {
		r.Findings[i].Evidence += "; " + evidence
		r.Findings[i].weight += confirmedWeight
		return
	}
	r.Findings = append(r.Findings, Finding{
		Tool: culprit.Name, Problem: "It makes another tool's case fail", Evidence: evidence, Basis: measured,
		Edit: "say in its description what it is not for, or offer it only where it is needed", Kind: "culprit",
		Mock:   r.Mock,
		Places: []Place{placeOf(culprit, "/description")}, Cases: []string{id},
		weight: measuredWeight + caseWeight + confirmedWeight,
	})
}

// AddSweep adds a loss that comes with the number of tools, or notes that none was shown.
func (r *Result) AddSweep(report *reports.Report) {
	for _, b := range report.Budgets() {
		for _, count := range b.Counts {
			change := fmt.Sprintf("the pass rate changes by %+.0f points from %d tools to %d",
				100*count.Change, b.Reference, count.ToolCount)
			if count.OnTheseCases != compare.Worse {
				r.Note("No harm from the number of tools is shown: %s.", change)
				continue
			}
			r.Findings = slices.DeleteFunc(r.Findings, func(f Finding) bool { return f.Kind == "many-tools" })
			r.Findings = append(r.Findings, Finding{
				Problem: "The model does worse as tools are added", Evidence: change, Basis: measured,
				Edit: "offer fewer at once: merge tools, or put a search in front (try run --retrieve bm25:10)",
				Kind: "many-tools", Mock: r.Mock, Places: []Place{}, weight: measuredWeight + int(-400*count.Change),
			})
		}
	}
	r.rank()
}

// ScoreOf returns nil for a run that lacks a verdict.
func ScoreOf(run *Run) *Score {
	score := &Score{Trials: len(run.Trials)}
	for _, t := range run.Trials {
		switch t.Status {
		case runfile.Pass:
			score.Passes++
		case runfile.Error:
			return nil
		}
	}
	if score.Trials != run.Header.Planned {
		return nil
	}
	return score
}

// Comparable reports whether two runs asked the same cases of the same models.
func Comparable(a, b *Run) bool {
	sameCase := func(x, y *runfile.Case) bool { return x.Hash == y.Hash }
	sameModel := func(x, y runfile.Model) bool { return x.Name == y.Name }
	return slices.EqualFunc(a.Cases, b.Cases, sameCase) && slices.EqualFunc(a.Header.Models, b.Header.Models, sameModel)
}

// Lost names the cases that one model passed in an earlier run, and fails in a later one.
func Lost(earlier, later *Run) (ids []string) {
	passed := map[[2]string]bool{}
	for _, t := range earlier.Trials {
		passed[[2]string{t.Model, t.Case}] = t.Status == runfile.Pass
	}
	for _, t := range later.Trials {
		if t.Status == runfile.Fail && passed[[2]string{t.Model, t.Case}] {
			ids = appendNew(ids, t.Case)
		}
	}
	slices.Sort(ids)
	return ids
}
