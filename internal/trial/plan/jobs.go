package plan

import (
	"cmp"
	"iter"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/trial/offer"
	"github.com/tooltrial/tooltrial/suites"
)

// Job is one trial to run.
type Job struct {
	*Case
	Model   *runfile.Model
	Variant string
	// Count is the sweep's, or All. ToolCount is the number of tools that the base gets at it.
	Count, ToolCount int
	// Repeat tells the job from others that make the same requests, and is their draw in a recording.
	Repeat int
	// Offered holds the tools. Where Retrieve is set, they are the catalog behind a search.
	Offered  offer.List
	Retrieve *suites.Retrieval
	// Variation is the wording of the user's messages. With 0 they are as written.
	Variation int
	// MayBeRefused is set for a gate's base side, whose model or tools the server may no longer take.
	// That is no reason to stop.
	MayBeRefused bool
	// Answered, if set, is called after each answer or failure that the recording did not hold.
	Answered func()
}

// SharesList reports whether other trials send the job's list of tools too, so that a prompt cache can serve them.
// A search of our own sends only what it finds for the case.
func (j Job) SharesList() bool {
	sendsAll := j.Retrieve == nil || j.Retrieve.Mode == suites.Provider
	return (j.repeatsList || j.DrawsShared()) && sendsAll && len(j.Offered) > 0
}

// DrawsShared reports whether the job's list was drawn for a prompt cache to serve.
func (j Job) DrawsShared() bool { return j.pool != nil && j.pool.Shared() }

// findRepeatedLists notes, in a plain run, the cases whose list of tools is sent more than once.
func (p *Plan) findRepeatedLists() {
	if len(p.Counts) > 0 {
		return
	}
	users := map[string][]*Case{}
	var last offer.List
	var key string
	for _, c := range p.Selected {
		if !slices.Equal(last, c.listed.Tools) {
			last = c.listed.Tools
			key = p.sortKey(last)
		}
		users[key] = append(users[key], c)
	}
	for _, cases := range users {
		for _, c := range cases {
			c.repeatsList = len(cases) > 1 || p.Repeat > 1
		}
	}
}

// Jobs yields the shard's trials. Each repeat is whole before the next begins, so a stopped run covers the most cases.
// Under a shared draw, and in a plain run with variants, the trials that get one list come together for a prompt cache.
func (p *Plan) Jobs() iter.Seq[Job] {
	switch {
	case p.Draw == Shared:
		return p.sharedJobs
	case len(p.Counts) == 0 && len(p.arms) > 1:
		return p.plainJobs
	}
	return p.JobsByCase
}

// JobsByCase yields the same trials as Jobs, with each repeat in the order of the suites' cases.
func (p *Plan) JobsByCase(yield func(Job) bool) {
	for repeat := range p.Repeat {
		for _, c := range p.Selected {
			if p.inShard(c) && !p.yieldCase(c, repeat, yield) {
				return
			}
		}
	}
}

func (p *Plan) yieldCase(c *Case, repeat int, yield func(Job) bool) bool {
	offerAt := p.offers(c, repeat)
	for _, count := range p.countsOf(c) {
		base := offerAt(count)
		for _, a := range p.arms {
			job := a.job(c, base)
			job.Count = count
			job.Repeat = repeat
			for _, model := range p.modelsOf(c) {
				job.Model = model
				if !yield(job) {
					return false
				}
			}
		}
	}
	return true
}

// offers returns what a case is offered at each count, before any variant.
func (p *Plan) offers(c *Case, repeat int) func(count int) offer.List {
	if len(p.Counts) == 0 {
		return func(int) offer.List { return offer.List(c.listed.Tools) }
	}
	size := slices.Max(p.Counts)
	if p.Counts[0] == All {
		size = max(size, len(c.Tools))
	}
	draw := c.pool.Draw(c.listed, p.Seed, repeat, size)
	return func(count int) offer.List { return draw.Count(cmp.Or(count, len(c.Tools))) }
}

func (p *Plan) modelsOf(c *Case) []*runfile.Model {
	if own := p.ModelsByCase[c.ID]; own != nil {
		return own
	}
	return p.Models
}

// countsOf returns the counts at which a case runs.
func (p *Plan) countsOf(c *Case) []int {
	if len(p.Counts) == 0 {
		return []int{All}
	}
	if !c.offCurve {
		return p.Counts
	}
	tooFew := func(count int) bool { return count != All && count < len(c.Needs) }
	return slices.DeleteFunc(slices.Clone(p.Counts), tooFew)
}

// Widest yields a job for each variant of a case, with all of the case's own tools.
func (p *Plan) Widest(c *Case, model *runfile.Model) iter.Seq[Job] {
	return func(yield func(Job) bool) {
		for _, a := range p.arms {
			job := a.job(c, c.listed.Tools)
			job.Model = model
			if !yield(job) {
				return
			}
		}
	}
}

// JobsOfCase yields one repeat's trials of the selected case with this index.
func (p *Plan) JobsOfCase(index, repeat int) iter.Seq[Job] {
	return func(yield func(Job) bool) { p.yieldCase(p.Selected[index], repeat, yield) }
}
