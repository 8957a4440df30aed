package suites

import (
	"cmp"
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/match"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// followStep returns a step in the design's names.
func (t *caseTranslator) followStep(old *Step) *Step {
	step := *old
	t.relaxAs(old)
	step.Expect = slices.Clone(old.Expect)
	for i, calls := range old.Expect {
		step.Expect[i] = slices.Clone(calls)
		for j, expected := range calls {
			t.requireKept(expected.Tool, "expects")
			step.Expect[i][j] = t.followCall(expected)
			t.edited = t.edited || step.Expect[i][j] != expected
		}
	}
	t.followBans(old, &step)
	step.Logged = t.followLogged(old.Logged)
	step.Allow = t.followAllowed(old.Allow)
	step.Results = nil
	for _, result := range old.Results {
		if call := t.followCall(Expected{result.Tool, result.When}); call.Tool != "" {
			step.Results = append(step.Results, Result{Tool: call.Tool, When: call.Arguments, Content: result.Content})
		}
	}
	if c := t.changes[old.ToolChoice]; c != nil && !slices.Contains(choiceWords, old.ToolChoice) {
		t.requireKept(old.ToolChoice, "forces")
		step.ToolChoice = c.name
	}
	step.Output = t.followOutput(old)
	return &step
}

// followOutput translates an output that checks the arguments of a step's calls, as it does with no response_schema.
func (t *caseTranslator) followOutput(old *Step) *Matcher {
	if old.Output == nil || old.ResponseSchema != nil {
		return old.Output
	}
	output := old.Output
	for i, expected := range slices.Concat(old.Expect...) {
		followed := t.followCall(Expected{expected.Tool, old.Output}).Arguments
		if i > 0 && followed.String() != output.String() {
			t.mistake(t.design.source.Position,
				"its output checks calls that the design changes in different ways; say under cases what to check")
		}
		output = followed
	}
	return output
}

// relaxAs has expected values checked as a step checks calls.
func (p *parser) relaxAs(step *Step) {
	p.relax = schema.Relax{}
	for _, name := range step.Relax {
		schema.ParseRelax(name, &p.relax)
	}
}

// followCall returns what a call becomes, and reports what the new schema forbids. A removed tool's has no name.
func (t *caseTranslator) followCall(old Expected) Expected {
	c := t.changes[old.Tool]
	if c == nil {
		return old
	}
	call := Expected{Tool: c.name, Arguments: old.Arguments}
	d := t.definitionOf(c.name)
	if d == nil {
		return call
	}
	report := func(_ jsonx.Position, format string, args ...any) { t.mistake(c.at, format, args...) }
	if name := c.overwritten(match.Of(old.Arguments).Source()); name != "" {
		t.mistake(c.at, "it has a value of its own for %q, which the map of %s sets; rename that parameter",
			name, old.Tool)
	}
	if c.changesArguments() {
		expectation := c.expectation(match.Of(old.Arguments).Source(), t.nodeOf(d))
		call.Arguments = match.As[Matcher](match.Compile(expectation, report))
	}
	// The constants alone have been checked, and the leaderboard's answers may break its own schemas.
	redefined := c.added != nil || c.target != nil
	if redefined && old.Arguments != nil && t.old.Leaderboard == nil && wire.HostedType(d) == "" {
		match.Of(call.Arguments).Check(t.nodeOf(d), d.Name, report)
	}
	return call
}

// followBans translates what a step forbids and ignores.
func (t *caseTranslator) followBans(old, step *Step) {
	step.Forbid, step.ForbidCalls = nil, nil
	for _, banned := range old.Forbidden() {
		t.requireKept(banned.Tool, "forbids")
		if twin := t.expectedTwin(old, banned.Tool); twin != "" {
			at := cmp.Or(t.changes[banned.Tool], t.changes[twin]).at
			t.mistake(at, "it expects %s and forbids %s, which become the same call; "+
				"tell them apart by an argument under map, or say under cases what to check", twin, banned.Tool)
		}
		addCall(&step.Forbid, &step.ForbidCalls, t.followCall(banned))
	}
	if len(old.Forbidden()) > 0 && len(old.Expect) == 0 {
		t.forbidUnmapped(step)
	}
	step.Ignore, step.IgnoreCalls = nil, nil
	for _, ignored := range old.Ignored() {
		if t.expectedTwin(old, ignored.Tool) == "" {
			addCall(&step.Ignore, &step.IgnoreCalls, t.followCall(ignored))
		}
	}
}

// forbidUnmapped is for a step that leaves other calls free. A call of a new tool that no map accounts for may be
// the forbidden action under another name.
func (t *caseTranslator) forbidUnmapped(step *Step) {
	for _, added := range t.fresh {
		known := jsonx.NewArray()
		for _, m := range t.design.mapped {
			if m.to.Text == added.Name {
				known.Items = append(known.Items, asExpected(m.constants))
			}
		}
		if slices.ContainsFunc(known.Items, func(constants *jsonx.Value) bool { return len(constants.Members) == 0 }) {
			continue
		}
		unmapped := Expected{Tool: added.Name}
		if len(known.Items) > 0 {
			unmapped.Arguments = t.compile(jsonx.Pair("$not", jsonx.Pair("$oneOf", known)))
		}
		addCall(&step.Forbid, &step.ForbidCalls, unmapped)
		if unmapped.Arguments == nil {
			t.warnOnce(t.design.file, t.design.placeOf("add"), "no map says what a call of "+added.Name+" stands for, "+
				"so a case that only forbids takes it as forbidden; to allow it, give that case its forbid under cases")
		}
	}
}

// expectedTwin returns another tool that a step expects, and whose calls the design makes the same as this one's.
func (t *caseTranslator) expectedTwin(step *Step, name string) string {
	identity := func(name string) (string, *jsonx.Value) {
		c := cmp.Or(t.changes[name], &change{name: name})
		return c.name, cmp.Or(c.constants, jsonx.NewObject())
	}
	target, constants := identity(name)
	for _, expected := range slices.Concat(step.Expect...) {
		theirTarget, theirConstants := identity(expected.Tool)
		if expected.Tool != name && target != "" && target == theirTarget && jsonx.Equal(constants, theirConstants) {
			return expected.Tool
		}
	}
	return ""
}

// addCall adds a call to the names if it stands for all calls of its tool, and else to the calls.
func addCall(names *[]string, calls *[]Expected, call Expected) {
	isSame := func(other Expected) bool { return other.String() == call.String() }
	switch {
	case call.Tool == "":
	case call.Arguments == nil:
		*names = appendNew(*names, call.Tool)
	case !slices.ContainsFunc(*calls, isSame):
		*calls = append(*calls, call)
	}
}
