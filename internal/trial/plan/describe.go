package plan

import (
	"iter"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/trial/score"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// Header describes the plan for its run file.
func (p *Plan) Header() *runfile.Header {
	h := &runfile.Header{
		Version: runfile.Version,
		Spec:    p.Spec,
		All:     p.all,
		Models:  p.modelsInUse(),
		Shard:   p.Shard,
		LeftOut: p.leftOut,
	}
	h.OffCurveRuns = len(p.leftOut) > 0 && p.gated()
	for _, a := range p.arms {
		h.Variants = append(h.Variants, a.name)
	}
	described := map[*suites.Suite]int{}
	distracted := map[*suites.Suite]bool{}
	for _, c := range p.Selected {
		if _, done := described[c.Suite]; !done {
			described[c.Suite] = len(h.Suites)
			h.Suites = append(h.Suites, describeSuite(c))
		}
		suite := &h.Suites[described[c.Suite]]
		suite.OwnTools = max(suite.OwnTools, len(c.Tools))
		if !distracted[c.Suite] && p.mayOfferDistractors(c) {
			distracted[c.Suite] = true
			suite.Clashes = c.Suite.Shadowed()
		}
		if p.inShard(c) {
			h.Planned += p.Repeat * len(p.countsOf(c)) * len(h.Variants) * len(p.modelsOf(c))
		}
	}
	h.Fingerprint = p.fingerprint(h)
	return h
}

// mayOfferDistractors reports whether the largest count can be above what a case's own tools fill.
func (p *Plan) mayOfferDistractors(c *Case) bool {
	return c.pool != nil && slices.Max(p.Counts) > len(c.Tools)-len(c.Exclude)
}

func describeSuite(c *Case) runfile.Suite {
	suite := runfile.Suite{Name: c.Suite.Name, File: c.Suite.File}
	if c.pool != nil {
		suite.Distractors = stable.Hash(c.pool.Names()...)
	}
	suite.Require = c.Suite.Require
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
		Accepted: c.Accepted,
		Settings: settingsHash(c.Case),
		Sent:     c.Sent,

		Conversation: c.Conversation,
		LoggedBy:     c.LoggedBy,
	}
	if len(c.Messages) > 1 {
		line.History = c.Messages
	}
	line.Steps = stepLines(c.Case)
	for _, a := range p.arms {
		if version := a.versionOf(c); version != c.Case {
			addDifferences(line, a.name, version)
		}
	}
	for _, d := range c.Needs {
		line.Needs = append(line.Needs, p.catalog.byPointer[d])
	}
	return line
}

// addDifferences adds to a case's line what a design changes of it.
func addDifferences(line *runfile.Case, variant string, translated *suites.Case) {
	if steps := stepLines(translated); !slices.Equal(steps, line.Steps) {
		line.StepsByVariant = with(line.StepsByVariant, variant, steps)
	}
	if translated.System != line.System {
		line.SystemByVariant = with(line.SystemByVariant, variant, translated.System)
	}
	if hash := CaseHash(translated); hash != line.Hash {
		line.HashByVariant = with(line.HashByVariant, variant, hash)
	}
}

func with[V any](m map[string]V, key string, value V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[key] = value
	return m
}

func stepLines(c *suites.Case) []runfile.Step {
	var steps []runfile.Step
	for _, step := range c.Steps {
		steps = append(steps, runfile.Step{User: step.User, Want: score.Wanted(step)})
	}
	return steps
}

// Indexes returns the numbers that tools have in the run file. A search's own tool has none, and is left out.
func (c *Case) Indexes(tools []*tool.Definition) []int {
	if c.catalog == nil {
		return nil // the case is in no plan
	}
	indexes := make([]int, 0, len(tools))
	for _, d := range tools {
		if index, known := c.catalog.byPointer[d]; known {
			indexes = append(indexes, index)
		}
	}
	return indexes
}

// ToolTotal is the number of distinct definitions, which is above every index.
func (p *Plan) ToolTotal() int { return len(p.catalog.entries) }
