// Package diagnose finds by experiment the definitions that make cases fail, and tests better ones.
// docs/statistics.md gives the methods.
package diagnose

import (
	"errors"
	"math"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/trial/offer"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// DefaultBudget is enough trials for nine in ten of the hardest cases that were simulated.
const DefaultBudget = 300

const (
	// Two sets of tools are compared in batches, up to a cap for each, at a level.
	batch, mostPerSet, level = 5, 40, 0.01
	// One set is judged until the evidence reaches a bound either way, or for so many trials.
	evidenceBound, mostPerJudgement = 3, 12
	mostCulprits                    = 3
)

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
	Trials int        `json:"trials"`
	// Reason says why it is unfinished or, otherwise, how the case first failed.
	Reason string `json:"reason,omitempty"`

	prompt   string
	expected []*tool.Definition
}

// Comparison is a case's passes with and without something.
type Comparison struct {
	Tool    string `json:"tool,omitempty"`
	With    Count  `json:"with"`
	Without Count  `json:"without"`

	definition *tool.Definition
}

// Count is a number of passes in a number of trials.
type Count struct {
	Passes  int `json:"passes"`
	Repeats int `json:"trials"`
}

func (c Count) smoothed() float64 { return float64(c.Passes+1) / float64(c.Repeats+2) }

type inquiry struct {
	*Explanation
	job    plan.Job
	try    Try
	budget int
	// called counts the trials in which each tool was called.
	called map[string]int
}

// Blame finds which of the tools of a job make its case fail, within a budget of trials.
func Blame(try Try, job plan.Job, budget int) *Explanation {
	e := &Explanation{Case: job.ID, prompt: job.Prompt()}
	var suspects []*tool.Definition
	for _, d := range job.Offer.Tools() {
		if indispensable(job.Case.Case, d) {
			e.expected = append(e.expected, d)
		} else {
			suspects = append(suspects, d)
		}
	}
	q := inquiry{Explanation: e, job: job, try: try, budget: budget, called: map[string]int{}}
	outcome, err := q.run(suspects)
	e.Outcome = outcome
	if err != nil {
		e.Outcome = Unfinished
		e.Reason = err.Error()
	}
	return e
}

// indispensable is narrower than a case's needs, which hold its temptations too.
func indispensable(c *suites.Case, d *tool.Definition) bool {
	return slices.ContainsFunc(c.Steps, func(step *suites.Step) bool {
		return step.ToolChoice == d.Name || step.AnyCall && slices.Contains(c.Needs, d) ||
			slices.ContainsFunc(slices.Concat(step.Expect...), func(call suites.Expected) bool { return call.Tool == d.Name })
	})
}

func (q *inquiry) run(suspects []*tool.Definition) (Outcome, error) {
	if err := q.sample(&q.Others.With, suspects, batch); err != nil || q.Others.With.Passes == batch {
		return Passes, err
	}
	if len(suspects) == 0 {
		return NotTheTools, nil
	}
	if better, err := q.better(&q.Others, nil, suspects); err != nil || !better {
		return NotTheTools, err
	}
	var removed []*tool.Definition
	for good := false; !good && len(removed) < mostCulprits && len(suspects) > 0; {
		i, err := q.likeliest(suspects)
		if err != nil {
			return Unfinished, err
		}
		removed, suspects = append(removed, suspects[i]), slices.Concat(suspects[:i], suspects[i+1:])
		if good, err = q.good(suspects); err != nil {
			return Unfinished, err
		}
	}
	outcome := NoSingleTool
	for _, d := range removed {
		evidence := Comparison{Tool: d.Name, definition: d}
		confirmed, err := q.better(&evidence, suspects, append(slices.Clone(suspects), d))
		if err != nil {
			return Unfinished, err
		}
		if confirmed {
			outcome, q.Culprits, q.Evidence = Blamed, append(q.Culprits, d.Name), append(q.Evidence, evidence)
		}
	}
	return outcome, nil
}

var errBudget = errors.New("the budget of trials for one case ran out; raise --budget")

// sample adds n trials with the expected tools and these others, all in their first order.
func (q *inquiry) sample(count *Count, others []*tool.Definition, n int) error {
	if q.Trials+n > q.budget {
		return errBudget
	}
	kept := map[*tool.Definition]bool{}
	for _, d := range slices.Concat(q.expected, others) {
		kept[d] = true
	}
	dropped := func(d *tool.Definition) bool { return !kept[d] }
	job := q.job
	job.Offer = offer.List(slices.DeleteFunc(slices.Clone(job.Offer.Tools()), dropped))
	trials, err := q.try(slices.Repeat([]plan.Job{job}, n)...)
	if err != nil {
		return err
	}
	q.Trials, count.Repeats = q.Trials+n, count.Repeats+n
	for _, t := range trials {
		if t.Status == runfile.Pass {
			count.Passes++
			continue
		}
		if q.Reason == "" && len(t.Faults) > 0 {
			q.Reason = t.Faults[0].Message
		}
		for _, name := range calledIn(t) {
			q.called[name]++
		}
	}
	return nil
}

// calledIn names once each tool that a trial called and was judged on.
func calledIn(t *runfile.Trial) (names []string) {
	for _, call := range t.Calls {
		if !call.Ignored && !slices.Contains(names, call.Name) {
			names = append(names, call.Name)
		}
	}
	return names
}

// better reports whether the case is shown to pass more often with the fewer tools.
func (q *inquiry) better(c *Comparison, fewer, more []*tool.Definition) (bool, error) {
	for c.Without.Repeats < mostPerSet {
		err := q.sample(&c.Without, fewer, batch)
		if err == nil && c.With.Repeats < c.Without.Repeats {
			err = q.sample(&c.With, more, batch)
		}
		if err != nil || c.Without.Passes <= c.With.Passes {
			return false, err
		}
		if stats.AtMost(stats.Fisher(stats.Pair{Base: stats.Tally(c.Without), New: stats.Tally(c.With)}), level) {
			return true, nil
		}
	}
	return false, nil
}

// good reports whether the case does with these tools more as it does with none than as with all.
func (q *inquiry) good(others []*tool.Definition) (bool, error) {
	high, low := q.Others.Without.smoothed(), q.Others.With.smoothed()
	var count Count
	evidence := 0.0
	for len(others) > 0 && math.Abs(evidence) < evidenceBound && count.Repeats < mostPerJudgement {
		if err := q.sample(&count, others, 1); err != nil {
			return false, err
		}
		evidence = float64(count.Passes)*math.Log(high/low) + float64(count.Repeats-count.Passes)*math.Log((1-high)/(1-low))
	}
	return evidence > 0 || len(others) == 0, nil
}

// likeliest returns the index of the suspect that was wrongly called most or, failing that, that ends the shortest bad prefix.
func (q *inquiry) likeliest(suspects []*tool.Definition) (int, error) {
	most := slices.MaxFunc(suspects, func(a, b *tool.Definition) int { return q.called[a.Name] - q.called[b.Name] })
	if q.called[most.Name] >= 2 {
		return slices.Index(suspects, most), nil
	}
	goodUpTo, badFrom := 0, len(suspects)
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
