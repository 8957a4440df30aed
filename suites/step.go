package suites

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/match"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/wire"
)

const defaultMaxRounds = 10

func (s *Step) wantsNoCall() bool { return len(s.Expect) == 1 && len(s.Expect[0]) == 0 }

func (p caseParser) readStep(levels scope) *Step {
	v := levels[0]
	maxRounds := int(p.report.Number(levels.get("max_rounds"), "max_rounds", 1, 1000))
	step := &Step{
		User:              p.report.Text(v.Get("user"), "user"),
		ParallelToolCalls: p.report.Bool(levels.get("parallel_tool_calls"), "parallel_tool_calls"),
		Serial:            p.report.On(levels.get("serial"), "serial"),
		Ordered:           p.report.On(levels.get("ordered"), "ordered"),
		MaxRounds:         cmp.Or(maxRounds, defaultMaxRounds),
		ResponseSchema:    p.readResponseSchema(levels.get("response_schema")),
		Reply:             p.compile(asText(v.Get("reply"))),
		Output:            p.compile(v.Get("output")),
		Logged:            p.readLogged(v.Get("logged")),
	}
	p.readAllowed(step, levels)
	p.readRelax(step, levels.get("relax"))
	if step.ResponseSchema != nil {
		match.Of(step.Output).Check(p.nodeOf(step.ResponseSchema), "the output", p.report)
	}
	forced := p.readToolChoice(step, levels.get("tool_choice"))
	p.readExpectations(step, v)
	p.readForbidden(step, levels)
	p.readIgnored(step, levels)
	for _, level := range levels {
		p.readResults(step, level.Get("results"), level == p.root)
	}
	if v.Get("expect") == nil && v.Get("expect_any") == nil {
		p.implyExpectation(step, forced, v.Position)
	}
	if forced != nil && step.ResponseSchema == nil {
		match.Of(step.Output).Check(p.nodeOf(forced), forced.Name, p.report)
	}
	return step
}

func (p caseParser) readForbidden(step *Step, levels scope) {
	ownList := levels[0].Get("forbid") != nil
	// A ban with arguments is a policy, which a case's own list must not lift by accident.
	for _, level := range levels {
		for _, call := range document.OneOrMany(level.Get("forbid")) {
			if len(call.Members) == 1 {
				p.readForbiddenCall(step, call.Members[0])
			}
		}
	}
	for _, name := range document.OneOrMany(levels.get("forbid")) {
		if len(name.Members) == 1 {
			continue
		}
		t := p.findAnywhere(p.box, name)
		whole := wholeName(t, name.Text)
		switch {
		case !step.expects(whole):
			p.needObservable(t, name.Position)
			step.Forbid = append(step.Forbid, whole)
		case ownList: // a step may expect what its case or suite forbids elsewhere
			p.report(name.Position, "%s is both expected and forbidden", whole)
		}
	}
}

// readForbiddenCall reads a ban on some calls of a tool, which holds even where the tool is expected.
func (p caseParser) readForbiddenCall(step *Step, call jsonx.Member) {
	if p.box != p.toolbox && len(p.box.meant(call.Key)) == 0 && len(p.toolbox.meant(call.Key)) > 0 && !p.App {
		return // the case has tools of its own, and not this one
	}
	t := p.findAnywhere(p.box, &jsonx.Value{Kind: jsonx.String, Text: call.Key, Position: call.Position})
	p.needObservable(t, call.Position)
	banned := Expected{Tool: wholeName(t, call.Key), Arguments: p.readArguments(call.Value, t)}
	addCall(&step.Forbid, &step.ForbidCalls, banned)
}

func (p caseParser) readIgnored(step *Step, levels scope) {
	for _, name := range document.OneOrMany(levels.get("ignore")) {
		t := p.findAnywhere(p.box, name)
		whole := wholeName(t, name.Text)
		if !step.expects(whole) && !slices.Contains(step.Forbid, whole) {
			step.Ignore = append(step.Ignore, whole)
		}
	}
}

// implyExpectation says which calls are wanted by a step that lists none.
func (p caseParser) implyExpectation(step *Step, forced *Tool, at jsonx.Position) {
	wantsOutput := step.Output != nil || step.ResponseSchema != nil
	wantsOnlyText := step.Reply != nil && len(step.Forbidden()) == 0
	switch {
	case forced != nil && step.Output != nil:
		step.Expect = [][]Expected{{{Tool: forced.Name}}}
	case wantsOutput || wantsOnlyText:
		step.Expect = [][]Expected{{}}
	case len(step.Forbidden()) == 0:
		p.report(at, "this checks nothing: give expect (`expect: []` for no call), expect_any, forbid, reply or output")
	}
}

// asText lets `reply: 42` mean the text.
func asText(v *jsonx.Value) *jsonx.Value {
	if v.Is(jsonx.Number) || v.Is(jsonx.Bool) {
		return jsonx.NewString(v.Text)
	}
	return v
}

