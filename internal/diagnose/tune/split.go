// Package tune has a model propose better definitions, and puts them to the rule on cases that it never saw.
// docs/methods.md gives the method.
package tune

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/trial/engine"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// DefaultRounds is how many rewrites are tried at most, unless the user says otherwise.
const DefaultRounds = 3

// leastHeldOut keeps one lucky case from deciding.
const leastHeldOut = 4

// Options say how far a tuning may go.
type Options struct {
	Rounds int
	// Rename lets tools and parameters take the names that the model keeps using for them.
	Rename bool
	// Say is told how the tuning goes.
	Say func(format string, args ...any)
}

// Tuning is a suite split for tuning.
type Tuning struct {
	// Search holds a job for each case that the writer may see, and HeldOut one for each that judges its work.
	Search, HeldOut []plan.Job

	options    Options
	experiment *engine.Experiment
	suite      *suites.Suite
	// repeat is how often a case is asked as written.
	repeat int
	// own holds the definitions that may be rewritten.
	own []*tool.Definition
	// asked counts the trials so far.
	asked int
}

// Split divides the cases of an experiment's one suite, so that each tool's fall on both sides.
// It refuses a suite that is too small to show any rewrite better.
func Split(x *engine.Experiment, options Options) (*Tuning, error) {
	firsts := slices.DeleteFunc(slices.Clone(x.Jobs), func(job plan.Job) bool { return job.Repeat > 0 })
	t := &Tuning{options: options, experiment: x, suite: firsts[0].Suite, repeat: len(x.Jobs) / len(firsts)}
	t.own = rewritable(t.suite)
	heldOut := heldOutPrompts(firsts, x.Spec.Seed)
	for _, job := range firsts {
		if heldOut[job.Prompt()] {
			t.HeldOut = append(t.HeldOut, job)
		} else {
			t.Search = append(t.Search, job)
		}
	}
	if len(t.HeldOut) < leastHeldOut {
		return nil, fmt.Errorf("the suite is too small to tune: it leaves %s to judge by, "+
			"so no rewrite could be shown better. It needs %d different prompts or more",
			phrase.Count(len(t.HeldOut), "case"), 2*leastHeldOut)
	}
	return t, nil
}

// heldOutPrompts goes by prompt and not by case, or the writer could see what judges it.
func heldOutPrompts(jobs []plan.Job, seed int64) map[string]bool {
	place := map[string]string{}
	for _, job := range jobs {
		place[job.ID] = subjectOf(job) + "\x00" + stable.Hash(strconv.FormatInt(seed, 10), job.ID)
	}
	byPlace := func(a, b plan.Job) int { return cmp.Compare(place[a.ID], place[b.ID]) }
	heldOut := map[string]bool{}
	for _, job := range slices.SortedFunc(slices.Values(jobs), byPlace) {
		if _, placed := heldOut[job.Prompt()]; !placed {
			heldOut[job.Prompt()] = len(heldOut)%2 == 1
		}
	}
	return heldOut
}

// subjectOf names the tools that a case expects first.
func subjectOf(job plan.Job) string {
	var names []string
	for _, call := range slices.Concat(job.Steps[0].Expect...) {
		names = append(names, call.Tool)
	}
	slices.Sort(names)
	return cmp.Or(strings.Join(slices.Compact(names), " and "), "no call")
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

// Most returns how many times at most each search case and each held-out case is asked,
// and the most requests to the writer.
func (t *Tuning) Most() (search, heldOut, writer int) {
	drafts := t.options.Rounds
	if t.options.Rename {
		drafts += renameSteps
	}
	ofOneSide := t.repeat + gate.MostVariations(1)
	search = (1 + drafts) * ofOneSide
	heldOut = 2 * ofOneSide
	return search, heldOut, t.options.Rounds * rewritesPerRound
}
