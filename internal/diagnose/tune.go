package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/trial/offer"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/trial/rounds"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// What tune does unless it is told otherwise.
const (
	DefaultRounds = 3
	DefaultRepeat = 3
)

// leastHeldOut keeps one lucky case from deciding.
const leastHeldOut = 4

// Tuning is a suite split for tuning.
type Tuning struct {
	// Search holds the trials that the writer may see, and HeldOut those that judge its work.
	Search, HeldOut []plan.Job
	Rounds          int
	// own holds the definitions that may be rewritten.
	own []*tool.Definition
}

// Split divides the jobs of one suite by case, so that each tool's cases fall on both sides.
// It refuses a suite that is too small to show any rewrite better.
func Split(jobs []plan.Job, seed int64, roundCount int) (*Tuning, error) {
	var cases []*suites.Case
	for _, job := range jobs {
		if job.Repeat == 0 {
			cases = append(cases, job.Case.Case)
		}
	}
	place := map[*suites.Case]string{}
	for _, c := range cases {
		place[c] = subjectOf(c) + "\x00" + stable.Hash(strconv.FormatInt(seed, 10), c.ID)
	}
	slices.SortFunc(cases, func(a, b *suites.Case) int { return cmp.Compare(place[a], place[b]) })
	// Cases with one prompt stay together, or the writer would see what judges it.
	heldOut := map[string]bool{}
	for _, c := range cases {
		if _, placed := heldOut[c.Prompt()]; !placed {
			heldOut[c.Prompt()] = len(heldOut)%2 == 1
		}
	}
	t := &Tuning{Rounds: roundCount, own: rewritable(jobs[0].Suite)}
	for _, job := range jobs {
		side := &t.Search
		if heldOut[job.Prompt()] {
			side = &t.HeldOut
		}
		*side = append(*side, job)
	}
	repeat := len(jobs) / len(cases)
	judges := len(t.HeldOut) / repeat
	mended := stats.Pair{Base: stats.Tally{Repeats: repeat}, New: stats.Tally{Passes: repeat, Repeats: repeat}}
	bestCase := slices.Repeat([]stats.Pair{mended}, judges)
	if judges < leastHeldOut || !stats.AtMost(gainP(bestCase), gainLevel) {
		return nil, fmt.Errorf("the suite is too small to tune: it leaves %s to judge by, asked %s each, "+
			"so no rewrite could be shown better. It needs %d different prompts or more, with --repeat 2 or more",
			phrase.Count(judges, "case"), phrase.Count(repeat, "time"), 2*leastHeldOut)
	}
	return t, nil
}

// subjectOf names the tools that a case expects first.
func subjectOf(c *suites.Case) string {
	var names []string
	for _, call := range slices.Concat(c.Steps[0].Expect...) {
		names = append(names, call.Tool)
	}
	return cmp.Or(strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), " and "), "no call")
}

// rewritable leaves out a name with several definitions, since a variant would replace them all.
func rewritable(suite *suites.Suite) []*tool.Definition {
	first := map[string]*tool.Definition{}
	ambiguous := map[string]bool{}
	all := suite.AllTools()
	for _, d := range all {
		first[d.Name] = cmp.Or(first[d.Name], d)
		ambiguous[d.Name] = ambiguous[d.Name] || !tool.Same(first[d.Name], d)
	}
	return slices.DeleteFunc(all, func(d *tool.Definition) bool {
		return first[d.Name] != d || ambiguous[d.Name] || !tool.IsFunction(d)
	})
}

// attempt is a set of rewritten definitions, and the trials of some jobs with them.
type attempt struct {
	rewrites []*tool.Definition
	jobs     []plan.Job
	trials   []*runfile.Trial
}

func measure(x *rounds.Experiment, jobs []plan.Job, rewrites []*tool.Definition) (a attempt, err error) {
	a.rewrites = rewrites
	replacements := offer.Replacements{}
	for _, d := range rewrites {
		replacements[d.Name] = d
	}
	for _, job := range jobs {
		job.Offered = offer.Replacing(job.Offered, replacements)
		a.jobs = append(a.jobs, job)
	}
	a.trials, err = x.Try(a.jobs...)
	return a, err
}

func (a attempt) count() (c Count) {
	for _, t := range a.trials {
		c.Repeats++
		if t.Status == runfile.Pass {
			c.Passes++
		}
	}
	return c
}

// Run searches for better descriptions, and judges the best once. say is told how the search goes.
func (t *Tuning) Run(x *rounds.Experiment, say func(format string, args ...any)) (*Tuned, error) {
	base, err := measure(x, t.Search, nil)
	if err != nil {
		return nil, err
	}
	say("as written: %s search trials pass", base.count())
	best := base
	var tried []*tool.Definition
	for round := 1; round <= t.Rounds && best.count().Passes < len(best.trials); round++ {
		rewrites, changed, err := t.rewrite(x, best, tried)
		if err != nil {
			return nil, err
		}
		tried = append(tried, changed...)
		if len(changed) == 0 {
			say("round %d: the writer offered no new description", round)
			continue
		}
		next, err := measure(x, t.Search, rewrites)
		if err != nil {
			return nil, err
		}
		say("round %d, rewriting %s: %s search trials pass", round, phrase.Some(tool.Names(changed), 5), next.count())
		if next.count().Passes > best.count().Passes {
			best = next
		}
	}
	return t.judge(x, base, best)
}
