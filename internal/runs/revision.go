package runs

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/referee"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/trial/revision"
	"github.com/tooltrial/tooltrial/suites"
)

// Revision is the base side of a gate: the definitions and system prompts as git has them. Nothing of it is run.
type Revision struct {
	// Ref names a commit of the clone that holds the suites' files.
	Ref string
	// Distractors names the tool files, if any, that were given in the place of the suites' own distractors.
	Distractors []string
	// Live says that servers list today's tools, so that the suites must name a tool file at Ref.
	Live bool
}

// revisionSide asks today's cases with a revision's definitions.
type revisionSide struct {
	line *runfile.Revision
	// sides holds one for each suite, by its name.
	sides map[string]*revision.Side
	// plans has one for each of today's counts. That for [plan.All] has every case.
	plans map[int]*basePlan
	sweep bool
}

type caseName struct{ suite, id string }

type basePlan struct {
	*plan.Plan
	places map[caseName]int
}

func newRevisionSide(p *Plan) (*revisionSide, error) {
	r := &revisionSide{sides: map[string]*revision.Side{}, plans: map[int]*basePlan{}, sweep: p.Header.Sweep}
	against := p.request.Against
	if err := r.read(p); err != nil {
		return nil, fmt.Errorf("--against %s: %w", against.Ref, err)
	}
	hasFloors := func(s *suites.Suite) bool { return len(s.Require) > 0 }
	differs := func(c *plan.Case) bool { return !r.sides[c.Suite.Name].Unchanged(c.Case, r.sweep) }
	onlyBase := slices.Equal(p.Header.Variants, []string{runfile.BaseVariant})
	r.line.Unchanged = onlyBase && !p.request.Gated && !slices.ContainsFunc(p.workspace.Suites, hasFloors) &&
		!slices.ContainsFunc(p.trials.Selected, differs)
	return r, nil
}

func (r *revisionSide) read(p *Plan) error {
	against := p.request.Against
	options := revision.Options{Distractors: against.Distractors, Live: against.Live}
	commit, then, err := revision.Read(context.Background(), against.Ref, p.workspace.Suites, options)
	if err != nil {
		return err
	}
	r.line = &runfile.Revision{Ref: against.Ref, Commit: commit}
	selected := map[*suites.Case]bool{}
	for _, c := range p.trials.Selected {
		selected[c.Case] = true
	}
	var base []*suites.Suite
	for i, today := range p.workspace.Suites {
		side := revision.NewSide(today, then[i], func(c *suites.Case) bool { return selected[c] })
		r.sides[today.Name] = side
		r.line.Added = append(r.line.Added, inSuite(today, side.Added)...)
		r.line.Edited = append(r.line.Edited, inSuite(today, side.Edited)...)
		r.line.Removed = append(r.line.Removed, inSuite(today, side.Removed)...)
		if len(side.Suite.Cases) > 0 {
			base = append(base, side.Suite)
		}
	}
	if len(base) == 0 {
		return errors.New("its tools can express none of these cases, so there is no base side; gate with --min-pass")
	}
	return r.plan(p, base)
}

func inSuite(suite *suites.Suite, ids []string) []string {
	var names []string
	for _, id := range ids {
		names = append(names, suite.Name+"/"+id)
	}
	return names
}

func (r *revisionSide) plan(p *Plan, base []*suites.Suite) error {
	today := p.trials
	settings := plan.Settings{Spec: today.Spec, Models: today.Models}
	settings.Repeat = 1
	// The sides hold only the selected cases.
	settings.Cases = nil
	settings.Tags = nil
	for _, count := range append([]int{plan.All}, today.Counts...) {
		if r.sweep {
			settings.Counts = []int{count}
		}
		// Each side's "all" is paired, whatever it came to.
		if r.plans[plan.All] != nil && count == p.Header.All {
			r.plans[count] = r.plans[plan.All]
			continue
		}
		trials, err := plan.New(base, settings)
		if err != nil {
			return err
		}
		r.plans[count] = &basePlan{Plan: trials, places: map[caseName]int{}}
		for place, c := range trials.Selected {
			r.plans[count].places[caseName{c.Suite.Name, c.ID}] = place
		}
	}
	r.line.Tools, r.line.Cases = revision.Lines(r.plans[plan.All].Plan)
	return nil
}

func (r *revisionSide) reach(today plan.Job, ask referee.Ask) referee.Reach {
	switch {
	case ask.Base.Case == nil:
		return referee.Unreachable
	case today.Variant == runfile.BaseVariant && r.sides[today.Suite.Name].Unchanged(today.Case.Case, r.sweep):
		return referee.SameRequest
	}
	return referee.OtherRequest
}

func (r *revisionSide) job(today plan.Job, ask referee.Ask) (found plan.Job) {
	name := caseName{today.Suite.Name, today.ID}
	trials := r.plans[today.Count]
	if _, fits := trials.places[name]; !fits {
		trials = r.plans[plan.All] // the revision's version of the case needs more tools than the count
	}
	for found = range trials.JobsOfCase(trials.places[name], ask.Repeat) {
		break
	}
	found.Model = today.Model
	found.MayBeRefused = true
	return found
}
