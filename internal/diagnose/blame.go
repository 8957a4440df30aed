// Package diagnose finds by experiment the definitions that make cases fail.
// docs/methods.md gives the methods.
package diagnose

import (
	"errors"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/decide"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// DefaultBudget is enough trials for nine in ten of the hardest cases that were simulated.
const DefaultBudget = 300

const (
	// screened is how many wordings a case must pass in order to need no explaining.
	screened = 3
	// One set is judged until the evidence reaches a bound either way, or for so many trials.
	evidenceBound, mostPerJudgement = 3, 12
	mostCulprits                    = 3
)

// rule compares two sets of tools, for one case.
var rule = decide.Rule{Alpha: 0.05}

// Try returns a fresh trial for each job, as an experiment does.
type Try func(...plan.Job) ([]*runfile.Trial, error)

// Outcome is what came of explaining a case.
type Outcome string

// The outcomes. NotTheTools is for a case that is not shown to do better with its expected tools alone.
const (
	Passes       Outcome = "passes"
	Blamed       Outcome = "blamed"
	NotTheTools  Outcome = "not_other_tools"
	NoSingleTool Outcome = "no_single_tool"
	Unfinished   Outcome = "unfinished"
)

// Explanation is what the experiments showed about one case.
type Explanation struct {
	Suite   string  `json:"suite"`
	Case    string  `json:"case"`
	Outcome Outcome `json:"outcome"`
	// Culprits names the tools that fresh trials confirmed, and Evidence holds those trials.
	Culprits []string     `json:"culprits"`
	Evidence []Comparison `json:"evidence"`
	// Others compares all the tools with the expected ones alone.
	Others Comparison `json:"all_other_tools"`
	// Fragile is set where the case flips with the wording, with all the tools.
	Fragile bool `json:"fragile,omitzero"`
	Trials  int  `json:"trials"`
	// Reason says why it is unfinished or, otherwise, how the case first failed.
	Reason string `json:"reason,omitempty"`

	// OverBudget is set where it is unfinished only because the case has had its share of trials.
	OverBudget bool `json:"-"`

	prompt   string
	expected []*tool.Definition
}

// Comparison is a case's passes with and without something.
type Comparison struct {
	Tool    string `json:"tool,omitempty"`
	With    Count  `json:"with"`
	Without Count  `json:"without"`
	// AlsoRemoved names the other tools that were left out on both sides.
	AlsoRemoved []string `json:"also_removed,omitempty"`

	definition *tool.Definition
}

// Count is a number of passes in a number of trials.
type Count struct {
	Passes  int `json:"passes"`
	Repeats int `json:"trials"`
}

func (c Count) smoothed() float64 { return float64(c.Passes+1) / float64(c.Repeats+2) }

func (c Count) varies() bool { return c.Passes > 0 && c.Passes < c.Repeats }

type inquiry struct {
	*Explanation
	job    plan.Job
	try    Try
	budget int
	// whole compares the expected tools alone, as the base side, with all of them.
	whole    decide.Case
	suspects []*tool.Definition
	// called counts the trials in which each tool was called.
	called map[string]int
}

func newInquiry(try Try, job plan.Job, budget int) *inquiry {
	e := &Explanation{Case: job.ID, prompt: job.Prompt()}
	q := &inquiry{Explanation: e, job: job, try: try, budget: budget, called: map[string]int{}}
	for _, d := range job.Offered {
		if indispensable(job.Case.Case, d) {
			e.expected = append(e.expected, d)
		} else {
			q.suspects = append(q.suspects, d)
		}
	}
	return q
}

// screen asks with all the tools, which settles a case that passes.
func (q *inquiry) screen() {
	var asks []decide.Ask
	for variation := range screened {
		asks = append(asks, decide.Ask{Side: decide.New, Variation: variation})
	}
	err := q.ask(&q.whole, asks, nil, q.suspects)
	q.Others.With = Count(q.whole.Total(decide.New))
	if err != nil || q.Others.With.Passes == screened {
		q.settle(Passes, err)
	}
}

// pursue settles a case that the screening has not.
func (q *inquiry) pursue() {
	if q.Outcome == "" {
		q.settle(q.run(q.suspects))
	}
}

func (q *inquiry) settle(outcome Outcome, err error) {
	q.Outcome = outcome
	q.Fragile = outcome != Blamed && q.Others.With.varies()
	if err != nil {
		q.Outcome = Unfinished
		q.Reason = err.Error()
		q.OverBudget = errors.Is(err, errBudget)
	}
}

// indispensable is narrower than a case's needs, which hold its temptations too.
func indispensable(c *suites.Case, d *tool.Definition) bool {
	callsIt := func(call suites.Expected) bool { return call.Tool == d.Name }
	return slices.ContainsFunc(c.Steps, func(step *suites.Step) bool {
		demanded := step.ToolChoice == d.Name || step.AnyCall && tool.Find(c.Needs, d.Name) != nil
		return demanded || slices.ContainsFunc(slices.Concat(step.Expect...), callsIt)
	})
}

func (q *inquiry) run(suspects []*tool.Definition) (Outcome, error) {
	if len(suspects) == 0 {
		return NotTheTools, nil
	}
	if broke, err := q.breaks(&q.Others, &q.whole, nil, suspects); err != nil || !broke {
		return NotTheTools, err
	}
	removed, rest, err := q.removeLikeliest(suspects)
	if err != nil {
		return Unfinished, err
	}
	// The search chose these for how they did, so only fresh trials can confirm them.
	outcome := NoSingleTool
	for i, d := range removed {
		others := slices.Concat(removed[:i], removed[i+1:])
		evidence := Comparison{Tool: d.Name, AlsoRemoved: tool.Names(others), definition: d}
		confirmed, err := q.breaks(&evidence, new(decide.Case), rest, append(slices.Clone(rest), d))
		if err != nil {
			return Unfinished, err
		}
		if confirmed {
			outcome = Blamed
			q.Culprits = append(q.Culprits, d.Name)
			q.Evidence = append(q.Evidence, evidence)
		}
	}
	return outcome, nil
}

// removeLikeliest takes suspects away, one at a time, until the case does well with the rest.
func (q *inquiry) removeLikeliest(suspects []*tool.Definition) (removed, rest []*tool.Definition, _ error) {
	rest = suspects
	for len(removed) < mostCulprits && len(rest) > 0 {
		i, err := q.likeliest(rest)
		if err != nil {
			return nil, nil, err
		}
		removed = append(removed, rest[i])
		rest = slices.Concat(rest[:i], rest[i+1:])
		if good, err := q.good(rest); err != nil || good {
			return removed, rest, err
		}
	}
	return removed, rest, nil
}

// likeliest returns the index of the suspect that was wrongly called most or, failing that,
// that ends the shortest bad prefix.
func (q *inquiry) likeliest(suspects []*tool.Definition) (int, error) {
	most := slices.MaxFunc(suspects, func(a, b *tool.Definition) int { return q.called[a.Name] - q.called[b.Name] })
	if q.called[most.Name] >= 2 {
		return slices.Index(suspects, most), nil
	}
	goodUpTo := 0
	badFrom := len(suspects)
	for badFrom-goodUpTo > 1 {
		middle := (goodUpTo + badFrom) / 2
		good, err := q.good(suspects[:middle])
		if err != nil {
			return 0, err
		}
		if good {
			goodUpTo = middle
		} else {
			badFrom = middle
		}
	}
	return badFrom - 1, nil
}
