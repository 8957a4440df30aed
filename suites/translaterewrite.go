package suites

import (
	"cmp"
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/match"
)

// rewrite makes the steps of a case that the design has under cases. What it leaves unsaid is the suite's.
func (t *caseTranslator) rewrite(v *jsonx.Value) {
	t.edited = true
	t.c.Needs = slices.Clip(t.c.Needs)
	t.c.Tools = including(t.c.Tools, t.c.Needs)
	p := caseParser{t.parser, t.c, newToolbox(t.c.Tools)}
	t.c.Tools = slices.Clip(t.c.Tools)
	for _, name := range document.OneOrMany(v.Get("needs")) {
		p.need(p.findAnywhere(p.box, name))
	}
	bases, written := t.outline(v)
	for i, base := range bases {
		own := written[i].Without()
		if i == len(bases)-1 {
			for _, key := range []string{"reply", "output"} {
				if v.Get(key) != nil && own.Get(key) != nil {
					t.report(v.Get(key).Position, "the case and its last step both have %s", key)
				}
				own.Add(key, v.Get(key))
			}
		}
		levels := scope{own, v}
		step := t.followStep(withoutReplaced(base, levels))
		p.overlay(step, levels)
		t.needAllOf(step)
		t.c.Steps = append(t.c.Steps, step)
	}
	if !slices.Equal(laterMessages(t.c), laterMessages(t.old)) {
		t.warnOnce(t.design.file, v.Position, "the user says other things in "+t.old.ID+
			" than in the suite, so it is not the base's conversation; a step's user keeps a message")
	}
}

// laterMessages returns what the user says in a case's steps.
func laterMessages(c *Case) []string {
	var texts []string
	for _, step := range c.Steps {
		if step.User != "" {
			texts = append(texts, step.User)
		}
	}
	return texts
}

// outline returns, for each new step, the suite's step that it starts from and what the design says about it alone.
func (t *caseTranslator) outline(v *jsonx.Value) (bases []*Step, written []*jsonx.Value) {
	old := t.old.Steps
	expectation := v.Keep(func(key string) bool { return key == "expect" || key == "expect_any" })
	written = v.Get("steps").List()
	if written == nil && (len(expectation.Members) == 0 || len(old) == 1 || t.old.answersLater) {
		written = slices.Repeat([]*jsonx.Value{v.Keep(func(string) bool { return false })}, len(old))
		written[0] = expectation
		return old, written
	}
	if written == nil {
		written = []*jsonx.Value{expectation}
	}
	for i := range written {
		base := *merged(old)
		if len(written) == len(old) {
			base = *old[i]
		}
		base.Expect, base.AnyCall = nil, false
		base.Reply, base.Output = nil, nil
		base.Logged = nil // the new steps are not the logged ones, so they run as a chain
		bases = append(bases, &base)
	}
	return bases, written
}

// merged returns what holds for a step that stands for none of these in particular. No ban is lost.
func merged(steps []*Step) *Step {
	first := steps[0]
	whole := &Step{
		Serial: first.Serial, Ordered: first.Ordered, Relax: first.Relax, MaxRounds: first.MaxRounds,
		ToolChoice: first.ToolChoice, ParallelToolCalls: first.ParallelToolCalls, ResponseSchema: first.ResponseSchema,
	}
	for _, step := range steps {
		if step.ToolChoice != first.ToolChoice {
			whole.ToolChoice = ""
		}
		for _, banned := range step.Forbidden() {
			addCall(&whole.Forbid, &whole.ForbidCalls, banned)
		}
		for _, name := range step.Ignore {
			minds := func(other *Step) bool { return !slices.Contains(other.Ignore, name) && !other.expects(name) }
			if !slices.ContainsFunc(steps, minds) {
				whole.Ignore = appendNew(whole.Ignore, name)
			}
		}
		for _, result := range step.Results {
			whole.Results = appendNew(whole.Results, result)
		}
	}
	return whole
}

