package diagnose

import (
	"errors"
	"math"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/decide"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

var errBudget = errors.New("the budget of trials for one case ran out; raise --budget")

// ask adds trials to a case whose base side has the fewer tools beside the expected ones, and whose new side the more.
func (q *inquiry) ask(c *decide.Case, asks []decide.Ask, fewer, more []*tool.Definition) error {
	if q.Trials+len(asks) > q.budget {
		return errBudget
	}
	sides := [...]plan.Job{decide.Base: q.jobWith(fewer), decide.New: q.jobWith(more)}
	var jobs []plan.Job
	for _, ask := range asks {
		job := sides[ask.Side]
		job.Variation = ask.Variation
		jobs = append(jobs, job)
	}
	trials, err := q.try(jobs...)
	if err != nil {
		return err
	}
	q.Trials += len(trials)
	for i, t := range trials {
		c.Add(asks[i], t.Status == runfile.Pass)
		if t.Status == runfile.Pass {
			continue
		}
		if q.Reason == "" && len(t.Faults) > 0 {
			q.Reason = t.Faults[0].Message
		}
		for _, name := range CalledIn(t) {
			q.called[name]++
			c.Touched = c.Touched || tool.Find(more, name) != nil && tool.Find(fewer, name) == nil
		}
	}
	return nil
}

// jobWith offers the expected tools and these others, all in their first order.
func (q *inquiry) jobWith(others []*tool.Definition) plan.Job {
	kept := map[*tool.Definition]bool{}
	for _, d := range slices.Concat(q.expected, others) {
		kept[d] = true
	}
	job := q.job
	job.Offered = slices.DeleteFunc(slices.Clone(job.Offered), func(d *tool.Definition) bool { return !kept[d] })
	return job
}

// CalledIn names once each tool that a trial called and was judged on.
func CalledIn(t *runfile.Trial) (names []string) {
	for _, call := range t.Calls {
		if !call.Ignored && !slices.Contains(names, call.Name) {
			names = append(names, call.Name)
		}
	}
	return names
}

// breaks reports whether the case passes across variations with the fewer tools, and does not with the more.
func (q *inquiry) breaks(into *Comparison, c *decide.Case, fewer, more []*tool.Definition) (bool, error) {
	for {
		into.Without = Count(c.Total(decide.Base))
		into.With = Count(c.Total(decide.New))
		finding, asks := rule.Examine(*c)
		if len(asks) == 0 {
			return finding == decide.Broke, nil
		}
		if err := q.ask(c, asks, fewer, more); err != nil {
			return false, err
		}
	}
}

// good reports whether the case does with these tools more as it does with none than as with all.
// It only steers the search: what that finds is then put to the rule.
func (q *inquiry) good(others []*tool.Definition) (bool, error) {
	high := q.Others.Without.smoothed()
	low := q.Others.With.smoothed()
	var c decide.Case
	evidence := 0.0
	for asked := 0; len(others) > 0 && math.Abs(evidence) < evidenceBound && asked < mostPerJudgement; asked++ {
		if err := q.ask(&c, []decide.Ask{{Side: decide.New, Variation: asked}}, nil, others); err != nil {
			return false, err
		}
		// The log of the likelihood ratio, as in a sequential probability ratio test.
		count := c.Total(decide.New)
		fails := count.Repeats - count.Passes
		evidence = float64(count.Passes)*math.Log(high/low) + float64(fails)*math.Log((1-high)/(1-low))
	}
	return evidence > 0 || len(others) == 0, nil
}
