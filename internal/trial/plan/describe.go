package plan

import (
	"iter"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/text/toolname"
	"github.com/tooltrial/tooltrial/internal/trial/score"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// Header describes the plan for its run file.
func (p *Plan) Header() *runfile.Header {
	h := &runfile.Header{
		Version: runfile.Version,
		Sweep:   len(p.Counts) > 0,
		Counts:  p.Counts,
		All:     p.all,
		Pick:    p.Pick,
		Seed:    p.Seed,
		Repeat:  p.Repeat,
		Scoring: p.Scoring,
		Shard:   p.Shard,
		LeftOut: p.leftOut,
	}
	h.OffCurveRuns = len(p.leftOut) > 0 && p.gated()
	for v := range len(p.Variants) + 1 {
		h.Variants = append(h.Variants, p.variantName(v))
	}
	described := map[*suites.Suite]int{}
	for _, c := range p.Selected {
		for _, model := range p.modelsOf(c) {
			if !slices.ContainsFunc(h.Models, func(m runfile.Model) bool { return m.Name == model.Name }) {
				h.Models = append(h.Models, *model)
			}
		}
		if _, done := described[c.Suite]; !done {
			described[c.Suite] = len(h.Suites)
			h.Suites = append(h.Suites, describeSuite(c))
		}
		suite := &h.Suites[described[c.Suite]]
		suite.OwnTools = max(suite.OwnTools, len(c.Tools))
		if p.inShard(c) {
			h.Planned += p.Repeat * len(p.countsOf(c)) * len(h.Variants) * len(p.modelsOf(c))
		}
	}
	h.Fingerprint = p.fingerprint(h)
	return h
}

func describeSuite(c *Case) runfile.Suite {
	suite := runfile.Suite{Name: c.Suite.Name, File: c.Suite.File}
	if c.pool != nil {
		suite.Distractors = stable.Hash(c.pool.Names()...)
		suite.Clashes = c.Suite.Shadowed()
	}
	for _, floor := range c.Suite.Require {
		suite.Require = append(suite.Require, runfile.Floor(floor))
	}
	return suite
}

// CaseLines yields the lines that describe the shard's cases.
func (p *Plan) CaseLines() iter.Seq[*runfile.Case] {
	return func(yield func(*runfile.Case) bool) {
		for _, c := range p.Selected {
			if p.inShard(c) && !yield(p.caseLine(c)) {
				return
			}
		}
	}
}

func (p *Plan) caseLine(c *Case) *runfile.Case {
	line := &runfile.Case{
		Index:    c.index,
		Suite:    c.Suite.Name,
		ID:       c.ID,
		File:     c.File,
		Line:     c.Line,
		Tags:     c.Tags,
		Hash:     c.hash,
		System:   c.System,
		Prompt:   c.Prompt(),
		NoCall:   c.ExpectsNoCall(),
		OffCurve: c.offCurve,
		Media:    mediaHash(c.Case),
	}
	if len(c.Messages) > 1 {
		line.History = c.Messages
	}
	for _, step := range c.Steps {
		line.Steps = append(line.Steps, runfile.Step{User: step.User, Want: score.Wanted(step)})
	}
	for _, d := range c.Needs {
		line.Needs = append(line.Needs, p.catalog.byPointer[d])
	}
	return line
}

// Indexes returns the numbers that the tools of a job's offer have in the run file.
func (p *Plan) Indexes(tools []*tool.Definition) []int {
	indexes := make([]int, len(tools))
	for i, d := range tools {
		indexes[i] = p.catalog.byPointer[d]
	}
	return indexes
}

// ToolLine returns the line that describes the tool with this index.
func (p *Plan) ToolLine(index int) *runfile.Tool {
	e := p.catalog.entries[index]
	return &runfile.Tool{
		Index:      index,
		Name:       e.Name,
		Server:     toolname.Server(e.Name),
		Variant:    e.variant,
		Definition: tool.Bare(e.Definition),
	}
}

// ToolTotal is the number of distinct definitions, which is above every index.
func (p *Plan) ToolTotal() int { return len(p.catalog.entries) }
