package plan

import (
	"cmp"
	"iter"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/trial/offer"
)

// Job is one trial to run.
type Job struct {
	*Case
	Model   *runfile.Model
	Variant string
	Count   int
	// Repeat tells the job from others that make the same requests, and is their draw in a recording.
	Repeat int
	Offer  offer.Offer
}

// Jobs yields the shard's trials. Each repeat is whole before the next begins, so a stopped run covers the most cases.
func (p *Plan) Jobs() iter.Seq[Job] {
	return func(yield func(Job) bool) {
		for repeat := range p.Repeat {
			for _, c := range p.Selected {
				if p.inShard(c) && !p.yieldCase(c, repeat, yield) {
					return
				}
			}
		}
	}
}

func (p *Plan) yieldCase(c *Case, repeat int, yield func(Job) bool) bool {
	offerAt := p.offers(c, repeat)
	for _, count := range p.countsOf(c) {
		base := offerAt(count)
		for v, replacements := range p.replacements {
			job := Job{Case: c, Variant: p.variantName(v), Count: count, Repeat: repeat}
			job.Offer = offer.Replacing(base, replacements)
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
func (p *Plan) offers(c *Case, repeat int) func(count int) offer.Offer {
	if len(p.Counts) == 0 {
		return func(int) offer.Offer { return offer.List(c.listed.Tools) }
	}
	size := slices.Max(p.Counts)
	if p.Counts[0] == All {
		size = max(size, len(c.Tools))
	}
	draw := c.pool.Draw(c.listed, p.Seed, repeat, size)
	return func(count int) offer.Offer { return draw.Count(cmp.Or(count, len(c.Tools))) }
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

// variantName names a variant, counted from the base.
func (p *Plan) variantName(v int) string {
	if v == 0 {
		return runfile.BaseVariant
	}
	return p.Variants[v-1].Name
}

// Widest yields a job for each variant of a case, with all of the case's own tools.
func (p *Plan) Widest(c *Case, model *runfile.Model) iter.Seq[Job] {
	return func(yield func(Job) bool) {
		for v, replacements := range p.replacements {
			job := Job{Case: c, Model: model, Variant: p.variantName(v)}
			job.Offer = offer.Replacing(offer.List(c.listed.Tools), replacements)
			if !yield(job) {
				return
			}
		}
	}
}
