package diagnose

import (
	"errors"
	"math"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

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
	job.Offered = slices.DeleteFunc(slices.Clone(job.Offered), dropped)
	trials, err := q.try(slices.Repeat([]plan.Job{job}, n)...)
	if err != nil {
		return err
	}
	q.Trials += n
	count.Repeats += n
	for _, t := range trials {
		if t.Status == runfile.Pass {
			count.Passes++
			continue
		}
		if q.Reason == "" && len(t.Faults) > 0 {
			q.Reason = t.Faults[0].Message
		}
		for _, name := range CalledIn(t) {
			q.called[name]++
		}
	}
	return nil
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

// better reports whether the case is shown to pass more often with the fewer tools. A steady model shows it by
// passing so many times with them and failing as often with the more, unless its answers turn out to vary.
func (q *inquiry) better(c *Comparison, fewer, more []*tool.Definition, times int) (bool, error) {
	if q.steady {
		if err := q.sample(&c.Without, fewer, times); err != nil || c.Without.Passes == 0 {
			return false, err
		}
		if err := q.sample(&c.With, more, times-c.With.Repeats); err != nil {
			return false, err
		}
		if !c.With.varies() && !c.Without.varies() {
			return c.With.Passes == 0, nil
		}
	}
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
	high := q.Others.Without.smoothed()
	low := q.Others.With.smoothed()
	var count Count
	if q.steady && len(others) > 0 {
		err := q.sample(&count, others, 1)
		return count.Passes > 0, err
	}
	evidence := 0.0
	for len(others) > 0 && math.Abs(evidence) < evidenceBound && count.Repeats < mostPerJudgement {
		if err := q.sample(&count, others, 1); err != nil {
			return false, err
		}
		// The log of the likelihood ratio, as in a sequential probability ratio test.
		fails := count.Repeats - count.Passes
		evidence = float64(count.Passes)*math.Log(high/low) + float64(fails)*math.Log((1-high)/(1-low))
	}
	return evidence > 0 || len(others) == 0, nil
}
