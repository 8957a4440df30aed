package mockmodel

import (
	"cmp"
	"slices"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/match"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// Script is a list of rules from prompt to calls or text. The first rule that fits answers.
type Script struct{ rules []rule }

type rule struct {
	when    *match.Matcher
	after   string
	offered []string
	// found is nil where the rule leaves it to its calls what a provider's search finds.
	found []string
	calls []wire.Call
	text  string
}

// ParseScript reads rules in YAML or JSON. file gives the format, and names the script in errors.
//
//	# when: text in the last user message, or a matcher on it; left out, any
//	# after: the tool whose result has just come; left out, none has
//	# offered: tools that must be on offer
//	# found: the deferred tools that the provider's search finds; left out, those in calls
//	- when: weather
//	  calls: [{get_weather: {city: Paris}}]
//	- after: get_weather
//	  text: It is sunny.
//
// Where no rule fits, the mock repeats the results that have just come, or says that it has no rule.
// Unless the script itself calls search_tools or waits for it, the mock calls that first where no rule fits, or
// where the rule calls a tool that is not on offer.
func ParseScript(file string, text []byte) (*Script, error) {
	root, err := document.Parse(file, text)
	if err != nil {
		return nil, err
	}
	var problems document.Problems
	report := problems.In(file)
	script := new(Script)
	for _, item := range document.OneOrMany(cmp.Or(root.Get("rules"), root)) {
		if report.Mapping(item, "a rule", "when", "after", "offered", "found", "calls", "text") {
			script.rules = append(script.rules, readRule(item, report))
		}
	}
	if len(script.rules) == 0 {
		report(root.Position, "the script has no rules")
	}
	return script, problems.Err()
}

func readRule(v *jsonx.Value, report document.Reporter) rule {
	when := v.Get("when")
	if when.Given() && !when.Is(jsonx.Object) {
		when = jsonx.Pair("$contains", jsonx.NewString(report.Text(when, "when")))
	}
	r := rule{when: match.Compile(when, report), after: report.Text(v.Get("after"), "after")}
	if text := v.Get("text"); text != nil {
		r.text = text.Plain()
	} else if v.Get("calls") == nil {
		report(v.Position, "a rule needs calls or text")
	}
	for _, name := range document.OneOrMany(v.Get("offered")) {
		r.offered = append(r.offered, report.Text(name, "a tool's name"))
	}
	if v.Get("found").Given() {
		r.found = []string{}
	}
	for _, name := range document.OneOrMany(v.Get("found")) {
		r.found = append(r.found, report.Text(name, "a tool's name"))
	}
	for _, call := range document.OneOrMany(v.Get("calls")) {
		switch {
		case call.Is(jsonx.String):
			r.calls = append(r.calls, wire.Call{Name: call.Text, Arguments: "{}"})
		case len(call.Members) == 1:
			r.calls = append(r.calls, wire.Call{Name: call.Members[0].Key, Arguments: call.Members[0].Value.Plain()})
		default:
			report(call.Position, "a call is a tool's name, or one name with its arguments below it")
		}
	}
	return r
}

func (s *Script) answer(t turn, tools []*offered) (text string, calls []wire.Call) {
	if r := s.ruleFor(t, tools); r != nil {
		return r.text, slices.Clone(r.calls)
	}
	return cmp.Or(t.summary(), "No rule of the script fits."), nil
}

// ruleFor returns nil where no rule fits.
func (s *Script) ruleFor(t turn, tools []*offered) *rule {
	for _, r := range s.rules {
		if r.fits(t, tools) {
			return &r
		}
	}
	return nil
}

// mentions reports whether a rule calls this tool, or waits for its result.
func (s *Script) mentions(name string) bool {
	return slices.ContainsFunc(s.rules, func(r rule) bool {
		return r.after == name || slices.ContainsFunc(r.calls, func(c wire.Call) bool { return c.Name == name })
	})
}

// sought names the tools that a provider's search finds under this rule, which may be nil.
func (r *rule) sought() (names []string) {
	if r == nil {
		return nil
	}
	if r.found != nil {
		return r.found
	}
	for _, call := range r.calls {
		names = append(names, call.Name)
	}
	return names
}

func (r rule) fits(t turn, tools []*offered) bool {
	mismatches, _ := r.when.Match(jsonx.NewString(t.prompt), nil)
	lacksTool := slices.ContainsFunc(r.offered, func(name string) bool { return find(tools, name) == nil })
	return len(mismatches) == 0 && r.isDue(t.latest) && !lacksTool
}

// isDue reports whether the results that have just come are those that the rule waits for.
func (r rule) isDue(latest []wire.Call) bool {
	if len(latest) == 0 {
		return r.after == ""
	}
	return slices.ContainsFunc(latest, func(c wire.Call) bool { return c.Name == r.after })
}
