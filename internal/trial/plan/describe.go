package plan

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/trial/score"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites"
)

// caseHash stands for a case's messages, expectations and scripted results,
// whatever order their keys are written in. Stored baselines depend on it.
func caseHash(c *suites.Case) string {
	var parts []string
	for _, message := range c.Messages {
		// The system prompt is under test, wherever it is written.
		if v, _ := jsonx.Parse(message); !slices.Contains([]string{"system", "developer"}, v.Get("role").Str()) {
			parts = append(parts, canonical(v))
		}
	}
	sorted := func(texts []string) string { return strings.Join(slices.Sorted(slices.Values(texts)), "\x00") }
	for _, step := range c.Steps {
		var alternatives []string
		for _, calls := range step.Expect {
			texts := []string{"calls"}
			for _, expected := range calls {
				texts = append(texts, expected.Tool+canonical(expected.Arguments.Source()))
			}
			alternative := sorted(texts)
			if step.Ordered {
				alternative = "ordered\x00" + strings.Join(texts, "\x00")
			}
			alternatives = append(alternatives, alternative)
		}
		parts = append(parts, step.User, sorted(alternatives), sorted(step.Forbid), sorted(step.Ignore),
			strconv.FormatBool(step.Serial), strconv.FormatBool(step.AnyCall), canonical(step.Reply.Source()), canonical(step.Output.Source()))
		if len(step.Relax) > 0 {
			parts = append(parts, "relax", sorted(step.Relax))
		}
		for _, result := range slices.SortedStableFunc(slices.Values(step.Results), func(a, b suites.Result) int { return strings.Compare(a.Tool, b.Tool) }) {
			parts = append(parts, result.Tool, canonical(result.When.Source()), result.Content)
		}
	}
	return stable.Hash(parts...)
}

func canonical(v *jsonx.Value) string {
	if v == nil {
		return ""
	}
	return v.Sorted().String()
}

// Header describes the plan for its run file.
func (p *Plan) Header() *runfile.Header {
	h := &runfile.Header{Version: runfile.Version, Sweep: len(p.Counts) > 0, Counts: p.Counts, All: p.all, Pick: p.Pick, Seed: p.Seed,
		Repeat: p.Repeat, Scoring: p.Scoring, Shard: p.Shard, LeftOut: p.leftOut}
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
			described[c.Suite], h.Suites = len(h.Suites), append(h.Suites, describeSuite(c))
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
		suite.Distractors = stable.Hash(slices.Sorted(maps.Keys(c.pool.names))...)
		suite.Clashes = c.Suite.Shadowed()
	}
	for _, floor := range c.Suite.Require {
		suite.Require = append(suite.Require, runfile.Floor(floor))
	}
	return suite
}

func (p *Plan) fingerprint(h *runfile.Header) string {
	models, _ := jsonx.Marshal(h.Models)
	parts := []string{string(models), fmt.Sprint(h.Variants, h.Counts, h.Pick, h.Seed, h.Repeat, h.Scoring)}
	for _, suite := range h.Suites {
		parts = append(parts, suite.Name, fmt.Sprint(suite.Require))
	}
	for _, c := range p.Selected {
		parts = append(parts, c.ID, c.hash, c.System, strings.Join(c.Tags, " "), strings.Join(tool.Names(c.Needs), " "), strings.Join(c.Exclude, " "))
		for _, step := range c.Steps {
			if parts = append(parts, step.ToolChoice, strconv.Itoa(step.MaxRounds)); step.ParallelToolCalls != nil {
				parts = append(parts, strconv.FormatBool(*step.ParallelToolCalls))
			}
			if step.ResponseSchema != nil {
				parts = append(parts, string(tool.Bare(step.ResponseSchema)))
			}
		}
	}
	for _, e := range p.catalog.entries {
		parts = append(parts, string(tool.Bare(e.Definition)))
	}
	return stable.Hash(parts...)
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
	line := &runfile.Case{Index: c.index, Suite: c.Suite.Name, ID: c.ID, File: c.File, Line: c.Line, Tags: c.Tags,
		Hash: c.hash, System: c.System, Prompt: c.Prompt(), NoCall: c.ExpectsNoCall(), OffCurve: c.offCurve, Media: mediaHash(c.Case)}
	if len(c.Messages) > 1 {
		line.History = c.Messages
	}
	for _, step := range c.Steps {
		line.Steps = append(line.Steps, runfile.Step{User: step.User, Want: score.Wanted(step)})
	}
	for _, d := range c.Needs {
		line.Needs = append(line.Needs, p.catalog.byPointer[d].index)
	}
	return line
}

// ToolLine returns the line that describes the tool with this index.
func (p *Plan) ToolLine(index int) *runfile.Tool {
	e := p.catalog.entries[index]
	return &runfile.Tool{Index: index, Name: e.Name, Variant: e.variant, Definition: tool.Bare(e.Definition)}
}

// ToolTotal is the number of distinct definitions, which is above every index.
func (p *Plan) ToolTotal() int { return len(p.catalog.entries) }

// mediaHash stands for the parts of a case's messages that are not text, or is empty.
func mediaHash(c *suites.Case) string {
	var parts []string
	for _, message := range c.Messages {
		v, _ := jsonx.Parse(message)
		for _, part := range v.Get("content").List() {
			if part.Get("text") == nil {
				parts = append(parts, canonical(part))
			}
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return stable.Hash(parts...)
}