func (s *Step) expects(name string) bool {
	return slices.ContainsFunc(s.Expect, func(calls []Expected) bool {
		return slices.ContainsFunc(calls, func(e Expected) bool { return e.Tool == name })
	})
}

// needObservable is need for a tool that a case checks. It refuses a tool search, whose use is never judged.
func (p caseParser) needObservable(t *Tool, at jsonx.Position) {
	p.need(t)
	if t != nil && strings.HasPrefix(wire.HostedType(t), "tool_search") {
		p.report(at, "%s searches for tools, which is not a call: expect or forbid the tool that it finds", t.Name)
	}
}

func (p caseParser) readToolChoice(step *Step, v *jsonx.Value) (forced *Tool) {
	if named := cmp.Or(v.Get("function").Get("name"), v.Get("name")); named != nil {
		v = named
	}
	step.ToolChoice = p.report.Text(v, "tool_choice")
	if !slices.Contains([]string{"", "auto", "none", "required"}, step.ToolChoice) {
		forced = p.find(p.box, step.ToolChoice, v.Position)
		step.ToolChoice = wholeName(forced, step.ToolChoice)
		p.need(forced)
		if forced != nil && !tool.IsFunction(forced) {
			p.report(v.Position, "tool_choice can name only a function, and %s is none", forced.Name)
		}
	}
	return forced
}

func (p caseParser) readExpectations(step *Step, v *jsonx.Value) {
	one, several := v.Get("expect"), v.Get("expect_any")
	switch {
	case one != nil && several != nil:
		p.report(several.Position, "give expect or expect_any, not both")
	case one != nil:
		step.Expect = [][]Expected{p.readCalls(one, p.box)}
	case several != nil && len(several.Items) == 0:
		p.report(several.Position, "expect_any must list at least one set of calls")
	}
	for _, alternative := range several.List() {
		step.Expect = append(step.Expect, p.readCalls(alternative, p.box))
	}
	for _, expected := range slices.Concat(step.Expect...) {
		p.needObservable(p.box.byName[expected.Tool], v.Position)
	}
}

func (p *parser) readCalls(v *jsonx.Value, box *toolbox) []Expected {
	if !v.Given() {
		p.report(v.Position, "expect is empty; write `expect: []` if no call is wanted")
	}
	calls := []Expected{}
	for _, item := range document.OneOrMany(v) {
		switch {
		case strings.EqualFold(item.Str(), "none") && len(box.meant(item.Text)) == 0:
			p.report(item.Position, "write `expect: []` if no call is wanted")
		case item.Is(jsonx.String):
			t := p.find(box, item.Text, item.Position)
			calls = append(calls, Expected{Tool: wholeName(t, item.Text)})
		case len(item.Members) == 1:
			call := item.Members[0]
			t := p.find(box, call.Key, call.Position)
			calls = append(calls, Expected{wholeName(t, call.Key), p.readArguments(call.Value, t)})
		default:
			p.report(item.Position,
				"an expected call is a tool's name, or one name with its arguments below it (check the indentation)")
		}
	}
	return calls
}

func (p *parser) readArguments(v *jsonx.Value, t *Tool) *Matcher {
	if !v.Given() {
		return nil
	}
	if !v.Is(jsonx.Object) {
		p.report(v.Position, "arguments must be a mapping, not %s", v.Kind)
		return nil
	}
	matcher := p.compile(v)
	if t != nil && wire.HostedType(t) == "" {
		match.Of(matcher).Check(p.nodeOf(t), t.Name, p.report)
	}
	return matcher
}

// readResponseSchema reads a schema, or the API's wrapper of name, schema and strict.
func (p caseParser) readResponseSchema(v *jsonx.Value) *Tool {
	if !v.Given() || !p.report.Mapping(v, "response_schema", v.Keys()...) {
		return nil
	}
	if read := p.toolboxes[v]; read != nil {
		return read.list[0]
	}
	format, source := &Tool{Name: "output"}, v
	if inner := v.Get("schema"); inner != nil {
		p.report.Mapping(v, "response_schema", "name", "description", "schema", "strict")
		format.Name = cmp.Or(p.report.Text(v.Get("name"), "name"), format.Name)
		format.Description = p.report.Text(v.Get("description"), "description")
		format.Strict = p.report.On(v.Get("strict"), "strict")
		source = inner
	}
	format.Parameters = source.Append(nil)
	if invalid, ok := errors.AsType[*schema.InvalidError](tool.SchemaOf(format).Check()); ok {
		p.report(cmp.Or(source.At(invalid.Path), source).Position, "response_schema is invalid: %v", invalid)
	}
	p.toolboxes[v] = &toolbox{list: []*Tool{format}}
	return format
}
