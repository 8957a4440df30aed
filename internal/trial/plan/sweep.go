package plan

import (
	"fmt"
	"math"
	"slices"

	"github.com/tooltrial/tooltrial/internal/trial/offer"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

func (p *Plan) prepareSweep() error {
	own := len(p.Selected[0].Tools)
	differs := func(c *Case) bool { return len(c.Tools) != own }
	if p.Counts[0] == All && own > 0 && !slices.ContainsFunc(p.Selected, differs) {
		p.all = own
		p.Counts[0] = own
		p.Counts = slices.Compact(slices.Sorted(slices.Values(p.Counts)))
	}
	if err := p.fitCases(); err != nil {
		return err
	}
	largest := slices.Max(p.Counts)
	pools := map[*suites.Suite]*offer.Pool{}
	for _, c := range p.Selected {
		if pools[c.Suite] == nil {
			pools[c.Suite] = p.newPool(c.Suite)
		}
		c.pool = pools[c.Suite]
		if size := c.pool.Size(c.Case); largest > size {
			return fmt.Errorf("cannot offer %d tools: the pool of %s/%s holds %d; lower the count or add distractors",
				largest, c.Suite.Name, c.ID, size)
		}
	}
	return nil
}

func (p *Plan) gated() bool {
	hasFloors := func(s *suites.Suite) bool { return len(s.Require) > 0 }
	return !p.Retracing && (p.Gated || slices.ContainsFunc(p.suites, hasFloors))
}

// fitCases takes off the curve the cases that need more tools than the smallest count. A gate must still
// see them, so under one they run where they fit; else they are not paid for.
func (p *Plan) fitCases() error {
	smallest := math.MaxInt
	if i := slices.IndexFunc(p.Counts, func(count int) bool { return count != All }); i >= 0 {
		smallest = p.Counts[i]
	}
	for _, c := range p.Selected {
		c.offCurve = len(c.Needs) > smallest
		if !c.offCurve {
			continue
		}
		name := c.Suite.Name + "/" + c.ID
		p.leftOut = append(p.leftOut, name)
		if p.gated() && len(p.countsOf(c)) == 0 {
			return fmt.Errorf("%s needs %d tools, so at these counts the gate could not judge it; add a larger count",
				name, len(c.Needs))
		}
	}
	if len(p.leftOut) == len(p.Selected) {
		return fmt.Errorf("every case needs more tools than the smallest count, %d", smallest)
	}
	if !p.gated() {
		p.Selected = slices.DeleteFunc(p.Selected, func(c *Case) bool { return c.offCurve })
	}
	return nil
}

func (p *Plan) newPool(suite *suites.Suite) *offer.Pool {
	var own []*tool.Definition
	seen := map[*tool.Definition]bool{}
	for _, c := range suite.Cases {
		for _, d := range p.catalog.include(c.Tools) {
			if !seen[d] {
				seen[d] = true
				own = append(own, d)
			}
		}
	}
	pool := offer.NewPool(p.catalog.include(suite.Distractors()))
	if p.Pick == Similar {
		pool.PreferSimilar(own)
	}
	if p.Draw == Shared {
		pool.Share()
	}
	return pool
}
