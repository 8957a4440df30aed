package suites

import (
	"cmp"
	"slices"

	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// scope is a step, its case and its suite, nearest first.
type scope []*jsonx.Value

// get returns the nearest setting of a key.
func (s scope) get(key string) *jsonx.Value {
	for _, level := range s {
		if v := level.Get(key); v != nil {
			return v
		}
	}
	return nil
}

// caseParser reads one case.
type caseParser struct {
	*parser
	c   *Case
	box *toolbox
}

func (p *parser) readCase(v *jsonx.Value) *Case {
	if !p.report.Mapping(v, "a case", caseKeys...) {
		return nil
	}
	levels := scope{v, p.root}
	c := &Case{File: p.file, Line: int(v.Line), ownSystem: p.readSystem(levels.get("system"))}
	cp := caseParser{p, c, p.toolbox}
	if own := v.Get("tools"); own != nil && !p.App {
		cp.box = p.readCaseTools(own)
		c.Needs = slices.Clip(cp.box.list)
	}
	c.Tools = slices.Clip(cp.box.list)
	c.System = p.suite.instructed(c.ownSystem, c.Tools)
	cp.readOpening(v)
	cp.readID(v)
	if p.App {
		cp.box = cp.takeSending(levels)
	}
	for _, tag := range slices.Concat(document.OneOrMany(p.root.Get("tags")), document.OneOrMany(v.Get("tags"))) {
		if text := p.report.Text(tag, "a tag"); !slices.Contains(c.Tags, text) {
			c.Tags = append(c.Tags, text)
		}
	}
	for _, name := range document.OneOrMany(levels.get("needs")) {
		if t := p.findAnywhere(cp.box, name); t != nil {
			cp.need(t)
			c.tempting = append(c.tempting, t.Name)
		}
	}
	cp.readSteps(v)
	cp.settleHistory(v)
	c.Conversation = p.report.Text(v.Get("conversation"), "conversation")
	c.LoggedBy = p.report.Text(levels.get("logged_by"), "logged_by")
	for _, name := range document.OneOrMany(levels.get("exclude")) {
		if t := p.findAnywhere(cp.box, name); t != nil {
			c.Exclude = append(c.Exclude, t.Name)
		}
	}
	p.suite.Cases = append(p.suite.Cases, c)
	return c
}

// need marks a tool as offered at every count.
func (p caseParser) need(t *Tool) {
	// A tool that a program left out is never slipped in.
	if t == nil || slices.Contains(p.c.Needs, t) || p.App && !slices.Contains(p.c.Tools, t) {
		return
	}
	p.c.Needs = append(p.c.Needs, t)
	if p.box.byName[t.Name] == nil {
		p.c.Tools = append(p.c.Tools, t)
	}
}

func (p caseParser) readID(v *jsonx.Value) {
	at := v.Position
	if id := v.Get("id"); id != nil {
		p.c.ID = p.report.Text(id, "id")
		at = id.Position
	}
	if p.c.ID == "" {
		p.c.ID = p.idFrom(p.c.Prompt())
	}
	if first := p.ids[p.c.ID]; first != nil && len(p.c.Messages) > 0 {
		p.report(at, "duplicate id %q, first used on line %d", p.c.ID, first.Line)
		return
	}
	p.ids[p.c.ID] = p.c
}

// idFrom names a case after its prompt. A hash tells apart prompts that start alike.
func (p caseParser) idFrom(prompt string) string {
	id := words.Slug(prompt)
	if other := p.ids[id]; id == "" || other != nil && other.Prompt() != prompt {
		id = cmp.Or(id, "case") + "-" + stable.Hash(prompt)[:6]
	}
	return id
}

func (p caseParser) readSteps(v *jsonx.Value) {
	steps := v.Get("steps")
	if steps == nil {
		p.readSingleStep(v)
		return
	}
	if len(steps.Items) == 0 {
		p.report(steps.Position, "steps must be a list with at least one step")
	}
	if misplaced := v.First("expect", "expect_any"); misplaced != nil {
		p.report(misplaced.Position, "with steps, each step has its own expect")
	}
	if misplaced := v.Get("logged"); misplaced != nil {
		p.report(misplaced.Position, "with steps, each step has its own logged")
	}
	for i, item := range steps.Items {
		if !p.report.Mapping(item, "a step", stepKeys...) {
			continue
		}
		if i == len(steps.Items)-1 {
			item = item.Without()
			for _, key := range []string{"reply", "output"} {
				if v.Get(key) != nil && item.Get(key) != nil {
					p.report(v.Get(key).Position, "the case and its last step both have %s", key)
				}
				item.Add(key, v.Get(key))
			}
		}
		step := p.readStep(scope{item, v, p.root})
		if i == 0 && v.First("prompt", "messages") == nil {
			step.User = ""
		}
		// A forced call that the whole case inherits cannot be meant for a step that wants none.
		if item.Get("tool_choice") == nil && step.ToolChoice != "none" && step.wantsNoCall() {
			step.ToolChoice = ""
		}
		p.c.Steps = append(p.c.Steps, step)
	}
}

func (p caseParser) readSingleStep(v *jsonx.Value) {
	step := p.readStep(scope{v, p.root})
	p.c.Steps = []*Step{step}
	// Structured output comes only after the calls have been answered.
	callsFirst := len(step.Expect) > 0 && !slices.ContainsFunc(step.Expect, p.needNoResult)
	if step.ResponseSchema != nil && step.Logged == nil && callsFirst && v.First("output", "response_schema") != nil {
		last := *step
		last.Expect = [][]Expected{{}}
		last.ToolChoice = ""
		step.Output, step.Reply = nil, nil
		p.c.Steps = append(p.c.Steps, &last)
		p.c.answersLater = true
	}
}

// needNoResult reports whether the model can make these calls and give its answer in one reply.
func (p caseParser) needNoResult(calls []Expected) bool {
	return !slices.ContainsFunc(calls, func(expected Expected) bool {
		t := p.box.byName[expected.Tool]
		return t == nil || !wire.RunByServer(t)
	})
}