// withoutReplaced leaves out what the design says anew, which may name tools that are gone.
func withoutReplaced(old *Step, levels scope) *Step {
	step := *old
	if levels[0].Get("expect") != nil || levels[0].Get("expect_any") != nil {
		step.Expect, step.AnyCall = nil, false
	}
	if levels[0].Get("output") != nil {
		step.Output = nil
	}
	if levels.get("forbid") != nil {
		step.Forbid, step.ForbidCalls = nil, nil
	}
	if levels.get("ignore") != nil {
		step.Ignore, step.IgnoreCalls = nil, nil
	}
	if levels.get("tool_choice") != nil {
		step.ToolChoice = ""
	}
	return &step
}

// overlay reads into a step what a design says about it.
func (p caseParser) overlay(step *Step, levels scope) {
	v := levels[0]
	p.overlaySettings(step, levels)
	forced := p.box.byName[step.ToolChoice]
	if choice := levels.get("tool_choice"); choice != nil {
		forced = p.readToolChoice(step, choice)
	}
	if reply := v.Get("reply"); reply != nil {
		step.Reply = p.compile(asText(reply))
	}
	if output := v.Get("output"); output != nil {
		step.Output = p.compile(output)
		if shape := cmp.Or(step.ResponseSchema, forced); shape != nil {
			match.Of(step.Output).Check(p.nodeOf(shape), shape.Name, p.report)
		}
	}
	p.readExpectations(step, v)
	step.yieldToExpected()
	p.readForbidden(step, levels)
	p.readIgnored(step, levels)
	inherited := step.Results
	step.Results = nil
	for _, level := range levels {
		p.readResults(step, level.Get("results"), false)
	}
	step.Results = append(step.Results, inherited...)
	if len(step.Expect) == 0 && !step.AnyCall {
		p.implyExpectation(step, forced, v.Position)
	}
	if v.Get("tool_choice") == nil && step.ToolChoice != "none" && step.wantsNoCall() {
		step.ToolChoice = ""
	}
}

func (p caseParser) overlaySettings(step *Step, levels scope) {
	if v := levels[0].Get("user"); v != nil {
		step.User = p.report.Text(v, "user")
	}
	if v := levels.get("parallel_tool_calls"); v != nil {
		step.ParallelToolCalls = p.report.Bool(v, "parallel_tool_calls")
	}
	if v := levels.get("serial"); v != nil {
		step.Serial = p.report.On(v, "serial")
	}
	if v := levels.get("ordered"); v != nil {
		step.Ordered = p.report.On(v, "ordered")
	}
	if v := levels.get("max_rounds"); v != nil {
		step.MaxRounds = int(p.report.Number(v, "max_rounds", 1, 1000))
	}
	if v := levels.get("response_schema"); v != nil {
		step.ResponseSchema = p.readResponseSchema(v)
	}
	if v := levels.get("relax"); v != nil {
		step.Relax = nil
		p.readRelax(step, v)
	}
}

// yieldToExpected lets a step expect what the suite forbids or ignores, as a step of the suite itself may.
func (s *Step) yieldToExpected() {
	s.Forbid = slices.DeleteFunc(s.Forbid, s.expects)
	s.Ignore = slices.DeleteFunc(s.Ignore, s.expects)
	s.ForbidCalls = slices.DeleteFunc(s.ForbidCalls, func(banned Expected) bool {
		return slices.ContainsFunc(slices.Concat(s.Expect...), func(expected Expected) bool {
			if expected.Tool != banned.Tool || expected.Arguments == nil {
				return false
			}
			mismatches, err := match.Of(banned.Arguments).Match(match.Of(expected.Arguments).Source(), nil)
			return len(mismatches) == 0 && err == nil
		})
	})
}

// needAllOf has a sweep offer every tool that a step expects or forbids.
func (t *caseTranslator) needAllOf(step *Step) {
	for _, call := range slices.Concat(slices.Concat(step.Expect...), step.Forbidden()) {
		if d := t.definitionOf(call.Tool); d != nil {
			t.c.Needs = including(t.c.Needs, []*Tool{d})
		}
	}
}
